import { PUSH_OUT_SPEED, type Scratch } from "@trunnion/core";
import { type ConstraintRows, ROW_MOVERS, ROW_STRIDE, splitMasses } from "@trunnion/joints";
import type { Options } from "./options.js";

/** The last of a slack goes at this speed, too slow to make anything hop (m/s or rad/s). */
const CREEP_SPEED = 0.02;

/** A spring may throw a body at up to twice the speed of its anchor. */
const FASTEST_RECOVERY = PUSH_OUT_SPEED / 2;

/** A spring and a damper on each row. */
export class Springs {
  /** N/m or N m/rad. */
  stiffness: Float64Array = new Float64Array(0);
  /** N s/m or N m s/rad. */
  damping: Float64Array = new Float64Array(0);
  /** The mass that the row may count on while all the others act too. */
  mass: Float64Array = new Float64Array(0);
  /**
   * The part of an error that the spring ignores. Collisions are found once a step, and users place bodies at will, so
   * an error can be there without any work done. A spring that felt it would turn it into an explosion.
   */
  slack: Float64Array = new Float64Array(0);
  /** The force of an anchored spring, which is its stiffness times the distance from its anchor. */
  held: Float64Array = new Float64Array(0);
  /** The whole force, at the state that was last looked at. */
  force: Float64Array = new Float64Array(0);

  constructor(
    private readonly rows: ConstraintRows,
    private readonly scratch: Scratch,
    private readonly options: Options,
  ) {}

  /** Makes room for the listed rows. */
  allocate(): void {
    const { scratch } = this;
    const { count } = this.rows;
    this.stiffness = scratch.float64("stiffness", count);
    this.damping = scratch.float64("damping", count);
    this.mass = scratch.float64("mass", count);
    this.slack = scratch.float64("slack", count).fill(0);
    this.held = scratch.float64("held", count).fill(0);
    this.force = scratch.float64("force", count);
  }

  /** Makes every spring and damper as strong as a substep of length `h` can bear, at the evaluated poses. */
  tune(constrained: number, h: number): void {
    const { rows, mass, options } = this;
    rows.weighAll();
    splitMasses(rows, constrained, this.scratch, mass);
    for (let row = 0; row < rows.count; row++) {
      this.stiffness[row] = (options.stiffness * mass[row]) / (h * h);
      this.damping[row] = (options.damping * mass[row]) / h;
    }
  }

  /** Takes up a row's slack for `h` seconds. */
  recover(row: number, h: number): void {
    const size = Math.abs(this.slack[row]);
    const speed = Math.min(size / this.options.recoveryTime + CREEP_SPEED, FASTEST_RECOVERY);
    this.slack[row] = Math.sign(this.slack[row]) * Math.max(size - h * speed, 0);
  }

  /** Adds `Jᵀ force` to the movers' forces and torques. */
  exert(out: Float64Array): void {
    const { jacobian, mover, width, count } = this.rows;
    for (let row = 0; row < count; row++) {
      const force = this.force[row];
      if (force === 0) continue;
      for (let side = 0; side < width[row]; side++) {
        const i = 6 * mover[ROW_MOVERS * row + side];
        const j = ROW_STRIDE * row + 6 * side;
        for (let k = 0; k < 6; k++) out[i + k] += force * jacobian[j + k];
      }
    }
  }
}
