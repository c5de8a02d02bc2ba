import { MANIFOLD_POINTS, MANIFOLD_STRIDE, type ShapeLibrary, type State } from "@trunnion/core";
import { ContactPoints, tangentsInto } from "@trunnion/joints";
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
  private readonly tangents = new Float64Array(6);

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
    const { bound, load, tangents: basis } = this;
    let row = 0;
    for (let i = 0; i < order.length; i++) {
      const m = MANIFOLD_STRIDE * constraints.manifold[order[i]];
      const rough = friction[m] > 0 || staticFriction[m] > 0;
      this.manifold[i] = m;
      this.moverA[i] = constraints.moverA[order[i]];
      this.moverB[i] = constraints.moverB[order[i]];
      if (manifolds.restitution[m] > 0) this.bouncy = true;
      tangentsInto(normal, m, basis, 0);
      if ((rough && pointCount[m] > 1) || rollingArm[m] > 0) {
        bound[row] = Bound.twist;
        load[row++] = h * manifolds.twistLoad[m];
      }
      for (let disc = rollingArm[m] > 0 ? 0 : 1; disc < (rough ? 2 : 1); disc++) {
        const force = disc === 0 ? manifolds.rollingLoad : manifolds.frictionLoad;
        for (let t = 0; t < 6; t += 3) {
          bound[row] = t === 0 ? Bound.disc : Bound.partner;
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

  /** The rate that a row of friction aims for, which is zero unless a hook has made a conveyor belt. */
  surfaceRate(i: number, row: number): number {
    const { surfaceVelocity: v } = this.state.manifolds.columns;
    const m = this.manifold[i],
      at = STRIDE * row + DIRECTION;
    return v[m] * this.data[at] + v[m + 1] * this.data[at + 1] + v[m + 2] * this.data[at + 2];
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
