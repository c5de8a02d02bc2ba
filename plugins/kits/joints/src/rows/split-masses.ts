import type { Scratch } from "@trunnion/core";
import type { ConstraintRows } from "./constraint-rows.js";
import { ROW_MOVERS, ROW_STRIDE } from "./row-arrays.js";

/** What one of a row's movers adds to its inverse mass. */
function mobility({ jacobian, response }: ConstraintRows, at: number): number {
  let sum = 0;
  for (let k = at; k < at + 6; k++) sum += jacobian[k] * response[k];
  return sum;
}

/** The fourth root of the trace of `N⁴`, for the 6 by 6 matrix at `N[at]`. No real eigenvalue is greater. */
function eigenvalueBound(N: Float64Array, at: number): number {
  let trace = 0;
  for (let i = 0; i < 6; i++) {
    for (let j = 0; j <= i; j++) {
      let below = 0;
      let above = 0;
      for (let k = 0; k < 6; k++) {
        below += N[at + 6 * i + k] * N[at + 6 * k + j];
        above += N[at + 6 * j + k] * N[at + 6 * k + i];
      }
      trace += (i === j ? 1 : 2) * below * above;
    }
  }
  return Math.sqrt(Math.sqrt(trace));
}

/**
 * Gives each weighed row a mass `m` for which no eigenvalue of `M⁻¹ Jᵀ m J` is over 1, so that all rows may act at once,
 * each as if it were alone. `constrained` is that of `Dynamics`. A pair of friction rows gets one mass.
 *
 * This is mass splitting (Tonge, Benevolenski and Voroshilov 2012), which divides a body by the number of its rows.
 * Rows that push in different directions hardly add up, so the divisor here is the greatest eigenvalue of the sum of
 * their projections: under 4 for the 12 rows of a cube's face.
 */
export function splitMasses(rows: ConstraintRows, constrained: number, scratch: Scratch, out: Float64Array): void {
  const { jacobian, response, mover, width, inverseMass, span } = rows;
  const sums = scratch.float64("splitMasses.sums", 36 * constrained).fill(0);
  const divisors = scratch.float64("splitMasses.divisors", constrained);
  for (let row = 0; row < rows.count; row++) {
    for (let side = 0; side < width[row] && inverseMass[row] > 0; side++) {
      const at = ROW_STRIDE * row + 6 * side;
      const own = mobility(rows, at);
      if (!(own > 0)) continue;
      for (let i = 0, to = 36 * mover[ROW_MOVERS * row + side]; i < 6; i++) {
        const scale = response[at + i] / own;
        for (let j = 0; j < 6; j++) sums[to++] += scale * jacobian[at + j];
      }
    }
  }
  for (let body = 0; body < constrained; body++) divisors[body] = eigenvalueBound(sums, 36 * body);
  for (let row = 0; row < rows.count; row++) {
    out[row] = 0;
    for (let side = 0; side < width[row] && inverseMass[row] > 0; side++) {
      const body = mover[ROW_MOVERS * row + side];
      if (body < constrained) out[row] += divisors[body] * mobility(rows, ROW_STRIDE * row + 6 * side);
    }
  }
  for (let row = 0; row < rows.count; row++) {
    if (span[row] === 2) out[row] = out[row + 1] = Math.max(out[row], out[row + 1]);
    out[row] = out[row] > 0 ? 1 / out[row] : 0;
  }
}
