// Builds nodes from the top down, by cutting the widest range of the keys. As a key holds a size besides a centre, a
// box that dwarfs its neighbours is parted from them near the root, and widens no node below.
import { max4, min4, splat } from "@trunnion/simd/lanes";
import { greatest, xOf } from "@trunnion/simd/xyz";
import { items, leaves } from "layout";
import { cheapestCut } from "./cheapest-cut";
import { attach, colliderHigh, colliderLow, EMPTY, keyOf, nodeAt, releaseNode, takeNode } from "./node";

/** Even the smallest node takes this many insertions before it is rebuilt. */
/* @inline */ const LEAST_PATIENCE: i32 = 6;

let weighsAreas = false;

/** While it is on, ranges are cut by area and not halved. That takes longer, and spares a ray up to a sixth of its nodes. */
export function weighAreas(on: bool): void {
  weighsAreas = on;
}

/* @inline */ function addItem(child: i32, key: v128): void {
  const index = items.count();
  v128.store(items.keyAt(index), key);
  items.setChild(index, child);
  items.setCount(index + 1);
}

/** Lists a collider as an item for the next `build`. */
/* @inline */ export function gatherLeaf(collider: i32): void {
  const key = keyOf(colliderLow(collider), colliderHigh(collider));
  v128.store(leaves.keyAt(collider), key);
  addItem(~collider, key);
}

/** Takes apart what hangs from a node, and lists it as items. Subtrees of at most `grain` leaves stay whole. */
export function gather(row: i32, grain: i32): void {
  const node = nodeAt(row);
  // Backwards, so that `build` takes the freed rows in the order that they had.
  for (let lane = 3; lane >= 0; lane--) {
    const child = node.child(lane);
    if (child < 0) {
      gatherLeaf(~child);
    } else if (child !== EMPTY) {
      const below = nodeAt(child);
      if (below.size <= grain) {
        // By its centre alone: sorting subtrees by size would gather small ones from far apart.
        addItem(child, f32x4.replace_lane(keyOf(below.low, below.high), 3, 0));
      } else {
        gather(child, grain);
        releaseNode(child);
      }
    }
  }
}

/** Parts the items [begin, end) in two, and returns where the second part begins. Neither is empty. */
function split(begin: i32, end: i32): i32 {
  const first = items.keyAt(begin);
  const last = items.keyAt(end);
  let low = v128.load(first);
  let high = low;
  for (let at = first + sizeof<v128>(); at < last; at += sizeof<v128>()) {
    low = min4(v128.load(at), low);
    high = max4(v128.load(at), high);
  }
  const range = high - low;
  const widest = greatest(range);
  const axes = i32x4.bitmask(f32x4.eq(range, widest));
  const axis = axes & -axes;
  const cut =
    weighsAreas && xOf(widest) > 0 ? cheapestCut(begin, end, ctz(axis), low, range) : (low + high) * splat(0.5);

  // Every item is swapped, whichever side it is on: a branch here would be mispredicted half of the time.
  let cutKey = first;
  let cutChild = items.childAt(begin);
  for (let keyAt = first, childAt = cutChild; keyAt < last; keyAt += sizeof<v128>(), childAt += sizeof<i32>()) {
    const key = v128.load(keyAt);
    const child = load<i32>(childAt);
    v128.store(keyAt, v128.load(cutKey));
    store<i32>(childAt, load<i32>(cutChild));
    v128.store(cutKey, key);
    store<i32>(cutChild, child);
    const isBelow = <usize>((i32x4.bitmask(f32x4.lt(key, cut)) & axis) !== 0);
    cutKey += isBelow * sizeof<v128>();
    cutChild += isBelow * sizeof<i32>();
  }
  // Keys that coincide are halved by number, which keeps the tree shallow.
  return cutKey === first || cutKey === last ? (begin + end) >> 1 : begin + <i32>((cutKey - first) / sizeof<v128>());
}

/** Records the size of a node that was just made. */
/* @inline */ export function finishNode(row: i32, size: i32): void {
  const node = nodeAt(row);
  node.size = size;
  // Between once and twice its size, by a hash of its row, so that like nodes do not all fall due in one step.
  node.patience = LEAST_PATIENCE + size + ((size * <i32>((<u32>row * 0x9e3779b1) >> 28)) >> 4);
}

/** Makes the items [begin, end) the descendants of a node. */
function fill(row: i32, begin: i32, end: i32): void {
  const node = nodeAt(row);
  node.clear();
  let size = 0;
  if (end - begin <= 4) {
    for (let item = begin; item < end; item++) size += attach(row, item - begin, items.child(item));
    finishNode(row, size);
    return;
  }

  // Until its child is made, a lane holds the end of its group of items.
  node.setChild(0, end);
  let groups = 1;
  for (; groups < 4; groups++) {
    let largest = 0;
    let most = 0;
    for (let lane = 0, from = begin; lane < groups; from = node.child(lane++)) {
      const count = node.child(lane) - from;
      // A group that one node can hold is opened only if the free lanes take all of it, which saves that node.
      const worth = select<i32>(count, 0, count > 4 || count - 1 <= 4 - groups);
      largest = select<i32>(lane, largest, worth > most);
      most = max(most, worth);
    }
    if (most < 2) break;
    const to = node.child(largest);
    for (let lane = groups; lane > largest; lane--) node.setChild(lane, node.child(lane - 1));
    node.setChild(largest, most > 4 ? split(to - most, to) : to - 1);
  }

  for (let lane = 0, from = begin; lane < groups; lane++) {
    const to = node.child(lane);
    let child = items.child(from);
    if (to - from > 1) {
      child = takeNode();
      fill(child, from, to);
    }
    size += attach(row, lane, child);
    from = to;
  }
  finishNode(row, size);
}

/** Makes all listed items the descendants of a node, which keeps its own place. */
export function build(row: i32): void {
  fill(row, 0, items.count());
  items.setCount(0);
}
