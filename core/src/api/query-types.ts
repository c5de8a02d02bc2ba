import type { QuatLike, ShapeDescription, Vec3Like } from "../input/descriptions.js";
import type { Vec3 } from "../math/vector.js";
import type { Body } from "./body.js";
import type { Collider } from "./collider.js";

/** Which colliders a query sees. */
export interface QueryFilter {
  /** The groups that it accepts. [all] */
  mask?: number;
  /** Bodies or colliders to pass over, by handle or by name. */
  exclude?: Body | Collider | string | readonly (Body | Collider | string)[];
  /** Accepts a collider. It may read the world, but neither change nor query it. */
  filter?: (collider: Collider, body: Body) => boolean;
  /** Whether it sees triggers. [false] */
  triggers?: boolean;
}

/** A ray. One that starts inside a convex shape hits it at 0. */
export interface RayQuery extends QueryFilter {
  origin: Vec3Like;
  /** Of any length but 0. */
  direction: Vec3Like;
  /** In metres. [no limit] */
  maxDistance?: number;
}

/** Many rays, with x, y, z of each in flat arrays. */
export interface RayBatch extends QueryFilter {
  origins: ArrayLike<number>;
  directions: ArrayLike<number>;
  /** In metres. [no limit] */
  maxDistance?: number;
}

/** The closest hit of each ray of a batch. */
export interface RayBatchHits {
  /** `Infinity` for a miss. */
  readonly distances: Float64Array;
  /** The `id` of the body, or 0 for a miss. */
  readonly bodyIds: Uint32Array;
  /** The `id` of the collider, or 0 for a miss. */
  readonly colliderIds: Uint32Array;
  /** x, y, z for each ray. */
  readonly points: Float64Array;
  readonly normals: Float64Array;
}

/** A shape at a pose. */
export interface OverlapQuery extends QueryFilter {
  shape: ShapeDescription;
  position?: Vec3Like;
  rotation?: QuatLike;
}

/** A shape that moves in a straight line. One that starts in overlap hits at 0. */
export interface SweepQuery extends OverlapQuery {
  /** Of any length but 0. */
  direction: Vec3Like;
  /** In metres. [no limit] */
  maxDistance?: number;
}

/** A point. Inside a convex shape it is its own closest point. */
export interface PointQuery extends QueryFilter {
  point: Vec3Like;
  /** In metres. [no limit] */
  maxDistance?: number;
}

/** A collider that a query found, and its body. */
export interface Overlap {
  readonly body: Body;
  readonly collider: Collider;
}

/** Where a query met a collider. Of equally distant ones, the collider with the lower `id` comes first. */
export interface QueryHit extends Overlap {
  /** In metres. */
  readonly distance: number;
  readonly point: Vec3;
  /** A unit vector out of what was hit. */
  readonly normal: Vec3;
  /** Of a mesh or a heightfield. */
  readonly triangle?: number;
}

/** An explosion. It pushes each dynamic body at that body's nearest point, straight away from `position`. */
export interface RadialImpulse extends Omit<QueryFilter, "triggers"> {
  position: Vec3Like;
  radius: number;
  /** At the centre (N s). A negative one pulls. */
  impulse: number;
  /** How it fades to nothing at `radius`. [`linear`] */
  falloff?: "none" | "linear" | "quadratic";
  /** Whether another body in the way shelters a body. [false] */
  shield?: boolean;
}
