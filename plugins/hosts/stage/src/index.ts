/**
 * The stage: keyframes, layered simulations and point caches, for animation tools.
 * @module stage
 */
export type { BakeOptions, LoadedCache, PointCache } from "./cache/point-cache.js";
export { stageFromScene } from "./from-scene.js";
export type { StageBody, StageCollider, StageObject, StageSystem } from "./handles.js";
export type * from "./input/description.js";
export { STAGE_LIMITS } from "./input/limits.js";
export { isStage } from "./input/schema.js";
export type { Simulation } from "./simulation.js";
export { loadStage, type Stage } from "./stage.js";
export * from "./templates.js";
