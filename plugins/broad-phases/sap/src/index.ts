/**
 * The broad phase `sap`.
 * @module sap
 */
import type { BroadPhase, OptionValues, Pairs, RowList, SlotPlugin, State } from "@trunnion/core";
import { defineBroadPhase, inject, injectable, Layer, NONE, OPTIONS, STATE } from "@trunnion/core";
import { Chains, Change, grown, PairFilter } from "@trunnion/trees";
import { Axis, isUpper, rowOf } from "./axis.js";

const options = {
  maxSwaps: {
    description: "Swaps for each end of a box, on average, past which last step's order is given up for a full sort.",
    default: 200,
    min: 0,
    max: 1e6,
  },
} as const;

/** The boxes that a sweep is inside are listed by kind: a `Layer`, plus this bit for those that were just inserted. */
const INSERTED = 4;
const KINDS = [Layer.fixed, Layer.moving, Layer.fixed | INSERTED, Layer.moving | INSERTED];

@injectable()
class SweepAndPrune implements BroadPhase {
  private readonly filter: PairFilter;
  private readonly axes: readonly Axis[];
  private readonly open = new Chains();
  private arrivals = new Int32Array(0);

  constructor(
    @inject(STATE) private readonly state: State,
    @inject(OPTIONS) private readonly settings: OptionValues<typeof options>,
  ) {
    this.filter = new PairFilter(state);
    this.axes = [0, 1, 2].map((axis) => new Axis(axis, this.filter));
  }

  update(changed: RowList, pairs: Pairs): void {
    if (changed.count === 0) return;
    const { filter, axes } = this;
    const rows = this.state.colliders.count;
    filter.begin(changed);
    const coherent = axes.every((axis) => axis.resort(this.settings.maxSwaps * axis.length));

    this.arrivals = grown(this.arrivals, rows);
    let count = 0;
    for (let row = 0; row < rows; row++) {
      if (coherent ? filter.changes[row] === Change.renewed : filter.layers[row]) this.arrivals[count++] = row;
    }
    if (!coherent) for (const axis of axes) axis.length = 0;
    if (count > 0) {
      for (const axis of axes) axis.insert(this.arrivals, count);
      this.open.reserve(2 * INSERTED, rows);
      const sparsest = axes.reduce((best, axis) => (axis.crowding() < best.crowding() ? axis : best));
      this.sweep(sparsest, !coherent);
    }
    filter.end(changed, pairs);
  }

  /** Finds the pairs of all inserted boxes in one pass, where sorting each in from the end would be quadratic. */
  private sweep(axis: Axis, allInserted: boolean): void {
    const { filter, open } = this;
    const { first, next } = open;
    for (let i = 0; i < axis.length; i++) {
      const row = rowOf(axis.ends[i]);
      if (isUpper(axis.ends[i])) {
        open.remove(row);
        continue;
      }
      const kind = filter.layers[row] | (allInserted || filter.changes[row] === Change.renewed ? INSERTED : 0);
      for (let k = 0; k < KINDS.length; k++) {
        const both = kind | KINDS[k];
        if (!(both & INSERTED && both & Layer.moving)) continue;
        for (let other = first[KINDS[k]]; other !== NONE; other = next[other]) filter.offer(row, other);
      }
      open.add(kind, row);
    }
  }
}

/**
 * Incremental sweep and prune (Baraff 1992; Cohen, Lin, Manocha and Ponamgi 1995). It keeps the ends of the boxes
 * sorted along all three axes, and finds new pairs from the swaps that restore the order.
 */
export const sap: SlotPlugin<"broadPhase"> = defineBroadPhase({
  name: "sap",
  description: "Incremental sweep and prune along three axes (Baraff 1992).",
  options,
  useClass: SweepAndPrune,
});
