// The working records, laid over the `workspace` table. They hold nothing from one contact to the next.
//
// Of two shapes, A is the one of higher rank: the larger, or the less round. The pair's frame has A's axes and B's
// origin. So A's faces are exact in it however large they are, and all that is near the contact has small coordinates.
import { rotate, unrotate, xyz } from "@trunnion/simd/xyz";
import { LANES, MOST_CORNERS, MOST_VERTICES, SPECULATIVE_DISTANCE } from "layout";
import { Turn } from "./turn";

/** Points exist while their gap is under this (m). */
export const MARGIN = <f32>SPECULATIVE_DISTANCE;

/** Clipping one face by another gives at most the corners of both. */
export const MOST_POINTS = 2 * MOST_CORNERS;

/** By Euler's formula. */
const MOST_EDGE_BLOCKS = (3 * MOST_VERTICES) / LANES;

@unmanaged
export class Point {
  /** In a finished patch, on B's core: its surface, or the centre or axis of a sphere or a capsule. */
  position: v128;
  separation: f32;
  feature: u32;

  @inline set(position: v128, separation: f32, feature: u32): void {
    this.position = position;
    this.separation = separation;
    this.feature = feature;
  }

  @inline copy(other: Point): void {
    this.set(other.position, other.separation, other.feature);
  }
}

/** A polygon, or a patch of contact. Its points follow it in memory. */
@unmanaged
export class Points {
  count: i32;
  /** From A to B. */
  normal: v128;

  @inline at(index: i32): Point {
    return changetype<Point>(changetype<usize>(this) + offsetof<Points>() + <usize>index * sizeOf<Point>());
  }

  @inline add(position: v128, separation: f32, feature: u32): void {
    this.at(this.count++).set(position, separation, feature);
  }

  /** Adds a point if it is near enough to count. */
  @inline offer(position: v128, separation: f32, feature: u32): void {
    this.at(this.count).set(position, separation, feature);
    this.count += i32(separation < MARGIN);
  }
}

/** Four vectors, one in each lane. */
@unmanaged
export class Vectors {
  x: v128;
  y: v128;
  z: v128;
}

/** Four edges of B that may give the separating axis, in the pair's frame. */
@unmanaged
export class EdgeBlock {
  tailX: v128;
  tailY: v128;
  tailZ: v128;
  alongX: v128;
  alongY: v128;
  alongZ: v128;
  leftX: v128;
  leftY: v128;
  leftZ: v128;
  rightX: v128;
  rightY: v128;
  rightZ: v128;
}

/** A segment, by its middle. */
@unmanaged
export class Segment {
  center: v128;
  /** A unit vector. */
  along: v128;
  halfLength: f32;

  @inline set(center: v128, along: v128, halfLength: f32): void {
    this.center = center;
    this.along = along;
    this.halfLength = halfLength;
  }

  @inline at(distance: f32): v128 {
    return this.center + this.along * f32x4.splat(distance);
  }
}

/** What a search for the separating axis of two polyhedra found. */
@unmanaged
export class Axes {
  /** From A to B, across the best pair of edges. */
  edgeNormal: v128;
  edgeSeparation: f32;
  edgeOfA: i32;
  edgeOfB: i32;
  faceSeparation: f32;
  face: i32;
  faceIsOfB: bool;
}

/** The state of GJK. Its vertices are in `Pair.polygon`, and the points of B that gave them in `Pair.spare`. */
@unmanaged
export class Simplex {
  /** From the nearest point of A to that of B. */
  nearest: v128;
  onB: v128;
  distanceSquared: f32;
  /** A bit for each old vertex that the nearest point depends on. */
  kept: i32;
}

/** What a search over a curved shape knows of one of the two. */
@unmanaged
export class Solid {
  /** The half extents of a box, or the size of a cylinder, a cone or the core of a capsule. */
  size: v128;
  kind: i32;
  shape: i32;
}

/** The setting and the result of the search in `climb.ts`. Its two solids follow it in memory. */
@unmanaged
export class Climb extends Turn {
  originA: v128;
  /** From A to B. */
  normal: v128;
  /** The point of B's core that is nearest or deepest. */
  onB: v128;
  separation: f32;
  /** How far the surfaces stand out from the two solids, together. */
  rounding: f32;
  /** A search stops at this separation. */
  limit: f32;
  standoff: f32;
  tolerance: f32;
  /** The triangle that stands for A, if that is a surface. */
  facet: usize;

  @inline get a(): Solid {
    return changetype<Solid>(changetype<usize>(this) + sizeOf<Climb>());
  }

