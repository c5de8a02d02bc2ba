/** The factor `L` of `L Lᵀ = A` on a changing set of the rows of `A`. Adding or removing a row costs one square. */
export class Cholesky {
  /** The rows of `A` that are in the set. */
  readonly members: Int32Array;
  size = 0;
  private readonly L: Float64Array;

  constructor(readonly capacity: number) {
    this.members = new Int32Array(capacity);
    this.L = new Float64Array(capacity * capacity);
  }

  /**
   * Works out the row of `L` that row `i` of the `n` by `n` matrix would get, and gives the square of its pivot: what is
   * left of `A[i][i]` once the members have answered.
   */
  border(A: Float64Array, n: number, i: number): number {
    const { L, members, size, capacity } = this;
    const last = capacity * size;
    let left = A[n * i + i];
    for (let r = 0; r < size; r++) {
      let sum = A[n * i + members[r]];
      for (let c = 0; c < r; c++) sum -= L[capacity * r + c] * L[last + c];
      L[last + r] = sum / L[capacity * r + r];
      left -= L[last + r] * L[last + r];
    }
    L[last + size] = Math.sqrt(left);
    return left;
  }

  /** Adds the row that was last bordered. */
  add(i: number): void {
    this.members[this.size++] = i;
  }

  /** Writes, by member, the solution of `A y = ` the column that was last bordered. */
  answer(y: Float64Array): void {
    const { L, size, capacity } = this;
    for (let r = 0; r < size; r++) y[r] = L[capacity * size + r];
    for (let r = size - 1; r >= 0; r--) {
      const value = y[r] / L[capacity * r + r];
      y[r] = value;
      for (let c = 0; c < r; c++) y[c] -= L[capacity * r + c] * value;
    }
  }

  /** Removes the member at a place. Each later row moves up, and a Givens rotation clears what sticks out of it. */
  remove(place: number): void {
    const { L, members, capacity } = this;
    const size = --this.size;
    members.copyWithin(place, place + 1, size + 1);
    L.copyWithin(capacity * place, capacity * (place + 1), capacity * (size + 1));
    for (let c = place; c < size; c++) {
      const a = L[capacity * c + c];
      const b = L[capacity * c + c + 1];
      const length = Math.sqrt(a * a + b * b);
      const cosine = a / length;
      const sine = b / length;
      for (let at = capacity * c + c; at < capacity * size; at += capacity) {
        const first = L[at];
        L[at] = cosine * first + sine * L[at + 1];
        L[at + 1] = cosine * L[at + 1] - sine * first;
      }
    }
  }
}
