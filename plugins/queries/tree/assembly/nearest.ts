// Searches that give colliders one at a time, the nearer child of each node first. A search lives in this module's
// variables and in `pending`, so it goes on where it stopped once the caller has tested a collider exactly.
//
// The arithmetic is f32 and errs towards a hit: the probe is widened by more than rounding can move it, and each
// distance is shortened by more than rounding can lengthen it.
import { max4, min4, splat } from "@trunnion/simd/lanes";
import { EMPTY, Node, nodeAt, rootOf } from "@trunnion/trees/node";
import { Layer, NONE, pending } from "layout";

/** Twice the relative error of rounding to f32. */
/* @inline */ const WIDEN: f64 = f32.EPSILON;
/** Comparing two distances takes at most eight roundings. This allows for 32. */
/* @inline */ const SHORTEN: f32 = 1 - 16 * f32.EPSILON;
/** A point further out is brought in to here, which shortens its distances and keeps their squares finite (m). */
/* @inline */ const FURTHEST: f64 = 1e18;

let top: i32 = 0;
// Along each axis, the side of the probe that enters a box, the side that leaves it, and 1 / direction.
let frontX: f32 = 0;
let frontY: f32 = 0;
let frontZ: f32 = 0;
let backX: f32 = 0;
let backY: f32 = 0;
let backZ: f32 = 0;
let inverseX: f32 = 0;
let inverseY: f32 = 0;
let inverseZ: f32 = 0;

/* @inline */ function push(at: i32, child: i32, distance: f32): void {
  pending.setChild(at, child);
  pending.setDistance(at, distance);
}

/* @inline */ function start(layers: i32): void {
  top = 0;
  if (layers & Layer.moving && nodeAt(rootOf(Layer.moving)).size) push(top++, rootOf(Layer.moving), 0);
  if (layers & Layer.fixed && nodeAt(rootOf(Layer.fixed)).size) push(top++, rootOf(Layer.fixed), 0);
}

/** Pushes the children in the lanes of `met`, the nearest last, and returns how many. It sorts without a branch. */
/* @inline */ function pushInOrder(at: i32, node: Node, distances: v128, met: v128): i32 {
  const wanted = v128.andnot(met, i32x4.eq(node.children, i32x4.splat(EMPTY)));
  // Floats that are not negative sort as integers. The lane rides in the two lowest bits, and a miss is -1.
  let keys = v128.or(v128.or(v128.andnot(distances, i32x4.splat(3)), i32x4(0, 1, 2, 3)), v128.not(wanted));
  let others = v128.shuffle<i32>(keys, keys, 1, 0, 3, 2);
  keys = v128.shuffle<i32>(i32x4.max_s(keys, others), i32x4.min_s(keys, others), 0, 5, 2, 7);
  others = v128.shuffle<i32>(keys, keys, 2, 3, 0, 1);
  keys = v128.shuffle<i32>(i32x4.max_s(keys, others), i32x4.min_s(keys, others), 0, 1, 6, 7);
  others = v128.shuffle<i32>(keys, keys, 0, 2, 1, 3);
  keys = v128.shuffle<i32>(i32x4.max_s(keys, others), i32x4.min_s(keys, others), 0, 1, 6, 7);
  v128.store(pending.distanceAt(at), v128.andnot(keys, i32x4.splat(3)));
  pending.setChild(at, node.child(i32x4.extract_lane(keys, 0) & 3));
  pending.setChild(at + 1, node.child(i32x4.extract_lane(keys, 1) & 3));
  pending.setChild(at + 2, node.child(i32x4.extract_lane(keys, 2) & 3));
  pending.setChild(at + 3, node.child(i32x4.extract_lane(keys, 3) & 3));
  return popcnt(i32x4.bitmask(wanted));
}

/** How far a probe's front is ahead of its origin along an axis. */
/* @inline */ function lead(origin: f64, direction: f64, extent: f64): f64 {
  return copysign(extent + (abs(origin) + extent) * WIDEN, direction);
}

