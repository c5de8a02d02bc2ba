// Searches that give colliders one at a time, the nearer child of each node first. A search lives in this module's
// variables and in `pending`, so it goes on where it stopped once the caller has tested a collider exactly.
//
// The arithmetic is f32 and errs towards a hit: the probe is widened by more than rounding can move it, and each
// distance is shortened by more than rounding can lengthen it.
import { max4, min4, splat } from "@trunnion/simd/lanes";
import { EMPTY, Node, nodeAt, rootOf, TOP } from "@trunnion/trees/node";
import { Layer, NONE, pending, search } from "layout";

/** Four roundings to f32, of which placing a side of the probe takes two. */
/* @inline */ const WIDEN: f32 = 2 * f32.EPSILON;
/** Thirty-two roundings, of which comparing two distances takes at most ten. */
/* @inline */ const SHORTEN: f32 = 1 - 16 * f32.EPSILON;
/** A point further out is brought in to here, which shortens its distances and keeps their squares finite (m). */
/* @inline */ const FURTHEST: f32 = 1e18;

// Each vector holds one number four times. V8 would spread a local anew at every node, but loads these in one step.
// The sides of the probe that first and last touch a box, along each axis.
let frontX = splat(0);
let frontY = splat(0);
let frontZ = splat(0);
let backX = splat(0);
let backY = splat(0);
let backZ = splat(0);
// 1 / direction.
let inverseX = splat(0);
let inverseY = splat(0);
let inverseZ = splat(0);
// Constants, which V8 would build anew at every node.
let keyBits = splat(0);
let laneBits = splat(0);
// Where in a node the faces are through which the probe enters a box. It leaves through the opposite ones.
let entryX: usize = 0;
let entryY: usize = 0;
let entryZ: usize = 0;
/* @inline */ const OPPOSITE: usize = offsetof<Node>("highX") ^ offsetof<Node>("lowX");

/** The height of the stack. */
let height: i32 = 0;

/* @inline */ function start(layers: i32, front: v128, back: v128): void {
  frontX = v128.shuffle<f32>(front, front, 0, 0, 0, 0);
  frontY = v128.shuffle<f32>(front, front, 1, 1, 1, 1);
  frontZ = v128.shuffle<f32>(front, front, 2, 2, 2, 2);
  backX = v128.shuffle<f32>(back, back, 0, 0, 0, 0);
  backY = v128.shuffle<f32>(back, back, 1, 1, 1, 1);
  backZ = v128.shuffle<f32>(back, back, 2, 2, 2, 2);
  keyBits = i32x4.splat(~3);
  laneBits = i32x4(0, 1, 2, 3);
  height = 0;
  pushRoot(Layer.moving, layers);
  pushRoot(Layer.fixed, layers);
}

/* @inline */ function pushRoot(layer: i32, layers: i32): void {
  if (!(layers & layer) || nodeAt(rootOf(layer)).size === 0) return;
  pending.setNode(height, TOP);
  pending.setKey(height++, layer);
}

/**
 * Pushes the lanes of a node that are not `missed`, the nearest last, and returns how many. Floats that are not
 * negative sort as integers, so a key is a distance with the lane in its two lowest bits, and -1 for a miss.
 */
/* @inline */ function pushInOrder(at: i32, row: i32, distances: v128, missed: v128): i32 {
  const unwanted = v128.or(missed, i32x4.eq(nodeAt(row).children, i32x4.splat(EMPTY)));
  let keys = v128.or(v128.or(v128.and(distances, keyBits), laneBits), unwanted);
  // A sorting network: branches on distances would often be mispredicted.
  let others = v128.shuffle<i32>(keys, keys, 1, 0, 3, 2);
  keys = v128.shuffle<i32>(i32x4.max_s(keys, others), i32x4.min_s(keys, others), 0, 5, 2, 7);
  others = v128.shuffle<i32>(keys, keys, 2, 3, 0, 1);
  keys = v128.shuffle<i32>(i32x4.max_s(keys, others), i32x4.min_s(keys, others), 0, 1, 6, 7);
  others = v128.shuffle<i32>(keys, keys, 0, 2, 1, 3);
  keys = v128.shuffle<i32>(i32x4.max_s(keys, others), i32x4.min_s(keys, others), 0, 1, 6, 7);
  v128.store(pending.keyAt(at), keys);
  v128.store(pending.nodeAt(at), i32x4.splat(row));
  return 4 - popcnt(i32x4.bitmask(unwanted));
}

