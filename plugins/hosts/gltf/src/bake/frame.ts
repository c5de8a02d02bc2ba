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

export const isShown = ({ enabled, diverged }: BakedBody): boolean => enabled !== false && !diverged;

/** What a baker reads of one of the `chunks` of a destructible. */
export interface BakedChunk {
  /** In the frame of the whole. `inner` has 1 for each triangle that the cut has made. */
  readonly mesh: {
    readonly positions: Float32Array;
    readonly normals: Float32Array;
    readonly uvs: Float32Array;
    readonly indices: Uint32Array;
    readonly inner: Uint8Array;
  };
  /** Its centre of mass in that frame. */
  readonly center: Vec3;
  /** The body that carries it, until that is removed. */
  readonly body?: BakedBody;
  /** With `rotation`, the pose of `mesh` in the world. */
  readonly position: Vec3;
  readonly rotation: Quat;
}

/** What a baker reads of an object. A `WorldObject` is one. */
export interface BakedObject {
  readonly id: number;
  readonly name?: string;
  readonly type: string;
  readonly extras?: unknown;
  /** A destructible has these, which are shown in place of its bodies and its drawings. */
  readonly chunks?: readonly BakedChunk[];
  draw(): readonly Drawing[];
}

/** All that is to be seen at one time. A `World` is one. A body or an object is the same value in every frame that has it. */
export interface BakeFrame {
  /** Seconds. */
  readonly time: number;
  readonly bodies: Iterable<BakedBody>;
  readonly objects: Iterable<BakedObject>;
}
