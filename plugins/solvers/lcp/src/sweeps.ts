import type { Options } from "./options.js";
import type { Problem } from "./problem.js";

/** Projected Gauss-Seidel: each row in turn is solved alone, and the next row feels the result. */
export function gaussSeidel(problem: Problem, { iterations, relaxation }: Options): void {
  const { order, step, count, tolerance } = problem;
  for (let iteration = 0, worst = Infinity; iteration < iterations && worst > tolerance; iteration++) {
    worst = 0;
    for (let i = 0; i < count; ) {
      const end = i + problem.project(order[i], relaxation * step[order[i]]);
      for (; i < end; i++) worst = Math.max(worst, problem.commit(order[i]));
    }
  }
}

/**
 * Projected Jacobi: all rows answer the same velocities, so their order does not matter. Together they would overshoot
 * and diverge, so each counts only on its share of its bodies' `mass` (Tonge, Benevolenski and Voroshilov 2012).
 */
export function jacobi(problem: Problem, mass: Float64Array, { iterations, relaxation }: Options): void {
  const { order, softness, count, tolerance } = problem;
  for (let iteration = 0, worst = Infinity; iteration < iterations && worst > tolerance; iteration++) {
    worst = 0;
    for (let i = 0; i < count; ) {
      const row = order[i];
      i += problem.project(row, (relaxation * mass[row]) / (1 + mass[row] * softness[row]));
    }
    for (let i = 0; i < count; i++) worst = Math.max(worst, problem.commit(order[i]));
  }
}
