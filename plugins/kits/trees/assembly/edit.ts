// Changes to a tree, one leaf at a time.
import { choose, max4, min4, splat } from "@trunnion/simd/lanes";
import { leaves, NONE } from "layout";
import { build, finishNode, gather } from "./build";
import {
  attach,
  colliderHigh,
  colliderLow,
  EMPTY,
  keyOf,
  laneOf,
  mark,
  nodeAt,
  placeOf,
  releaseNode,
  rowOf,
  takeNode,
} from "./node";

/** Of two subtrees that hold a box already, this share of their areas makes the smaller one win it. */
/* @inline */ const TIE_BREAK: f32 = 1.0 / 64;

/**
 * Pairing up with a subtree pushes all of it one level down, so it must be cheaper than entering it by this factor.
 * Otherwise boxes in one place would make a chain.
 */
/* @inline */ const RELUCTANCE: f32 = 1.125;

/** Takes a leaf out, and marks the boxes that `refit` must shrink. */
export function remove(collider: i32): void {
  let place = leaves.place(collider);
  leaves.setPlace(collider, NONE);
  for (let above = place; above !== NONE; above = nodeAt(rowOf(above)).place) nodeAt(rowOf(above)).size--;

  const node = nodeAt(rowOf(place));
  node.setChild(laneOf(place), EMPTY);
  node.setBox(laneOf(place), splat(Infinity), splat(-Infinity));
  if (node.place !== NONE && popcnt(node.used) === 1) {
    releaseNode(rowOf(place));
    place = node.place;
    attach(rowOf(place), laneOf(place), node.child(ctz(node.used)));
  }
  mark(place);
}

/** Fits the marked lanes in and below a node to their content, and clears the marks. */
export function refit(row: i32): void {
  const node = nodeAt(row);
  const subtrees = i32x4.bitmask(i32x4.gt_s(node.children, i32x4.splat(EMPTY)));
  for (let lanes = node.marks & subtrees; lanes; lanes &= lanes - 1) {
    const child = node.child(ctz(lanes));
    refit(child);
    node.setBox(ctz(lanes), nodeAt(child).low, nodeAt(child).high);
  }
  node.marks = 0;
}

/** Half the surface of four boxes, to which the chance that a search meets each is proportional. */
/* @inline */ function area(x: v128, y: v128, z: v128): v128 {
  return x * y + z * (x + y);
}

/**
 * Puts a leaf into a tree without marks, down the path along which the boxes grow least. Then it rebuilds the highest
 * node on that path that has run out of patience: all of it, or if it has over `budget` leaves, about that many of its
 * upper nodes. That keeps the tree as good as new at a cost that is bounded for each insertion.
 */
export function insert(root: i32, collider: i32, budget: i32): void {
  const low = colliderLow(collider);
  const high = colliderHigh(collider);
  v128.store(leaves.keyAt(collider), keyOf(low, high));
  const lowX = v128.shuffle<f32>(low, low, 0, 0, 0, 0);
  const lowY = v128.shuffle<f32>(low, low, 1, 1, 1, 1);
  const lowZ = v128.shuffle<f32>(low, low, 2, 2, 2, 2);
  const highX = v128.shuffle<f32>(high, high, 0, 0, 0, 0);
  const highY = v128.shuffle<f32>(high, high, 1, 1, 1, 1);
  const highZ = v128.shuffle<f32>(high, high, 2, 2, 2, 2);
  const ownArea = area(highX - lowX, highY - lowY, highZ - lowZ);

  let due = NONE;
  let row = root;
  // AssemblyScript 0.28 drops the code that follows this loop if it is written as a `for` with no condition.
  while (true) {
    const node = nodeAt(row);
    node.size++;
    if (--node.patience < 0 && due === NONE) due = row;
    if (node.used !== 15) {
      attach(row, ctz(~node.used), ~collider);
      break;
    }

    const joinedLowX = min4(node.lowX, lowX);
    const joinedLowY = min4(node.lowY, lowY);
    const joinedLowZ = min4(node.lowZ, lowZ);
    const joinedHighX = max4(node.highX, highX);
    const joinedHighY = max4(node.highY, highY);
    const joinedHighZ = max4(node.highZ, highZ);
    const before = area(node.highX - node.lowX, node.highY - node.lowY, node.highZ - node.lowZ);
    // Pairing up with a child costs a new node round both. Entering it costs its growth, and about as much below.
    const pairing = area(joinedHighX - joinedLowX, joinedHighY - joinedLowY, joinedHighZ - joinedLowZ);
    const growth = pairing - before;
    const entering = growth + growth + ownArea + before * splat(TIE_BREAK);
    const isCheap = f32x4.le(entering, pairing * splat(RELUCTANCE));
    const enters = v128.and(i32x4.gt_s(node.children, i32x4.splat(EMPTY)), isCheap);
    const cost = choose(enters, entering, pairing);
    let least = min4(cost, v128.shuffle<f32>(cost, cost, 1, 0, 3, 2));
    least = min4(least, v128.shuffle<f32>(least, least, 2, 3, 0, 1));
    const lane = ctz(i32x4.bitmask(f32x4.eq(cost, least)) | 8);

    const chosen = i32x4.eq(i32x4(0, 1, 2, 3), i32x4.splat(lane));
    node.lowX = choose(chosen, joinedLowX, node.lowX);
    node.lowY = choose(chosen, joinedLowY, node.lowY);
    node.lowZ = choose(chosen, joinedLowZ, node.lowZ);
    node.highX = choose(chosen, joinedHighX, node.highX);
    node.highY = choose(chosen, joinedHighY, node.highY);
    node.highZ = choose(chosen, joinedHighZ, node.highZ);
    if (i32x4.bitmask(enters) & (1 << lane)) {
      row = node.child(lane);
      continue;
    }
    const pair = takeNode();
    nodeAt(pair).clear();
    finishNode(pair, attach(pair, 0, node.child(lane)) + attach(pair, 1, ~collider));
    // All of that child is now a level deeper, so a few such pairings must bring on a rebuild.
    node.patience -= nodeAt(pair).size >> 2;
    nodeAt(pair).place = placeOf(row, lane);
    node.setChild(lane, pair);
    break;
  }

  if (due === NONE) return;
  const size = nodeAt(due).size;
  gather(due, size <= budget ? 0 : (2 * size) / budget);
  build(due);
}
