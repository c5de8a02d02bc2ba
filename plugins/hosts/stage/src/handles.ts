import type { BodyType, Drawing, Quat, ShapeDescription, Vec3 } from "@trunnion/core";

/** A collider, with what is needed to draw it. */
export interface StageCollider {
  readonly shape: ShapeDescription;
  readonly position: Vec3;
  readonly rotation: Quat;
  readonly scale: Vec3;
  readonly trigger: boolean;
  readonly extras?: unknown;
}

/** Something solid at the stage's frame: an object, or a piece that a system has made. Its pose is in world space. */
export interface StageBody {
  readonly id: number;
  readonly name?: string;
  readonly extras?: unknown;
  /** `dynamic` if some simulation moves it, and `static` if nothing does. */
  readonly type: BodyType;
  readonly colliders: readonly StageCollider[];
  readonly position: Vec3;
  readonly rotation: Quat;
  /** Whether it has left the bounds of its world. */
  readonly diverged: boolean;
}

/** An object, or one copy of it, at the stage's frame. It lasts through edits for as long as its name does. */
export interface StageObject extends StageBody {
  readonly name: string;
  /** The name of the description that it comes from, which differs from its own if it is a copy. */
  readonly source: string;
  readonly role: "active" | "passive" | "effector";
  readonly parent: StageObject | undefined;
  /** False while it is not enabled, and once a system has removed it or broken it into pieces. */
  readonly visible: boolean;
  /** Whether physics has taken it. */
  readonly started: boolean;
}

/** An entry of a simulation's `systems`, at the stage's frame. */
export interface StageSystem {
  readonly id: number;
  readonly name?: string;
  readonly type: string;
  readonly extras?: unknown;
  /** How it looks, from the cache. */
  draw(): Drawing[];
}
