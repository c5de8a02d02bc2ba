import { Scratch } from "@trunnion/core";
import { ROW_MOVERS, type RowArrays } from "@trunnion/joints";

/** Which joints, or which manifolds, act on each constrained mover. */
export class Incidence {
  /** The first entry of each mover. The next mover's first ends them. */
  first: Int32Array = new Int32Array(1);
  /** Each is `ROW_MOVERS` times the number of the joint or manifold, plus the mover's side in its rows. */
  entries: Int32Array = new Int32Array(0);
  private readonly scratch = new Scratch();

  /** Sorts `count` groups of rows by mover, by counting. Group `i` has the rows from `firstRow[i]` to the next's. */
  list(rows: RowArrays, firstRow: Int32Array, count: number, constrained: number): void {
    const first = this.scratch.int32("first", constrained + 2).fill(0);
    const movers = this.scratch.int32("movers", ROW_MOVERS * count).fill(constrained);
    for (let i = 0; i < count; i++) {
      const row = firstRow[i];
      for (let side = 0; row < firstRow[i + 1] && side < rows.width[row]; side++) {
        const mover = rows.mover[ROW_MOVERS * row + side];
        movers[ROW_MOVERS * i + side] = mover;
        if (mover < constrained) first[mover + 2]++;
      }
    }
    for (let k = 2; k < first.length; k++) first[k] += first[k - 1];
    this.first = first;
    this.entries = this.scratch.int32("entries", first[constrained + 1]);
    for (let entry = 0; entry < movers.length; entry++) {
      if (movers[entry] < constrained) this.entries[first[movers[entry] + 1]++] = entry;
    }
  }
}
