/** An entry under this share of its column's largest is rounding. */
const ROUNDING = 1e-10;

/** Values that differ by less than this share of the largest are tied. A tie that is missed can end in a false ray. */
const TIE = 1e-8;

/** Of tied rows, one with less than this share of the largest pivot is passed over, as it would magnify rounding. */
const SOUND_SHARE = 0.5;

/** A solution may break its conditions by this share of its largest number. */
const ACCEPTABLE = 1e-7;

/** A path is seldom longer than twice the number of unknowns. */
const PIVOTS_PER_UNKNOWN = 10;

/**
 * Lemke's complementary pivoting (1965). It finds `z ≥ 0` with `w = M z + q ≥ 0` and `z·w = 0`. `M` need not be
 * symmetric, and should be scaled so that its entries are near 1.
 *
 * The tableau is `w - M z - z₀ = q`. Only the inverse of its basis is kept, and a column is worked out as it enters.
 * Variables are numbered `w`, then `z`, then `z₀`.
 */
export class Lemke {
  /** By rows, `n` to a row. */
  readonly M: Float64Array;
  readonly q: Float64Array;
  readonly z: Float64Array;
  private readonly inverse: Float64Array;
  /** By row: its basic variable, the value of that, and the entering column. */
  private readonly basis: Int32Array;
  private readonly value: Float64Array;
  private readonly column: Float64Array;
  /** The entries of a column of `M` that are not zero, and their rows. */
  private readonly entries: Float64Array;
  private readonly places: Int32Array;
  /** The magnitude of the most negative `q`, which is the unit of `value`. */
  private unit = 0;

  constructor(readonly capacity: number) {
    this.M = new Float64Array(capacity * capacity);
    this.q = new Float64Array(capacity);
    this.z = new Float64Array(capacity);
    this.inverse = new Float64Array(capacity * capacity);
    this.basis = new Int32Array(capacity);
    this.value = new Float64Array(capacity);
    this.column = new Float64Array(capacity);
    this.entries = new Float64Array(capacity);
    this.places = new Int32Array(capacity);
  }

  /** Solves the first `n` unknowns for `z`. Returns false on a ray, an endless path or an answer that does not hold. */
  solve(n: number): boolean {
    const { q, z, inverse, basis, value } = this;
    z.fill(0, 0, n);
    let row = 0;
    // Of equal rows the last is the lexicographic choice.
    for (let i = 0; i < n; i++) if (q[i] <= q[row]) row = i;
    if (n === 0 || q[row] >= 0) return true;
    this.unit = -q[row];
    inverse.fill(0, 0, n * n);
    for (let i = 0; i < n; i++) {
      inverse[n * i + i] = 1;
      basis[i] = i;
      value[i] = q[i] / this.unit;
    }
    // z₀ enters first. It stays in this row until it leaves, which ends the path.
    const artificial = row;
    this.column.fill(-1, 0, n);
    for (let entering = 2 * n, left = PIVOTS_PER_UNKNOWN * n; left > 0 && row >= 0; left--) {
      const leaving = basis[row];
      this.pivot(n, row);
      basis[row] = entering;
      if (leaving === 2 * n) return this.verify(n);
      entering = leaving < n ? leaving + n : leaving - n;
      this.findColumn(n, entering);
      row = this.findBlocker(n, artificial);
    }
    return false;
  }

  private findColumn(n: number, variable: number): void {
    const { M, inverse, column, entries, places } = this;
    if (variable < n) {
      for (let i = 0; i < n; i++) column[i] = inverse[n * i + variable];
      return;
    }
    let count = 0;
    for (let k = 0; k < n; k++) {
      entries[count] = M[n * k + variable - n];
      if (entries[count] !== 0) places[count++] = k;
    }
    for (let i = 0; i < n; i++) {
      let sum = 0;
      for (let e = 0; e < count; e++) sum -= inverse[n * i + places[e]] * entries[e];
      column[i] = sum;
    }
  }

  /** The row whose variable reaches zero first, or -1. Ties are the rule: they go to z₀, or else lexicographically. */
  private findBlocker(n: number, artificial: number): number {
    const { column, value } = this;
    let leastPivot = 0;
    let tie = TIE;
    for (let i = 0; i < n; i++) {
      leastPivot = Math.max(leastPivot, ROUNDING * Math.abs(column[i]));
      tie = Math.max(tie, TIE * value[i]);
    }
    let reach = Infinity;
    for (let i = 0; i < n; i++) {
      if (column[i] > leastPivot) reach = Math.min(reach, (Math.max(value[i], 0) + tie) / column[i]);
    }
    let largest = 0;
    for (let i = 0; i < n; i++) {
      if (!(column[i] > leastPivot && value[i] <= reach * column[i])) continue;
      if (i === artificial) return i;
      largest = Math.max(largest, column[i]);
    }
    leastPivot = Math.max(leastPivot, SOUND_SHARE * largest);
    let best = -1;
    for (let i = 0; i < n; i++) {
      if (column[i] > leastPivot && value[i] <= reach * column[i] && (best < 0 || this.precedes(n, i, best))) best = i;
    }
    return best;
  }

  /** Compares two rows of the inverse, each divided by its pivot. No two are equal, which keeps a path from circling. */
  private precedes(n: number, row: number, other: number): boolean {
    const { inverse, column } = this;
    for (let k = 0; k < n; k++) {
      const difference = inverse[n * row + k] / column[row] - inverse[n * other + k] / column[other];
      if (Math.abs(difference) > ROUNDING) return difference < 0;
    }
    return false;
  }

  private pivot(n: number, row: number): void {
    const { inverse, column, value } = this;
    const from = n * row;
    const scale = 1 / column[row];
    for (let k = 0; k < n; k++) inverse[from + k] *= scale;
    value[row] *= scale;
    for (let i = 0; i < n; i++) {
      const factor = column[i];
      if (i === row || factor === 0) continue;
      for (let k = 0, to = n * i; k < n; k++) inverse[to + k] -= factor * inverse[from + k];
      value[i] -= factor * value[row];
    }
  }

  /** Reads `z` off the basis, and tries it in the problem itself, since rounding gathers along a path. */
  private verify(n: number): boolean {
    const { M, q, z, basis, value, unit } = this;
    let largest = unit;
    for (let i = 0; i < n; i++) {
      if (basis[i] < n) continue;
      z[basis[i] - n] = unit * Math.max(value[i], 0);
      largest = Math.max(largest, unit * value[i]);
    }
    for (let i = 0; i < n; i++) {
      let w = q[i];
      for (let k = 0; k < n; k++) w += M[n * i + k] * z[k];
      if (!(Math.abs(Math.min(w, z[i])) <= ACCEPTABLE * largest)) return false;
    }
    return true;
  }
}
