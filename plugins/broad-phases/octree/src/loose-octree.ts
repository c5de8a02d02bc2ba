import { Box, NONE } from "@trunnion/core";
import { boxCenter, Chains, Change, grown, longestSide, type PairFilter } from "@trunnion/trees";

const ROOT = 0;
/** Half the side of the root's cell, which holds the whole world (m). What it does not hold stays in the root. */
const ROOT_HALF = 1 << 27;
/** A third of the way out, so that the origin, where scenes gather, is not a corner of cells on every level (m). */
const ROOT_CENTER = Math.round(ROOT_HALF / 3);
/** The smallest cells are half a millimetre wide, and f64 holds their centres exactly. */
const MAX_DEPTH = 39;
const SMALLEST_HALF = 1 / 4096;
/** A box must be this much smaller than the room that it has, so that rounding cannot make it stick out. */
const FIT = 1.001;

/** Bit `axis` of an octant's number is set in the upper half. These are the sets of the lower octants of each axis. */
const LOWER_OCTANTS = [0b0101_0101, 0b0011_0011, 0b0000_1111];

/**
 * An octree whose nodes reach `looseness` times as far as their cells. A box lies in one node: one whose cell holds its
 * centre, and whose reach holds the rest. A node sends boxes further down only once it has more than `leafSize`.
 */
export class LooseOctree {
  /** The boxes of each node. */
  private readonly contents = new Chains();
  /** Four numbers for each node: the centre of its cell, and half its side. */
  private cells = new Float64Array(0);
  /** Eight for each node, of which those in `octants` exist. */
  private children = new Int32Array(0);
  private octants = new Uint8Array(0);
  /** In a free node, the next free one. */
  private parents = new Int32Array(0);
  private boxCounts = new Int32Array(0);
  private marked = new Uint8Array(0);
  private nodeCount = 0;
  private firstFree = NONE;
  private readonly stack = new Int32Array(8 * (MAX_DEPTH + 1));

  constructor(
    private readonly filter: PairFilter,
    private readonly looseness: number,
    private readonly leafSize: number,
  ) {
    this.takeNode(NONE);
    this.cells.set([ROOT_CENTER, ROOT_CENTER, ROOT_CENTER, ROOT_HALF]);
  }

  reserve(rows: number): void {
    this.contents.reserve(0, rows);
  }

  /** Adds or moves a box, starting from the lowest node round its old place that can still hold it. */
  place(row: number): void {
    const former = this.contents.listOf[row];
    let node = former === NONE ? ROOT : former;
    while (node !== ROOT && !this.holds(node, row)) node = this.parents[node];
    this.unlink(row);
    this.sink(node, row);
    this.prune(former);
  }

  remove(row: number): void {
    const former = this.contents.listOf[row];
    this.unlink(row);
    this.prune(former);
  }

  /** Notes that a box, which is in its place, is to `search` the trees. */
  mark(row: number): void {
    const { marked, parents } = this;
    for (let node = this.contents.listOf[row]; node !== NONE && !marked[node]; node = parents[node]) marked[node] = 1;
  }

  /** Writes the changed boxes of the marked nodes into `rows`, neighbours together. Clears the marks, and counts. */
  takeMarked(rows: Int32Array): number {
    const { marked, children, octants, stack } = this;
    const { first, next } = this.contents;
    let count = 0;
    stack[0] = ROOT;
    for (let height = marked[ROOT]; height > 0; ) {
      const node = stack[--height];
      marked[node] = 0;
      for (let row = first[node]; row !== NONE; row = next[row]) {
        if (this.filter.changes[row] !== Change.none) rows[count++] = row;
      }
      for (let left = octants[node]; left !== 0; left ^= 1 << highestOf(left)) {
        stack[height] = children[8 * node + highestOf(left)];
        height += marked[stack[height]];
      }
    }
    return count;
  }

  /** The lowest node with all boxes in or below it. */
  top(): number {
    let node = ROOT;
    while (this.boxCounts[node] === 0 && isSingle(this.octants[node])) {
      node = this.children[8 * node + highestOf(this.octants[node])];
    }
    return node;
  }

