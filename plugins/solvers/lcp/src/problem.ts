import type { Scratch } from "@trunnion/core";
import { type ConstraintIslands, type ConstraintRows, ROW_MOVERS, ROW_STRIDE } from "@trunnion/joints";

/**
 * A mixed complementarity problem on the rows of one island. With `A = J M⁻¹ Jᵀ + softness`, it asks for impulses `x`
 * within their bounds, such that `w = J v + softness x - target` is zero where `x` is inside them, not negative at a
 * lower bound and not positive at an upper one. A contact's friction is bounded by a disc that grows with its normal
 * impulses. All arrays are by row, for the rows of all islands.
 */
export class Problem {
  /** The island's rows: those without bounds, then the other joints and the points, then the contacts' friction. */
  order: Int32Array = new Int32Array(0);
  count = 0;
  /** How many of them have no bounds. */
  unbounded = 0;
  /** It is solved once no row is off by more than this (m/s or rad/s). */
  tolerance = 0;
  /** Six numbers for each mover. It always includes `x`. */
  v: Float64Array = new Float64Array(0);
  x: Float64Array = new Float64Array(0);
  /** Where `project` would move `x`. */
  next: Float64Array = new Float64Array(0);
  target: Float64Array = new Float64Array(0);
  softness: Float64Array = new Float64Array(0);
  lower: Float64Array = new Float64Array(0);
  upper: Float64Array = new Float64Array(0);
  /** The impulse for a unit of `w` that solves a row alone. A pair of friction rows has the least over its directions. */
  step: Float64Array = new Float64Array(0);

  constructor(
    readonly rows: ConstraintRows,
    private readonly scratch: Scratch,
    private readonly name: string,
  ) {}

  /** Makes room for the listed rows. */
  allocate(): void {
    const { scratch, name } = this;
    const { count } = this.rows;
    this.order = scratch.int32(`${name}.order`, count);
    for (const key of ["x", "next", "target", "softness", "lower", "upper", "step"] as const) {
      this[key] = scratch.float64(`${name}.${key}`, count).fill(0);
    }
  }

  /** Takes the rows of one island, but for those that can move nothing or whose bounds are both zero. */
  select(islands: ConstraintIslands, island: number): void {
    const { rows, lower, upper } = this;
    const begin = rows.first[islands.firstJoint[island]];
    const end = rows.first[islands.firstJoint[island + 1]];
    this.count = 0;
    for (let row = begin; row < end; row++) if (lower[row] === -Infinity && upper[row] === Infinity) this.admit(row);
    this.unbounded = this.count;
    for (let row = begin; row < end; row++) if (lower[row] > -Infinity || upper[row] < Infinity) this.admit(row);
    const first = islands.firstContact[island];
    const last = islands.firstContact[island + 1];
    for (let i = first; i < last; i++) {
      for (let row = rows.firstPoint[i]; row < rows.firstFriction[i]; row++) this.admit(row);
    }
    for (let i = first; i < last; i++) {
      for (let row = rows.firstFriction[i]; row < rows.firstPoint[i + 1]; row += rows.span[row]) this.admit(row);
    }
  }

  /** `w` of a row. */
  excess(row: number): number {
    return this.rows.rate(row, this.v) + this.softness[row] * this.x[row] - this.target[row];
  }

  /** The impulse that would make a row's `w` zero, if it had no bounds and no neighbours. */
  wanted(row: number): number {
    return this.x[row] - this.step[row] * this.excess(row);
  }

  /** `J M⁻¹ Jᵀ` between two rows. */
  coupling(row: number, other: number): number {
    const { jacobian, response, mover, width } = this.rows;
    let sum = 0;
    for (let side = 0; side < width[row]; side++) {
      for (let facing = 0; facing < width[other]; facing++) {
        if (mover[ROW_MOVERS * row + side] !== mover[ROW_MOVERS * other + facing]) continue;
        const j = ROW_STRIDE * row + 6 * side;
        const r = ROW_STRIDE * other + 6 * facing;
        for (let k = 0; k < 6; k++) sum += jacobian[j + k] * response[r + k];
      }
    }
    return sum;
  }

  /**
   * Sets `next` of a row to the nearest point to `x - step w` within its bounds. A pair of friction rows goes together.
   * Gives the number of rows that it set.
   */
  project(row: number, step: number): number {
    const { rows, x, next } = this;
    const first = x[row] - step * this.excess(row);
    if (rows.span[row] === 0) {
      next[row] = Math.min(Math.max(first, this.lower[row]), this.upper[row]);
      return 1;
    }
    const second = rows.span[row] === 2 ? x[row + 1] - step * this.excess(row + 1) : 0;
    const bound = rows.frictionBound(row, next);
    const squared = first * first + second * second;
    const scale = squared > bound * bound ? bound / Math.sqrt(squared) : 1;
    next[row] = scale * first;
    if (rows.span[row] === 2) next[row + 1] = scale * second;
    return rows.span[row];
  }

  /** Moves `x` of a row to `next`, and `v` with it. Gives the change of its own `w`. */
  commit(row: number): number {
    const change = this.next[row] - this.x[row];
    if (change === 0) return 0;
    this.x[row] = this.next[row];
    this.rows.apply(row, change, this.v);
    return Math.abs(change) / this.step[row];
  }

  /** How far the worst row is from being solved (m/s or rad/s). It overwrites `next`. */
  residual(): number {
    const { order, x, next, step } = this;
    let worst = 0;
    for (let i = 0; i < this.count; ) i += this.project(order[i], step[order[i]]);
    for (let i = 0; i < this.count; i++)
      worst = Math.max(worst, Math.abs(next[order[i]] - x[order[i]]) / step[order[i]]);
    return worst;
  }

  /** Lists a row or a pair, and adds the impulses that it starts from to `v`. */
  private admit(row: number): void {
    const { rows, x } = this;
    const paired = rows.span[row] === 2;
    let mobility = rows.inverseMass[row];
    if (paired) {
      const half = (mobility - rows.inverseMass[row + 1]) / 2;
      const across = this.coupling(row, row + 1);
      const moves = mobility + rows.inverseMass[row + 1] > 0;
      mobility = moves ? mobility - half + Math.sqrt(half * half + across * across) : 0;
    }
    for (let r = row; r <= (paired ? row + 1 : row); r++) {
      const takesPart = mobility > 0 && this.lower[r] < this.upper[r];
      x[r] = this.next[r] = takesPart ? Math.min(Math.max(x[r], this.lower[r]), this.upper[r]) : 0;
      if (!takesPart) continue;
      this.step[r] = 1 / (mobility + this.softness[r]);
      this.order[this.count++] = r;
      if (x[r] !== 0) rows.apply(r, x[r], this.v);
    }
  }
}
