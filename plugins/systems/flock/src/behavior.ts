import type { Vector } from "@trunnion/collision";
import type * as v from "valibot";
import type { SteeringTarget } from "./description.js";

/** The agent that is being steered. It is one object for all of them in turn, and is only to be read. */
export interface FlockAgent {
  readonly index: number;
  readonly position: Vector;
  readonly velocity: Vector;
  /** The velocities that the behaviours so far have given to `head`, as a mean by weight. Zero without any. */
  readonly course: Vector;
  /** Writes to `out` the acceleration, within `maxForce`, that tends to `speed` along `direction`, of any length. */
  head(direction: Vector, speed: number, out: Vector): void;
}

/** What each agent sees of the others within a radius. Each array has four numbers for an agent. */
export interface FlockNeighbors {
  /** The mean offset to them, then how many they are. */
  readonly center: Float32Array;
  /** Their mean velocity, the agent's own counted in. */
  readonly velocity: Float32Array;
  /** The sum of the directions away from them, each weighted by `radius / distance - 1`. */
  readonly crowding: Float32Array;
}

/** A flock at the start of a step. */
export interface FlockView {
  readonly maxSpeed: number;
  readonly maxForce: number;
  readonly responseTime: number;
  readonly radius: number;
  /** For how long it has run (s). */
  readonly age: number;
  /** The normal of its plane, if it has one. */
  readonly plane: Vector | undefined;
  /** Where a target is, and how it moves. */
  locate(target: SteeringTarget): { position: Vector; velocity: Vector };
  /** Searches the spatial index, once for each radius. */
  neighbors(radius: number): FlockNeighbors;
  /**
   * The distance from an agent to the first collider within `reach`: along the unit vector `direction`, or without one
   * the nearest. It writes that surface's normal. Without any it gives `Infinity`.
   */
  sense(agent: FlockAgent, direction: Vector | undefined, reach: number, normal: Vector): number;
}

/** Writes the acceleration that an agent wants to `out`, which starts as zero. */
export type Steer = (agent: FlockAgent, out: Vector) => void;

/** A way to steer. It keeps nothing from one step to the next, so that snapshots hold. */
export interface FlockBehavior<Options = never> {
  /** The valibot schemas of its fields, besides `type` and `weight`. What they give must be plain data. */
  readonly fields: v.ObjectEntries;
  /** Whether it comes after the others, and cancels what of their sum opposes it. [false] */
  readonly overrules?: boolean;
  /** Called once in each step. What it gives is then called for each agent. */
  start(options: Options, flock: FlockView): Steer;
}
