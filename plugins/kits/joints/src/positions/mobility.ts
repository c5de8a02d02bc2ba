import type { State } from "@trunnion/core";
import { ROW_MOVERS, ROW_STRIDE, type RowArrays } from "../rows/row-arrays.js";

/** A row whose inverse mass is under this share of what its bodies have in other directions can move nothing. */
const LOCKED_SHARE = 1e-12;

/** As `rows.weigh`, but a row along a locked axis, where only rounding is left, gets an inverse mass of zero. */
export function weighUnlocked(state: State, rows: RowArrays, row: number): void {
  const { inverseMass: w, inverseInertia: I } = state.movers.columns;
  const J = rows.jacobian;
  rows.weigh(row);
  let whole = 0;
  for (let side = 0; side < rows.width[row]; side++) {
    const mover = rows.mover[ROW_MOVERS * row + side];
    const j = ROW_STRIDE * row + 6 * side;
    const force = J[j] * J[j] + J[j + 1] * J[j + 1] + J[j + 2] * J[j + 2];
    const torque = J[j + 3] * J[j + 3] + J[j + 4] * J[j + 4] + J[j + 5] * J[j + 5];
    whole += force * (w[3 * mover] + w[3 * mover + 1] + w[3 * mover + 2]);
    whole += torque * (I[6 * mover] + I[6 * mover + 1] + I[6 * mover + 2]);
  }
  if (rows.inverseMass[row] <= LOCKED_SHARE * whole) rows.inverseMass[row] = 0;
}

/** How far a unit multiplier on `other` moves `row`. Both are weighed, and act on the same two movers. */
export function coupling(rows: RowArrays, row: number, other: number): number {
  const { jacobian, response } = rows;
  let sum = 0;
  for (let k = 0; k < 12; k++) sum += jacobian[ROW_STRIDE * row + k] * response[ROW_STRIDE * other + k];
  return sum;
}
