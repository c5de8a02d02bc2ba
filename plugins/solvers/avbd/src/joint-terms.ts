import { JointAxis, PUSH_OUT_SPEED, Scratch, type Services, STATE, type State, TABLES } from "@trunnion/core";
import {
  type Displacements,
  JointLoads,
  JointRows,
  ROW_MOVERS,
  ROW_STRIDE,
  RowKind,
  weighUnlocked,
} from "@trunnion/joints";
import type { BodySystem } from "./body-system.js";
import { Duals } from "./duals.js";
import { Incidence } from "./incidence.js";
import type { Options } from "./options.js";

/** The joints' part of the energy. They are measured afresh at each visit. */
export class JointTerms {
  private readonly state: State;
  private readonly rows: JointRows;
  private readonly duals: Duals;
  private readonly forces: JointLoads;
  private readonly penalties: JointLoads;
  private readonly incidence = new Incidence();
  private readonly scratch = new Scratch();
  private readonly pull = new Float64Array(3);
  private h = 0;
  /** The time into the step at which the substep ends. */
  private elapsed = 0;

  constructor(
    services: Services,
    private readonly poses: Displacements,
    private readonly options: Options,
  ) {
    this.state = services.resolve(STATE);
    this.rows = new JointRows(this.state);
    this.duals = new Duals(this.rows, options);
    this.forces = new JointLoads(this.state, services.resolve(TABLES));
    this.penalties = new JointLoads(this.state, services.resolve(TABLES), "jointPenalties");
  }

  /** Lays out the rows of a step, with the last one's forces and penalties. It may move tables. */
  list(constrained: number, h: number): void {
    const { rows, duals } = this;
    this.h = h;
    this.forces.reserve();
    this.penalties.reserve();
    rows.list();
    rows.clearReactions();
    duals.list(this.scratch.float64("multiplier", rows.count), h);
    this.forces.read(rows, duals.multiplier, h * h);
    this.penalties.read(rows, duals.penalty, h * h);
    this.incidence.list(rows, rows.first, rows.jointCount, constrained);
  }

  /** Starts the substep that begins `elapsed` seconds into the step: `C = C(x) - α C₀`. */
  begin(elapsed: number): void {
    const { rows, duals, h } = this;
    const most = PUSH_OUT_SPEED * h;
    this.elapsed = elapsed + h;
    for (let index = 0; index < rows.jointCount; index++) rows.evaluate(index, elapsed);
    for (let row = 0; row < rows.count; row++) {
      weighUnlocked(this.state, rows, row);
      duals.warmStart(row);
      let old = rows.error[row];
      if (rows.kind[row] === RowKind.lower) old = Math.min(old, 0);
      if (rows.kind[row] === RowKind.upper) old = Math.max(old, 0);
      duals.offset[row] = Math.min(Math.max((1 - this.options.alpha) * old, -most), most) - old;
    }
  }

  /** Adds the forces and stiffnesses of a mover's joints to its system. */
  addTo(system: BodySystem, mover: number): void {
    const { rows, pull } = this;
    const { force, stiffness } = this.duals;
    const { first, entries } = this.incidence;
    for (let entry = first[mover]; entry < first[mover + 1]; entry++) {
      const side = entries[entry] % ROW_MOVERS;
      const index = (entries[entry] - side) / ROW_MOVERS;
      this.evaluate(index);
      for (let k = 0; k < 3; k++) pull[k] = 0;
      for (let row = rows.first[index]; row < rows.first[index + 1]; row++) {
        const at = ROW_STRIDE * row + 6 * side;
        system.addRow(rows.jacobian, at, force[row], stiffness[row]);
        for (let k = 0; k < 3; k++) pull[k] += force[row] * rows.jacobian[at + k];
      }
      if (rows.axis[rows.first[index]] !== JointAxis.gear) system.addLever(rows.arms, 6 * index + 3 * side, pull);
    }
  }

  /** The dual pass. */
  update(): void {
    for (let index = 0; index < this.rows.jointCount; index++) this.evaluate(index);
    for (let row = 0; row < this.rows.count; row++) this.duals.update(row);
  }

  /** Ends a substep: adds the forces to the joints' reactions over the step `dt`. */
  report(dt: number): void {
    const { rows } = this;
    for (let index = 0; index < rows.jointCount; index++) rows.addReaction(index, this.duals.force, 1 / (this.h * dt));
  }

  /** Ends a step. */
  store(): void {
    const scale = 1 / (this.h * this.h);
    this.forces.write(this.rows, this.duals.multiplier, scale);
    this.penalties.write(this.rows, this.duals.penalty, scale);
  }

  private evaluate(index: number): void {
    const { rows, duals, h } = this;
    rows.evaluate(index, this.elapsed);
    for (let row = rows.first[index]; row < rows.first[index + 1]; row++) {
      const hard = rows.kind[row] <= RowKind.upper;
      const slip = hard ? 0 : rows.rate(row, this.poses.shift) - h * rows.velocity[row];
      const least = h * h * rows.lower[row],
        most = h * h * rows.upper[row];
      if (hard || rows.damping[row] === Infinity) {
        duals.bound(row, hard ? rows.error[row] + duals.offset[row] : slip, least, most);
        continue;
      }
      // A spring has no multiplier. Its penalty grows until it is the spring's own stiffness.
      const spring = Math.min(duals.penalty[row], h * h * rows.stiffness[row]);
      const damper = h * rows.damping[row];
      const wanted = -spring * rows.error[row] - damper * slip;
      const force = Math.min(Math.max(wanted, least), most);
      duals.error[row] = rows.error[row];
      duals.force[row] = force;
      duals.clamped[row] = force === wanted ? 0 : 1;
      duals.stiffness[row] = force === wanted ? spring + damper : ((spring + damper) * force) / wanted;
    }
  }
}
