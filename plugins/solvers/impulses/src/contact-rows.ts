import {
  LINEAR_SLOP,
  MANIFOLD_POINTS,
  MANIFOLD_STRIDE,
  type ShapeLibrary,
  STICKING_SPEED,
  type State,
} from "@trunnion/core";
import { ContactPoints, tangentsInto } from "@trunnion/joints";
import { dot6 } from "./dot.js";
import { Bound } from "./island.js";

// Where the numbers of a row start. The Jacobian is (-direction, -torqueA, direction, torqueB).
export const DIRECTION = 0;
export const TORQUE_A = 3;
export const TORQUE_B = 6;
/** The inverse inertias times the torques. */
export const SPIN_A = 9;
export const SPIN_B = 12;
/** The impulse that changes the rate by one. For a disc, the least over its directions. */
export const MASS = 15;
/** The rate that friction aims for, or the least that a point allows. */
export const TARGET = 16;
export const IMPULSE = 17;
/** See {@link Bound}. */
export const GRIP = 18;
/** What an impact put through a point before the solve. Friction may use it too. */
export const IMPACT = 19;
/** For each point of the manifold: how much of this point's impulse a unit of that one's replaces. */
export const COUPLING = 20;
export const STRIDE = COUPLING + MANIFOLD_POINTS;

/** A narrower gap counts as closed, so that rounding does not make the points of a face ask for different speeds (m). */
export const TOUCHING_GAP = 1e-5;

/** A row whose inverse mass is under this share of that of its bodies can move nothing. */
const LOCKED_SHARE = 1e-9;

/** The most rows of friction in a manifold. */
const FRICTION_ROWS = 5;

/**
 * The manifolds of a step as rows of constraints. A manifold's rows are, as far as it needs them: friction about the
 * normal, a disc of rolling friction, a disc of sliding friction at the centre of pressure, and one for each point.
 */
export class ContactRows {
  count = 0;
  /** By manifold: its place in `state.contactConstraints`, its row in `state.manifolds` times the stride, its movers. */
  constraint: Int32Array = new Int32Array(0);
  manifold = new Int32Array(0);
  moverA = new Int32Array(0);
  moverB = new Int32Array(0);
  /** By manifold: its first row, and that of its first point. The next manifold's first row ends it. */
  first = new Int32Array(1);
  firstPoint = new Int32Array(0);
  /** Whether any manifold has restitution. */
  bouncy = false;
  /** By row: the numbers above. */
  data = new Float64Array(0);
  /** By row, of {@link Bound}. */
  bound = new Uint8Array(0);
  /** By row: the impulse of the last substep, which starts the next. */
  load = new Float64Array(0);
  /** By row: a point's separation. */
  gap = new Float64Array(0);
  readonly points: ContactPoints;
  /** Room for the new impulses of the rows that a sweep solves together. */
  readonly next = new Float64Array(MANIFOLD_POINTS);
  /** The normal, then the tangents. */
  private readonly basis = new Float64Array(9);
  /** The centre of pressure from a and from b. */
  private readonly center = new Float64Array(6);

  constructor(
    private readonly state: State,
    shapes: ShapeLibrary,
  ) {
    this.points = new ContactPoints(state, shapes);
  }

