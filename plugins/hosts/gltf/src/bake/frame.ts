import type { BodyType, Drawing, Quat, ShapeDescription, Vec3 } from "@trunnion/core";

/** What a baker reads of a collider. A `Collider` is one. */
export interface BakedCollider {
  /** Tells it from the body's other colliders from frame to frame. [its place among them] */
  readonly id?: number;
  readonly shape: ShapeDescription;
  readonly position: Vec3;
  readonly rotation: Quat;
  readonly scale: Vec3;
  readonly trigger?: boolean;
  readonly extras?: unknown;
}

/** What a baker reads of a body. A `Body` is one. One that is disabled or has diverged is hidden. */
export interface BakedBody {
  readonly id: number;
  readonly name?: string;
  readonly type: BodyType;
  readonly position: Vec3;
  readonly rotation: Quat;
  readonly colliders: readonly BakedCollider[];
  readonly enabled?: boolean;
  readonly diverged?: boolean;
  readonly owner?: BakedObject;
  readonly extras?: unknown;
}

/** What a baker reads of an object. A `WorldObject` is one. */
export interface BakedObject {
  readonly id: number;
  readonly name?: string;
  readonly type: string;
  readonly extras?: unknown;
  draw(): readonly Drawing[];
}

/** All that is to be seen at one time. A `World` is one. A body or an object is the same value in every frame that has it. */
export interface BakeFrame {
  /** Seconds. */
  readonly time: number;
  readonly bodies: Iterable<BakedBody>;
  readonly objects: Iterable<BakedObject>;
}
