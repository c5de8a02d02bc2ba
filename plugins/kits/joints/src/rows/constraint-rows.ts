import {
  BodyFlag,
  MANIFOLD_POINTS,
  MANIFOLD_STRIDE,
  type ShapeLibrary,
  STICKING_SPEED,
  type State,
} from "@trunnion/core";
import { ContactPoints, tangentsInto } from "./contact-points.js";
import { JointRows } from "./joint-rows.js";
import { ROW_MOVERS, ROW_STRIDE, RowKind } from "./row-arrays.js";

const LOCKS = 7 * BodyFlag.lockTranslation + 7 * BodyFlag.lockRotation;

/** A row that keeps less than this share of its inverse mass under its bodies' locks can move nothing. */
const LOCKED_SHARE = 1e-10;

/** Two against rolling, and one against spin about the normal. */
const ROLLING_ROWS = 3;

/** Where a row's Jacobian holds the direction of a contact's force on b, and then its torque. */
const [FORCE, TORQUE] = [6, 9];

/**
 * The joints and the contacts of a step as one list of scalar rows, with friction at each point.
 *
 * The joints' rows come first, as in {@link JointRows}. Each manifold then has a `lower` row for each point, whose
 * `error` is the gap; a pair of `friction` rows for each point, unless it is smooth; and, if it resists rolling, a pair
 * and a single row that turn. Rows of friction are bounded by {@link frictionBound}, not by `lower` and `upper`.
 */
export class ConstraintRows extends JointRows {
  /** The number of listed manifolds. */
  manifoldCount = 0;
  /** The row of `state.manifolds` of each listed manifold, times `MANIFOLD_STRIDE`. */
  manifold = new Int32Array(0);
  /** The row of the first point of each listed manifold. One more entry ends the last manifold's rows. */
  firstPoint = new Int32Array(1);
  /** The row after the last point of each listed manifold. */
  firstFriction = new Int32Array(0);
  /** By row: 2 for the first of a pair of a contact's friction rows, 1 for a single one, and otherwise 0. */
  span = new Uint8Array(0);
  /** By row with a `span`: the coefficient of friction, or the arm of rolling friction (m). */
  grip = new Float64Array(0);
  /** By row with a `span`: the first row of the points that press on it. */
  pressFrom = new Int32Array(0);
  /** The row after the last of those points. */
  pressTo = new Int32Array(0);
  private contacts: Int32Array = new Int32Array(0);
  private readonly points: ContactPoints;
  /** Two tangents and the normal. */
  private readonly basis = new Float64Array(9);
  /** Of the manifold at hand: each point's share of the load, and each sliding row's arm about the centre of pressure. */
  private readonly shares = new Float64Array(MANIFOLD_POINTS);
  private readonly levers = new Float64Array(2 * MANIFOLD_POINTS);

  /** `shapes` is the world's `SHAPE_LIBRARY`. */
  constructor(state: State, shapes: ShapeLibrary) {
    super(state);
    this.points = new ContactPoints(state, shapes);
  }

  /** Lays out the rows of a step, in the orders of `ConstraintIslands`, and clears the joints' reactions. */
  listAll(joints: Int32Array, contacts: Int32Array): void {
    const { manifold, moverA, moverB } = this.state.contactConstraints.columns;
    const { pointCount, friction, staticFriction, rollingArm } = this.state.manifolds.columns;
    this.contacts = contacts;
    this.manifoldCount = contacts.length;
    if (contacts.length > this.manifold.length) {
      this.manifold = new Int32Array(2 * contacts.length);
      this.firstPoint = new Int32Array(2 * contacts.length + 1);
      this.firstFriction = new Int32Array(2 * contacts.length);
    }
    for (let i = 0; i < contacts.length; i++) this.manifold[i] = MANIFOLD_STRIDE * manifold[contacts[i]];
    this.list(joints);
    this.clearReactions();
    this.span.fill(0);
    this.firstPoint[0] = this.count;
    for (let i = 0; i < contacts.length; i++) {
      const m = this.manifold[i];
      const begin = this.count;
      const end = begin + pointCount[m];
      this.firstFriction[i] = end;
      this.count = end;
      if (friction[m] > 0 || staticFriction[m] > 0) {
        for (let point = begin; point < end; point++) this.addFriction(2, friction[m], point, point + 1);
      }
      if (rollingArm[m] > 0) {
        this.addFriction(2, rollingArm[m], begin, end);
        this.addFriction(1, rollingArm[m], begin, end);
      }
      this.firstPoint[i + 1] = this.count;
      for (let row = begin; row < this.count; row++) {
        this.kind[row] = row < end ? RowKind.lower : RowKind.friction;
        this.lower[row] = row < end ? 0 : -Infinity;
        this.upper[row] = Infinity;
        this.error[row] = 0;
        this.velocity[row] = 0;
        this.width[row] = 2;
        this.mover[ROW_MOVERS * row] = moverA[contacts[i]];
        this.mover[ROW_MOVERS * row + 1] = moverB[contacts[i]];
      }
    }
  }