  /** Lays out the rows of the constraints in `order`, and takes their loads from the last step. */
  list(order: Int32Array, h: number): void {
    const constraints = this.state.contactConstraints.columns;
    const manifolds = this.state.manifolds.columns;
    const { pointCount, friction, staticFriction, rollingArm, normal, impulse } = manifolds;
    let rows = 0;
    for (let i = 0; i < order.length; i++)
      rows += FRICTION_ROWS + pointCount[MANIFOLD_STRIDE * constraints.manifold[i]];
    this.reserve(order.length, rows);
    this.constraint = order;
    this.count = order.length;
    this.bouncy = false;
    const { bound, load, basis } = this;
    let row = 0;
    for (let i = 0; i < order.length; i++) {
      const m = MANIFOLD_STRIDE * constraints.manifold[order[i]];
      const rough = friction[m] > 0 || staticFriction[m] > 0;
      this.manifold[i] = m;
      this.moverA[i] = constraints.moverA[order[i]];
      this.moverB[i] = constraints.moverB[order[i]];
      if (manifolds.restitution[m] > 0) this.bouncy = true;
      tangentsInto(normal, m, basis, 3);
      if ((rough && pointCount[m] > 1) || rollingArm[m] > 0) {
        bound[row] = Bound.twist;
        load[row++] = h * manifolds.twistLoad[m];
      }
      for (let disc = rollingArm[m] > 0 ? 0 : 1; disc < (rough ? 2 : 1); disc++) {
        const force = disc === 0 ? manifolds.rollingLoad : manifolds.frictionLoad;
        for (let t = 3; t <= 6; t += 3) {
          bound[row] = t === 3 ? Bound.disc : Bound.partner;
          load[row++] = h * (force[m] * basis[t] + force[m + 1] * basis[t + 1] + force[m + 2] * basis[t + 2]);
        }
      }
      this.firstPoint[i] = row;
      for (let point = 0; point < pointCount[m]; point++) {
        bound[row] = Bound.range;
        load[row++] = h * manifolds.normalLoad[m + point];
      }
      this.first[i + 1] = row;
      for (let k = 0; k < 3; k++) impulse[m + k] = 0;
    }
  }

