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
import { type Effort, Level } from "./effort.js";
import { Equations, PENALTY } from "./equations.js";
import { LEFT_OUT } from "./impacts.js";
import { InteriorPoint } from "./interior-point.js";
import { Newton } from "./newton.js";
import { Problem } from "./problem.js";

/** The penalty of contacts in a correction of poses. They must yield, since a jammed heap cannot undo every overlap. */
const YIELDING_PENALTY = 30;

/**
 * Hands the rows of an island to {@link Newton} and, if that does not soon find which of them hold, to
 * {@link InteriorPoint}. A solve that fails changes nothing.
 */
export class DirectSolver {
  private readonly problem: Problem;
  private readonly equations: Equations;
  private readonly newton: Newton;
  private readonly interior: InteriorPoint;

  constructor(
    private readonly state: State,
    private readonly dynamics: Dynamics,
    private readonly contacts: ContactRows,
    private readonly joints: JointImpulses,
    private readonly effort: Effort,
  ) {
    this.problem = new Problem(state);
    this.equations = new Equations(this.problem);
    this.newton = new Newton(this.problem, this.equations);
    this.interior = new InteriorPoint(this.problem, this.equations);
  }

  /** Whether an island's contacts are solved directly: with friction, or else in an impact. */
  fits(island: Island, friction: boolean): boolean {
    return this.effort.level[island.index] >= (friction ? Level.steady : Level.impacts);
  }

  /** Whether its overlaps are undone directly too. */
  lifts(island: Island): boolean {
    return this.effort.level[island.index] >= Level.overlaps;
  }

  /** Meets the targets of an island's rows, going on from the present impulses, which `v` already includes. */
  solve(island: Island, friction: boolean, v: Float64Array): boolean {
    const { level } = this.effort;
    const { index } = island;
    this.gather(island, island.contactEnd, friction, v);
    if (!this.start(PENALTY)) level[index] = Level.none;
    else if (this.newton.solve(false)) return this.keep(v);
    else if (friction && level[index] === Level.steady) level[index] = Level.impacts;
    else {
      if (friction && level[index] === Level.oneSearch) level[index] = Level.steady;
      return this.interior.solve(this.newton.error, false) && this.keep(v);
    }
    return false;
  }

  /** The same for its joints alone. */
  solveJoints(island: Island, v: Float64Array): boolean {
    this.gather(island, island.contactBegin, false, v);
    return this.findChange(false) && this.keep(v);
  }

  /** Meets the targets from rest, and moves the bodies for `h` seconds at the result, or as far as is safe. */
  displace(island: Island, withContacts: boolean, h: number): boolean {
    this.gather(island, withContacts ? island.contactEnd : island.contactBegin, true, undefined);
    if (!this.findChange(withContacts && island.contactEnd > island.contactBegin)) return false;
    const { change } = this.equations;
    this.unscale();
    let time = h;
    for (let k = 0; k < 6 * this.problem.bodyCount; k += 3) {
      const speed = Math.sqrt(change[k] * change[k] + change[k + 1] * change[k + 1] + change[k + 2] * change[k + 2]);
      time = Math.min(time, (k % 6 === 0 ? LARGEST_SHIFT : LARGEST_TURN) / speed);
    }
    this.addChange(time, this.state.movers.columns.position);
    return true;
  }

  private keep(v: Float64Array): true {
    const { source, impulse, jointRows, rowCount } = this.problem;
    for (let row = 0; row < jointRows; row++) this.joints.impulse[source[row]] = impulse[row];
    for (let row = jointRows; row < rowCount; row++) this.contacts.data[STRIDE * source[row] + IMPULSE] = impulse[row];
    this.unscale();
    this.addChange(1, v);
    return true;
  }

  private start(contactPenalty: number): boolean {
    return this.problem.rowCount > 0 && this.equations.start(contactPenalty);
  }

  private findChange(yielding: boolean): boolean {
    if (!this.start(yielding ? YIELDING_PENALTY : PENALTY)) return false;
    return this.newton.solve(yielding) || this.interior.solve(this.newton.error, yielding);
  }

  private unscale(): void {
    const { problem } = this;
    const { change, matrix } = this.equations;
    for (let body = 0; body < problem.bodyCount; body++) problem.unscale(body, change, 6 * matrix.place[body]);
  }

  private addChange(scale: number, target: Float64Array): void {
    const { problem } = this;
    const { change, matrix } = this.equations;
    for (let body = 0; body < problem.bodyCount; body++) {
      const from = 6 * matrix.place[body];
      for (let k = 0; k < 6; k++) target[6 * problem.mover[body] + k] += scale * change[from + k];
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
    problem.jointRows = problem.rowCount;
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
