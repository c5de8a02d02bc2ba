/**
 * Incompressible air on a staggered grid, carrying heat and smoke.
 * @module smoke
 */
export type { SmokeDescription, SmokeFields, SmokeSource, SmokeWall, SmokeWalls } from "./description.js";
export { smoke } from "./smoke.js";
