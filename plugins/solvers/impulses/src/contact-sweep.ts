import {
  COUPLING,
  type ContactRows,
  GRIP,
  IMPACT,
  IMPULSE,
  MASS,
  SPIN_A,
  SPIN_B,
  STRIDE,
  TARGET,
  TORQUE_A,
  TORQUE_B,
} from "./contact-rows.js";
import { Bound } from "./island.js";

/** The passes over a manifold's points at each visit. */
const POINT_PASSES = 4;

/** Applies the present impulses of all manifolds to the velocities `v`. `w` is the movers' inverse mass. */
export function warmStartContacts(rows: ContactRows, w: Float64Array, v: Float64Array): void {
  const { data, first, moverA, moverB } = rows;
  for (let i = 0; i < rows.count; i++) {
    const a = moverA[i],
      b = moverB[i];
    for (let k = 0; k < 3; k++) {
      let push = 0,
        spinA = 0,
        spinB = 0;
      for (let at = STRIDE * first[i], end = STRIDE * first[i + 1]; at < end; at += STRIDE) {
        const impulse = data[at + IMPULSE];
        push += impulse * data[at + k];
        spinA += impulse * data[at + SPIN_A + k];
        spinB += impulse * data[at + SPIN_B + k];
      }
      v[6 * a + k] -= push * w[3 * a + k];
      v[6 * a + 3 + k] -= spinA;
      v[6 * b + k] += push * w[3 * b + k];
      v[6 * b + 3 + k] += spinB;
    }
  }
}

/**
 * One sweep of projected Gauss-Seidel over manifolds [begin, end) (Catto 2005). Returns the largest change that it
 * made to the rate of a row. This loop is most of the solver's time, so both bodies' velocities stay in locals.
 */
export function sweepContacts(
  rows: ContactRows,
  begin: number,
  end: number,
  friction: boolean,
  w: Float64Array,
  v: Float64Array,
): number {
  const { data: d, bound, first, firstPoint, moverA, moverB, next } = rows;
  let largest = 0;
  for (let i = begin; i < end; i++) {
    const a = 6 * moverA[i],
      b = 6 * moverB[i],
      last = first[i + 1];
    let vax = v[a],
      vay = v[a + 1],
      vaz = v[a + 2],
      wax = v[a + 3],
      way = v[a + 4],
      waz = v[a + 5];
    let vbx = v[b],
      vby = v[b + 1],
      vbz = v[b + 2],
      wbx = v[b + 3],
      wby = v[b + 4],
      wbz = v[b + 5];
    const max = w[a >> 1],
      may = w[(a >> 1) + 1],
      maz = w[(a >> 1) + 2];
    const mbx = w[b >> 1],
      mby = w[(b >> 1) + 1],
      mbz = w[(b >> 1) + 2];
    let pressure = 0;
    let twistLimit = 0;
    for (let at = STRIDE * firstPoint[i]; at < STRIDE * last; at += STRIDE) {
      const impulse = d[at + IMPULSE] + d[at + IMPACT];
      pressure += impulse;
      twistLimit += impulse * d[at + GRIP];
    }
    for (let row = friction ? first[i] : firstPoint[i], size = 0; row < last; row += size) {
      const kind = bound[row];
      const at = STRIDE * row;
      size = kind === Bound.range ? last - row : kind === Bound.disc ? 2 : 1;
      for (let k = 0, p = at; k < size; k++, p += STRIDE) {
        // biome-ignore format: one line for each vector
        const rate =
          d[p] * (vbx - vax) + d[p + 1] * (vby - vay) + d[p + 2] * (vbz - vaz) +
          (d[p + TORQUE_B] * wbx + d[p + TORQUE_B + 1] * wby + d[p + TORQUE_B + 2] * wbz) -
          (d[p + TORQUE_A] * wax + d[p + TORQUE_A + 1] * way + d[p + TORQUE_A + 2] * waz);
        next[k] = d[p + IMPULSE] + d[p + MASS] * (d[p + TARGET] - rate);
      }
      if (kind === Bound.twist) next[0] = Math.min(Math.max(next[0], -twistLimit), twistLimit);
      else if (kind === Bound.disc) {
        const radius = d[at + GRIP] * pressure;
        const squared = next[0] * next[0] + next[1] * next[1];
        if (squared > radius * radius) {
          const scale = radius / Math.sqrt(squared);
          next[0] *= scale;
          next[1] *= scale;
        }
      } else if (size > 1) sharePoints(d, at, size, next);
      else if (next[0] < 0) next[0] = 0;
      for (let k = 0, p = at; k < size; k++, p += STRIDE) {
        const change = next[k] - d[p + IMPULSE];
        if (change === 0) continue;
        d[p + IMPULSE] = next[k];
        if (Math.abs(change) > largest * d[p + MASS] && d[p + MASS] > 0) largest = Math.abs(change) / d[p + MASS];
        const x = change * d[p],
          y = change * d[p + 1],
          z = change * d[p + 2];
        vax -= x * max;
        vay -= y * may;
        vaz -= z * maz;
        wax -= change * d[p + SPIN_A];
        way -= change * d[p + SPIN_A + 1];
        waz -= change * d[p + SPIN_A + 2];
        vbx += x * mbx;
        vby += y * mby;
        vbz += z * mbz;
        wbx += change * d[p + SPIN_B];
        wby += change * d[p + SPIN_B + 1];
        wbz += change * d[p + SPIN_B + 2];
      }
    }
    v[a] = vax;
    v[a + 1] = vay;
    v[a + 2] = vaz;
    v[a + 3] = wax;
    v[a + 4] = way;
    v[a + 5] = waz;
    v[b] = vbx;
    v[b + 1] = vby;
    v[b + 2] = vbz;
    v[b + 3] = wbx;
    v[b + 4] = wby;
    v[b + 5] = wbz;
  }
  return largest;
}

