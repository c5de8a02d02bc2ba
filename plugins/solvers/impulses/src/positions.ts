import { MANIFOLD_POINTS, PUSH_OUT_SPEED, type Scratch, type State } from "@trunnion/core";
import { ROW_MOVERS, ROW_STRIDE, RowKind } from "@trunnion/joints";
import type { ContactRows } from "./contact-rows.js";
import type { Island } from "./island.js";
import type { JointImpulses } from "./joint-impulses.js";
import type { Options } from "./options.js";
import { COASTING_TIME } from "./restitution.js";

/** A joint whose errors are all below this is left alone (m or rad). */
export const JOINT_TOLERANCE = 1e-6;

/** One correction turns a body by no more than this, beyond which its Jacobian says little (rad). */
export const LARGEST_TURN = 0.2;

/** One correction of a joint moves a body by no more than this (m). */
export const LARGEST_SHIFT = 0.5;

/** A manifold is measured only if its rows put it this much deeper than the slop. Pushes never quite end (m). */
const WORTH_MEASURING = 1e-5;

/** Whether a row's `error` breaks an equality or a limit by more than the tolerance. */
export function isViolated(kind: number, error: number): boolean {
  if (kind > RowKind.upper) return false;
  return (kind !== RowKind.upper && error < -JOINT_TOLERANCE) || (kind !== RowKind.lower && error > JOINT_TOLERANCE);
}

/**
 * Non-linear Gauss-Seidel (Catto, Box2D): each constraint in turn is measured afresh at the trial poses, and moves
 * them to undo its error. Velocities are not touched, so pushing bodies apart never throws them.
 */
export class Positions {
  private readonly jacobian = new Float64Array(12);
  private readonly response = new Float64Array(12);
  /** What the joint or the manifold at hand does to its movers. */
  private readonly shift = new Float64Array(ROW_STRIDE);
  private readonly push = new Float64Array(MANIFOLD_POINTS);
  /** The most that one sweep lifts a point (m). */
  private reach = 0;
  /** How far each mover has gone since its rows were prepared. */
  private travel: Float64Array = new Float64Array(0);

  constructor(
    private readonly state: State,
    private readonly contacts: ContactRows,
    private readonly joints: JointImpulses,
    private readonly scratch: Scratch,
    private readonly options: Options,
  ) {}

  /** Notes the drift of a substep of length `h`. */
  begin(h: number): void {
    const { velocity } = this.state.movers.columns;
    const travel = this.scratch.float64("travel", 6 * this.state.movers.count);
    for (let k = 0; k < travel.length; k++) travel[k] = h * velocity[k];
    this.travel = travel;
  }

  /** Corrects an island after a substep of length `h` that ends `elapsed` seconds into the step. */
  correct(island: Island, h: number, elapsed: number): void {
    const iterations = this.options.positionIterations;
    this.reach = (PUSH_OUT_SPEED * h) / iterations;
    for (let iteration = 0, moved = true; iteration < iterations && moved; iteration++) {
      moved = false;
      for (let i = island.jointBegin; i < island.jointEnd; i++) moved = this.correctJoint(i, elapsed) || moved;
      for (let i = island.contactBegin; i < island.contactEnd; i++) {
        if (this.mayOverlap(i) && this.correctManifold(i)) moved = true;
      }
    }
  }

  /** Judges manifold `i` to first order, which costs far less than measuring it. What it misses shows in the next substep. */
  mayOverlap(i: number): boolean {
    const { contacts } = this;
    const least = -this.options.slop - WORTH_MEASURING;
    for (let row = contacts.firstPoint[i]; row < contacts.first[i + 1]; row++) {
      if (contacts.gap[row] + contacts.rate(i, row, this.travel) < least) return true;
    }
    return false;
  }

  /** How far a point of manifold `i`, which `contacts.points` holds, is deeper than it may stay. */
  excess(i: number, point: number): number {
    const { contacts, jacobian } = this;
    const depth = -contacts.points.separation[point] - this.options.slop;
    if (depth <= 0 || this.state.manifolds.columns.restitution[contacts.manifold[i]] === 0) return depth;
    // Lifting a point that is bouncing out anyway would give it energy.
    const { velocity } = this.state.movers.columns;
    const a = 6 * contacts.moverA[i],
      b = 6 * contacts.moverB[i];
    contacts.points.jacobianInto(point, contacts.points.normal, 0, jacobian, 0);
    let rate = 0;
    for (let k = 0; k < 6; k++) rate += jacobian[k] * velocity[a + k] + jacobian[6 + k] * velocity[b + k];
    return depth - COASTING_TIME * Math.max(rate, 0);
  }

