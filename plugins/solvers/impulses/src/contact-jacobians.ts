import { LINEAR_SLOP, MANIFOLD_POINTS, STICKING_SPEED, type State } from "@trunnion/core";
import { tangentsInto } from "@trunnion/joints";
import {
  COUPLING,
  type ContactRows,
  DIRECTION,
  GRIP,
  IMPACT,
  MASS,
  SPIN_A,
  SPIN_B,
  STRIDE,
  TORQUE_A,
  TORQUE_B,
} from "./contact-rows.js";
import { dot6 } from "./dot.js";
import { Bound } from "./island.js";

/** A row whose inverse mass is under this share of that of its bodies can move nothing. */
const LOCKED_SHARE = 1e-9;

/** Fills in the numbers of {@link ContactRows} that depend on the poses: Jacobians, masses and the grip of friction. */
export class ContactJacobians {
  /** The normal, then the tangents. */
  private readonly basis = new Float64Array(9);
  /** The centre of pressure from a and from b. */
  private readonly center = new Float64Array(6);

  constructor(
    private readonly state: State,
    private readonly rows: ContactRows,
  ) {}

  /** Works out the Jacobians and masses of a manifold's rows, from what the rows' `points` holds. */
  prepare(i: number): void {
    const { basis, center } = this;
    const { points, data } = this.rows;
    const { friction, staticFriction, rollingArm } = this.state.manifolds.columns;
    const m = this.rows.manifold[i];
    const firstPoint = this.rows.firstPoint[i];
    for (let k = 0; k < 3; k++) basis[k] = points.normal[k];
    for (let point = 0; point < points.count; point++) {
      this.setRow(i, firstPoint + point, 0, points.armA, points.armB, 3 * point, 3 * point);
      this.rows.gap[firstPoint + point] = points.separation[point];
    }
    if (points.count > 1) this.couplePoints(i);
    let row = this.rows.first[i];
    if (row === firstPoint) return;
    tangentsInto(basis, 0, basis, 3);
    this.findCenter(firstPoint);
    if (this.rows.bound[row] === Bound.twist) this.setRow(i, row++, 0, center, center, -1, -1);
    if (rollingArm[m] > 0) {
      this.setDisc(i, row, -1);
      data[STRIDE * row + GRIP] = rollingArm[m];
      row += 2;
    }
    let coefficient = friction[m];
    if (row < firstPoint) {
      this.setDisc(i, row, 0);
      if (staticFriction[m] !== coefficient && this.sticks(i, row)) coefficient = staticFriction[m];
      data[STRIDE * row + GRIP] = coefficient;
    }
    for (let point = 0, p = 0; point < points.count; point++, p += 3) {
      const x = points.armA[p] - center[0],
        y = points.armA[p + 1] - center[1],
        z = points.armA[p + 2] - center[2];
      data[STRIDE * (firstPoint + point) + GRIP] = coefficient * Math.sqrt(x * x + y * y + z * z) + rollingArm[m];
    }
  }

  private couplePoints(i: number): void {
    const { basis: n } = this;
    const { data } = this.rows;
    const { inverseMass: w } = this.state.movers.columns;
    const begin = STRIDE * this.rows.firstPoint[i];
    const count = this.rows.points.count;
    let linear = 0;
    for (let k = 0; k < 3; k++)
      linear += n[k] * n[k] * (w[3 * this.rows.moverA[i] + k] + w[3 * this.rows.moverB[i] + k]);
    for (let point = 0, p = begin; point < count; point++, p += STRIDE) {
      for (let other = point; other < MANIFOLD_POINTS; other++) data[p + COUPLING + other] = 0;
      for (let other = 0, q = begin; other < point; other++, q += STRIDE) {
        const product = linear + dot6(data, p + TORQUE_A, data, q + SPIN_A);
        data[p + COUPLING + other] = product * data[p + MASS];
        data[q + COUPLING + point] = product * data[q + MASS];
      }
    }
  }

  /** Friction acts where the last substep's loads were centred or, without any, among the nearest points. */
  private findCenter(firstPoint: number): void {
    const { center } = this;
    const { points, load } = this.rows;
    let carried = 0;
    let nearest = Infinity;
    for (let point = 0; point < points.count; point++) {
      carried += load[firstPoint + point];
      nearest = Math.min(nearest, points.separation[point]);
    }
    let total = 0;
    for (let k = 0; k < 6; k++) center[k] = 0;
    for (let point = 0; point < points.count; point++) {
      const weight =
        carried > 0
          ? load[firstPoint + point] / carried
          : Math.max(LINEAR_SLOP + nearest - points.separation[point], 0);
      total += weight;
      for (let k = 0; k < 3; k++) {
        center[k] += weight * points.armA[3 * point + k];
        center[3 + k] += weight * points.armB[3 * point + k];
      }
    }
    for (let k = 0, scale = 1 / total; k < 6; k++) center[k] *= scale;
  }

