/**
 * Sand, as grains with friction and cohesion.
 * @module sand
 */
export type { SandDescription, SandFields, SandSettings } from "./description.js";
export { sand } from "./sand.js";
