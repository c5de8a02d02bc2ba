import { NONE } from "../constants.js";
import { token } from "../di.js";
import type { ShapeDescription, SurfaceMaterial } from "../input/descriptions.js";
import type { Tensor } from "../math/tensor.js";
import type { Vec3 } from "../math/vector.js";
import type { Probe, TriangleCuller } from "./query.js";

/** A checked description of a shape that shares no array with its giver. Bulk numbers are in typed arrays. */
export type ShapeSource = { readonly type: string } & Readonly<Record<string, unknown>>;

/** What the kernel knows of a prepared shape. It never changes. Lengths include the scale. */
export interface Shape {
  /** Zero for a shape that encloses nothing, and infinite for a half-space. */
  readonly volume: number;
  readonly centroid: Readonly<Vec3>;
  /** The inertia of 1 kg about the centroid. */
  readonly unitInertia: Readonly<Tensor>;
  /** The radius of a ball about the centroid that fits inside. For a concave shape, half its typical thickness. */
  readonly innerRadius: number;
  /** No point is further than this from the centroid. */
  readonly outerRadius: number;
  /** The radius by which a sphere or a capsule is rounded. Otherwise 0. */
  readonly rounding: number;
  /** The radius in the law of rolling friction. Zero for a shape that does not roll. */
  readonly rollingRadius: number;
  readonly concave: boolean;
  /** What its triangles may have in place of the collider's material. */
  readonly materials: readonly SurfaceMaterial[];
}

/** Turns descriptions into shapes. Refusals are `TrunnionError`s that name the field under `path`. */
export interface ShapeTypes {
  /** Checks a description, or a source that it gave before. */
  parse(description: unknown, path: string): ShapeSource;
  /** The description of a source, as plain JSON of the caller's own. */
  describe(source: ShapeSource): ShapeDescription;
  prepare(source: ShapeSource, scale: Readonly<Vec3>, path: string): Shape;
  /** Writes the least x, y, z, then the greatest, of a shape at the pose that starts at `poses[at]`. May be infinite. */
  bound(shape: Shape, poses: Float64Array, at: number, out: Float64Array): void;
}

/** The world's {@link ShapeTypes}, from a kit. */
export const SHAPE_TYPES = token<ShapeTypes>("shapeTypes");

/** The shapes in use, by their row in `state.shapes`. */
export interface ShapeLibrary {
  /** `undefined` in a free row. Always the same array. */
  readonly rows: readonly (Shape | undefined)[];
  /** Changes whenever `rows` does. */
  readonly version: number;
}

/** The world's {@link ShapeLibrary}. */
export const SHAPE_LIBRARY = token<ShapeLibrary>("shapeLibrary");

/** Where a search met a shape, in world space. */
export class Hit {
  distance = 0;
  readonly point = new Float64Array(3);
  /** A unit vector out of what was met. */
  readonly normal = new Float64Array(3);
  /** Of a mesh or a heightfield, or else `NONE`. */
  triangle = NONE;
}

/**
 * Exact tests against a shape at the pose that starts at `poses[at]`. Those that take a `hit` fill it and return true
 * if they find something within `maxDistance`, that distance included, and otherwise leave it alone.
 */
export interface ShapeTests {
  /** A ray that starts inside a convex shape hits it at 0. `triangles` changes no answer, but may move `poses`. */
  raycast(
    shape: Shape,
    poses: Float64Array,
    at: number,
    ray: Probe,
    maxDistance: number,
    hit: Hit,
    triangles?: TriangleCuller,
  ): boolean;
  /** A quicker `raycast` on the shape in a row of the library. It gives `undefined` for a row that it leaves to that. */
  raycastRow?(
    row: number,
    poses: Float64Array,
    at: number,
    ray: Probe,
    maxDistance: number,
    hit: Hit,
  ): boolean | undefined;
  /** The nearest point of the shape. A point inside a convex shape is its own nearest. */
  closestPoint(
    shape: Shape,
    poses: Float64Array,
    at: number,
    point: Float64Array,
    maxDistance: number,
    hit: Hit,
  ): boolean;
  /** Whether `other`, at `otherPose`, overlaps or touches the shape. */
  overlap(shape: Shape, poses: Float64Array, at: number, other: Shape, otherPose: Float64Array): boolean;
  /** Moves `other` from `otherPose` along the unit vector `direction`. One that starts in overlap hits at 0. */
  sweep(
    shape: Shape,
    poses: Float64Array,
    at: number,
    other: Shape,
    otherPose: Float64Array,
    direction: Float64Array,
    maxDistance: number,
    hit: Hit,
  ): boolean;
}

/** The world's {@link ShapeTests}, from a kit. */
export const SHAPE_TESTS = token<ShapeTests>("shapeTests");

/** Keeps bodies from catching on the seams between static colliders. */
export interface Seams {
  /**
   * Called after the narrow phase. Sets or clears `ContactFlag.hidden` on the active contacts, and may set the
   * `pointCount` of some, but not all, of a contact's manifolds to zero.
   */
  mend(): void;
}

/** The world's {@link Seams}, from a kit. */
export const SEAMS = token<Seams>("seams");

/** Continuous collision. */
export interface Continuous {
  /**
   * Called after the solver, with `previousCenter` and `previousRotation` of each awake body at the start of the step
   * and `center` and `rotation` at its end. Colliders' poses and boxes are still those of the start.
   *
   * `fast` lists the rows of the awake bodies that moved far for their thickness. `fractions` comes filled with 1.
   * Lowering an entry makes the kernel move that body back to that fraction of its path, with its velocity kept,
   * but for any spin beyond 45 degrees in a step.
   */
  sweep(fast: Int32Array, fractions: Float64Array): void;
}

/** The world's {@link Continuous}, from a kit. */
export const CONTINUOUS = token<Continuous>("continuous");
