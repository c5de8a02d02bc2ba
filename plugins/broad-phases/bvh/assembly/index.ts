// Finds new pairs by descending the trees against each other, and all but the fixed one against itself. Two subtrees
// are opened only if one of them has a marked leaf, so what did not change costs nothing.
import { splat } from "@trunnion/simd/lanes";
import { beginChanges, refile, settle } from "@trunnion/trees/forest";
import {
  ASLEEP,
  colliderHigh,
  colliderLow,
  laneOf,
  mark,
  Node,
  nodeAt,
  rootOf,
  rowOf,
  unmark,
} from "@trunnion/trees/node";
import { ColliderFlag, colliders, former, Layer, leaves, listed, MOST_PAIRS, pairs, pending } from "layout";
import { treeOf } from "./sleepers";

export { bindTable } from "layout";
export { siftSleepers } from "./sleepers";

// A set of pairs of lanes has 16 bits: bit 4 i + j stands for lane i of one node with lane j of the other.
/* @inline */ const I_UP_TO_J: i32 = 0x8cef;

/* @inline */ function push(at: i32, a: i32, b: i32): void {
  pending.setPair(at, 0, a);
  pending.setPair(at, 1, b);
}

/** Updates the trees, marks the listed colliders and starts the descent. */
export function begin(): void {
  beginChanges();
  for (let i = 0, count = listed.count(); i < count; i++) {
    const collider = listed.row(i);
    const tree = treeOf(collider);
    const formerTree = leaves.layer(collider);
    if (colliders.flags(collider) & ColliderFlag.renewed || min(tree, Layer.moving) !== min(formerTree, Layer.moving)) {
      v128.store(former.lowAt(collider), splat(Infinity));
      v128.store(former.highAt(collider), splat(-Infinity));
    }
    refile(collider, tree);
  }
  for (let tree: i32 = Layer.fixed; tree <= ASLEEP; tree++) settle(tree);
  for (let i = 0, count = listed.count(); i < count; i++) {
    if (leaves.layer(listed.row(i))) mark(leaves.place(listed.row(i)));
  }
  let top = 0;
  for (let tree: i32 = Layer.moving; tree <= ASLEEP; tree++) {
    for (let other: i32 = Layer.fixed; other <= tree; other++) push(top++, rootOf(tree), rootOf(other));
  }
  pending.setCount(top);
}

/** Clears the marks and remembers the boxes. */
export function end(): void {
  for (let i = 0, count = listed.count(); i < count; i++) {
    const collider = listed.row(i);
    if (leaves.layer(collider)) unmark(leaves.place(collider));
    v128.store(former.lowAt(collider), colliderLow(collider));
    v128.store(former.highAt(collider), colliderHigh(collider));
  }
}

/* @inline */ function wereApart(a: i32, b: i32): bool {
  const aBeyond = f32x4.gt(v128.load(former.lowAt(a)), v128.load(former.highAt(b)));
  const bBeyond = f32x4.gt(v128.load(former.lowAt(b)), v128.load(former.highAt(a)));
  return v128.any_true(v128.or(aBeyond, bBeyond));
}

/** The pairs of lane `i` of `a` with the lanes of `b` that it meets and of which one is marked. */
/* @inline */ function laneAgainstNode(a: Node, i: i32, b: Node): i32 {
  const at = changetype<usize>(a) + i * sizeof<f32>();
  const met = b.meets(
    v128.load32_splat(at, offsetof<Node>("lowX")),
    v128.load32_splat(at, offsetof<Node>("lowY")),
    v128.load32_splat(at, offsetof<Node>("lowZ")),
    v128.load32_splat(at, offsetof<Node>("highX")),
    v128.load32_splat(at, offsetof<Node>("highY")),
    v128.load32_splat(at, offsetof<Node>("highZ")),
  );
  return (met & (b.marks | -((a.marks >> i) & 1))) << (4 * i);
}

/** Goes on with the descent. Returns true when it is over, and false when `pairs` or `pending` needs room. */
export function findPairs(): bool {
  const pairLimit = pairs.capacity() - MOST_PAIRS;
  const pendingLimit = pending.capacity() - MOST_PAIRS;
  let found = pairs.count();
  let top = pending.count();
  while (top > 0 && top <= pendingLimit && found <= pairLimit) {
    top--;
    // At most one of the two is a leaf, and leaves are negative.
    const first = min(pending.pair(top, 0), pending.pair(top, 1));
    const second = max(pending.pair(top, 0), pending.pair(top, 1));
    const b = nodeAt(second);
    let a: Node;
    let met: i32;
    if (first < 0) {
      const place = leaves.place(~first);
      a = nodeAt(rowOf(place));
      met = laneAgainstNode(a, laneOf(place), b);
    } else {
      a = nodeAt(first);
      met = laneAgainstNode(a, 0, b) | laneAgainstNode(a, 1, b) | laneAgainstNode(a, 2, b) | laneAgainstNode(a, 3, b);
      met &= select<i32>(I_UP_TO_J, -1, first === second);
    }
    for (; met; met &= met - 1) {
      const childA = a.child(ctz(met) >> 2);
      const childB = b.child(ctz(met) & 3);
      if ((childA & childB) < 0) {
        pairs.setA(found, ~childA);
        pairs.setB(found, ~childB);
        found += <i32>wereApart(~childA, ~childB) & <i32>(childA !== childB);
      } else {
        push(top++, childA, childB);
      }
    }
  }
  pairs.setCount(found);
  pending.setCount(top);
  return top === 0;
}