  @inline get b(): Solid {
    return changetype<Solid>(changetype<usize>(this) + sizeOf<Climb>() + sizeOf<Solid>());
  }
}

@unmanaged
export class Pair {
  rotationA: v128;
  rotationB: v128;
  /** B's rotation in the pair's frame. */
  rotation: v128;
  /** B's origin in A's own frame. */
  offset: v128;
  /** The same, before it is rounded. */
  offsetX: f64;
  offsetY: f64;
  offsetZ: f64;
  contact: i32;
  colliderA: i32;
  colliderB: i32;
  shapeA: i32;
  shapeB: i32;
  /** Whether A is the contact's collider b. */
  flipped: bool;
  /** Of B. */
  rounding: f32;
  /** Distances below this make no difference to the choice between features. Zero for a trigger (m). */
  slop: f32;
  /** When there is no point, the shapes are at least this far apart. */
  gap: f32;
  /** What goes with an `Outcome` other than `done`: a child of a node, or a number of manifolds. */
  wanted: i32;
  /** The plugin's option, or zero to recycle nothing. */
  recycleDistance: f32;
  patch: Points;
  polygon: Points;
  spare: Points;
  segmentA: Segment;
  segmentB: Segment;
  axes: Axes;
  simplex: Simplex;
  climb: Climb;
  edgeBlocks: usize;
  edgeNumbers: usize;

  /** A direction in B's own frame. */
  @inline towardsB(direction: v128): v128 {
    return unrotate(this.rotation, direction);
  }

  /** A point or a direction of B, in the pair's frame. */
  @inline fromB(local: v128): v128 {
    return rotate(this.rotation, xyz(local));
  }

  /** A point of A, in the pair's frame. */
  @inline fromA(local: v128): v128 {
    return local - this.offset;
  }

  @inline shape(ofB: bool): i32 {
    return ofB ? this.shapeB : this.shapeA;
  }

  @inline from(ofB: bool, local: v128): v128 {
    return ofB ? this.fromB(local) : this.fromA(local);
  }

  @inline directionFrom(ofB: bool, local: v128): v128 {
    return ofB ? this.fromB(local) : xyz(local);
  }

  @inline edgeBlock(index: i32): EdgeBlock {
    return changetype<EdgeBlock>(this.edgeBlocks + <usize>index * offsetof<EdgeBlock>());
  }

  /** The number within B of the edge in a lane of the edge blocks. */
  @inline edgeNumber(place: i32): i32 {
    return load<i32>(this.edgeNumbers + <usize>place * sizeof<i32>());
  }

  @inline setEdgeNumber(place: i32, edge: i32): void {
    store<i32>(this.edgeNumbers + <usize>place * sizeof<i32>(), edge);
  }
}

/** The size of a record, rounded up to keep the next one aligned. */
/* @inline */ export function sizeOf<T>(): usize {
  return (offsetof<T>() + 15) & ~15;
}

/** With room for the point that `offer` writes and does not keep. */
const POINTS_BYTES = offsetof<Points>() + <usize>(MOST_POINTS + 1) * sizeOf<Point>();
const CLIMB = sizeOf<Pair>() + 2 * sizeOf<Segment>() + sizeOf<Axes>() + sizeOf<Simplex>();
const PATCH = CLIMB + sizeOf<Climb>() + 2 * sizeOf<Solid>();
const EDGES = PATCH + 3 * POINTS_BYTES;
const EDGE_NUMBERS = EDGES + <usize>MOST_EDGE_BLOCKS * offsetof<EdgeBlock>();
export const WORKSPACE_BYTES = EDGE_NUMBERS + <usize>(MOST_EDGE_BLOCKS * LANES) * sizeof<i32>();

/** Points the pair that lies at `address` at the records that follow it. */
export function layOut(address: usize): Pair {
  const pair = changetype<Pair>(address);
  pair.segmentA = changetype<Segment>(address + sizeOf<Pair>());
  pair.segmentB = changetype<Segment>(changetype<usize>(pair.segmentA) + sizeOf<Segment>());
  pair.axes = changetype<Axes>(changetype<usize>(pair.segmentB) + sizeOf<Segment>());
  pair.simplex = changetype<Simplex>(changetype<usize>(pair.axes) + sizeOf<Axes>());
  pair.climb = changetype<Climb>(address + CLIMB);
  pair.patch = changetype<Points>(address + PATCH);
  pair.polygon = changetype<Points>(address + PATCH + POINTS_BYTES);
  pair.spare = changetype<Points>(address + PATCH + 2 * POINTS_BYTES);
  pair.edgeBlocks = address + EDGES;
  pair.edgeNumbers = address + EDGE_NUMBERS;
  return pair;
}