  private correctManifold(i: number): boolean {
    const { contacts, jacobian: J, response, shift, push, reach, travel } = this;
    const { points } = contacts;
    const { position, inverseMass, inverseInertia: I } = this.state.movers.columns;
    points.evaluate(contacts.constraint[i]);
    let overlaps = false;
    for (let point = 0; point < points.count; point++) {
      push[point] = Math.min(this.options.correction * this.excess(i, point), reach);
      if (push[point] > 0) overlaps = true;
    }
    if (!overlaps) return false;
    const a = contacts.moverA[i],
      b = contacts.moverB[i];
    for (let k = 0; k < 12; k++) shift[k] = 0;
    for (let point = 0; point < points.count; point++) {
      if (push[point] <= 0 || !contacts.moves(contacts.firstPoint[i] + point)) continue;
      points.jacobianInto(point, points.normal, 0, J, 0);
      for (let j = 0; j < 12; j += 6) {
        const mover = j === 0 ? a : b;
        const t = 6 * mover;
        for (let k = 0; k < 3; k++) response[j + k] = inverseMass[3 * mover + k] * J[j + k];
        response[j + 3] = I[t] * J[j + 3] + I[t + 3] * J[j + 4] + I[t + 4] * J[j + 5];
        response[j + 4] = I[t + 3] * J[j + 3] + I[t + 1] * J[j + 4] + I[t + 5] * J[j + 5];
        response[j + 5] = I[t + 4] * J[j + 3] + I[t + 5] * J[j + 4] + I[t + 2] * J[j + 5];
      }
      let missing = push[point];
      let mobility = 0;
      for (let k = 0; k < 12; k++) {
        missing -= J[k] * shift[k];
        mobility += J[k] * response[k];
      }
      if (missing > 0 && mobility > 0)
        for (let k = 0, amount = missing / mobility; k < 12; k++) shift[k] += amount * response[k];
    }
    const scale = this.trusted(2);
    for (let k = 0; k < 6; k++) {
      position[6 * a + k] += scale * shift[k];
      position[6 * b + k] += scale * shift[6 + k];
      travel[6 * a + k] += scale * shift[k];
      travel[6 * b + k] += scale * shift[6 + k];
    }
    return true;
  }

  private correctJoint(index: number, elapsed: number): boolean {
    const { joints, shift } = this;
    const { rows } = joints;
    const { kind, error, jacobian, response, inverseMass } = rows;
    const { position } = this.state.movers.columns;
    const begin = rows.first[index],
      end = rows.first[index + 1];
    rows.evaluate(index, elapsed);
    let violated = false;
    for (let row = begin; row < end; row++) violated ||= isViolated(kind[row], error[row]);
    if (!violated) return false;
    joints.decouple(index);
    joints.decoupleRates(index, error);
    const width = rows.width[begin];
    for (let k = 0; k < 6 * width; k++) shift[k] = 0;
    for (let row = begin; row < end; row++) {
      if (kind[row] > RowKind.upper || inverseMass[row] === 0) continue;
      let left = error[row];
      if (kind[row] !== RowKind.equality) {
        for (let k = 0; k < 12; k++) left += jacobian[ROW_STRIDE * row + k] * shift[k];
        if (!isViolated(kind[row], left)) continue;
      }
      for (let k = 0, amount = -left / inverseMass[row]; k < 6 * width; k++)
        shift[k] += amount * response[ROW_STRIDE * row + k];
    }
    const scale = this.trusted(width);
    for (let side = 0; side < width; side++) {
      const at = 6 * rows.mover[ROW_MOVERS * begin + side];
      for (let k = 0; k < 6; k++) {
        position[at + k] += scale * shift[6 * side + k];
        this.travel[at + k] += scale * shift[6 * side + k];
      }
    }
    return true;
  }

  /** The share of `shift` that keeps its first `movers` within the largest turn and shift. */
  private trusted(movers: number): number {
    const { shift } = this;
    let excess = 1;
    for (let k = 0; k < 6 * movers; k += 3) {
      const limit = k % 6 === 0 ? LARGEST_SHIFT : LARGEST_TURN;
      const squared = shift[k] * shift[k] + shift[k + 1] * shift[k + 1] + shift[k + 2] * shift[k + 2];
      if (squared > limit * limit) excess = Math.max(excess, Math.sqrt(squared) / limit);
    }
    return 1 / excess;
  }
}
