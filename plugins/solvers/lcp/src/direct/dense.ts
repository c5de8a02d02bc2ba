import type { Problem } from "../problem.js";

/** Four points in a plane make `A` singular. Its diagonal grows by this share of itself, like ODE's CFM. */
const REGULARISATION = 1e-9;

/** A way to solve a problem exactly. */
export interface DirectMethod {
  /** The number of unknowns that it would make of a problem. */
  size(problem: Problem): number;
  /** Returns false if it gives up. `x` and `v` still agree then. */
  solve(problem: Problem): boolean;
}

/**
 * Writes a problem out as `w = A x - b`, in the order of its rows. `A` is stored by rows, as tightly as it fits. Its
 * first `definite` rows are regularised, so that they can be factorised.
 */
export function assemble(problem: Problem, definite: number, A: Float64Array, b: Float64Array): void {
  const { order, x, softness, step, count: n } = problem;
  for (let i = 0; i < n; i++) {
    for (let j = 0; j <= i; j++) A[n * i + j] = A[n * j + i] = problem.coupling(order[i], order[j]);
    A[n * i + i] += softness[order[i]];
  }
  for (let i = 0; i < n; i++) {
    b[i] = -problem.excess(order[i]);
    for (let j = 0; j < n; j++) b[i] += A[n * i + j] * x[order[j]];
    if (i < definite) A[n * i + i] += REGULARISATION / step[order[i]];
  }
}

/** Makes a solution in the order of the rows the problem's own. */
export function accept(problem: Problem, solution: Float64Array): void {
  for (let i = 0; i < problem.count; i++) {
    problem.next[problem.order[i]] = solution[i];
    problem.commit(problem.order[i]);
  }
}
