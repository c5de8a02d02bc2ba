import { Box } from "@trunnion/core";
import { boxCenter, grown } from "@trunnion/trees";

/** The three children of a node are in a row: the boxes behind its plane, those across it, and those in front. */
export const CHILDREN = 3;
/** Planes near the median give a third of this depth for a million boxes. */
export const MAX_DEPTH = 64;
/** The axis of a node that has no plane. */
export const LEAF = 3;

const ALL_AXES = 0b111;
const SAMPLES = 15;
/** Steps of this length round a circle spread evenly, and fall in with no grid. */
const GOLDEN_STEP = 0.6180339887498949;

/**
 * Space divided by planes at right angles to the axes. A box cannot be cut as a polygon is, so those across a plane
 * form a third child, which is divided along the remaining axes. Each box is thus in one leaf, however they overlap.
 */
export class Partition {
  /** The collider rows, leaf by leaf. */
  rows = new Int32Array(0);
  /** For each node, the axis that its plane is across, or `LEAF`. Node 0 is the root. */
  axes = Uint8Array.of(LEAF);
  /** Two for each node: a leaf's range of `rows`, or else the first child. */
  links = new Int32Array(2);
  /** Two for each node: where it begins and ends along its parent's axis. */
  slabs = new Float64Array(2);
  private nodeCount = 1;
  private readonly samples = new Float64Array(SAMPLES);

  constructor(private readonly leafSize: number) {}

  /** Builds the tree over the first `count` of `rows`. */
  build(boxes: Float32Array, count: number): void {
    this.nodeCount = 1;
    this.divide(boxes, 0, 0, count, ALL_AXES, 0);
  }

  private divide(boxes: Float32Array, node: number, begin: number, end: number, axes: number, depth: number): void {
    if (end - begin <= this.leafSize || axes === 0 || depth === MAX_DEPTH) {
      this.axes[node] = LEAF;
      this.links[2 * node] = begin;
      this.links[2 * node + 1] = end;
      return;
    }

    // The plane passes through the median centre, along the axis with the widest quartiles. Those ignore outliers.
    const { rows, samples } = this;
    let axis = 0;
    let plane = 0;
    for (let trial = 0, widest = -1; trial < 3; trial++) {
      if (!(axes & (1 << trial))) continue;
      const last = this.sample(boxes, begin, end, trial) - 1;
      const spread = samples[last - (last >> 2)] - samples[last >> 2];
      if (spread <= widest) continue;
      widest = spread;
      axis = trial;
      plane = samples[last >> 1];
    }

    let acrossBegin = begin;
    let acrossEnd = end;
    let acrossLow = plane;
    let acrossHigh = plane;
    for (let i = begin; i < acrossEnd; ) {
      const row = rows[i];
      const low = boxes[row * Box.stride + Box.min + axis];
      const high = boxes[row * Box.stride + Box.max + axis];
      if (high < plane) {
        rows[i++] = rows[acrossBegin];
        rows[acrossBegin++] = row;
      } else if (low > plane) {
        rows[i] = rows[--acrossEnd];
        rows[acrossEnd] = row;
      } else {
        acrossLow = Math.min(acrossLow, low);
        acrossHigh = Math.max(acrossHigh, high);
        i++;
      }
    }

    const behind = this.addChildren(node, axis);
    const { slabs } = this;
    slabs[2 * behind] = Number.NEGATIVE_INFINITY;
    slabs[2 * behind + 1] = plane;
    slabs[2 * behind + 2] = acrossLow;
    slabs[2 * behind + 3] = acrossHigh;
    slabs[2 * behind + 4] = plane;
    slabs[2 * behind + 5] = Number.POSITIVE_INFINITY;
    this.divide(boxes, behind, begin, acrossBegin, axes, depth + 1);
    this.divide(boxes, behind + 1, acrossBegin, acrossEnd, axes & ~(1 << axis), depth + 1);
    this.divide(boxes, behind + 2, acrossEnd, end, axes, depth + 1);
  }

  /** Fills `samples` with the centres of some of the boxes, in order, and returns how many. */
  private sample(boxes: Float32Array, begin: number, end: number, axis: number): number {
    const { samples } = this;
    const count = Math.min(SAMPLES, end - begin);
    for (let i = 0; i < count; i++) {
      const place = count < SAMPLES ? i : Math.floor(((i * GOLDEN_STEP) % 1) * (end - begin));
      const center = boxCenter(boxes, this.rows[begin + place], axis);
      let at = i;
      for (; at > 0 && samples[at - 1] > center; at--) samples[at] = samples[at - 1];
      samples[at] = center;
    }
    return count;
  }

  private addChildren(node: number, axis: number): number {
    const first = this.nodeCount;
    this.nodeCount += CHILDREN;
    this.axes = grown(this.axes, this.nodeCount);
    this.links = grown(this.links, 2 * this.nodeCount);
    this.slabs = grown(this.slabs, 2 * this.nodeCount);
    this.axes[node] = axis;
    this.links[2 * node] = first;
    return first;
  }
}
