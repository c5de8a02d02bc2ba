import { Scratch } from "@trunnion/core";
import type { RowArrays } from "@trunnion/joints";
import type { Options } from "./options.js";

/** A penalty is at most this many times the mass that its row moves, over `h²`. */
const STIFFEST = 1e8;

/** The augmented Lagrangian of a set of rows. Forces and stiffnesses are held times `h²`. */
export class Duals {
  /** By row: the force `λ` and the penalty `k`, which last from substep to substep. */
  multiplier: Float64Array = new Float64Array(0);
  penalty: Float64Array = new Float64Array(0);
  /** By row: the part of its error that does not depend on this substep's displacement. */
  offset: Float64Array = new Float64Array(0);
  /** By row, at the trial poses: the error `C`, the force `λ - k C` within its bounds, and the stiffness for the matrix. */
  error: Float64Array = new Float64Array(0);
  force: Float64Array = new Float64Array(0);
  stiffness: Float64Array = new Float64Array(0);
  /** By row, at the trial poses: 1 if the force is at a bound. */
  clamped: Int32Array = new Int32Array(0);
  private growth = 0;
  private readonly scratch = new Scratch();

  constructor(
    private readonly rows: RowArrays,
    private readonly options: Options,
  ) {}

  /** Makes room for the rows of a step with substeps of `h`, which keep their forces in `multiplier`. */
  list(multiplier: Float64Array, h: number): void {
    const { scratch } = this;
    const { count } = this.rows;
    this.growth = this.options.beta * h * h;
    this.multiplier = multiplier;
    this.penalty = scratch.float64("penalty", count).fill(0);
    this.offset = scratch.float64("offset", count);
    this.error = scratch.float64("error", count);
    this.force = scratch.float64("force", count);
    this.stiffness = scratch.float64("stiffness", count);
    this.clamped = scratch.int32("clamped", count);
  }

  /** Starts a substep from a little less than the last one's force and penalty. The row must have been weighed. */
  warmStart(row: number): void {
    const { alpha, gamma } = this.options;
    const w = this.rows.inverseMass[row];
    this.multiplier[row] *= w > 0 ? alpha * gamma : 0;
    this.penalty[row] = w > 0 ? Math.min(Math.max(gamma * this.penalty[row], 1 / w), STIFFEST / w) : 0;
  }

  /**
   * Keeps a row's force at the error `C` between `least` and `most`. In the matrix, a row at a bound has only the stiffness
   * that would take it there. With all its penalty, an open contact or a distant limit would drag on its bodies.
   */
  bound(row: number, C: number, least: number, most: number): void {
    const wanted = this.pull(row, C);
    const force = Math.min(Math.max(wanted, least), most);
    const enough = force === wanted ? Infinity : Math.abs((force - this.multiplier[row]) / C);
    this.force[row] = force;
    this.clamped[row] = force === wanted ? 0 : 1;
    this.stiffness[row] = Math.min(enough, this.penalty[row]);
  }

  /**
   * Scales the forces of a row and the next, at the errors `x` and `y`, onto a disc, and their stiffnesses likewise. They
   * share one penalty, or the scaled force would not oppose the slip.
   */
  boundToDisc(row: number, x: number, y: number, radius: number): void {
    const penalty = Math.max(this.penalty[row], this.penalty[row + 1]);
    this.penalty[row] = penalty;
    this.penalty[row + 1] = penalty;
    const first = this.pull(row, x);
    const second = this.pull(row + 1, y);
    const length = Math.sqrt(first * first + second * second);
    const holds = length < radius;
    const scale = holds ? 1 : radius / Math.max(length, Number.MIN_VALUE);
    for (let k = 0; k < 2; k++) {
      this.force[row + k] = scale * (k === 0 ? first : second);
      this.stiffness[row + k] = scale * penalty;
      this.clamped[row + k] = holds ? 0 : 1;
    }
  }

  /** The dual update: the force stays, and an error that no bound explains raises the penalty. */
  update(row: number): void {
    const w = this.rows.inverseMass[row];
    this.multiplier[row] = this.force[row];
    if (this.clamped[row] || w === 0) return;
    this.penalty[row] = Math.min(this.penalty[row] + (this.growth * Math.abs(this.error[row])) / w, STIFFEST / w);
  }

  /** The force that a row would have without bounds, at the error `C`. */
  private pull(row: number, C: number): number {
    this.error[row] = C;
    return this.multiplier[row] - this.penalty[row] * C;
  }
}
