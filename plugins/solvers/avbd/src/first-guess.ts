import { defineTable, f64, Scratch, type State, type TableOf, type Tables } from "@trunnion/core";
import type { Displacements } from "@trunnion/joints";

/** By row of `state.bodies`. */
const FALLS = defineTable({ name: "falls", role: "cache", columns: { share: f64() } });

/**
 * The adaptive start of vertex block descent (Chen et al. 2024). A body is first put where it would be if it followed
 * the smooth forces as far as it did last time: not at all if it rests, and fully if it falls.
 */
export class FirstGuess {
  /** The displacements that the bodies would have if nothing held them. */
  free: Float64Array = new Float64Array(0);
  private readonly table: TableOf<typeof FALLS>;
  private readonly scratch = new Scratch();

  constructor(
    private readonly state: State,
    tables: Tables,
    private readonly poses: Displacements,
  ) {
    this.table = tables.create(FALLS);
  }

  /** Starts a step. The movers from `constrained` to `moving` are falling freely. It may move tables. */
  list(constrained: number, moving: number): void {
    if (this.table.count < this.state.bodies.count) this.table.resize(this.state.bodies.count);
    const { body } = this.state.movers.columns;
    for (let mover = constrained; mover < moving; mover++) this.table.columns.share[body[mover]] = 1;
  }

  /** Takes the predicted displacements as `free`, and puts the guess in their place. */
  guess(constrained: number): void {
    const { shift, coasting } = this.poses;
    const { body } = this.state.movers.columns;
    const { share } = this.table.columns;
    this.free = this.scratch.float64("free", shift.length);
    this.free.set(shift);
    for (let mover = 0; mover < constrained; mover++) {
      for (let k = 6 * mover; k < 6 * mover + 3; k++)
        shift[k] = coasting[k] + share[body[mover]] * (shift[k] - coasting[k]);
    }
    this.poses.placeAll();
  }

  /** Notes `a·g / g·g` of the solved displacements, between 0 and 1. */
  learn(constrained: number): void {
    const { shift, coasting } = this.poses;
    const { body } = this.state.movers.columns;
    for (let mover = 0; mover < constrained; mover++) {
      let along = 0;
      let whole = 0;
      for (let k = 6 * mover; k < 6 * mover + 3; k++) {
        const fall = this.free[k] - coasting[k];
        along += fall * (shift[k] - coasting[k]);
        whole += fall * fall;
      }
      this.table.columns.share[body[mover]] = whole > 0 ? Math.min(Math.max(along / whole, 0), 1) : 1;
    }
  }
}
