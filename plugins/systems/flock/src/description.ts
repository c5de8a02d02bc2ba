import type { Body, BodyReference, Vec3, Vec3Like } from "@trunnion/core";
import type { PointDescription, PointHandle } from "@trunnion/points";

/** A place, or a body's centre of mass. */
export type SteeringTarget = Vec3Like | BodyReference;

/** One of the built-in behaviours. Each gives an acceleration, and those are added by weight. */
export type BehaviorDescription = {
  /** [1] */
  weight?: number;
} & (
  | { type: "seek"; target: SteeringTarget }
  | {
      /** Slows down within `radius`. [enough to stop] */
      type: "arrive";
      target: SteeringTarget;
      radius?: number;
    }
  | {
      /** Acts within `radius`. [everywhere] */
      type: "flee";
      target: SteeringTarget;
      radius?: number;
    }
  | {
      /** Seeks or flees where the target will be, at most `lookAhead` seconds on [10 to pursue, 1 to evade]. */
      type: "pursuit" | "evade";
      target: SteeringTarget;
      /** [the body's, or zero] */
      velocity?: Vec3Like;
      lookAhead?: number;
      /** [everywhere] */
      radius?: number;
    }
  | {
      /** Veers by up to `strength` [0.5] of its speed, in a way that changes each `period` seconds [1]. */
      type: "wander";
      strength?: number;
      period?: number;
      seed?: number;
    }
  | {
      /** Heads for a place `lookAhead` metres further along, and stops at the end unless the path is `closed`. */
      type: "path";
      points: readonly Vec3Like[];
      closed?: boolean;
      lookAhead?: number;
    }
  | {
      /** Turns from colliders up to `lookAhead` metres ahead, and keeps `clearance` from them [twice its radius]. */
      type: "avoid";
      lookAhead?: number;
      clearance?: number;
    }
  | {
      /** Heeds the others within `radius`. [1 m for separation, and 5 m for the rest] */
      type: "separation" | "alignment" | "cohesion";
      radius?: number;
    }
);

/** The settings of a flock. */
export interface FlockSettings {
  /** m/s. [2] */
  maxSpeed: number;
  /** For each kilogram (m/s²). [2] */
  maxForce: number;
  /** The lag with which an agent takes up the velocity that it wants (s). [0.25] */
  responseTime: number;
  /** The most others that an agent heeds. [256] */
  maxNeighbors: number;
  /** Of an agent (m). [0.1] */
  radius: number;
  /** Of an agent (kg). [0.1] */
  mass: number;
  /** For how long it has run, which `wander` goes by (s). [0] */
  age: number;
}

/** Agents that steer alike. `Own` describes the behaviours that were added by `flockWith`. */
export interface FlockDescription<Own = never> extends PointDescription, Partial<FlockSettings> {
  /** x, y, z of each agent at the start. */
  vertices?: ArrayLike<number>;
  /** In place of `vertices`: the bodies that it steers. A character is steered through its `body`. */
  bodies?: readonly BodyReference[];
  /** [none] */
  behaviors?: readonly (BehaviorDescription | Own)[];
  /** A normal. Each agent keeps to the plane that it starts in. [none, or a character's `up`] */
  plane?: Vec3Like;
}

/** What the handle of a flock has. */
export interface FlockFields<Own = never> extends PointHandle, FlockSettings {
  get vertices(): Float64Array | undefined;
  set vertices(vertices: ArrayLike<number>);
  get bodies(): Body[] | undefined;
  set bodies(bodies: readonly BodyReference[]);
  behaviors: readonly (BehaviorDescription | Own)[];
  get plane(): Vec3 | undefined;
  set plane(plane: Vec3Like | undefined);
}