/**
 * Solves the points of a manifold together. `next` comes with the impulse that each would take alone. With one pass,
 * the first corner of every face would take more than the last, and a column would lean, sway ever more and fall.
 */
function sharePoints(d: Float64Array, p: number, size: number, next: Float64Array): void {
  // A missing point borrows the first one's row. It wants nothing, so it stays at zero.
  const q = p + STRIDE,
    r = size > 2 ? q + STRIDE : p,
    s = size > 3 ? r + STRIDE : p;
  const old0 = d[p + IMPULSE],
    old1 = d[q + IMPULSE],
    old2 = size > 2 ? d[r + IMPULSE] : 0,
    old3 = size > 3 ? d[s + IMPULSE] : 0;
  const alone0 = next[0] - old0,
    alone1 = next[1] - old1,
    alone2 = size > 2 ? next[2] - old2 : -Infinity,
    alone3 = size > 3 ? next[3] - old3 : -Infinity;
  let change0 = 0,
    change1 = 0,
    change2 = 0,
    change3 = 0;
  for (let pass = 0; pass < POINT_PASSES; pass++) {
    change0 = alone0 - d[p + COUPLING + 1] * change1 - d[p + COUPLING + 2] * change2 - d[p + COUPLING + 3] * change3;
    if (change0 < -old0) change0 = -old0;
    change1 = alone1 - d[q + COUPLING + 2] * change2 - d[q + COUPLING + 3] * change3 - d[q + COUPLING] * change0;
    if (change1 < -old1) change1 = -old1;
    change2 = alone2 - d[r + COUPLING + 3] * change3 - d[r + COUPLING] * change0 - d[r + COUPLING + 1] * change1;
    if (change2 < -old2) change2 = -old2;
    change3 = alone3 - d[s + COUPLING] * change0 - d[s + COUPLING + 1] * change1 - d[s + COUPLING + 2] * change2;
    if (change3 < -old3) change3 = -old3;
  }
  next[0] = old0 + change0;
  next[1] = old1 + change1;
  next[2] = old2 + change2;
  next[3] = old3 + change3;
}
