import type {
  BodyDescription,
  Config,
  JointDescription,
  ObjectDescription,
  Quat,
  Vec3,
  Vec3Like,
  World,
} from "@trunnion/core";

/** What can be keyframed: a number, a vector, a rotation or a switch. */
export type KeyValue = number | boolean | readonly number[];

/** A value at a frame. */
export interface Keyframe {
  /** It may lie between frames. */
  frame: number;
  value: KeyValue;
  /** How the value goes on to the next key. `smooth` starts and ends at rest, and a switch always steps. [`linear`] */
  ease?: "linear" | "smooth" | "step";
}

/** The keyframes of settings, by name. A dot reaches into a setting, as in `motor.velocity`. */
export interface Keyed {
  keys?: Readonly<Record<string, readonly Keyframe[]>>;
}

/** When physics takes an active object: at once, when it is hit, at a frame, or when a named trigger says so. */
export type Start = "immediately" | "hit" | { frame: number } | { when: string };

/** Where copies go: on a grid, at some points, or on the vertices of another object's mesh and hull colliders. */
export type Duplicator =
  { count: readonly number[]; spacing: Vec3Like } | { vertices: ArrayLike<number> } | { mesh: string };

/** An object of a stage. Its position and rotation are in its parent's frame. */
export interface StageObjectDescription extends Omit<BodyDescription, "type">, Keyed {
  name: string;
  /** Physics moves an active object, animation a passive one, and an effector carries a `field`. [`active`] */
  role?: "active" | "passive" | "effector";
  parent?: string;
  /** How far keyframes rule it, from 0 to 1. [1 for a keyed channel of an object that starts at once, and else 0] */
  strength?: number;
  /** [`strength`] */
  positionStrength?: number;
  /** [`strength`] */
  rotationStrength?: number;
  /** [`immediately`] */
  start?: Start;
  /** The description of a `field`, in the effector's own frame. */
  field?: Readonly<Record<string, unknown>>;
  /** Puts copies in its place, named `name.0`, `name.1` and so on. Its children are copied with it. */
  duplicate?: Duplicator;
}

/** One world of a stage. */
export interface SimulationDescription extends Keyed {
  name: string;
  extras?: unknown;
  /** The names of its objects. That of a duplicator stands for all its copies. [all] */
  objects?: readonly string[];
  /** Its plugins. */
  config?: Config;
  /** Its longest step (s). Each frame is divided into equal steps. [1/60] */
  dt?: number;
  substeps?: number;
  /** [the stage's] */
  gravity?: Vec3Like;
  sleep?: boolean;
  /** Anchors and axes are in world space at frame 0. */
  joints?: readonly (JointDescription & Keyed)[];
  /** What a scene calls `objects`: springs, cloth and all else that a system simulates. */
  systems?: readonly (ObjectDescription & Keyed)[];
}

/** A stage file, version 1. */
export interface StageDescription extends Keyed {
  /** The version of the format. This key tells a stage from a scene. */
  stage: 1;
  $schema?: string;
  extras?: unknown;
  /** Frames in a second. [30] */
  fps?: number;
  /** The last frame. Frame 0 is the start. [300] */
  frames?: number;
  /** m/s². [0, -9.81, 0] */
  gravity?: Vec3Like;
  objects?: readonly StageObjectDescription[];
  /** In the order in which they run. [one called `main`] */
  simulations?: readonly SimulationDescription[];
}

/** What a trigger is told of an object that waits. */
export interface TriggerContext {
  readonly frame: number;
  readonly name: string;
  readonly position: Vec3;
  readonly rotation: Quat;
  /** The object's simulation at this frame, to read and query. */
  readonly world: World;
}

/** Says whether an object starts at a frame. Frames may be simulated again, so it must depend on nothing else. */
export type Trigger = (context: TriggerContext) => boolean;

/** What a stage takes besides its description. */
export interface StageOptions {
  /** Overrides the config of every simulation. Outside plugins are given here. */
  config?: Config;
  /** The functions that `start: {when}` names. */
  triggers?: Readonly<Record<string, Trigger>>;
}
