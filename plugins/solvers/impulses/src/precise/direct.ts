import type { Dynamics, State } from "@trunnion/core";
import { ROW_MOVERS, ROW_STRIDE } from "@trunnion/joints";
import {
  type ContactRows,
  DIRECTION,
  GRIP,
  IMPACT,
  IMPULSE,
  STRIDE,
  TARGET,
  TORQUE_A,
  TORQUE_B,
} from "../contact-rows.js";
import { Bound, type Island } from "../island.js";
import type { JointImpulses } from "../joint-impulses.js";
import { LARGEST_SHIFT, LARGEST_TURN } from "../positions.js";
import { LEFT_OUT } from "./impacts.js";
import { Newton } from "./newton.js";
import { Problem } from "./problem.js";

/** Hands the rows of an island to {@link Newton}, and its answer back. A solve that fails changes nothing. */
export class DirectSolver {
  private readonly problem: Problem;
  private readonly newton: Newton;
  /** The problem's rows below this are of joints. */
  private jointRows = 0;

  constructor(
    private readonly state: State,
    private readonly dynamics: Dynamics,
    private readonly contacts: ContactRows,
    private readonly joints: JointImpulses,
    private readonly mostContacts: number,
  ) {
    this.problem = new Problem(state);
    this.newton = new Newton(this.problem);
  }

  /** Whether an island is small enough for its contacts to be solved directly. */
  fits(island: Island): boolean {
    return island.contactEnd - island.contactBegin <= this.mostContacts;
  }

  /** Meets the targets of an island's rows, going on from the present impulses, which `v` already includes. */
  solve(island: Island, friction: boolean, v: Float64Array): boolean {
    this.gather(island, island.contactEnd, friction, v);
    return this.solveVelocities(v);
  }

  /** The same for its joints alone. */
  solveJoints(island: Island, v: Float64Array): boolean {
    this.gather(island, island.contactBegin, false, v);
    return this.solveVelocities(v);
  }

  /** Meets the targets from rest, and moves the bodies for `h` seconds at the result, or as far as is safe. */
  displace(island: Island, withContacts: boolean, h: number): boolean {
    this.gather(island, withContacts ? island.contactEnd : island.contactBegin, true, undefined);
    if (!this.findChange()) return false;
    const { change } = this.newton;
    let time = h;
    for (let k = 0; k < 6 * this.problem.bodyCount; k += 3) {
      const speed = Math.sqrt(change[k] * change[k] + change[k + 1] * change[k + 1] + change[k + 2] * change[k + 2]);
      time = Math.min(time, (k % 6 === 0 ? LARGEST_SHIFT : LARGEST_TURN) / speed);
    }
    this.addChange(time, this.state.movers.columns.position);
    return true;
  }

  private solveVelocities(v: Float64Array): boolean {
    if (!this.findChange()) return false;
    const { source, impulse, rowCount } = this.problem;
    for (let row = 0; row < this.jointRows; row++) this.joints.impulse[source[row]] = impulse[row];
    for (let row = this.jointRows; row < rowCount; row++)
      this.contacts.data[STRIDE * source[row] + IMPULSE] = impulse[row];
    this.addChange(1, v);
    return true;
  }

  private findChange(): boolean {
    const { problem, newton } = this;
    if (problem.rowCount === 0 || !newton.solve()) return false;
    for (let body = 0; body < problem.bodyCount; body++)
      problem.unscale(body, newton.change, 6 * newton.matrix.place[body]);
    return true;
  }

  private addChange(scale: number, target: Float64Array): void {
    const { problem, newton } = this;
    for (let body = 0; body < problem.bodyCount; body++) {
      const from = 6 * newton.matrix.place[body];
      for (let k = 0; k < 6; k++) target[6 * problem.mover[body] + k] += scale * newton.change[from + k];
    }
  }

  private gather(island: Island, contactEnd: number, friction: boolean, v: Float64Array | undefined): void {
    const { problem, contacts } = this;
    const begin = this.joints.rows.first[island.jointBegin];
    const end = this.joints.rows.first[island.jointEnd];
    problem.begin(
      end - begin + contacts.first[contactEnd] - contacts.first[island.contactBegin],
      this.dynamics.constrained,
    );
    for (let row = begin; row < end; row++) this.gatherJointRow(row, v);
    this.jointRows = problem.rowCount;
    for (let i = island.contactBegin; i < contactEnd; i++) this.gatherManifold(i, friction, v);
  }

  private gatherJointRow(source: number, v: Float64Array | undefined): void {
    const { problem, joints } = this;
    const { rows } = joints;
    if (rows.inverseMass[source] === 0 || joints.least[source] === joints.most[source]) return;
    const row = problem.addRow(Bound.range, source);
    for (let side = 0; side < rows.width[source]; side++) {
      const at = ROW_STRIDE * source + 6 * side;
      // A gear may list a body twice, once with no Jacobian.
      if (rows.width[source] > 2 && isZero(rows.jacobian, at)) continue;
      problem.addTerm(rows.mover[ROW_MOVERS * source + side], 1, rows.jacobian, at, at + 3);
    }
    problem.rate[row] = (v ? rows.rate(source, v) : 0) - joints.target[source];
    problem.impulse[row] = joints.impulse[source];
    problem.least[row] = joints.least[source];
    problem.most[row] = joints.most[source];
    problem.softness[row] = joints.softness[source];
  }

  private gatherManifold(i: number, friction: boolean, v: Float64Array | undefined): void {
    const { problem, contacts } = this;
    const { data } = contacts;
    const first = problem.rowCount;
    let firstPoint = first;
    for (let source = friction ? contacts.first[i] : contacts.firstPoint[i]; source < contacts.first[i + 1]; source++) {
      const at = STRIDE * source;
      if (!contacts.moves(source) || data[at + TARGET] === LEFT_OUT) continue;
      const row = problem.addRow(contacts.bound[source], source);
      if (source < contacts.firstPoint[i]) firstPoint++;
      problem.addTerm(contacts.moverA[i], -1, data, at + DIRECTION, at + TORQUE_A);
      problem.addTerm(contacts.moverB[i], 1, data, at + DIRECTION, at + TORQUE_B);
      problem.rate[row] = (v ? contacts.rate(i, source, v) : 0) - data[at + TARGET];
      problem.impulse[row] = data[at + IMPULSE];
      problem.least[row] = 0;
      problem.most[row] = Infinity;
      problem.softness[row] = 0;
      problem.grip[row] = data[at + GRIP];
      problem.impact[row] = data[at + IMPACT];
    }
    for (let row = first; row < firstPoint; row++) {
      problem.support[2 * row] = firstPoint;
      problem.support[2 * row + 1] = problem.rowCount;
    }
  }
}

function isZero(numbers: Float64Array, at: number): boolean {
  for (let k = 0; k < 6; k++) if (numbers[at + k] !== 0) return false;
  return true;
}
