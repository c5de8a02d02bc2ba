// Keeps one tree for each layer in step with the colliders, at a cost that follows the number of changes.
import { splat } from "@trunnion/simd/lanes";
import { ColliderFlag, colliders, Layer, leaves, listed, NONE, nodes, strays } from "layout";
import { build, gather, gatherLeaf } from "./build";
import { insert, refit, remove } from "./edit";
import { colliderHigh, colliderLow, keyOf, laneOf, mark, nodeAt, rootOf, rowOf, TOP } from "./node";

/** A leaf keeps its place, with the boxes above it refitted, until it has moved this share of its longest side. */
/* @inline */ const DRIFT: f32 = 0.5;

/** An insertion, with its share of later rebuilding, costs as much as building over this many leaves. */
/* @inline */ const INSERTION_COST: i32 = 6;

/** However little changed, a rebuild may take this many items: some microseconds. */
/* @inline */ const LEAST_BUDGET: i32 = 256;

/* @inline */ function layerOf(flags: u32): i32 {
  if (!(flags & ColliderFlag.present)) return 0;
  return flags & ColliderFlag.fixed ? Layer.fixed : Layer.moving;
}

function plant(): void {
  nodes.setCount(rootOf(Layer.moving) + 1);
  nodeAt(TOP).clear();
  for (let layer = Layer.fixed; layer <= Layer.moving; layer++) {
    nodeAt(TOP).setChild(layer, rootOf(layer));
    nodeAt(rootOf(layer)).place = NONE;
    build(rootOf(layer));
  }
}

/** Gives the `count` strays of a layer their places, and leaves its tree fitted. */
function settle(layer: i32, count: i32): void {
  const root = rootOf(layer);
  const end = count ? strays.count() : 0;
  if (count * INSERTION_COST > nodeAt(root).size) {
    gather(root, 0);
    for (let i = 0; i < end; i++) {
      const collider = strays.row(i);
      if (leaves.layer(collider) === layer && leaves.place(collider) === NONE) gatherLeaf(collider);
    }
    build(root);
    return;
  }
  for (let i = 0; i < end; i++) {
    const collider = strays.row(i);
    if (leaves.layer(collider) === layer && leaves.place(collider) !== NONE) remove(collider);
  }
  refit(root);
  for (let i = 0; i < end; i++) {
    const collider = strays.row(i);
    if (leaves.layer(collider) === layer) insert(root, collider, LEAST_BUDGET + INSERTION_COST * count);
  }
}

/** Brings both trees up to date with the listed colliders. */
export function updateForest(): void {
  if (nodes.count() === 0) plant();

  let strayCount = 0;
  let fixedStrays = 0;
  for (let i = 0, end = listed.count(); i < end; i++) {
    const collider = listed.row(i);
    const layer = layerOf(colliders.flags(collider));
    const formerLayer = leaves.layer(collider);
    let isStray = layer !== 0;
    if (layer !== formerLayer) {
      if (formerLayer) remove(collider);
      leaves.setLayer(collider, layer);
      leaves.setPlace(collider, NONE);
    } else if (layer) {
      const low = colliderLow(collider);
      const high = colliderHigh(collider);
      const place = leaves.place(collider);
      nodeAt(rowOf(place)).setBox(laneOf(place), low, high);
      mark(place);
      const key = keyOf(low, high);
      const allowed = v128.shuffle<f32>(key, key, 3, 3, 3, 3) * splat(DRIFT);
      isStray = v128.any_true(f32x4.gt(f32x4.abs(key - v128.load(leaves.keyAt(collider))), allowed));
    }
    strays.setRow(strayCount, collider);
    strayCount += <i32>isStray;
    fixedStrays += <i32>isStray & <i32>(layer === Layer.fixed);
  }
  strays.setCount(strayCount);
  settle(Layer.fixed, fixedStrays);
  settle(Layer.moving, strayCount - fixedStrays);
}
