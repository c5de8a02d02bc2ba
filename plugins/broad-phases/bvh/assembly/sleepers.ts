// Keeps the colliders of sleeping bodies in a tree of their own, so that the moving tree is no deeper for them.
// Falling asleep is no change to a collider, so they are sifted out once they could be half of the moving tree.
import { build, gather } from "@trunnion/trees/build";
import { layerOf, settle } from "@trunnion/trees/forest";
import { ASLEEP, nodeAt, rootOf } from "@trunnion/trees/node";
import { AWAKE, bodies, colliders, items, Layer, leaves, NONE, strays } from "layout";

/** Fewer sleepers than this cost less than a sifting. */
/* @inline */ const FEW: i32 = 64;

/** In the moving tree, after the last sifting. */
let leavesPerBody: f32 = 1;

/* @inline */ function isAwake(collider: i32): bool {
  return (bodies.flags(colliders.body(collider)) & AWAKE) !== 0;
}

/** The tree that a collider belongs in, or 0 if it has left. */
/* @inline */ export function treeOf(collider: i32): i32 {
  const layer = layerOf(colliders.flags(collider));
  return layer === Layer.moving && !isAwake(collider) ? ASLEEP : layer;
}

/** Needs trees that are up to date and have no marks. */
export function siftSleepers(awakeBodies: i32): void {
  const root = rootOf(Layer.moving);
  if (<f32>(nodeAt(root).size - FEW) <= 2 * leavesPerBody * <f32>awakeBodies) return;
  gather(root, 0);
  let kept = 0;
  let sifted = 0;
  for (let item = 0, count = items.count(); item < count; item++) {
    const collider = ~items.child(item);
    if (isAwake(collider)) {
      v128.store(items.keyAt(kept), v128.load(items.keyAt(item)));
      items.setChild(kept++, ~collider);
    } else {
      leaves.setLayer(collider, ASLEEP);
      leaves.setPlace(collider, NONE);
      strays.setRow(sifted++, collider);
    }
  }
  items.setCount(kept);
  build(root);
  strays.setCount(sifted);
  settle(ASLEEP);
  leavesPerBody = max<f32>(1, <f32>kept / <f32>max(1, awakeBodies));
}
