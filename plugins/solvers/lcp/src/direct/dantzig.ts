import { Cholesky } from "./cholesky.js";

/** Where a row that has been admitted stands. Each value but `free` is the sign that its `w` must keep. */
const Place = { free: 2, lower: 1, upper: -1, pinned: 0 } as const;

/** Without ties no set of free rows comes twice, so only rounding can need this many pivots for each row. */
const PIVOTS_PER_ROW = 20;

/**
 * Dantzig's principal pivoting (Cottle and Dantzig 1968) with bounds, as Baraff (1994) and ODE use it. It solves
 * `w = A x - b` with `lower ≤ x ≤ upper`, where `A` is symmetric and positive definite and the bounds enclose zero.
 *
 * Rows are admitted one at a time from `x = 0`. Each is driven until it is solved, while all before it stay solved.
 */
export class Dantzig {
  /** By rows, `n` to a row. */
  readonly A: Float64Array;
  readonly b: Float64Array;
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly x: Float64Array;
  private readonly w: Float64Array;
  private readonly place: Int8Array;
  /** How the free rows' `x`, by member, and the others' `w`, by row, change as the driven row's `x` moves by one. */
  private readonly dx: Float64Array;
  private readonly dw: Float64Array;
  private readonly free: Cholesky;
  private pivotsLeft = 0;

  constructor(readonly capacity: number) {
    this.A = new Float64Array(capacity * capacity);
    this.b = new Float64Array(capacity);
    this.lower = new Float64Array(capacity);
    this.upper = new Float64Array(capacity);
    this.x = new Float64Array(capacity);
    this.w = new Float64Array(capacity);
    this.place = new Int8Array(capacity);
    this.dx = new Float64Array(capacity);
    this.dw = new Float64Array(capacity);
    this.free = new Cholesky(capacity);
  }

  /** Solves the first `n` rows for `x`. Returns false if rounding defeats it. */
  solve(n: number): boolean {
    const { A, b, lower, upper, x, w, place } = this;
    this.free.size = 0;
    this.pivotsLeft = PIVOTS_PER_ROW * n;
    for (let i = 0; i < n; i++) {
      x[i] = 0;
      w[i] = -b[i];
      for (let j = 0; j < i; j++) w[i] += A[n * i + j] * x[j];
      if (lower[i] === upper[i]) place[i] = Place.pinned;
      else if (lower[i] === 0 && w[i] >= 0) place[i] = Place.lower;
      else if (upper[i] === 0 && w[i] <= 0) place[i] = Place.upper;
      else if (!this.drive(n, i)) return false;
    }
    return true;
  }

  /** Moves `x[i]` against the sign of `w[i]`, from one event to the next, until row `i` is solved. */
  private drive(n: number, i: number): boolean {
    const { A, lower, upper, x, w, dx, dw, place, free } = this;
    const { members } = free;
    const sign = w[i] > 0 ? -1 : 1;
    const bound = sign > 0 ? upper[i] : lower[i];
    while (this.pivotsLeft-- > 0) {
      const slope = free.border(A, n, i);
      if (!(slope > 0)) return false;
      this.findDirection(n, i, sign);

      const toSolved = (-sign * w[i]) / slope;
      let length = Math.min(toSolved, sign * (bound - x[i]));
      let blocker = i;
      let member = -1;
      for (let r = 0; r < free.size; r++) {
        const j = members[r];
        const room = dx[r] === 0 ? Infinity : ((dx[r] > 0 ? upper[j] : lower[j]) - x[j]) / dx[r];
        if (room >= length) continue;
        length = room;
        blocker = j;
        member = r;
      }
      for (let j = 0; j < i; j++) {
        if (place[j] === Place.free || place[j] * dw[j] >= 0 || -w[j] / dw[j] >= length) continue;
        length = -w[j] / dw[j];
        blocker = j;
        member = -1;
      }
      if (!Number.isFinite(length)) return false;

      const taken = Math.max(length, 0);
      x[i] += sign * taken;
      w[i] += sign * taken * slope;
      for (let r = 0; r < free.size; r++) x[members[r]] += taken * dx[r];
      for (let j = 0; j < i; j++) w[j] += taken * dw[j];

      if (member >= 0) {
        this.bind(blocker, dx[member]);
        free.remove(member);
      } else if (blocker === i && length < toSolved) this.bind(i, sign);
      else {
        if (blocker !== i && !(free.border(A, n, blocker) > 0)) return false;
        free.add(blocker);
        place[blocker] = Place.free;
        w[blocker] = 0;
      }
      if (blocker === i) return true;
    }
    return false;
  }

  /** The free rows move so that their `w` stays zero: `dx = -A⁻¹ A[free, i] sign`. */
  private findDirection(n: number, i: number, sign: number): void {
    const { A, dx, dw, place, free } = this;
    free.answer(dx);
    for (let r = 0; r < free.size; r++) dx[r] *= -sign;
    for (let j = 0; j < i; j++) {
      dw[j] = 0;
      if (place[j] === Place.free || place[j] === Place.pinned) continue;
      let sum = sign * A[n * j + i];
      for (let r = 0; r < free.size; r++) sum += A[n * j + free.members[r]] * dx[r];
      dw[j] = sum;
    }
  }

  /** Puts a row at the bound that it was moving towards. */
  private bind(row: number, direction: number): void {
    this.x[row] = direction > 0 ? this.upper[row] : this.lower[row];
    this.place[row] = direction > 0 ? Place.upper : Place.lower;
  }
}
