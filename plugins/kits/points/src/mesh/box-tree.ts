/** A tree of boxes in depth-first order, with one item in each leaf. */
export interface FlatTree {
  /** The least x, y, z of each node, then the greatest. */
  readonly boxes: Float64Array;
  /** The node at which a search that misses this one goes on. */
  readonly skips: Int32Array;
  /** The item of a leaf, and otherwise -1. */
  readonly items: Int32Array;
}

/** Builds a tree over boxes, laid out as a node's, by cutting the spread of their centres in the middle. */
export function buildTree(leaves: ArrayLike<number>): FlatTree {
  const count = leaves.length / 6;
  const size = Math.max(0, 2 * count - 1);
  const tree = { boxes: new Float64Array(6 * size), skips: new Int32Array(size), items: new Int32Array(size).fill(-1) };
  const order = Int32Array.from({ length: count }, (_, item) => item);
  const middleOf = (place: number, axis: number): number =>
    leaves[6 * order[place] + axis] + leaves[6 * order[place] + 3 + axis];

  /** Returns the first place of the second part. */
  function split(begin: number, end: number, depth: number): number {
    let [widest, width, cut] = [0, 0, 0];
    for (let axis = 0; axis < 3; axis++) {
      let [low, high] = [Infinity, -Infinity];
      for (let place = begin; place < end; place++) {
        low = Math.min(low, middleOf(place, axis));
        high = Math.max(high, middleOf(place, axis));
      }
      if (high - low > width) [widest, width, cut] = [axis, high - low, (low + high) / 2];
    }
    let second = begin;
    for (let place = begin; place < end; place++) {
      if (middleOf(place, widest) >= cut) continue;
      const item = order[place];
      order[place] = order[second];
      order[second++] = item;
    }
    return second > begin && second < end && depth < MOST_UNEVEN_DEPTH ? second : (begin + end) >> 1;
  }

  function fill(node: number, begin: number, end: number, depth: number): void {
    const { boxes } = tree;
    tree.skips[node] = node + 2 * (end - begin) - 1;
    if (end - begin === 1) {
      tree.items[node] = order[begin];
      for (let k = 0; k < 6; k++) boxes[6 * node + k] = leaves[6 * order[begin] + k];
      return;
    }
    const second = split(begin, end, depth);
    const other = node + 2 * (second - begin);
    fill(node + 1, begin, second, depth + 1);
    fill(other, second, end, depth + 1);
    for (let k = 0; k < 6; k++) {
      boxes[6 * node + k] = (k < 3 ? Math.min : Math.max)(boxes[6 * node + 6 + k], boxes[6 * other + k]);
    }
  }

  if (count > 0) fill(0, 0, count, 0);
  return tree;
}

/** Below this depth nodes are halved by count, which bounds the depth for any spread of boxes. */
const MOST_UNEVEN_DEPTH = 48;
