/**
 * The shallow-water equations on a height field, and the bodies that float in it.
 * @module water
 */
export type { WaterDescription, WaterFields } from "./description.js";
export { water } from "./water.js";