  /** Works out `error` and `jacobian` of the joints' rows at the trial poses, `elapsed` seconds into the step. */
  evaluateJoints(elapsed: number): void {
    for (let index = 0; index < this.jointCount; index++) this.evaluate(index, elapsed);
  }

  /** The same for the contacts' rows. Those of sliding friction get the surface's `velocity`. */
  evaluateContacts(elapsed: number): void {
    for (let i = 0; i < this.manifoldCount; i++) {
      if (elapsed > 0) this.points.evaluate(this.contacts[i]);
      else this.points.atStart(this.contacts[i]);
      this.evaluateManifold(i);
    }
  }

  /** Gives each point the `grip` of static friction if it sticks at the velocities `v`, and otherwise of dynamic. */
  chooseGrips(v: Float64Array): void {
    const { friction, staticFriction } = this.state.manifolds.columns;
    for (let i = 0; i < this.manifoldCount; i++) {
      const m = this.manifold[i];
      if (staticFriction[m] === friction[m]) continue;
      for (let row = this.firstFriction[i], end = this.firstRolling(i); row < end; row += 2) {
        const x = this.rate(row, v) - this.velocity[row];
        const y = this.rate(row + 1, v) - this.velocity[row + 1];
        this.grip[row] = x * x + y * y < STICKING_SPEED * STICKING_SPEED ? staticFriction[m] : friction[m];
      }
    }
  }

  /** Weighs every row. Along a locked axis only rounding is left of an inverse mass, and that becomes zero. */
  weighAll(): void {
    const { body } = this.state.movers.columns;
    const { flags, mass, inverseInertia: I } = this.state.bodies.columns;
    const { jacobian: J } = this;
    for (let row = 0; row < this.count; row++) {
      this.weigh(row);
      let unlocked = 0;
      for (let side = 0; side < this.width[row]; side++) {
        const b = body[this.mover[ROW_MOVERS * row + side]];
        if (!(flags[b] & LOCKS && flags[b] & BodyFlag.dynamic)) continue;
        const turning = I[6 * b] + I[6 * b + 1] + I[6 * b + 2];
        for (let j = ROW_STRIDE * row + 6 * side, end = j + 3; j < end; j++) {
          unlocked += (J[j] * J[j]) / mass[b] + J[j + 3] * J[j + 3] * turning;
        }
      }
      if (this.inverseMass[row] < LOCKED_SHARE * unlocked) this.inverseMass[row] = 0;
    }
  }

  /** The greatest length of the friction that starts at `row`, given the points' forces or impulses in `amounts`. */
  frictionBound(row: number, amounts: Float64Array): number {
    let pressure = 0;
    for (let point = this.pressFrom[row]; point < this.pressTo[row]; point++) pressure += amounts[point];
    return this.grip[row] * pressure;
  }

  /**
   * Writes `scale` times the manifolds' loads to their rows in `out`, once they are evaluated. A manifold keeps only
   * the sum of its friction and its moment, which are shared out here by the points' normal loads.
   */
  readContactLoads(out: Float64Array, scale: number): void {
    const { normalLoad, frictionLoad, twistLoad, rollingLoad } = this.state.manifolds.columns;
    const { shares, levers } = this;
    for (let i = 0; i < this.manifoldCount; i++) {
      const m = this.manifold[i];
      const begin = this.firstFriction[i];
      const rolling = this.firstRolling(i);
      for (let row = this.firstPoint[i], k = m; row < begin; row++) out[row] = scale * normalLoad[k++];
      const spread = this.findLevers(i, out);
      const twist = spread > 0 ? twistLoad[m] / spread : 0;
      for (let row = begin, k = 0; row < rolling; row++, k++) {
        out[row] = scale * shares[k >> 1] * (this.along(row, FORCE, frictionLoad, m) + twist * levers[k]);
      }
      for (let row = rolling; row < this.firstPoint[i + 1]; row++) {
        out[row] = scale * this.along(row, TORQUE, rollingLoad, m);
      }
    }
  }

  /** Leaves `scale` times the contacts' `amounts` in their manifolds, as loads. */
  writeContactLoads(amounts: Float64Array, scale: number): void {
    const { normalLoad, frictionLoad, twistLoad, rollingLoad } = this.state.manifolds.columns;
    for (let i = 0; i < this.manifoldCount; i++) {
      const m = this.manifold[i];
      const begin = this.firstFriction[i];
      const rolling = this.firstRolling(i);
      for (let row = this.firstPoint[i], k = m; row < begin; row++) normalLoad[k++] = scale * amounts[row];
      this.findLevers(i, amounts);
      let twist = 0;
      for (let row = begin; row < rolling; row++) twist += amounts[row] * this.levers[row - begin];
      twistLoad[m] = scale * twist;
      for (let k = 0; k < 3; k++) {
        frictionLoad[m + k] = scale * this.sum(begin, rolling, FORCE + k, amounts);
        rollingLoad[m + k] = scale * this.sum(rolling, this.firstPoint[i + 1], TORQUE + k, amounts);
      }
    }
  }

