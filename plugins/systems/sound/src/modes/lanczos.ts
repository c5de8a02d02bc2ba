import type { Matrices } from "./matrices.js";
import { dot } from "./skyline.js";

/** Symmetry gives several modes one frequency, five in a ball, and each needs a start of its own. */
const BLOCK = 6;
/** The Krylov space has this many vectors for each mode that is wanted, and for each of a block. */
const DEPTH = 4;
/** An eigenvalue below this share of the shift is a loose part of the body moving as a whole. */
const RIGID = 1e-3;
const MOST_SWEEPS = 30;

/** A solution of `K shape = eigenvalue M shape`, with `shapeᵀ M shape = 1`. */
export interface Mode {
  readonly eigenvalue: number;
  readonly shape: Float64Array;
}

function addScaled(to: Float64Array, from: Float64Array, factor: number): void {
  for (let k = 0; k < to.length; k++) to[k] += factor * from[k];
}

function turn(a: Float64Array, b: Float64Array, cosine: number, sine: number): void {
  for (let k = 0; k < a.length; k++) {
    const first = a[k];
    a[k] = cosine * first - sine * b[k];
    b[k] = sine * first + cosine * b[k];
  }
}

/** Makes a symmetric matrix diagonal by Jacobi's rotations, and returns the eigenvector of each row. */
function diagonalise(rows: Float64Array[]): Float64Array[] {
  const vectors = rows.map((row, i) => row.map((_, j) => Number(i === j)));
  for (let sweep = 0, done = false; sweep < MOST_SWEEPS && !done; sweep++) {
    done = true;
    for (let p = 1; p < rows.length; p++) {
      for (let q = 0; q < p; q++) {
        const [pp, qq, pq] = [rows[p][p], rows[q][q], rows[p][q]];
        if (pq * pq <= 1e-18 * Math.abs(pp * qq)) continue;
        done = false;
        const ratio = (qq - pp) / (2 * pq);
        const tangent = (ratio < 0 ? -1 : 1) / (Math.abs(ratio) + Math.sqrt(ratio * ratio + 1));
        const cosine = 1 / Math.sqrt(tangent * tangent + 1);
        turn(rows[p], rows[q], cosine, tangent * cosine);
        turn(vectors[p], vectors[q], cosine, tangent * cosine);
        rows[p][p] = pp - tangent * pq;
        rows[q][q] = qq + tangent * pq;
        rows[p][q] = rows[q][p] = 0;
        for (let k = 0; k < rows.length; k++) {
          rows[k][p] = rows[p][k];
          rows[k][q] = rows[q][k];
        }
      }
    }
  }
  return vectors;
}

/** The lowest modes that deform the body, by block Lanczos on `(K + shift M)⁻¹ M`, fully reorthogonalised. */
export function lowestModes(matrices: Matrices, count: number): Mode[] {
  const { size, shift, shifted } = matrices;
  const basis: Float64Array[] = [];
  const weighed: Float64Array[] = [];

  /** Adds what is new in a vector to the basis. Returns its parts along the vectors that were there. */
  const extend = (vector: Float64Array): number[] => {
    const parts = weighed.map((other) => dot(other, 0, vector, 0, size));
    for (const [k, part] of parts.entries()) addScaled(vector, basis[k], -part);
    for (const [k, other] of weighed.entries()) addScaled(vector, basis[k], -dot(other, 0, vector, 0, size));
    const heavy = matrices.weigh(vector);
    const squared = dot(heavy, 0, vector, 0, size);
    if (squared > 1e-24 * parts.reduce((sum, part) => sum + part * part, 0)) {
      const scale = 1 / Math.sqrt(squared);
      basis.push(vector.map((x) => x * scale));
      weighed.push(heavy.map((x) => x * scale));
    }
    return parts;
  };
  const respond = (load: Float64Array): Float64Array => {
    const response = load.slice();
    shifted.solve(response);
    return response;
  };

  for (const motion of matrices.rigidMotions()) extend(motion);
  const first = basis.length;
  let seed = 1;
  // Park and Miller's generator.
  const random = (): number => {
    seed = (16807 * seed) % 2147483647;
    return seed / 2147483647 - 0.5;
  };
  for (let k = 0; k < BLOCK; k++) extend(respond(matrices.weigh(new Float64Array(size).map(random))));
  const columns: number[][] = [];
  const wanted = Math.min(DEPTH * (count + BLOCK), size / 2);
  for (let k = first; k < basis.length && columns.length < wanted; k++)
    columns.push(extend(respond(weighed[k])).slice(first));

  const projected = columns.map((_, i) =>
    Float64Array.from(columns, (_, j) => columns[Math.max(i, j)][Math.min(i, j)]),
  );
  return diagonalise(projected)
    .map((mixture, k) => ({ eigenvalue: 1 / projected[k][k] - shift, mixture }))
    .filter(({ eigenvalue }) => eigenvalue > RIGID * shift && eigenvalue < Infinity)
    .sort((a, b) => a.eigenvalue - b.eigenvalue)
    .slice(0, count)
    .map(({ eigenvalue, mixture }) => {
      const shape = new Float64Array(size);
      for (const [k, part] of mixture.entries()) addScaled(shape, basis[first + k], part);
      return { eigenvalue, shape };
    });
}