  /** Works out the Jacobians and masses of a manifold's rows, from what `points` holds. */
  prepare(i: number): void {
    const { points, basis, center, data } = this;
    const { friction, staticFriction, rollingArm } = this.state.manifolds.columns;
    const m = this.manifold[i];
    const firstPoint = this.firstPoint[i];
    for (let k = 0; k < 3; k++) basis[k] = points.normal[k];
    for (let point = 0; point < points.count; point++) {
      this.setRow(i, firstPoint + point, 0, points.armA, points.armB, 3 * point, 3 * point);
      this.gap[firstPoint + point] = points.separation[point];
    }
    if (points.count > 1) this.couplePoints(i);
    let row = this.first[i];
    if (row === firstPoint) return;
    tangentsInto(basis, 0, basis, 3);
    this.findCenter(firstPoint);
    if (this.bound[row] === Bound.twist) this.setRow(i, row++, 0, center, center, -1, -1);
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

  /** Sets the targets of manifolds [begin, end) for a substep, and their impulses to their loads. */
  aim(begin: number, end: number, h: number): void {
    const { data, load, gap } = this;
    const inverseH = 1 / h;
    for (let i = begin; i < end; i++) {
      for (let row = this.first[i], last = this.first[i + 1], firstPoint = this.firstPoint[i]; row < last; row++) {
        const at = STRIDE * row;
        data[at + IMPULSE] = data[at + MASS] > 0 ? load[row] : 0;
        // An open gap may close within this substep, and no further.
        data[at + TARGET] =
          row < firstPoint ? this.surfaceRate(i, row) : Math.min(TOUCHING_GAP - gap[row], 0) * inverseH;
      }
    }
  }

  /** Whether an impulse along a row moves anything. */
  moves(row: number): boolean {
    return this.data[STRIDE * row + MASS] > 0;
  }

  /** The change that a row's own load makes to its rate. */
  deceleration(row: number): number {
    return this.load[row] / this.data[STRIDE * row + MASS];
  }

  /** `J v` of a row of manifold `i`. */
  rate(i: number, row: number, v: Float64Array): number {
    const { data } = this;
    const a = 6 * this.moverA[i],
      b = 6 * this.moverB[i],
      at = STRIDE * row;
    let sum = 0;
    for (let k = 0; k < 3; k++) {
      sum +=
        data[at + k] * (v[b + k] - v[a + k]) +
        data[at + TORQUE_B + k] * v[b + 3 + k] -
        data[at + TORQUE_A + k] * v[a + 3 + k];
    }
    return sum;
  }

  /** Ends a substep: keeps the impulses as loads, and adds them to the manifolds' totals. */
  finish(): void {
    const { data, load } = this;
    const { impulse } = this.state.manifolds.columns;
    for (let i = 0; i < this.count; i++) {
      let x = 0,
        y = 0,
        z = 0;
      for (let row = this.first[i], last = this.first[i + 1]; row < last; row++) {
        const at = STRIDE * row;
        const amount = data[at + IMPULSE] + data[at + IMPACT];
        load[row] = data[at + IMPULSE];
        x += amount * data[at + DIRECTION];
        y += amount * data[at + DIRECTION + 1];
        z += amount * data[at + DIRECTION + 2];
      }
      const m = this.manifold[i];
      impulse[m] += x;
      impulse[m + 1] += y;
      impulse[m + 2] += z;
    }
  }

  /** Ends a step: leaves the loads in the manifolds, as forces. */
  store(h: number): void {
    const { normalLoad, frictionLoad, twistLoad, rollingLoad, rollingArm } = this.state.manifolds.columns;
    const { data, load } = this;
    const inverseH = 1 / h;
    for (let i = 0; i < this.count; i++) {
      const m = this.manifold[i];
      const firstPoint = this.firstPoint[i];
      let row = this.first[i];
      twistLoad[m] = this.bound[row] === Bound.twist ? load[row++] * inverseH : 0;
      for (let disc = 0; disc < 2; disc++) {
        const force = disc === 0 ? rollingLoad : frictionLoad;
        const present = disc === 0 ? rollingArm[m] > 0 : row < firstPoint;
        const at = STRIDE * row + (disc === 0 ? TORQUE_B : DIRECTION);
        for (let k = 0; k < 3; k++) {
          force[m + k] = present ? (load[row] * data[at + k] + load[row + 1] * data[at + STRIDE + k]) * inverseH : 0;
        }
        if (present) row += 2;
      }
      for (; row < this.first[i + 1]; row++) normalLoad[m + row - firstPoint] = load[row] * inverseH;
    }
  }

  private couplePoints(i: number): void {
    const { data, basis: n } = this;
    const { inverseMass: w } = this.state.movers.columns;
    const begin = STRIDE * this.firstPoint[i];
    const count = this.points.count;
    let linear = 0;
    for (let k = 0; k < 3; k++) linear += n[k] * n[k] * (w[3 * this.moverA[i] + k] + w[3 * this.moverB[i] + k]);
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
    const { points, center, load } = this;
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

  private surfaceRate(i: number, row: number): number {
    const { surfaceVelocity: v } = this.state.manifolds.columns;
    const m = this.manifold[i],
      at = STRIDE * row + DIRECTION;
    return v[m] * this.data[at] + v[m + 1] * this.data[at + 1] + v[m + 2] * this.data[at + 2];
  }

  private sticks(i: number, row: number): boolean {
    const { velocity } = this.state.movers.columns;
    const x = this.rate(i, row, velocity) - this.surfaceRate(i, row);
    const y = this.rate(i, row + 1, velocity) - this.surfaceRate(i, row + 1);
    return x * x + y * y < STICKING_SPEED * STICKING_SPEED;
  }

  /**
   * Both rows get one mass, the inverse of the larger eigenvalue of their 2 by 2 matrix. With the matrix itself, an
   * impulse cut back to the disc would not oppose the slip.
   */
  private setDisc(i: number, row: number, armAt: 0 | -1): void {
    const { data, center } = this;
    const { inverseMass } = this.state.movers.columns;
    const p = STRIDE * row,
      q = p + STRIDE;
    this.setRow(i, row, 3, center, center, armAt, armAt + 3);
    this.setRow(i, row + 1, 6, center, center, armAt, armAt + 3);
    let across = 0;
    for (let k = 0; k < 3; k++) {
      across += data[p + k] * data[q + k] * (inverseMass[3 * this.moverA[i] + k] + inverseMass[3 * this.moverB[i] + k]);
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
    const { data, basis } = this;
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
      const mover = side === 0 ? this.moverA[i] : this.moverB[i];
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

  private reserve(manifolds: number, rows: number): void {
    if (manifolds > this.manifold.length) {
      this.manifold = new Int32Array(2 * manifolds);
      this.moverA = new Int32Array(2 * manifolds);
      this.moverB = new Int32Array(2 * manifolds);
      this.first = new Int32Array(2 * manifolds + 1);
      this.firstPoint = new Int32Array(2 * manifolds);
    }
    if (rows <= this.bound.length) return;
    const size = Math.ceil(1.5 * rows);
    this.data = new Float64Array(STRIDE * size);
    this.bound = new Uint8Array(size);
    this.load = new Float64Array(size);
    this.gap = new Float64Array(size);
  }
}
