import {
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
  const { data: d, bound, first, firstPoint, moverA, moverB } = rows;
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
    let pressure = 0;
    let twistLimit = 0;
    for (let at = STRIDE * firstPoint[i]; at < STRIDE * last; at += STRIDE) {
      const impulse = d[at + IMPULSE] + d[at + IMPACT];
      pressure += impulse;
      twistLimit += impulse * d[at + GRIP];
    }
    let partnerImpulse = 0;
    for (let row = friction ? first[i] : firstPoint[i]; row < last; row++) {
      const p = STRIDE * row;
      const kind = bound[row];
      const old = d[p + IMPULSE];
      let impulse = partnerImpulse;
      if (kind !== Bound.partner) {
        // biome-ignore format: one line for each vector
        const rate =
          d[p] * (vbx - vax) + d[p + 1] * (vby - vay) + d[p + 2] * (vbz - vaz) +
          (d[p + TORQUE_B] * wbx + d[p + TORQUE_B + 1] * wby + d[p + TORQUE_B + 2] * wbz) -
          (d[p + TORQUE_A] * wax + d[p + TORQUE_A + 1] * way + d[p + TORQUE_A + 2] * waz);
        impulse = old + d[p + MASS] * (d[p + TARGET] - rate);
        if (kind === Bound.range) impulse = Math.max(impulse, 0);
        else if (kind === Bound.twist) impulse = Math.min(Math.max(impulse, -twistLimit), twistLimit);
        else {
          const q = p + STRIDE;
          // biome-ignore format: one line for each vector
          const partnerRate =
            d[q] * (vbx - vax) + d[q + 1] * (vby - vay) + d[q + 2] * (vbz - vaz) +
            (d[q + TORQUE_B] * wbx + d[q + TORQUE_B + 1] * wby + d[q + TORQUE_B + 2] * wbz) -
            (d[q + TORQUE_A] * wax + d[q + TORQUE_A + 1] * way + d[q + TORQUE_A + 2] * waz);
          partnerImpulse = d[q + IMPULSE] + d[q + MASS] * (d[q + TARGET] - partnerRate);
          const radius = d[p + GRIP] * pressure;
          const squared = impulse * impulse + partnerImpulse * partnerImpulse;
          if (squared > radius * radius) {
            const scale = radius / Math.sqrt(squared);
            impulse *= scale;
            partnerImpulse *= scale;
          }
        }
      }
      const change = impulse - old;
      if (change === 0) continue;
      d[p + IMPULSE] = impulse;
      if (Math.abs(change) > largest * d[p + MASS] && d[p + MASS] > 0) largest = Math.abs(change) / d[p + MASS];
      const x = change * d[p],
        y = change * d[p + 1],
        z = change * d[p + 2];
      vax -= x * w[a >> 1];
      vay -= y * w[(a >> 1) + 1];
      vaz -= z * w[(a >> 1) + 2];
      wax -= change * d[p + SPIN_A];
      way -= change * d[p + SPIN_A + 1];
      waz -= change * d[p + SPIN_A + 2];
      vbx += x * w[b >> 1];
      vby += y * w[(b >> 1) + 1];
      vbz += z * w[(b >> 1) + 2];
      wbx += change * d[p + SPIN_B];
      wby += change * d[p + SPIN_B + 1];
      wbz += change * d[p + SPIN_B + 2];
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
