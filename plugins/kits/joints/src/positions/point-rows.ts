import { MANIFOLD_STRIDE, Scratch, type Services, SHAPE_LIBRARY, STATE, STICKING_SPEED } from "@trunnion/core";
import { ContactPoints, tangentsInto } from "../rows/contact-points.js";
import { ROW_MOVERS, ROW_STRIDE, RowArrays } from "../rows/row-arrays.js";
import type { Displacements } from "./displacements.js";
import { weighUnlocked } from "./mobility.js";

/**
 * The contacts of a step as rows, point by point, in the order of `state.contactConstraints`.
 *
 * Rows come in threes: along the normal, then along two tangents. A manifold has a three for each point and, if it
 * resists rolling, a last one that turns about those directions. A normal's `error` is its gap at the start of the
 * substep. Any other row's is how far it has slipped since it stuck, which does for a round shape what anchors do for a
 * corner. A tangent's `velocity` is that of the surface.
 */
export class PointRows extends RowArrays {
  /** The number of manifolds. */
  manifolds = 0;
  /** The first row of each manifold. One more entry ends the last. */
  first: Int32Array = new Int32Array(1);
  /** The end of each manifold's points, where its rows of rolling start. */
  rolling: Int32Array = new Int32Array(0);
  /** Where each manifold starts in the columns of `state.manifolds`. */
  address: Int32Array = new Int32Array(0);
  /** By row: its force times the square of the substep. The solver writes it. */
  multiplier: Float64Array = new Float64Array(0);
  /** By a point's normal row: 1 if the point was not slipping when the substep began. */
  sticks: Int32Array = new Int32Array(0);
  private readonly points: ContactPoints;
  private readonly scratch = new Scratch();
  private readonly basis = new Float64Array(9);

  constructor(
    services: Services,
    private readonly poses: Displacements,
  ) {
    super(services.resolve(STATE));
    this.points = new ContactPoints(this.state, services.resolve(SHAPE_LIBRARY));
  }

  /** Lays out the rows of a step, with no multiplier and no error. It may replace every array. */
  list(): void {
    const { scratch } = this;
    const { count, columns } = this.state.contactConstraints;
    const { pointCount, rollingArm, impulse } = this.state.manifolds.columns;
    this.manifolds = count;
    this.first = scratch.int32("first", count + 1).fill(0);
    this.rolling = scratch.int32("rolling", count);
    this.address = scratch.int32("address", count);
    for (let i = 0; i < count; i++) {
      const m = MANIFOLD_STRIDE * columns.manifold[i];
      this.address[i] = m;
      this.rolling[i] = this.first[i] + 3 * pointCount[m];
      this.first[i + 1] = this.rolling[i] + (rollingArm[m] > 0 ? 3 : 0);
      for (let k = 0; k < 3; k++) impulse[m + k] = 0;
    }
    this.count = this.first[count];
    this.reserve(this.count);
    this.multiplier = scratch.float64("multiplier", this.count).fill(0);
    this.sticks = scratch.int32("sticks", this.count);
    this.error.fill(0, 0, this.count);
    this.width.fill(2, 0, this.count);
    for (let i = 0; i < count; i++) this.listManifold(i, columns.moverA[i], columns.moverB[i]);
  }

  /** Measures every point at the trial poses, which must be up to date, and weighs its rows. */
  measure(h: number): void {
    const { points, basis } = this;
    const { shift, coasting } = this.poses;
    const still = h * STICKING_SPEED;
    for (let i = 0; i < this.manifolds; i++) {
      points.evaluate(i);
      for (let k = 0; k < 3; k++) basis[k] = points.normal[k];
      tangentsInto(basis, 0, basis, 3);
      for (let point = 0, row = this.first[i]; point < points.count; point++, row += 3) {
        for (let k = 0; k < 3; k++) points.jacobianInto(point, basis, 3 * k, this.jacobian, ROW_STRIDE * (row + k));
        this.error[row] = points.separation[point] - this.rate(row, shift);
        const x = this.rate(row + 1, coasting) - h * this.velocity[row + 1];
        const y = this.rate(row + 2, coasting) - h * this.velocity[row + 2];
        this.sticks[row] = x * x + y * y < still * still ? 1 : 0;
      }
      for (let row = this.first[i]; row < this.first[i + 1]; row++) weighUnlocked(this.state, this, row);
    }
  }

