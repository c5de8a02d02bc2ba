import {
  DYNAMICS,
  type Dynamics,
  INTEGRATOR,
  type Integrator,
  inject,
  injectable,
  OPTIONS,
  SCRATCH,
  type Scratch,
  SHAPE_LIBRARY,
  type ShapeLibrary,
  type Solver,
  STATE,
  type State,
  TABLES,
  type Tables,
} from "@trunnion/core";
import { ConstraintIslands } from "@trunnion/joints";
import { ContactJacobians } from "./contact-jacobians.js";
import { ContactRows } from "./contact-rows.js";
import { warmStartContacts } from "./contact-sweep.js";
import { Island } from "./island.js";
import { JointImpulses } from "./joint-impulses.js";
import type { Options } from "./options.js";
import { Positions } from "./positions.js";
import { Curvature } from "./precise/curvature.js";
import { DirectSolver } from "./precise/direct.js";
import { Effort } from "./precise/effort.js";
import { GeometricStiffness } from "./precise/geometric-stiffness.js";
import { Impacts } from "./precise/impacts.js";
import { Projection } from "./precise/projection.js";
import { Restitution } from "./restitution.js";
import { Velocities } from "./velocities.js";

/** Sequential impulses with warm starting, then non-linear Gauss-Seidel on positions. */
@injectable()
export class Impulses implements Solver {
  private readonly islands: ConstraintIslands;
  private readonly range = new Island();
  private readonly contacts: ContactRows;
  private readonly jacobians: ContactJacobians;
  private readonly joints: JointImpulses;
  private readonly restitution: Restitution;
  private readonly velocities: Velocities;
  private readonly positions: Positions;
  // Each of these is there only if an option asks for it.
  private readonly effort?: Effort;
  private readonly projection?: Projection;
  private readonly impacts?: Impacts;
  private readonly curvature?: Curvature;
  private readonly stiffness?: GeometricStiffness;

  constructor(
    @inject(STATE) private readonly state: State,
    @inject(DYNAMICS) private readonly dynamics: Dynamics,
    @inject(INTEGRATOR) integrator: Integrator,
    @inject(SHAPE_LIBRARY) shapes: ShapeLibrary,
    @inject(TABLES) tables: Tables,
    @inject(SCRATCH) private readonly scratch: Scratch,
    @inject(OPTIONS) options: Options,
  ) {
    const contacts = new ContactRows(state, shapes);
    const joints = new JointImpulses(state, tables, scratch);
    if (options.direct) this.effort = new Effort(state, dynamics, contacts, scratch, options.directContacts);
    const direct = this.effort && new DirectSolver(state, dynamics, contacts, joints, this.effort);
    this.islands = new ConstraintIslands(state, scratch);
    this.contacts = contacts;
    this.jacobians = new ContactJacobians(state, contacts);
    this.joints = joints;
    this.restitution = new Restitution(state, contacts, integrator, scratch);
    this.velocities = new Velocities(state, contacts, joints, options.iterations, direct);
    this.positions = new Positions(state, contacts, joints, scratch, options);
    if (direct && options.positionIterations > 0)
      this.projection = new Projection(contacts, this.jacobians, joints, this.positions, direct, options.slop);
    if (options.impactRounds > 0) {
      this.impacts = new Impacts(state, contacts, joints, this.restitution, this.velocities, options.impactRounds);
    }
    if (options.curvature) this.curvature = new Curvature(state, dynamics, joints, scratch);
    if (options.geometricStiffness) this.stiffness = new GeometricStiffness(state, dynamics, joints, scratch);
  }

  solve(dt: number, substeps: number): void {
    const { dynamics, islands, contacts, joints } = this;
    const h = dt / substeps;
    // Islands cost little and change no result of the sweeps, but let each stop as soon as it has converged.
    islands.find(dynamics.constrained);
    joints.list(islands.joints, h);
    contacts.list(islands.contacts, h);
    this.effort?.begin(islands.count);
    for (let i = 0; this.effort && i < islands.count; i++) this.effort.plan(this.island(i));
    for (let substep = 0; substep < substeps; substep++) {
      // Rows come before the kick, which moves kinematic bodies on to the end of the substep.
      this.prepare(h, substep * h);
      this.solveVelocities(h, dt);
      dynamics.drift(h);
      this.correctPoses(h, (substep + 1) * h);
    }
    contacts.store(h);
    joints.store(h);
  }

  private correctPoses(h: number, elapsed: number): void {
    const { dynamics } = this;
    // The gyroscopic part of a turn moves anchors too. Curvature has allowed for it, so it must come before they are judged.
    const turnsFirst = this.curvature !== undefined && this.joints.rows.count > 0;
    this.positions.begin(h);
    if (turnsFirst) dynamics.turn(h);
    for (let i = 0; i < this.islands.count; i++) {
      const island = this.island(i);
      if (!this.projection?.correct(island, h, elapsed)) this.positions.correct(island, h, elapsed);
    }
    this.stiffness?.restore();
    dynamics.turn(turnsFirst ? 0 : h);
  }

  private prepare(h: number, elapsed: number): void {
    const { contacts, joints } = this;
    if (elapsed > 0) this.dynamics.updateInertia();
    this.curvature?.lookAhead(h, elapsed);
    for (let i = 0; i < joints.rows.jointCount; i++) joints.rows.evaluate(i, elapsed);
    this.curvature?.measure(h);
    this.stiffness?.addInertia(h);
    for (let i = 0; i < joints.rows.jointCount; i++) joints.decouple(i);
    for (let i = 0; i < contacts.count; i++) {
      if (elapsed > 0) contacts.points.evaluate(contacts.constraint[i]);
      else contacts.points.atStart(contacts.constraint[i]);
      this.jacobians.prepare(i);
    }
  }

  private solveVelocities(h: number, dt: number): void {
    const { contacts, joints, restitution, impacts, islands } = this;
    const { velocity, inverseMass } = this.state.movers.columns;
    const before = this.copyVelocities("before");
    if (this.stiffness) this.stiffness.kick(h, before);
    else this.dynamics.kick(h);
    const kicked = contacts.bouncy ? this.copyVelocities("kicked") : undefined;
    joints.aim(0, joints.rows.jointCount, h);
    contacts.aim(0, contacts.count, h);
    joints.warmStart(velocity);
    warmStartContacts(contacts, inverseMass, velocity);
    if (kicked) {
      restitution.survey(before, kicked, velocity, h);
      if (impacts) {
        const struck = kicked;
        struck.set(before);
        for (let i = 0; i < islands.count; i++) impacts.propagate(this.island(i), struck, h, dt);
        for (let k = 0; k < before.length; k++) velocity[k] += struck[k] - before[k];
      } else restitution.aim(before, h);
    }
    for (let i = 0; i < islands.count; i++) this.velocities.solve(this.island(i), true, velocity);
    joints.finish(dt);
    contacts.finish();
    if (kicked) restitution.forget();
  }

  private copyVelocities(name: string): Float64Array {
    const { velocity } = this.state.movers.columns;
    const copy = this.scratch.float64(name, 6 * this.state.movers.count);
    for (let k = 0; k < copy.length; k++) copy[k] = velocity[k];
    return copy;
  }

  private island(index: number): Island {
    const { range, islands } = this;
    range.index = index;
    range.contactBegin = islands.firstContact[index];
    range.contactEnd = islands.firstContact[index + 1];
    range.jointBegin = islands.firstJoint[index];
    range.jointEnd = islands.firstJoint[index + 1];
    return range;
  }
}
