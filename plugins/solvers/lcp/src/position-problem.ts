import { PUSH_OUT_SPEED, type Scratch, type State } from "@trunnion/core";
import { type ConstraintRows, ROW_MOVERS, RowKind } from "@trunnion/joints";
import type { Options } from "./options.js";
import { Problem } from "./problem.js";

/** Errors may contradict each other, as round a loop of joints or between two walls. So each row gives a little. */
const GIVE = 1e-5;

/** An error below this is left alone (m or rad). */
const NEGLIGIBLE = 1e-6;

/** A correction goes no further than this, beyond which the Jacobians say little (m, rad). */
const [LONGEST_SHIFT, WIDEST_TURN] = [0.5, 0.2];

/** A point that will be out of an overlap in this time by its own speed is not lifted, which would add energy (s). */
const COASTING_TIME = 0.1;

/**
 * Post-stabilisation (Cline and Pai 2003): the same rows without friction and motors, solved for the least movement
 * that undoes their errors. `v` is that movement over the substep. It moves the bodies and is then dropped, so that
 * an overlap never throws them.
 */
export class PositionProblem extends Problem {
  constructor(
    private readonly state: State,
    rows: ConstraintRows,
    private readonly arrays: Scratch,
    private readonly options: Options,
  ) {
    super(rows, arrays, "positions");
  }

  /** Sets the targets and bounds of all rows, from their errors. Returns whether any asks for a movement. */
  pose(h: number): boolean {
    const { rows, target, lower, upper } = this;
    const { slop, correction } = this.options;
    const { velocity } = this.state.movers.columns;
    this.v = this.arrays.float64("movement", 6 * this.state.movers.count).fill(0);
    this.x.fill(0);
    this.tolerance = NEGLIGIBLE / h;
    let needed = false;
    for (let row = 0; row < rows.count; row++) {
      if (rows.kind[row] > RowKind.upper) continue;
      lower[row] = rows.lower[row];
      upper[row] = rows.upper[row];
      let wanted = -rows.error[row];
      if (row >= rows.firstPoint[0]) {
        wanted -= slop;
        if (wanted > 0) {
          const stuck = Math.max(wanted - COASTING_TIME * Math.max(rows.rate(row, velocity), 0), 0);
          wanted = Math.min(correction * stuck, PUSH_OUT_SPEED * h);
        }
      }
      target[row] = wanted / h;
      this.softness[row] = GIVE * rows.inverseMass[row];
      needed ||= (wanted > NEGLIGIBLE && upper[row] > 0) || (wanted < -NEGLIGIBLE && lower[row] < 0);
    }
    return needed;
  }

  /** Moves the bodies of the island that was just solved. */
  move(h: number): void {
    const { rows, order, v } = this;
    const { position } = this.state.movers.columns;
    let time = h;
    for (let i = 0; i < this.count; i++) {
      for (let side = 0; side < rows.width[order[i]]; side++) {
        const at = 6 * rows.mover[ROW_MOVERS * order[i] + side];
        for (let k = 0; k < 6; k++) time = Math.min(time, (k < 3 ? LONGEST_SHIFT : WIDEST_TURN) / Math.abs(v[at + k]));
      }
    }
    for (let i = 0; i < this.count; i++) rows.apply(order[i], time * this.x[order[i]], position);
  }
}