  /** Offers a box that changed with those that it may overlap. Of two that changed, the later row does so. */
  search(top: number, row: number): void {
    const { filter, cells, children, octants, stack, looseness } = this;
    const { boxes, changes } = filter;
    const { first, next } = this.contents;
    stack[0] = top;
    for (let height = 1; height > 0; ) {
      const node = stack[--height];
      for (let other = first[node]; other !== NONE; other = next[other]) {
        if (other < row || changes[other] === Change.none) filter.offer(row, other);
      }
      let met = octants[node];
      const offset = cells[4 * node + 3] / 2;
      const reach = looseness * offset;
      for (let axis = 0; axis < 3 && met !== 0; axis++) {
        const low = boxes[row * Box.stride + Box.min + axis] - cells[4 * node + axis];
        const high = boxes[row * Box.stride + Box.max + axis] - cells[4 * node + axis];
        if (low > reach - offset || high < -reach - offset) met &= ~LOWER_OCTANTS[axis];
        if (low > reach + offset || high < offset - reach) met &= LOWER_OCTANTS[axis];
      }
      for (; met !== 0; met ^= 1 << highestOf(met)) stack[height++] = children[8 * node + highestOf(met)];
    }
  }

  private holds(node: number, row: number): boolean {
    const half = this.cells[4 * node + 3];
    for (let axis = 0; axis < 3; axis++) {
      if (Math.abs(boxCenter(this.filter.boxes, row, axis) - this.cells[4 * node + axis]) > half) return false;
    }
    return longestSide(this.filter.boxes, row) * FIT <= 2 * (this.looseness - 1) * half;
  }

  private fitsBelow(node: number, row: number): boolean {
    const half = this.cells[4 * node + 3];
    if (half <= SMALLEST_HALF || (node === ROOT && !this.holds(ROOT, row))) return false;
    return longestSide(this.filter.boxes, row) * FIT <= (this.looseness - 1) * half;
  }

  /** Puts a box into a node that holds it, or as far below as the tree is divided. */
  private sink(from: number, row: number): void {
    let node = from;
    while ((this.octants[node] !== 0 || this.boxCounts[node] >= this.leafSize) && this.fitsBelow(node, row)) {
      const wasLeaf = this.octants[node] === 0;
      const child = this.childFor(node, row);
      if (wasLeaf) this.divide(node);
      node = child;
    }
    this.contents.add(node, row);
    this.boxCounts[node]++;
  }

  /** Sends down the boxes of a node that has just got its first child. */
  private divide(node: number): void {
    for (let row = this.contents.first[node], after = NONE; row !== NONE; row = after) {
      after = this.contents.next[row];
      // A box that changed may have left the node, and will be placed in its turn.
      if (!this.holds(node, row) || !this.fitsBelow(node, row)) continue;
      this.unlink(row);
      this.sink(node, row);
    }
  }

  /** The child, made if need be, whose cell holds a box's centre. */
  private childFor(node: number, row: number): number {
    let octant = 0;
    for (let axis = 0; axis < 3; axis++) {
      if (boxCenter(this.filter.boxes, row, axis) >= this.cells[4 * node + axis]) octant |= 1 << axis;
    }
    if (this.octants[node] & (1 << octant)) return this.children[8 * node + octant];
    const child = this.takeNode(node);
    const { cells } = this;
    const half = cells[4 * node + 3] / 2;
    for (let k = 0; k < 3; k++) cells[4 * child + k] = cells[4 * node + k] + (octant & (1 << k) ? half : -half);
    cells[4 * child + 3] = half;
    this.children[8 * node + octant] = child;
    this.octants[node] |= 1 << octant;
    return child;
  }

  private takeNode(parent: number): number {
    let node = this.firstFree;
    if (node === NONE) {
      node = this.nodeCount++;
      this.contents.reserve(this.nodeCount, 0);
      this.cells = grown(this.cells, 4 * this.nodeCount);
      this.children = grown(this.children, 8 * this.nodeCount);
      this.octants = grown(this.octants, this.nodeCount);
      this.parents = grown(this.parents, this.nodeCount);
      this.boxCounts = grown(this.boxCounts, this.nodeCount);
      this.marked = grown(this.marked, this.nodeCount);
    } else {
      this.firstFree = this.parents[node];
    }
    this.parents[node] = parent;
    return node;
  }

  private unlink(row: number): void {
    if (this.contents.listOf[row] !== NONE) this.boxCounts[this.contents.listOf[row]]--;
    this.contents.remove(row);
  }

  /** Frees a node, and its ancestors, for as long as they are empty. */
  private prune(from: number): void {
    for (let node = from; node !== NONE && node !== ROOT && this.boxCounts[node] === 0 && this.octants[node] === 0; ) {
      const parent = this.parents[node];
      for (let octant = 0; octant < 8; octant++) {
        if (this.children[8 * parent + octant] === node) this.octants[parent] &= ~(1 << octant);
      }
      this.parents[node] = this.firstFree;
      this.firstFree = node;
      node = parent;
    }
  }
}

const highestOf = (bits: number): number => 31 - Math.clz32(bits);
const isSingle = (bits: number): boolean => bits !== 0 && (bits & (bits - 1)) === 0;
