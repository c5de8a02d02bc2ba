/**
 * Cuts solids into watertight Voronoi cells or voxels, and finds which pieces share a face. It needs no world.
 * @module fracture
 */
export { fracture } from "./fracture.js";
export { fractureFields, fractureSolidSchema } from "./schema.js";
export type * from "./types.js";
