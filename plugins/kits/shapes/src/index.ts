/**
 * Prepared shapes: hulls, meshes, mass properties, bounds, and tests against rays and points.
 * @module shapes
 */

export * from "./fit/fit.js";
export * from "./geometry.js";
export { convexHull } from "./hull/convex-hull.js";
export { shapeKit, shapeTypes } from "./kit.js";
export { Moments } from "./moments.js";
export { boundsOf } from "./points.js";
export { closestPoint } from "./queries/closest-point.js";
export { raycast } from "./queries/raycast.js";
export { facetedPoints } from "./round.js";
export { type RoundSource, shapeSchema } from "./schema.js";
export type { BoxTree } from "./surface/box-tree.js";
export { SurfacePatch } from "./surface/patch.js";
export { weld } from "./surface/weld.js";
export { type Triangles, trianglesOf } from "./triangles.js";
