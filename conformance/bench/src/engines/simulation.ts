import type { Config, Quat, StageTimes, Vec3 } from "@trunnion/core";
import type { BenchScene } from "../scenes/build.js";

export interface BodyState {
  readonly position: Vec3;
  readonly rotation: Quat;
  readonly velocity: Vec3;
}

/** A scene in some engine. It lasts as long as its process. */
export interface Simulation {
  step(): void;
  /** Of the body at this place in the scene. */
  state(index: number): BodyState;
  /** The distance of the closest hit. */
  raycast(origin: Vec3, direction: Vec3, reach: number): number | null;
  /** Gives a function that gives the mean time of each stage since this call. */
  watchStages?(): () => StageTimes;
  hash?(): string;
}

/** An engine that has started. */
export interface Engine {
  /** Puts a scene into the form that the engine takes, and gives a function that loads it. Peers ignore `config`. */
  prepare(scene: BenchScene, config?: Config): () => Simulation;
}

export interface Xyz {
  x: number;
  y: number;
  z: number;
}
export type Xyzw = Xyz & { w: number };

export const toXyz = ([x, y, z]: Vec3): Xyz => ({ x, y, z });
export const toXyzw = ([x, y, z, w]: Quat): Xyzw => ({ x, y, z, w });
export const fromXyz = ({ x, y, z }: Xyz): Vec3 => [x, y, z];
export const fromXyzw = ({ x, y, z, w }: Xyzw): Quat => [x, y, z, w];