  /** Reports the contacts' `impulses` of the whole step. Their directions do not change within one. */
  reportContacts(impulses: Float64Array): void {
    const { impulse } = this.state.manifolds.columns;
    for (let i = 0; i < this.manifoldCount; i++) {
      for (let k = 0; k < 3; k++) {
        impulse[this.manifold[i] + k] = this.sum(this.firstPoint[i], this.firstPoint[i + 1], FORCE + k, impulses);
      }
    }
  }

  /** Makes room for the contacts' rows besides. */
  protected override reserve(rows: number): void {
    const { pointCount } = this.state.manifolds.columns;
    let most = rows;
    for (let i = 0; i < this.manifoldCount; i++) most += 3 * pointCount[this.manifold[i]] + ROLLING_ROWS;
    super.reserve(most);
    const size = this.kind.length;
    if (size === this.span.length) return;
    this.span = new Uint8Array(size);
    this.grip = new Float64Array(size);
    this.pressFrom = new Int32Array(size);
    this.pressTo = new Int32Array(size);
  }

  private addFriction(span: number, grip: number, from: number, to: number): void {
    const row = this.count;
    this.span[row] = span;
    this.grip[row] = grip;
    this.pressFrom[row] = from;
    this.pressTo[row] = to;
    this.count += span;
  }

  private firstRolling(i: number): number {
    return this.firstPoint[i + 1] - (this.state.manifolds.columns.rollingArm[this.manifold[i]] > 0 ? ROLLING_ROWS : 0);
  }

  private evaluateManifold(i: number): void {
    const { surfaceVelocity } = this.state.manifolds.columns;
    const { points, basis, jacobian } = this;
    const m = this.manifold[i];
    const rolling = this.firstRolling(i);
    tangentsInto(points.normal, 0, basis, 0);
    for (let k = 0; k < 3; k++) basis[6 + k] = points.normal[k];
    for (let point = 0, row = this.firstPoint[i]; point < points.count; point++, row++) {
      points.jacobianInto(point, basis, 6, jacobian, ROW_STRIDE * row);
      this.error[row] = points.separation[point];
    }
    for (let point = 0, row = this.firstFriction[i]; row < rolling; point++, row += 2) {
      for (let t = 0; t < 2; t++) {
        points.jacobianInto(point, basis, 3 * t, jacobian, ROW_STRIDE * (row + t));
        this.velocity[row + t] = this.along(row + t, FORCE, surfaceVelocity, m);
      }
    }
    for (let row = rolling, axis = 0; row < this.firstPoint[i + 1]; row++, axis += 3) {
      for (let k = 0, j = ROW_STRIDE * row; k < 3; k++, j++) {
        jacobian[j] = 0;
        jacobian[j + 3] = -basis[axis + k];
        jacobian[j + FORCE] = 0;
        jacobian[j + TORQUE] = basis[axis + k];
      }
    }
  }

  /** Fills `shares` and `levers`, and gives the mean square of the points' distances from the centre of pressure. */
  private findLevers(i: number, amounts: Float64Array): number {
    const { shares, levers } = this;
    const { normal } = this.state.manifolds.columns;
    const first = this.firstPoint[i];
    const begin = this.firstFriction[i];
    const count = this.firstRolling(i) - begin;
    let total = 0;
    for (let row = first; row < begin; row++) total += amounts[row];
    for (let row = first; row < begin; row++) shares[row - first] = total > 0 ? amounts[row] / total : 0;
    for (let k = 0; k < count; k++) levers[k] = this.along(begin + k, TORQUE, normal, this.manifold[i]);
    let spread = 0;
    for (let t = 0; t < 2; t++) {
      let mean = 0;
      for (let k = t; k < count; k += 2) mean += shares[k >> 1] * levers[k];
      for (let k = t; k < count; k += 2) {
        levers[k] -= mean;
        spread += shares[k >> 1] * levers[k] * levers[k];
      }
    }
    // With all the load on one point, what is left is rounding.
    return spread > 1e-14 ? spread : 0;
  }

  /** The product of three numbers of a row's Jacobian and a manifold's vector. */
  private along(row: number, part: number, vectors: Float32Array, m: number): number {
    const j = ROW_STRIDE * row + part;
    return (
      this.jacobian[j] * vectors[m] + this.jacobian[j + 1] * vectors[m + 1] + this.jacobian[j + 2] * vectors[m + 2]
    );
  }

  /** One number of `Jᵀ amounts`, over rows [begin, end). */
  private sum(begin: number, end: number, place: number, amounts: Float64Array): number {
    let total = 0;
    for (let row = begin; row < end; row++) total += amounts[row] * this.jacobian[ROW_STRIDE * row + place];
    return total;
  }
}
