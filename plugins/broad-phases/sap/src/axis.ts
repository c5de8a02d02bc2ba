import { Box } from "@trunnion/core";
import { Change, grown, type PairFilter } from "@trunnion/trees";

/** An end of a box's interval is named by twice the collider's row, plus 1 for the upper end. */
export const rowOf = (end: number): number => end >> 1;
export const isUpper = (end: number): boolean => (end & 1) === 1;

/** The ends of every box along one axis, in order. At one value lower ends come first, so boxes that touch overlap. */
export class Axis {
  ends = new Int32Array(0);
  length = 0;
  private values = new Float32Array(0);
  private arrivals = new Int32Array(0);

  constructor(
    private readonly axis: number,
    private readonly filter: PairFilter,
  ) {}

  /**
   * Drops the boxes that left or were renewed, and sorts the rest by insertion, which is quick as they were in order a
   * step ago. Two boxes can only begin to overlap where a lower end passes an upper one, so those pairs are offered.
   * Returns false, with the order spoilt, if that takes more than `maxSwaps`.
   */
  resort(maxSwaps: number): boolean {
    const { ends, values, filter } = this;
    const { changes } = filter;
    let sorted = 0;
    let swaps = 0;
    for (let i = 0; i < this.length; i++) {
      const end = ends[i];
      const change = changes[rowOf(end)];
      if (change === Change.gone || change === Change.renewed) continue;
      const value = change === Change.none ? values[i] : this.valueAt(end);
      let at = sorted++;
      for (; at > 0 && values[at - 1] >= value; at--, swaps++) {
        const passed = ends[at - 1];
        if (!isUpper(end) && isUpper(passed)) filter.offer(rowOf(end), rowOf(passed));
        else if (values[at - 1] === value) break;
        ends[at] = passed;
        values[at] = values[at - 1];
      }
      ends[at] = end;
      values[at] = value;
      if (swaps > maxSwaps) return false;
    }
    this.length = sorted;
    return true;
  }

  /** Sorts the ends of the first `count` of `rows` among themselves, and merges them in from the back. */
  insert(rows: Int32Array, count: number): void {
    this.arrivals = grown(this.arrivals, 2 * count);
    this.ends = grown(this.ends, this.length + 2 * count);
    this.values = grown(this.values, this.length + 2 * count);
    const { ends, values } = this;
    const arrivals = this.arrivals.subarray(0, 2 * count);
    for (let i = 0; i < arrivals.length; i++) arrivals[i] = 2 * rows[i >> 1] + (i & 1);
    arrivals.sort(this.compare);

    let old = this.length - 1;
    this.length += arrivals.length;
    for (let fresh = arrivals.length - 1, to = this.length - 1; fresh >= 0; to--) {
      ends[to] = old >= 0 && this.compare(ends[old], arrivals[fresh]) > 0 ? ends[old--] : arrivals[fresh--];
      values[to] = this.valueAt(ends[to]);
    }
  }

  /** The number of pairs of boxes that overlap along this axis. */
  crowding(): number {
    let open = 0;
    let pairs = 0;
    for (let i = 0; i < this.length; i++) {
      if (isUpper(this.ends[i])) open--;
      else pairs += open++;
    }
    return pairs;
  }

  private valueAt(end: number): number {
    return this.filter.boxes[rowOf(end) * Box.stride + (isUpper(end) ? Box.max : Box.min) + this.axis];
  }

  private readonly compare = (a: number, b: number): number => {
    const first = this.valueAt(a);
    const second = this.valueAt(b);
    return first < second ? -1 : first > second ? 1 : (a & 1) - (b & 1);
  };
}
