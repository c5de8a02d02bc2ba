import { splat } from "@trunnion/simd/lanes";
import { nodeAt, rootOf } from "@trunnion/trees/node";
import { found, Layer, pending } from "layout";

/**
 * Lists the colliders that meet a box in `found`, and returns their number. Rounding the box to f32 loses none, as it
 * cannot carry a bound past another f32.
 */
export function overlap(lowX: f32, lowY: f32, lowZ: f32, highX: f32, highY: f32, highZ: f32, layers: i32): i32 {
  let top = 0;
  if (layers & Layer.fixed) pending.setNode(top++, rootOf(Layer.fixed));
  if (layers & Layer.moving) pending.setNode(top++, rootOf(Layer.moving));
  let count = 0;
  while (top > 0) {
    const node = nodeAt(pending.node(--top));
    const met = node.meets(splat(lowX), splat(lowY), splat(lowZ), splat(highX), splat(highY), splat(highZ));
    for (let lanes = met & node.used; lanes; lanes &= lanes - 1) {
      // Written to both lists and kept in one, which is faster than a branch.
      const child = node.child(ctz(lanes));
      found.setRow(count, ~child);
      pending.setNode(top, child);
      count += <i32>(child < 0);
      top += <i32>(child > 0);
    }
  }
  return count;
}
