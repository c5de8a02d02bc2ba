import type { Body, BodyReference, Schema, Vec3, Vec3Like } from "@trunnion/core";
import { fields, LIMITS, pathTo, readerSchema, readNumbers, TrunnionError } from "@trunnion/core";
import * as v from "valibot";

/** What one object may have. */
export const POINT_LIMITS = {
  points: 2_000_000,
  /** Of a mesh, visible or physical. */
  triangles: 4_000_000,
  substeps: 1000,
} as const;

/** Holds some points to a body. Removing the body removes the object. */
export interface Tie<Reference = BodyReference, Numbers = ArrayLike<number>> {
  body: Reference;
  /** Point numbers. */
  points: Numbers;
  /** x, y, z for each point, in the body's frame. [where the points are] */
  anchors?: Numbers;
}

/** Triangles, as flat arrays. */
export interface TriangleMesh<Numbers = ArrayLike<number>> {
  vertices: Numbers;
  indices: Numbers;
}

/** The fields that the description of every object made of points has. */
export interface PointDescription {
  /** x, y, z of each point. [its shape at rest] */
  positions?: ArrayLike<number>;
  /** [at rest] */
  velocities?: ArrayLike<number>;
  /** The rate at which velocities decay (1/s). [0] */
  damping?: number;
  /** Combines with a collider's by geometric mean. [0.5] */
  friction?: number;
  /** [1] */
  gravityScale?: number;
  /** As a collider's: each side must accept the other. [1] */
  group?: number;
  /** [all] */
  mask?: number;
}

/** The further fields of an object that keeps its points. */
export interface AttachmentDescription {
  /** The numbers of the points that stay where they are put. */
  pinned?: ArrayLike<number>;
  ties?: readonly Tie[];
  /** A finer mesh, given about the shape at rest, that follows the points and is drawn in their place. */
  mesh?: TriangleMesh;
}

/** A description that has passed {@link pointFields}, and perhaps {@link attachmentFields}. */
export interface PointSettings {
  positions?: Float64Array;
  velocities?: Float64Array;
  damping: number;
  friction: number;
  gravityScale: number;
  group: number;
  mask: number;
  pinned?: Float64Array;
  ties?: Tie<BodyReference, Float64Array>[];
  mesh?: TriangleMesh<Float64Array>;
}

/** A ray that picks a point. */
export interface PickRay {
  origin: Vec3Like;
  direction: Vec3Like;
  /** [unlimited] */
  maxDistance?: number;
  /** How far from a line or a point the ray may pass, beyond its radius (m). [0.02] */
  tolerance?: number;
}

/** What a ray picked. */
export interface PickedPoint {
  /** The number of the point nearest to where the ray met the object. */
  index: number;
  /** Along the ray (m). */
  distance: number;
  /** Where that point is. */
  position: Vec3;
}

/** What the handle of every object made of points has. Arrays read are copies. */
export interface PointHandle {
  get positions(): Float64Array;
  set positions(positions: ArrayLike<number>);
  get velocities(): Float64Array;
  set velocities(velocities: ArrayLike<number>);
  damping: number;
  friction: number;
  gravityScale: number;
  group: number;
  mask: number;
  readonly pointCount: number;
  /** The mass of each point (kg). */
  readonly masses: Float64Array;
  /** Finds the point under a ray. */
  pick(ray: PickRay): PickedPoint | null;
  /** Pulls a point towards `target`, with a limited force, until the next `drag` or `release`. */
  drag(index: number, target: Vec3Like): void;
  release(): void;
}

/** What the handle of an object with {@link AttachmentDescription} has besides. */
export interface AttachmentHandle {
  get pinned(): Float64Array;
  set pinned(points: ArrayLike<number>);
  get ties(): Tie<Body, Float64Array>[];
  set ties(ties: readonly Tie[]);
  get mesh(): TriangleMesh<Float64Array> | undefined;
  set mesh(mesh: TriangleMesh | undefined);
  /** Where the vertices of `mesh` are now. */
  readonly meshPositions: Float64Array | undefined;
}

/** Checks x, y, z of some points, each within `±bound`, and copies them. */
export function readTriples(value: unknown, path: string, bound: number): Float64Array {
  const numbers = readNumbers(value, path, 3, 3 * POINT_LIMITS.points);
  for (let i = 0; i < numbers.length; i++) {
    if (Math.abs(numbers[i]) > bound) throw new TrunnionError("limit", pathTo(path, i), `must be within ±${bound}`);
  }
  return numbers;
}

const triples = (bound: number): Schema<ArrayLike<number>, Float64Array> =>
  readerSchema((value, path) => readTriples(value, path, bound), { type: "array", items: { type: "number" } });

/** The schema of x, y, z of some places in the world. */
export const places: Schema<ArrayLike<number>, Float64Array> = triples(LIMITS.distance);

/** Refuses, under `path`, a list with anything but numbers of points below `count`. */
export function checkIndices(indices: ArrayLike<number>, count: number, path: string): void {
  for (let i = 0; i < indices.length; i++) {
    if (Number.isInteger(indices[i]) && indices[i] >= 0 && indices[i] < count) continue;
    const reason = `expected a whole number from 0 to ${count - 1}, got ${indices[i]}`;
    throw new TrunnionError("invalid-value", pathTo(path, i), reason);
  }
}

/** Refuses, under `path`, an array that has not `wanted` numbers. */
export function checkLength(numbers: ArrayLike<number> | undefined, wanted: number, path: string): void {
  if (!numbers || numbers.length === wanted) return;
  throw new TrunnionError("invalid-value", path, `expected ${wanted} numbers, got ${numbers.length}`);
}

const bits = fields.integer(-0x8000_0000, 0xffff_ffff);
const pointNumbers = fields.numbers(1, POINT_LIMITS.points);

/** The schemas of {@link PointDescription}, to spread into a `strictObject`. */
export const pointFields = {
  positions: v.optional(places),
  velocities: v.optional(triples(LIMITS.speed)),
  damping: v.optional(fields.between(0, 1e6), 0),
  friction: v.optional(fields.between(0, 1e6), 0.5),
  gravityScale: v.optional(fields.between(-1e6, 1e6), 1),
  group: v.optional(bits, 1),
  mask: v.optional(bits, 0xffff_ffff),
};

/** The schemas of {@link AttachmentDescription}. */
export const attachmentFields = {
  pinned: v.optional(pointNumbers, []),
  ties: v.optional(
    v.array(v.strictObject({ body: fields.body, points: pointNumbers, anchors: v.optional(places) })),
    [],
  ),
  mesh: v.optional(v.strictObject({ vertices: places, indices: fields.numbers(3, 3 * POINT_LIMITS.triangles) })),
};
