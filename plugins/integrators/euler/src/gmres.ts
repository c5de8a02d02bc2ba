import { addScaled, type Scratch } from "@trunnion/core";

/** Writes `A v` to `out`. */
export type LinearMap = (v: Float64Array, out: Float64Array) => void;

export function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

function scale(v: Float64Array, factor: number): void {
  for (let i = 0; i < v.length; i++) v[i] *= factor;
}

/** Solves `A x = b` from products with `A` alone, with the least residual in a Krylov space (Saad and Schultz 1986). */
export class Gmres {
  /** Those of the basis vectors in the scratch, so that only as many are allocated as a solve has needed. */
  private readonly names: string[];

  /** `size` is the greatest dimension of the space. */
  constructor(
    private readonly scratch: Scratch,
    private readonly size: number,
  ) {
    this.names = Array.from({ length: size + 1 }, (_, k) => `basis ${k}`);
  }

  /** Stops when the residual is `tolerance` times that of `x = 0`, or the space is full. `b` is not zero. */
  solve(apply: LinearMap, b: Float64Array, x: Float64Array, tolerance: number): void {
    const { scratch, size, names } = this;
    const basis = (k: number): Float64Array => scratch.float64(names[k], b.length);
    // Column k of the Hessenberg matrix starts at k * size. Givens rotations keep it triangular.
    const R = scratch.float64("triangle", size * size);
    const cosines = scratch.float64("cosines", size);
    const sines = scratch.float64("sines", size);
    const g = scratch.float64("projection", size + 1);
    const start = Math.sqrt(dot(b, b));
    g[0] = start;
    basis(0).set(b);
    let length = start;
    let k = 0;
    for (; k < size && Math.abs(g[k]) > tolerance * start; k++) {
      const column = k * size;
      const w = basis(k + 1);
      scale(basis(k), 1 / length);
      apply(basis(k), w);
      for (let j = 0; j <= k; j++) {
        R[column + j] = dot(w, basis(j));
        addScaled(w, basis(j), -R[column + j]);
      }
      length = Math.sqrt(dot(w, w));
      for (let j = 0; j < k; j++) {
        const upper = R[column + j];
        const lower = R[column + j + 1];
        R[column + j] = cosines[j] * upper + sines[j] * lower;
        R[column + j + 1] = cosines[j] * lower - sines[j] * upper;
      }
      const diagonal = Math.sqrt(R[column + k] * R[column + k] + length * length);
      if (!(diagonal > 0 && diagonal < Infinity)) break;
      cosines[k] = R[column + k] / diagonal;
      sines[k] = length / diagonal;
      R[column + k] = diagonal;
      g[k + 1] = -sines[k] * g[k];
      g[k] *= cosines[k];
    }
    x.fill(0);
    for (let j = k - 1; j >= 0; j--) {
      const y = g[j] / R[j * size + j];
      for (let i = 0; i < j; i++) g[i] -= y * R[j * size + i];
      addScaled(x, basis(j), y);
    }
  }
}
