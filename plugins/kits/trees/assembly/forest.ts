// Keeps one tree for each layer in step with the colliders, at a cost that follows the number of changes.
import { splat } from "@trunnion/simd/lanes";
import { ColliderFlag, colliders, Layer, leaves, listed, NONE, nodes, strays } from "layout";
import { build, gather, gatherLeaf, weighAreas } from "./build";
import { insert, refit, remove } from "./edit";
import { ASLEEP, colliderHigh, colliderLow, keyOf, laneOf, mark, nodeAt, rootOf, rowOf, TOP } from "./node";

/** A leaf keeps its place, with the boxes above it refitted, until it has moved this share of its longest side. */
/* @inline */ const DRIFT: f32 = 0.5;

/** An insertion, with its share of later rebuilding, costs as much as building over this many leaves. */
/* @inline */ const INSERTION_COST: i32 = 6;

/** However little changed, a rebuild may take this many items: some microseconds. */
/* @inline */ const LEAST_BUDGET: i32 = 256;

/* @inline */ export function layerOf(flags: u32): i32 {
  if (!(flags & ColliderFlag.present)) return 0;
  return flags & ColliderFlag.fixed ? Layer.fixed : Layer.moving;
}

/** Comes before the `refile` calls of an update. */
export function beginChanges(): void {
  strays.setCount(0);
  if (nodes.count() > 0) return;
  nodes.setCount(rootOf(ASLEEP) + 1);
  nodeAt(TOP).clear();
  for (let tree: i32 = Layer.fixed; tree <= ASLEEP; tree++) {
    nodeAt(TOP).setChild(tree, rootOf(tree));
    nodeAt(rootOf(tree)).place = NONE;
    build(rootOf(tree));
  }
}

/** Takes note of a collider's present box and of the tree that it now belongs in, which is 0 if it has left. */
/* @inline */ export function refile(collider: i32, tree: i32): void {
  const formerTree = leaves.layer(collider);
  let isStray = tree !== 0;
  if (tree !== formerTree) {
    if (formerTree) remove(collider);
    leaves.setLayer(collider, tree);
    leaves.setPlace(collider, NONE);
  } else if (tree) {
    const low = colliderLow(collider);
    const high = colliderHigh(collider);
    const place = leaves.place(collider);
    nodeAt(rowOf(place)).setBox(laneOf(place), low, high);
    mark(place);
    const key = keyOf(low, high);
    const allowed = v128.shuffle<f32>(key, key, 3, 3, 3, 3) * splat(DRIFT);
    isStray = v128.any_true(f32x4.gt(f32x4.abs(key - v128.load(leaves.keyAt(collider))), allowed));
  }
  strays.setRow(strays.count(), collider);
  strays.setCount(strays.count() + <i32>isStray);
}

/** Gives the strays of a tree their places, and leaves it fitted. */
export function settle(tree: i32): void {
  const root = rootOf(tree);
  let count = 0;
  for (let i = 0, all = strays.count(); i < all; i++) count += <i32>(leaves.layer(strays.row(i)) === tree);
  const end = count ? strays.count() : 0;
  if (count * INSERTION_COST > nodeAt(root).size) {
    gather(root, 0);
    for (let i = 0; i < end; i++) {
      const collider = strays.row(i);
      if (leaves.layer(collider) === tree && leaves.place(collider) === NONE) gatherLeaf(collider);
    }
    build(root);
    return;
  }
  for (let i = 0; i < end; i++) {
    const collider = strays.row(i);
    if (leaves.layer(collider) === tree && leaves.place(collider) !== NONE) remove(collider);
  }
  refit(root);
  for (let i = 0; i < end; i++) {
    const collider = strays.row(i);
    if (leaves.layer(collider) === tree) insert(root, collider, LEAST_BUDGET + INSERTION_COST * count);
  }
}

/** Brings the trees of the two layers up to date with the listed colliders. */
export function updateForest(): void {
  beginChanges();
  for (let i = 0, end = listed.count(); i < end; i++) refile(listed.row(i), layerOf(colliders.flags(listed.row(i))));
  // The static tree is built seldom and searched often.
  weighAreas(true);
  settle(Layer.fixed);
  weighAreas(false);
  settle(Layer.moving);
}
