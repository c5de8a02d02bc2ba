/**
 * A liquid of particles.
 * @module liquid
 */
export type { LiquidDescription, LiquidFields, LiquidSettings, LiquidSurface } from "./description.js";
export { liquid } from "./liquid.js";