/** The slab test. Along a face it gives zero times infinity, which `max4` and `min4` ignore as a second argument. */
/* @inline */ function pushAlong(at: i32, row: i32, reach: f32): i32 {
  const base = changetype<usize>(nodeAt(row));
  const x = entryX;
  const y = entryY;
  const z = entryZ;
  let enter = max4(splat(0), (v128.load(base + x) - frontX) * inverseX);
  enter = max4(enter, (v128.load(base + y) - frontY) * inverseY);
  enter = max4(enter, (v128.load(base + z) - frontZ) * inverseZ) * splat(SHORTEN);
  let exit = min4(splat(reach), (v128.load(base + (x ^ OPPOSITE)) - backX) * inverseX);
  exit = min4(exit, (v128.load(base + (y ^ OPPOSITE)) - backY) * inverseY);
  exit = min4(exit, (v128.load(base + (z ^ OPPOSITE)) - backZ) * inverseZ);
  return pushInOrder(at, row, enter, f32x4.gt(enter, exit));
}

/* @inline */ function pushNear(at: i32, row: i32, reach: f32): i32 {
  const node = nodeAt(row);
  const x = max4(max4(splat(0), node.lowX - frontX), backX - node.highX);
  const y = max4(max4(splat(0), node.lowY - frontY), backY - node.highY);
  const z = max4(max4(splat(0), node.lowZ - frontZ), backZ - node.highZ);
  const distances = f32x4.sqrt(x * x + y * y + z * z) * splat(SHORTEN);
  return pushInOrder(at, row, distances, f32x4.gt(distances, splat(reach)));
}

/* @inline */ function pendingChild(at: i32, key: i32): i32 {
  return nodeAt(pending.node(at)).child(key & 3);
}

/** Opens nodes until a leaf within `reach` is on top of the stack, and returns its collider. */
/* @inline */ function next(reach: f32, along: bool): i32 {
  const greatestKey = reinterpret<i32>(abs(reach)) | 3;
  let at = height;
  while (at > 0) {
    const key = pending.key(--at);
    if (key > greatestKey) continue;
    const child = pendingChild(at, key);
    if (child < 0) {
      height = at;
      return ~child;
    }
    if (!along) {
      at += pushNear(at, child, reach);
      continue;
    }
    // Each node waits for the one before, so opening the next in line as well is nearly free. A ray mostly needs it.
    if (at > 0) {
      const nextKey = pending.key(at - 1);
      const nextChild = pendingChild(at - 1, nextKey);
      if ((nextChild > 0) & (nextKey <= greatestKey)) at += pushAlong(at - 1, nextChild, reach) - 1;
    }
    at += pushAlong(at, child, reach);
  }
  return NONE;
}

export function nextAlong(): i32 {
  return next(search.reach(0), true);
}

export function nextNear(): i32 {
  return next(search.reach(0), false);
}

/* @inline */ function vectorAt(address: usize, fourth: f32): v128 {
  return f32x4(load<f32>(address), load<f32>(address, sizeof<f32>()), load<f32>(address, 2 * sizeof<f32>()), fourth);
}

/* @inline */ function originOfSearch(): v128 {
  return min4(max4(vectorAt(search.originAt(0), 0), splat(-FURTHEST)), splat(FURTHEST));
}

/* @inline */ function startAlong(layers: i32): void {
  const origin = originOfSearch();
  const extent = vectorAt(search.extentAt(0), 0);
  const inverse = splat(1) / vectorAt(search.directionAt(0), 1);
  inverseX = v128.shuffle<f32>(inverse, inverse, 0, 0, 0, 0);
  inverseY = v128.shuffle<f32>(inverse, inverse, 1, 1, 1, 1);
  inverseZ = v128.shuffle<f32>(inverse, inverse, 2, 2, 2, 2);
  const backwards = i32x4.bitmask(inverse);
  entryX = offsetof<Node>("lowX") ^ (OPPOSITE * (backwards & 1));
  entryY = offsetof<Node>("lowY") ^ (OPPOSITE * ((backwards >> 1) & 1));
  entryZ = offsetof<Node>("lowZ") ^ (OPPOSITE * ((backwards >> 2) & 1));
  const lead = v128.or(extent + (f32x4.abs(origin) + extent) * splat(WIDEN), v128.and(inverse, splat(-0.0)));
  start(layers, origin + lead, origin - lead);
}

export function firstAlong(layers: i32): i32 {
  startAlong(layers);
  return nextAlong();
}

export function firstBelow(row: i32): i32 {
  startAlong(0);
  return nextBelow(row);
}

export function nextBelow(row: i32): i32 {
  height += pushAlong(height, row, search.reach(0));
  return nextAlong();
}

export function firstNear(layers: i32): i32 {
  const point = originOfSearch();
  const lead = f32x4.abs(point) * splat(WIDEN);
  start(layers, point + lead, point - lead);
  return nextNear();
}
