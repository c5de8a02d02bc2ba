/** A pivot below this share of its diagonal entry is rounding: its unknown is a mixture of earlier ones. */
const LEAST_PIVOT = 1e-13;

/** The dot product of `count` numbers from `a[i]` and from `b[j]`. Four sums keep the processor's adders busy. */
export function dot(a: Float64Array, i: number, b: Float64Array, j: number, count: number): number {
  let p = 0;
  let q = 0;
  let r = 0;
  let s = 0;
  let k = 0;
  for (; k + 4 <= count; k += 4) {
    p += a[i + k] * b[j + k];
    q += a[i + k + 1] * b[j + k + 1];
    r += a[i + k + 2] * b[j + k + 2];
    s += a[i + k + 3] * b[j + k + 3];
  }
  for (; k < count; k++) p += a[i + k] * b[j + k];
  return p + q + r + s;
}

/** A symmetric, positive semi-definite matrix. Each row is stored from its first entry to the diagonal. */
export class Skyline {
  private readonly entries: Float64Array;
  /** Where each row's entry in column 0 would be. */
  private readonly origins: Int32Array;

  /** `firsts` has the first column of each row. */
  constructor(private readonly firsts: Int32Array) {
    let length = 0;
    this.origins = firsts.map((first, row) => {
      length += row - first + 1;
      return length - row - 1;
    });
    this.entries = new Float64Array(length);
  }

  /** `column` is not beyond `row`. */
  set(row: number, column: number, value: number): void {
    this.entries[this.origins[row] + column] = value;
  }

  /** Replaces it by its Cholesky factor, with the diagonal inverted. An unknown that depends on others is held at 0. */
  factor(): void {
    const { entries, origins, firsts } = this;
    for (let row = 0; row < firsts.length; row++) {
      const at = origins[row];
      const first = firsts[row];
      for (let column = first; column < row; column++) {
        const from = Math.max(first, firsts[column]);
        const known = dot(entries, at + from, entries, origins[column] + from, column - from);
        entries[at + column] = (entries[at + column] - known) * entries[origins[column] + column];
      }
      const pivot = entries[at + row] - dot(entries, at + first, entries, at + first, row - first);
      entries[at + row] = pivot > LEAST_PIVOT * entries[at + row] ? 1 / Math.sqrt(pivot) : 0;
    }
  }

  /** After `factor`, replaces `x` by the vector that the matrix takes to it. */
  solve(x: Float64Array): void {
    const { entries, origins, firsts } = this;
    for (let row = 0; row < x.length; row++) {
      const first = firsts[row];
      x[row] = (x[row] - dot(entries, origins[row] + first, x, first, row - first)) * entries[origins[row] + row];
    }
    for (let row = x.length - 1; row >= 0; row--) {
      const at = origins[row];
      const value = x[row] * entries[at + row];
      x[row] = value;
      for (let column = firsts[row]; column < row; column++) x[column] -= value * entries[at + column];
    }
  }
}
