// The nodes of a four-wide bounding volume tree. A node holds its children's boxes, one to a lane, so that one SIMD
// test serves all four. A child is a node's row if positive, and the complement of a collider's row if negative.
import { max4, min4, splat } from "@trunnion/simd/lanes";
import { Box, colliders, freeNodes, leaves, NONE, nodes } from "layout";

/** The row of a node that only holds the root of each layer, in the lane of that number, for a search to start from. */
/* @inline */ export const TOP: i32 = 0;

/** The child in an unused lane. */
/* @inline */ export const EMPTY: i32 = TOP;

@unmanaged
export class Node {
  // An unused lane runs from infinity down to minus infinity, so it adds nothing to a union.
  lowX: v128;
  highX: v128;
  lowY: v128;
  highY: v128;
  lowZ: v128;
  highZ: v128;
  children: v128;
  /** Where it hangs in its parent, or `NONE` for a root. */
  place: i32;
  /** The number of leaves below. */
  size: i32;
  /** The insertions that it takes before it is rebuilt. */
  patience: i32;
  /** A bit for each lane with a marked leaf in or below it. */
  marks: i32;

  /* @inline */ child(lane: i32): i32 {
    return load<i32>(changetype<usize>(this) + (lane << 2), offsetof<Node>("children"));
  }

  /* @inline */ setChild(lane: i32, child: i32): void {
    store<i32>(changetype<usize>(this) + (lane << 2), child, offsetof<Node>("children"));
  }

  /* @inline */ setBox(lane: i32, low: v128, high: v128): void {
    const at = changetype<usize>(this) + (lane << 2);
    store<f32>(at, f32x4.extract_lane(low, 0), offsetof<Node>("lowX"));
    store<f32>(at, f32x4.extract_lane(low, 1), offsetof<Node>("lowY"));
    store<f32>(at, f32x4.extract_lane(low, 2), offsetof<Node>("lowZ"));
    store<f32>(at, f32x4.extract_lane(high, 0), offsetof<Node>("highX"));
    store<f32>(at, f32x4.extract_lane(high, 1), offsetof<Node>("highY"));
    store<f32>(at, f32x4.extract_lane(high, 2), offsetof<Node>("highZ"));
  }

  /** The least x, y and z over all lanes. */
  /* @inline */ get low(): v128 {
    const x = this.lowX;
    const y = this.lowY;
    const xy = min4(v128.shuffle<f32>(x, y, 0, 4, 1, 5), v128.shuffle<f32>(x, y, 2, 6, 3, 7));
    const z = min4(this.lowZ, v128.shuffle<f32>(this.lowZ, this.lowZ, 1, 0, 3, 2));
    return min4(v128.shuffle<f32>(xy, z, 0, 1, 4, 5), v128.shuffle<f32>(xy, z, 2, 3, 6, 7));
  }

  /** The greatest x, y and z over all lanes. */
  /* @inline */ get high(): v128 {
    const x = this.highX;
    const y = this.highY;
    const xy = max4(v128.shuffle<f32>(x, y, 0, 4, 1, 5), v128.shuffle<f32>(x, y, 2, 6, 3, 7));
    const z = max4(this.highZ, v128.shuffle<f32>(this.highZ, this.highZ, 1, 0, 3, 2));
    return max4(v128.shuffle<f32>(xy, z, 0, 1, 4, 5), v128.shuffle<f32>(xy, z, 2, 3, 6, 7));
  }

  /** A bit for each lane that is in use. */
  /* @inline */ get used(): i32 {
    return i32x4.bitmask(i32x4.eq(this.children, i32x4.splat(EMPTY))) ^ 15;
  }

