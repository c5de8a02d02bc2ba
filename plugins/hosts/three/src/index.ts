/**
 * Trunnion in three.js: objects that follow bodies, shapes from geometries, and a view of any world.
 * @module three
 */
export { BodySync } from "./body-sync.js";
export { colliderFromGeometry, collidersFromObject, type ShapeKind } from "./colliders.js";
export { geometryFromShape } from "./geometries.js";
export { bonesFromMesh, RagdollSync } from "./ragdoll-sync.js";
export { DrawingView } from "./view/drawing-view.js";
export { type Layers, WorldView } from "./view/world-view.js";
