// The working records for a convex shape against triangles. All are in the pair's frame.
import { MANIFOLD_POINTS } from "layout";
import { OwnBox } from "./own-box";
import { MARGIN, Pair, Point, Points, sizeOf, WORKSPACE_BYTES } from "./records";

// A contact that needs more of any of these is left to the collision kit.
export const MOST_FACETS = 512;
export const MOST_TOUCHES = 1024;
export const MOST_CLUSTERS = 16;
/** The nodes that one search enters. */
export const MOST_PENDING = 2048;

/** Further planes cover nothing. */
export const MOST_COVERS = 16;

/** A triangle, anticlockwise about its normal. */
@unmanaged
export class Facet {
  a: v128;
  b: v128;
  c: v128;
  normal: v128;
  /** The separating axis, towards B, and the point of the triangle that is furthest along it. */
  axis: v128;
  witness: v128;
  /** Of its plane, along the normal. */
  offset: f32;
  /** Along the axis. */
  separation: f32;
  /** A row of `triangles`. */
  triangle: i32;
  /** The node that holds it times `LANES`, plus its lane there. */
  place: i32;
  /** A bit for each edge that is a rim or a ridge. */
  exposed: i32;
  /** The face of B that parts the shapes best, or `NONE` if the triangle's own does. */
  faceOfB: i32;
  /** The edge of B that does better still, or `NONE`. */
  edgeOfB: i32;
  /** A bit for each of the triangle's edges that holds the witness. */
  witnessEdges: i32;

  @inline corner(k: i32): v128 {
    return v128.load(changetype<usize>(this) + <usize>k * sizeof<v128>());
  }

  /** The corner after corner `k`. */
  @inline next(k: i32): v128 {
    return this.corner((1 << k) & 3);
  }
}

/** A point of contact with a normal of its own. */
@unmanaged
export class Touch {
  /** On B's core. */
  position: v128;
  normal: v128;
  separation: f32;
  feature: u32;
  material: i32;
  /** Whether it is the foot of a perpendicular on a face. */
  isSquare: bool;
}

/** A plane with all of B in front of it. What lies behind it cannot be met first. */
@unmanaged
export class Cover {
  normal: v128;
  offset: f32;
  /** What gave it, as in {@link Facet}. */
  faceOfB: i32;
  edgeOfB: i32;
}

/** What will become a manifold. Its patch follows it in memory. */
@unmanaged
export class Cluster {
  material: i32;
  normalLoads: v128;
  /** The force, then the torque about the normal. */
  frictionLoad: v128;
  rollingLoad: v128;

  @inline get patch(): Points {
    return changetype<Points>(changetype<usize>(this) + sizeOf<Cluster>());
  }
}

const CLUSTER_BYTES = sizeOf<Cluster>() + offsetof<Points>() + <usize>MANIFOLD_POINTS * sizeOf<Point>();

/** The lists of all the above, which follow it in memory. */
@unmanaged
export class Terrain {
  facetCount: i32;
  touchCount: i32;
  coverCount: i32;
  clusterCount: i32;
  /** How many triangles of a solid have B's centre behind them, and whether it is right under one. */
  behindCount: i32;
  isUnder: bool;
  /** Set when the contact turns out to be one for the collision kit. */
  isBeyondUs: bool;
  /** Whether `ownBox` is set, and limits the search for facets. */
  hasOwnBox: bool;

  @inline get ownBox(): OwnBox {
    return changetype<OwnBox>(changetype<usize>(this) + sizeOf<Terrain>());
  }

  @inline pending(index: i32): i32 {
    return load<i32>(changetype<usize>(this) + PENDING + <usize>index * sizeof<i32>());
  }

  @inline setPending(index: i32, item: i32): void {
    store<i32>(changetype<usize>(this) + PENDING + <usize>index * sizeof<i32>(), item);
  }

  @inline cover(index: i32): Cover {
    return changetype<Cover>(changetype<usize>(this) + COVERS + <usize>index * sizeOf<Cover>());
  }

  @inline cluster(index: i32): Cluster {
    return changetype<Cluster>(changetype<usize>(this) + CLUSTERS + <usize>index * CLUSTER_BYTES);
  }

  @inline facet(index: i32): Facet {
    return changetype<Facet>(changetype<usize>(this) + FACETS + <usize>index * sizeOf<Facet>());
  }

  @inline touch(index: i32): Touch {
    return changetype<Touch>(changetype<usize>(this) + TOUCHES + <usize>index * sizeOf<Touch>());
  }

  @inline noteBehind(isUnder: bool): void {
    this.behindCount++;
    this.isUnder = this.isUnder || isUnder;
  }

  /** Adds a touch if it is near enough to count. */
  @inline offer(position: v128, normal: v128, separation: f32, feature: u32, material: i32, isSquare: bool): void {
    const touch = this.touch(this.touchCount);
    touch.position = position;
    touch.normal = normal;
    touch.separation = separation;
    touch.feature = feature;
    touch.material = material;
    touch.isSquare = isSquare;
    if (this.touchCount === MOST_TOUCHES) this.isBeyondUs = true;
    else this.touchCount += i32(separation < MARGIN);
  }
}

const PENDING = sizeOf<Terrain>() + sizeOf<OwnBox>();
const COVERS = PENDING + <usize>max(MOST_PENDING, MOST_FACETS) * sizeof<i32>();
const CLUSTERS = COVERS + <usize>MOST_COVERS * sizeOf<Cover>();
const FACETS = CLUSTERS + <usize>MOST_CLUSTERS * CLUSTER_BYTES;
const TOUCHES = FACETS + <usize>MOST_FACETS * sizeOf<Facet>();
export const TERRAIN_BYTES = TOUCHES + <usize>(MOST_TOUCHES + 1) * sizeOf<Touch>();

/* @inline */ export function terrainOf(pair: Pair): Terrain {
  return changetype<Terrain>(changetype<usize>(pair) + WORKSPACE_BYTES);
}

/* @inline */ export function copyTouch(to: Touch, from: Touch): void {
  for (let at: usize = 0; at < sizeOf<Touch>(); at += sizeof<v128>()) {
    v128.store(changetype<usize>(to) + at, v128.load(changetype<usize>(from) + at));
  }
}
