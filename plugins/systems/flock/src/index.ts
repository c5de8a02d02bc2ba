/**
 * Steering behaviours for flocks, crowds and single agents.
 * @module flock
 */
export type { FlockAgent, FlockBehavior, FlockNeighbors, FlockView, Steer } from "./behavior.js";
export type {
  BehaviorDescription,
  FlockDescription,
  FlockFields,
  FlockSettings,
  SteeringTarget,
} from "./description.js";
export { flock, flockWith } from "./flock.js";
