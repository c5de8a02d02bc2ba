import { cos, sin } from "@trunnion/core";
import type { Options } from "../options.js";
import type { Problem } from "../problem.js";
import { accept, assemble, type DirectMethod } from "./dense.js";
import { Lemke } from "./lemke.js";

/** After a path that fails, the diagonal grows by each of these in turn, as in Moby. */
const RETRIES = [0, 1e-6, 1e-4];

/** Stands for the row of an unknown that is a speed of slip, and no impulse. */
const SLIP = -1;

/**
 * The method `lemke`, on the problem of Anitescu and Potra (1997), in which Coulomb's law is part of the matrix.
 *
 * Rows without bounds are eliminated first. A point or a limit is one unknown. Friction is an impulse `β ≥ 0` along each
 * corner of a polygon, and a speed of slip `σ ≥ 0`, with `D v + σ ≥ 0` and `μ λ - Σ β ≥ 0`. A motor is friction with two
 * directions and a fixed bound.
 */
export class PolygonalFriction implements DirectMethod {
  private lemke = new Lemke(0);
  private A = new Float64Array(0);
  private b = new Float64Array(0);
  private x = new Float64Array(0);
  /** By unknown: the place of its row in the problem, and how much of that row and of the next a unit of it is. */
  private place = new Int32Array(0);
  private first = new Float64Array(0);
  private second = new Float64Array(0);
  /** By row: the unknown of a point. */
  private unknownOf = new Int32Array(0);
  /** The cosine and the sine of each corner. */
  private readonly corners: Float64Array;

  constructor(private readonly options: Options) {
    const count = options.frictionDirections;
    this.corners = Float64Array.from({ length: 2 * count }, (_, k) =>
      (k % 2 ? sin : cos)((2 * Math.PI * (k >> 1)) / count),
    );
  }

  size(problem: Problem): number {
    let size = 0;
    for (let i = 0; i < problem.count; i++) {
      const directions = i < problem.unbounded ? 1 : this.directions(problem, problem.order[i]);
      size += directions > 1 ? directions + 1 : 1;
      if (problem.rows.span[problem.order[i]] === 2) i++;
    }
    return size;
  }

  solve(problem: Problem): boolean {
    const size = this.size(problem);
    const n = size - problem.unbounded;
    this.reserve(size, problem.rows.count);
    // Lemke's method copes with rows that repeat each other, but not with the tiny pivots that regularising leaves.
    assemble(problem, problem.unbounded, this.A, this.b);
    if (!this.eliminate(problem)) return false;
    this.formulate(problem, n);
    const { lemke, place } = this;
    for (let attempt = 0; attempt < RETRIES.length; attempt++) {
      for (let u = 0; u < n; u++) if (place[u] !== SLIP) lemke.M[n * u + u] += RETRIES[attempt];
      if (!lemke.solve(n)) continue;
      this.substitute(problem, n);
      accept(problem, this.x);
      return true;
    }
    return false;
  }

  private directions({ rows, lower, upper }: Problem, row: number): number {
    if (rows.span[row] === 2) return this.options.frictionDirections;
    return lower[row] < 0 && upper[row] > 0 ? 2 : 1;
  }

  /** Gaussian elimination of the rows without bounds. It leaves the Schur complement on the others. */
  private eliminate({ count, unbounded }: Problem): boolean {
    const { A, b } = this;
    for (let k = 0; k < unbounded; k++) {
      if (!(A[count * k + k] > 0)) return false;
      for (let i = k + 1; i < count; i++) {
        const factor = A[count * i + k] / A[count * k + k];
        if (factor === 0) continue;
        for (let j = k + 1; j < count; j++) A[count * i + j] -= factor * A[count * k + j];
        b[i] -= factor * b[k];
      }
    }
    return true;
  }