  private sticks(i: number, row: number): boolean {
    const { velocity } = this.state.movers.columns;
    const x = this.rows.rate(i, row, velocity) - this.rows.surfaceRate(i, row);
    const y = this.rows.rate(i, row + 1, velocity) - this.rows.surfaceRate(i, row + 1);
    return x * x + y * y < STICKING_SPEED * STICKING_SPEED;
  }

  /**
   * Both rows get one mass, the inverse of the larger eigenvalue of their 2 by 2 matrix. With the matrix itself, an
   * impulse cut back to the disc would not oppose the slip.
   */
  private setDisc(i: number, row: number, armAt: 0 | -1): void {
    const { center } = this;
    const { data } = this.rows;
    const { inverseMass } = this.state.movers.columns;
    const p = STRIDE * row,
      q = p + STRIDE;
    this.setRow(i, row, 3, center, center, armAt, armAt + 3);
    this.setRow(i, row + 1, 6, center, center, armAt, armAt + 3);
    let across = 0;
    for (let k = 0; k < 3; k++) {
      across +=
        data[p + k] *
        data[q + k] *
        (inverseMass[3 * this.rows.moverA[i] + k] + inverseMass[3 * this.rows.moverB[i] + k]);
      across += data[p + TORQUE_A + k] * data[q + SPIN_A + k] + data[p + TORQUE_B + k] * data[q + SPIN_B + k];
    }
    const first = data[p + MASS] > 0 ? 0.5 / data[p + MASS] : 0;
    const second = data[q + MASS] > 0 ? 0.5 / data[q + MASS] : 0;
    const largest = first + second + Math.sqrt((first - second) * (first - second) + across * across);
    data[p + MASS] = largest > 0 ? 1 / largest : 0;
    data[q + MASS] = data[p + MASS];
  }

  /** A row along `basis[axis]` at the given arms or, if `atA` is negative, about that axis. */
  private setRow(
    i: number,
    row: number,
    axis: number,
    armA: Float64Array,
    armB: Float64Array,
    atA: number,
    atB: number,
  ): void {
    const { inverseMass: w, inverseInertia: I } = this.state.movers.columns;
    const { basis } = this;
    const { data } = this.rows;
    const at = STRIDE * row;
    const x = basis[axis],
      y = basis[axis + 1],
      z = basis[axis + 2];
    const linear = atA >= 0;
    data[at + DIRECTION] = linear ? x : 0;
    data[at + DIRECTION + 1] = linear ? y : 0;
    data[at + DIRECTION + 2] = linear ? z : 0;
    let sum = 0;
    let whole = 0;
    for (let side = 0; side < 2; side++) {
      const mover = side === 0 ? this.rows.moverA[i] : this.rows.moverB[i];
      let tx = x,
        ty = y,
        tz = z;
      if (linear) {
        const arm = side === 0 ? armA : armB;
        const r = side === 0 ? atA : atB;
        tx = arm[r + 1] * z - arm[r + 2] * y;
        ty = arm[r + 2] * x - arm[r] * z;
        tz = arm[r] * y - arm[r + 1] * x;
        sum += w[3 * mover] * x * x + w[3 * mover + 1] * y * y + w[3 * mover + 2] * z * z;
        whole += w[3 * mover] + w[3 * mover + 1] + w[3 * mover + 2];
      }
      const t = 6 * mover,
        out = at + 3 * side;
      const sx = I[t] * tx + I[t + 3] * ty + I[t + 4] * tz;
      const sy = I[t + 3] * tx + I[t + 1] * ty + I[t + 5] * tz;
      const sz = I[t + 4] * tx + I[t + 5] * ty + I[t + 2] * tz;
      data[out + TORQUE_A] = tx;
      data[out + TORQUE_A + 1] = ty;
      data[out + TORQUE_A + 2] = tz;
      data[out + SPIN_A] = sx;
      data[out + SPIN_A + 1] = sy;
      data[out + SPIN_A + 2] = sz;
      sum += tx * sx + ty * sy + tz * sz;
      if (!linear) whole += I[t] + I[t + 1] + I[t + 2];
    }
    // Along a locked axis only rounding is left of the inverse mass.
    data[at + MASS] = sum > LOCKED_SHARE * whole ? 1 / sum : 0;
    data[at + IMPACT] = 0;
  }
}
