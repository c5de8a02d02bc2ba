/**
 * Prepared shapes: hulls, meshes, mass properties, bounds, and tests against rays and points.
 * @module shapes
 */

export * from "./fit/fit.js";
export * from "./geometry.js";
export { shapeKit, shapeTypes } from "./kit.js";
export { closestPoint } from "./queries/closest-point.js";
export { raycast } from "./queries/raycast.js";
export { shapeSchema } from "./schema.js";
export type { BoxTree } from "./surface/box-tree.js";
export { weld } from "./surface/weld.js";