  /** Fills `M` and `q`. Each impulse is measured in the root of its row's mass, which brings the entries near 1. */
  private formulate(problem: Problem, n: number): void {
    const { rows, order, step, count } = problem;
    const { place, first, second, corners, unknownOf } = this;
    const { M, q } = this.lemke;
    M.fill(0, 0, n * n);
    for (let i = problem.unbounded, u = 0; i < count; i += Math.max(rows.span[order[i]], 1)) {
      const row = order[i];
      const unit = Math.sqrt(step[row]);
      const paired = rows.span[row] === 2;
      const directions = this.directions(problem, row);
      // The first corner points against the slip, where the polygon reaches the circle.
      const x = paired ? problem.wanted(row) : problem.upper[row] > 0 ? 1 : -1;
      const y = paired ? problem.wanted(row + 1) : 0;
      const length = Math.sqrt(x * x + y * y);
      const alongX = length > 0 ? (unit * x) / length : unit;
      const alongY = length > 0 ? (unit * y) / length : 0;
      unknownOf[row] = u;
      for (let k = 0; k < directions; k++, u++) {
        place[u] = i;
        first[u] = paired ? alongX * corners[2 * k] - alongY * corners[2 * k + 1] : alongX * (1 - 2 * k);
        second[u] = paired ? alongY * corners[2 * k] + alongX * corners[2 * k + 1] : 0;
      }
      if (directions === 1) continue;
      const slip = u++;
      place[slip] = SLIP;
      q[slip] = rows.span[row] === 0 ? problem.upper[row] / unit : 0;
      for (let corner = slip - directions; corner < slip; corner++) {
        M[n * corner + slip] = 1;
        M[n * slip + corner] = -1;
      }
      for (let point = rows.pressFrom[row]; rows.span[row] > 0 && point < rows.pressTo[row]; point++) {
        if (rows.inverseMass[point] === 0) continue;
        M[n * slip + unknownOf[point]] = (rows.grip[row] * first[unknownOf[point]]) / unit;
      }
    }
    this.coupleImpulses(count, n);
  }

  /** The blocks `[N D]ᵀ W [N D]` of `M`, and their part of `q`. */
  private coupleImpulses(count: number, n: number): void {
    const { A, b, place, first, second } = this;
    const { M, q } = this.lemke;
    for (let u = 0; u < n; u++) {
      const i = place[u];
      if (i === SLIP) continue;
      const nextI = second[u] === 0 ? i : i + 1;
      q[u] = -(first[u] * b[i] + second[u] * b[nextI]);
      for (let t = 0; t <= u; t++) {
        const j = place[t];
        if (j === SLIP) continue;
        const nextJ = second[t] === 0 ? j : j + 1;
        M[n * u + t] = M[n * t + u] =
          first[u] * (first[t] * A[count * i + j] + second[t] * A[count * i + nextJ]) +
          second[u] * (first[t] * A[count * nextI + j] + second[t] * A[count * nextI + nextJ]);
      }
    }
  }

  /** Turns Lemke's answer into the impulses of the rows, and finds those of the eliminated rows from them. */
  private substitute({ count, unbounded }: Problem, n: number): void {
    const { A, b, x, place, first, second } = this;
    const { z } = this.lemke;
    x.fill(0, 0, count);
    for (let u = 0; u < n; u++) {
      if (place[u] === SLIP) continue;
      x[place[u]] += first[u] * z[u];
      if (second[u] !== 0) x[place[u] + 1] += second[u] * z[u];
    }
    for (let k = unbounded - 1; k >= 0; k--) {
      let sum = b[k];
      for (let j = k + 1; j < count; j++) sum -= A[count * k + j] * x[j];
      x[k] = sum / A[count * k + k];
    }
  }

  private reserve(size: number, rows: number): void {
    if (rows > this.unknownOf.length) this.unknownOf = new Int32Array(2 * rows);
    if (size <= this.lemke.capacity) return;
    const capacity = Math.min(2 * size, this.options.maxUnknowns);
    this.lemke = new Lemke(capacity);
    this.A = new Float64Array(capacity * capacity);
    this.b = new Float64Array(capacity);
    this.x = new Float64Array(capacity);
    this.place = new Int32Array(capacity);
    this.first = new Float64Array(capacity);
    this.second = new Float64Array(capacity);
  }
}