export function firstAlong(
  x: f64,
  y: f64,
  z: f64,
  directionX: f64,
  directionY: f64,
  directionZ: f64,
  extentX: f64,
  extentY: f64,
  extentZ: f64,
  reach: f32,
  layers: i32,
): i32 {
  const leadX = lead(x, directionX, extentX);
  const leadY = lead(y, directionY, extentY);
  const leadZ = lead(z, directionZ, extentZ);
  frontX = <f32>(x + leadX);
  frontY = <f32>(y + leadY);
  frontZ = <f32>(z + leadZ);
  backX = <f32>(x - leadX);
  backY = <f32>(y - leadY);
  backZ = <f32>(z - leadZ);
  inverseX = <f32>1 / <f32>directionX;
  inverseY = <f32>1 / <f32>directionY;
  inverseZ = <f32>1 / <f32>directionZ;
  start(layers);
  return nextAlong(reach);
}

/** The slab test. Along a face it gives zero times infinity, which `max4` and `min4` ignore as a second argument. */
export function nextAlong(reach: f32): i32 {
  // Where in a node the faces are through which the probe enters. It leaves through the other of each axis.
  const nearX = select<usize>(offsetof<Node>("highX"), offsetof<Node>("lowX"), inverseX < 0);
  const nearY = select<usize>(offsetof<Node>("highY"), offsetof<Node>("lowY"), inverseY < 0);
  const nearZ = select<usize>(offsetof<Node>("highZ"), offsetof<Node>("lowZ"), inverseZ < 0);
  const opposite = offsetof<Node>("highX") - offsetof<Node>("lowX");
  const fx = splat(frontX);
  const fy = splat(frontY);
  const fz = splat(frontZ);
  const bx = splat(backX);
  const by = splat(backY);
  const bz = splat(backZ);
  const ix = splat(inverseX);
  const iy = splat(inverseY);
  const iz = splat(inverseZ);
  let at = top;
  while (at > 0) {
    if (pending.distance(--at) > reach) continue;
    const child = pending.child(at);
    if (child < 0) {
      top = at;
      return ~child;
    }
    const node = nodeAt(child);
    const base = changetype<usize>(node);
    let enter = max4(splat(0), (v128.load(base + nearX) - fx) * ix);
    enter = max4(enter, (v128.load(base + nearY) - fy) * iy);
    enter = max4(enter, (v128.load(base + nearZ) - fz) * iz) * splat(SHORTEN);
    let exit = min4(splat(reach), (v128.load(base + (nearX ^ opposite)) - bx) * ix);
    exit = min4(exit, (v128.load(base + (nearY ^ opposite)) - by) * iy);
    exit = min4(exit, (v128.load(base + (nearZ ^ opposite)) - bz) * iz);
    at += pushInOrder(at, node, enter, f32x4.le(enter, exit));
  }
  return NONE;
}

export function firstNear(pointX: f64, pointY: f64, pointZ: f64, reach: f32, layers: i32): i32 {
  const x = max(-FURTHEST, min(pointX, FURTHEST));
  const y = max(-FURTHEST, min(pointY, FURTHEST));
  const z = max(-FURTHEST, min(pointZ, FURTHEST));
  frontX = <f32>(x + lead(x, 1, 0));
  frontY = <f32>(y + lead(y, 1, 0));
  frontZ = <f32>(z + lead(z, 1, 0));
  backX = <f32>(x - lead(x, 1, 0));
  backY = <f32>(y - lead(y, 1, 0));
  backZ = <f32>(z - lead(z, 1, 0));
  start(layers);
  return nextNear(reach);
}

export function nextNear(reach: f32): i32 {
  let at = top;
  while (at > 0) {
    if (pending.distance(--at) > reach) continue;
    const child = pending.child(at);
    if (child < 0) {
      top = at;
      return ~child;
    }
    const node = nodeAt(child);
    const x = max4(max4(splat(0), node.lowX - splat(frontX)), splat(backX) - node.highX);
    const y = max4(max4(splat(0), node.lowY - splat(frontY)), splat(backY) - node.highY);
    const z = max4(max4(splat(0), node.lowZ - splat(frontZ)), splat(backZ) - node.highZ);
    const distances = f32x4.sqrt(x * x + y * y + z * z) * splat(SHORTEN);
    at += pushInOrder(at, node, distances, f32x4.le(distances, splat(reach)));
  }
  return NONE;
}