  /** A bit for each lane that overlaps or touches a box, whose every bound is given in all four lanes. */
  /* @inline */ meets(lowX: v128, lowY: v128, lowZ: v128, highX: v128, highY: v128, highZ: v128): i32 {
    const x = v128.and(f32x4.le(this.lowX, highX), f32x4.le(lowX, this.highX));
    const y = v128.and(f32x4.le(this.lowY, highY), f32x4.le(lowY, this.highY));
    const z = v128.and(f32x4.le(this.lowZ, highZ), f32x4.le(lowZ, this.highZ));
    return i32x4.bitmask(v128.and(v128.and(x, y), z));
  }

  /* @inline */ clear(): void {
    this.lowX = this.lowY = this.lowZ = splat(Infinity);
    this.highX = this.highY = this.highZ = splat(-Infinity);
    this.children = i32x4.splat(EMPTY);
    this.marks = 0;
  }
}

/* @inline */ export function nodeAt(row: i32): Node {
  return changetype<Node>(nodes.recordAt(row));
}

/** Besides the two layers, a tree into which a module may set sleeping colliders aside. */
/* @inline */ export const ASLEEP: i32 = 3;

/** The row of the root of the tree of `Layer.fixed`, `Layer.moving` or `ASLEEP`. */
/* @inline */ export function rootOf(layer: i32): i32 {
  return TOP + layer;
}

/** A place names one lane of one node. */
/* @inline */ export function placeOf(row: i32, lane: i32): i32 {
  return (row << 2) | lane;
}

/* @inline */ export function rowOf(place: i32): i32 {
  return place >> 2;
}

/* @inline */ export function laneOf(place: i32): i32 {
  return place & 3;
}

/* @inline */ export function colliderLow(collider: i32): v128 {
  return v128.load(colliders.boxAt(collider), Box.min * sizeof<f32>());
}

/* @inline */ export function colliderHigh(collider: i32): v128 {
  return v128.load(colliders.boxAt(collider), Box.max * sizeof<f32>());
}

/** A box as a point in four dimensions: its centre, then its longest side. */
/* @inline */ export function keyOf(low: v128, high: v128): v128 {
  const sides = high - low;
  const x = v128.shuffle<f32>(sides, sides, 0, 0, 0, 0);
  const y = v128.shuffle<f32>(sides, sides, 1, 1, 1, 1);
  const z = v128.shuffle<f32>(sides, sides, 2, 2, 2, 2);
  return v128.shuffle<f32>((low + high) * splat(0.5), max4(max4(x, y), z), 0, 1, 2, 7);
}

/** Takes a row for a node, whose content is left to the caller. */
/* @inline */ export function takeNode(): i32 {
  const free = freeNodes.count();
  if (free > 0) {
    freeNodes.setCount(free - 1);
    return freeNodes.row(free - 1);
  }
  const row = nodes.count();
  nodes.setCount(row + 1);
  return row;
}

/* @inline */ export function releaseNode(row: i32): void {
  const free = freeNodes.count();
  freeNodes.setRow(free, row);
  freeNodes.setCount(free + 1);
}

/** Hangs a leaf or a subtree in a lane, with its present box, and returns its number of leaves. */
/* @inline */ export function attach(row: i32, lane: i32, child: i32): i32 {
  const node = nodeAt(row);
  node.setChild(lane, child);
  if (child < 0) {
    node.setBox(lane, colliderLow(~child), colliderHigh(~child));
    leaves.setPlace(~child, placeOf(row, lane));
    return 1;
  }
  const below = nodeAt(child);
  node.setBox(lane, below.low, below.high);
  below.place = placeOf(row, lane);
  return below.size;
}

/** Marks a lane, and those above it up to the root. */
/* @inline */ export function mark(place: i32): void {
  while (place !== NONE) {
    const node = nodeAt(rowOf(place));
    const marks = node.marks;
    node.marks = marks | (1 << laneOf(place));
    if (marks) break;
    place = node.place;
  }
}

/** Undoes `mark`, and all other marks in the nodes on the way. */
/* @inline */ export function unmark(place: i32): void {
  while (place !== NONE) {
    const node = nodeAt(rowOf(place));
    if (!node.marks) break;
    node.marks = 0;
    place = node.place;
  }
}