  /** How far a row of friction or rolling slips in a substep of length `h`. */
  slip(row: number, h: number): number {
    return this.rate(row, this.poses.shift) - h * this.velocity[row];
  }

  /** Once a substep's poses are final: a row keeps its slip, to be undone later, unless it is marked as `slid`. */
  anchor(slid: Int32Array, h: number): void {
    for (let row = 0; row < this.count; row++) this.error[row] = slid[row] ? 0 : this.error[row] + this.slip(row, h);
  }

  /** The sum of the multipliers along the normal of manifold `i`. */
  pressure(i: number): number {
    let sum = 0;
    for (let row = this.first[i]; row < this.rolling[i]; row += 3) sum += this.multiplier[row];
    return sum;
  }

  /** Ends a substep: adds the multipliers to the manifolds' impulses. */
  report(h: number): void {
    const { impulse } = this.state.manifolds.columns;
    for (let i = 0; i < this.manifolds; i++) {
      for (let k = 0; k < 3; k++) impulse[this.address[i] + k] += this.along(this.first[i], this.rolling[i], 6 + k) / h;
    }
  }

  /** Ends a step: leaves the multipliers in the manifolds as loads, from which any solver can go on. */
  store(h: number): void {
    const { normalLoad, frictionLoad, twistLoad, rollingLoad } = this.state.manifolds.columns;
    const scale = 1 / (h * h);
    for (let i = 0; i < this.manifolds; i++) {
      const m = this.address[i],
        first = this.first[i],
        rolling = this.rolling[i],
        end = this.first[i + 1];
      for (let k = 0; k < 3; k++) {
        let friction = 0;
        for (let row = first; row < rolling; row += 3) friction += this.along(row + 1, row + 3, 6 + k);
        frictionLoad[m + k] = scale * friction;
        rollingLoad[m + k] = scale * this.along(rolling + 1, end, 9 + k);
      }
      for (let row = first, at = m; row < rolling; row += 3) normalLoad[at++] = scale * this.multiplier[row];
      twistLoad[m] = rolling < end ? scale * this.multiplier[rolling] : 0;
    }
  }

  /** One entry of `Jᵀ λ` over rows [begin, end). */
  private along(begin: number, end: number, entry: number): number {
    let sum = 0;
    for (let row = begin; row < end; row++) sum += this.multiplier[row] * this.jacobian[ROW_STRIDE * row + entry];
    return sum;
  }

  /** Fills in what stays the same through the step, as the normal does. */
  private listManifold(i: number, a: number, b: number): void {
    const { basis, jacobian, points } = this;
    const { surfaceVelocity } = this.state.manifolds.columns;
    points.atStart(i);
    for (let k = 0; k < 3; k++) basis[k] = points.normal[k];
    tangentsInto(basis, 0, basis, 3);
    for (let row = this.first[i]; row < this.first[i + 1]; row++) {
      const direction = 3 * (row % 3);
      const slides = direction > 0 && row < this.rolling[i];
      this.mover[ROW_MOVERS * row] = a;
      this.mover[ROW_MOVERS * row + 1] = b;
      this.velocity[row] = 0;
      for (let k = 0, j = ROW_STRIDE * row; k < 3; k++, j++) {
        if (slides) this.velocity[row] += surfaceVelocity[this.address[i] + k] * basis[direction + k];
        jacobian[j] = 0;
        jacobian[j + 3] = -basis[direction + k];
        jacobian[j + 6] = 0;
        jacobian[j + 9] = basis[direction + k];
      }
    }
  }
}
