import type { Dynamics, ForceSource, Integrator, Scratch, ShapeLibrary, Solver, State, Tables } from "@trunnion/core";
import {
  addScaled,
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

/** Up to this angle a contact's gap follows its Jacobian, to half a micrometre for each metre of arm (rad). */
const LINEAR_TURN = 0.001;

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
  /** The movers' state when the substep began, and how far they have come from there. */
  private start: Float64Array = new Float64Array(0);
  private startVelocity: Float64Array = new Float64Array(0);
  private shift: Float64Array = new Float64Array(0);
  /** Whether the springs' forces are still those of that state. */
  private settled = false;
  /** By row: the impulse of the step so far. */
  private impulse: Float64Array = new Float64Array(0);
  private elapsed = 0;
  /** The most that any body can have turned since the contacts were evaluated, and since the springs were tuned. */
  private turnSinceEvaluation = 0;
  private turnSinceTuning = 0;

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
      this.measureShift();
      contacts.stretch(this.shift, h);
      dynamics.turn(h);
      this.elapsed = (substep + 1) * h;
      rows.evaluateJoints(this.elapsed);
      joints.moveAnchors(velocity, h);
      this.followTurns(h);
    }
    this.settle(h, lateness, dt);
    rows.reportContacts(this.impulse);
    joints.remember();
    contacts.remember();
  }

  /** Joints are measured anew at each trial state. Contacts, whose normals last a step anyway, keep their Jacobians. */
  addForces(force: Float64Array, h: number): void {
    const { velocity } = this.state.movers.columns;
    // Most integrators ask first at the state that `settle` has just looked at.
    this.settled = !this.measureShift() && this.settled;
    if (!this.settled) {
      this.rows.evaluateJoints(this.elapsed);
      this.joints.findForces(velocity, h);
      this.contacts.findForces(this.shift, velocity, h);
    }
    this.springs.exert(force);
  }

  private begin(h: number): void {
    const { order, rows, joints, contacts, scratch } = this;
    joints.reserve();
    contacts.reserve();
    this.start = scratch.float64("start", 6 * this.state.movers.count);
    this.startVelocity = scratch.float64("startVelocity", this.start.length);
    this.shift = scratch.float64("shift", this.start.length);
    this.elapsed = 0;
    this.turnSinceEvaluation = 0;
    this.traits.measure();
    order.merge();
    rows.listAll(order.joints, order.contacts);
    rows.evaluateJoints(0);
    rows.evaluateContacts(0);
    this.impulse = scratch.float64("impulse", rows.count).fill(0);
    this.springs.allocate();
    this.tune(h);
    joints.recall();
    contacts.recall();
  }

  private tune(h: number): void {
    this.dynamics.updateInertia();
    this.springs.tune(this.dynamics.constrained, h);
    this.contacts.soften();
    this.turnSinceTuning = 0;
  }

  /** Between substeps: does what a trial state must not, and reports the forces there for `weight` substeps. */
  private settle(h: number, weight: number, dt: number): void {
    const { rows, contacts, start, startVelocity, impulse } = this;
    const { position, velocity } = this.state.movers.columns;
    const { force } = this.springs;
    for (let k = 0; k < start.length; k++) {
      start[k] = position[k];
      startVelocity[k] = velocity[k];
    }
    rows.chooseGrips(velocity);
    contacts.followImpacts(velocity, h);
    contacts.findForces(undefined, velocity, h);
    contacts.dragAnchors();
    this.joints.findForces(velocity, h);
    this.settled = true;
    for (let index = 0; index < rows.jointCount; index++) rows.addReaction(index, force, (weight * h) / dt);
    addScaled(impulse, force, weight * h);
  }

  /** Fills `shift`, and returns whether any position or velocity differs from the start of the substep. */
  private measureShift(): boolean {
    const { start, startVelocity, shift } = this;
    const { position, velocity } = this.state.movers.columns;
    let changed = false;
    for (let k = 0; k < shift.length; k++) {
      shift[k] = position[k] - start[k];
      changed ||= shift[k] !== 0 || velocity[k] !== startVelocity[k];
    }
    return changed;
  }

  /** Works out again what depends on the bodies' orientations, once they have turned far enough to matter. */
  private followTurns(h: number): void {
    const { shift } = this;
    let most = 0;
    for (let k = 3; k < shift.length; k += 6) {
      most = Math.max(most, shift[k] * shift[k] + shift[k + 1] * shift[k + 1] + shift[k + 2] * shift[k + 2]);
    }
    this.turnSinceEvaluation += Math.sqrt(most);
    if (this.turnSinceEvaluation < LINEAR_TURN) return;
    this.rows.evaluateContacts(this.elapsed);
    this.turnSinceTuning += this.turnSinceEvaluation;
    this.turnSinceEvaluation = 0;
    if (this.turnSinceTuning > RETUNING_TURN) this.tune(h);
  }
}
