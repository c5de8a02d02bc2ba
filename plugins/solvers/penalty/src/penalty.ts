import type { Dynamics, ForceSource, Integrator, Scratch, ShapeLibrary, Solver, State, Tables } from "@trunnion/core";
import {
  DYNAMICS,
  INTEGRATOR,
  inject,
  injectable,
  OPTIONS,
  SCRATCH,
  SHAPE_LIBRARY,
  STATE,
  TABLES,
} from "@trunnion/core";
import { ConstraintIslands, ConstraintRows, IntegratorTraits } from "@trunnion/joints";
import { ContactSprings } from "./contact-springs.js";
import { JointSprings } from "./joint-springs.js";
import type { Options } from "./options.js";
import { Springs } from "./springs.js";

/** The mass that a spring feels changes as its bodies turn, so springs are tuned anew after this angle (rad). */
const RETUNING_TURN = 0.05;

/** Hands the forces of contacts and joints to the integrator, and moves their anchors between substeps. */
@injectable()
export class Penalty implements Solver, ForceSource {
  private readonly order: ConstraintIslands;
  private readonly rows: ConstraintRows;
  private readonly traits: IntegratorTraits;
  private readonly springs: Springs;
  private readonly joints: JointSprings;
  private readonly contacts: ContactSprings;
  /** The movers' coordinates when the substep began, and how far they have come from there. */
  private start: Float64Array = new Float64Array(0);
  private shift: Float64Array = new Float64Array(0);
  private elapsed = 0;
  /** The most that any body has turned since the springs were tuned. */
  private turned = 0;

  constructor(
    @inject(STATE) private readonly state: State,
    @inject(DYNAMICS) private readonly dynamics: Dynamics,
    @inject(INTEGRATOR) integrator: Integrator,
    @inject(SHAPE_LIBRARY) shapes: ShapeLibrary,
    @inject(TABLES) tables: Tables,
    @inject(SCRATCH) private readonly scratch: Scratch,
    @inject(OPTIONS) options: Options,
  ) {
    this.order = new ConstraintIslands(state, scratch);
    this.rows = new ConstraintRows(state, shapes);
    this.traits = new IntegratorTraits(integrator);
    this.springs = new Springs(this.rows, scratch, options);
    this.joints = new JointSprings(state, tables, this.rows, this.springs, this.traits);
    this.contacts = new ContactSprings(state, tables, scratch, this.rows, this.springs, this.traits, options);
  }

  solve(dt: number, substeps: number): void {
    const { dynamics, rows, joints, contacts } = this;
    const h = dt / substeps;
    this.begin(h);
    const { velocity } = this.state.movers.columns;
    // The integrator does not say how it weighed its trial forces, so those between substeps are weighed alike.
    const { lateness } = this.traits;
    for (let substep = 0; substep < substeps; substep++) {
      this.settle(h, substep === 0 ? 1 - lateness : 1, dt);
      dynamics.advance(h, this);
      contacts.stretch(this.measureShift(), h);
      this.countTurn();
      dynamics.turn(h);
      this.elapsed = (substep + 1) * h;
      rows.evaluateAll(this.elapsed);
      joints.moveAnchors(velocity, h);
      if (this.turned > RETUNING_TURN) this.tune(h);
    }
    this.settle(h, lateness, dt);
    joints.remember();
    contacts.remember();
  }

  /** Joints are measured anew at each trial state. Contacts, whose normals last a step anyway, keep their Jacobians. */
  addForces(force: Float64Array, h: number): void {
    const { rows } = this;
    const { velocity } = this.state.movers.columns;
    for (let index = 0; index < rows.jointCount; index++) rows.evaluate(index, this.elapsed);
    this.joints.findForces(velocity, h);
    this.contacts.findForces(this.measureShift(), velocity, h);
    this.springs.exert(force);
  }

  private begin(h: number): void {
    const { order, rows, joints, contacts, scratch } = this;
    joints.reserve();
    contacts.reserve();
    this.start = scratch.float64("start", 6 * this.state.movers.count);
    this.shift = scratch.float64("shift", this.start.length);
    this.elapsed = 0;
    this.traits.measure();
    order.merge();
    rows.listAll(order.joints, order.contacts);
    rows.evaluateAll(0);
    this.springs.allocate();
    this.tune(h);
    joints.recall();
    contacts.recall();
  }

  private tune(h: number): void {
    this.dynamics.updateInertia();
    this.springs.tune(this.dynamics.constrained, h);
    this.contacts.soften();
    this.turned = 0;
  }

  /** Between substeps: does what a trial state must not, and reports the forces there for `weight` substeps. */
  private settle(h: number, weight: number, dt: number): void {
    const { contacts, start } = this;
    const { position, velocity } = this.state.movers.columns;
    for (let k = 0; k < start.length; k++) start[k] = position[k];
    contacts.followImpacts(velocity, h);
    contacts.findForces(this.shift.fill(0), velocity, h);
    contacts.dragAnchors();
    this.joints.findForces(velocity, h);
    this.rows.report(this.springs.force, weight * h, dt);
  }

  private measureShift(): Float64Array {
    const { start, shift } = this;
    const { position } = this.state.movers.columns;
    for (let k = 0; k < shift.length; k++) shift[k] = position[k] - start[k];
    return shift;
  }

  private countTurn(): void {
    const { shift } = this;
    let most = 0;
    for (let k = 3; k < shift.length; k += 6) {
      most = Math.max(most, shift[k] * shift[k] + shift[k + 1] * shift[k + 1] + shift[k + 2] * shift[k + 2]);
    }
    this.turned += Math.sqrt(most);
  }
}
