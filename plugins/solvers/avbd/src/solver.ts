import { DYNAMICS, type Dynamics, type Services, type Solver, STATE, TABLES } from "@trunnion/core";
import { ContactProjection, Displacements } from "@trunnion/joints";
import { BodySystem } from "./body-system.js";
import { ContactTerms } from "./contact-terms.js";
import { FirstGuess } from "./first-guess.js";
import { JointTerms } from "./joint-terms.js";
import type { Options } from "./options.js";

/**
 * Giles, Diaz and Yuksel (2025), "Augmented vertex block descent". A substep is a backward Euler step, found by
 * minimising an augmented Lagrangian: each body in turn takes a Newton step, then each row updates its force and penalty.
 */
export class Avbd implements Solver {
  private readonly dynamics: Dynamics;
  private readonly poses: Displacements;
  private readonly start: FirstGuess;
  private readonly system: BodySystem;
  private readonly joints: JointTerms;
  private readonly contacts: ContactTerms;
  private readonly impacts: ContactProjection;

  constructor(
    services: Services,
    private readonly options: Options,
  ) {
    const state = services.resolve(STATE);
    this.dynamics = services.resolve(DYNAMICS);
    this.poses = new Displacements(services);
    this.start = new FirstGuess(state, services.resolve(TABLES), this.poses);
    this.system = new BodySystem(state);
    this.impacts = new ContactProjection(services, this.poses);
    this.joints = new JointTerms(services, this.poses, options);
    this.contacts = new ContactTerms(services, this.poses, this.impacts.rows, options);
  }

  solve(dt: number, substeps: number): void {
    const { poses, start, joints, contacts } = this;
    const { constrained, moving } = this.dynamics;
    const h = dt / substeps;
    start.list(constrained, moving);
    joints.list(constrained, h);
    contacts.list(constrained, h);
    for (let substep = 0; substep < substeps; substep++) {
      poses.begin(h);
      joints.begin(substep * h);
      contacts.begin(substep === 0);
      poses.predict(h);
      start.guess(constrained);
      for (let iteration = 0; iteration < this.options.iterations; iteration++) {
        for (let mover = 0; mover < constrained; mover++) this.descend(mover);
        joints.update();
        contacts.update();
      }
      start.learn(constrained);
      contacts.anchor();
      joints.report(dt);
      this.bounce(h);
      poses.finish(h);
    }
    joints.store();
    contacts.store();
  }

  /** The primal step. It must see where the bodies before it went: all at once, as in Jacobi's method, they explode. */
  private descend(mover: number): void {
    const { system, poses } = this;
    system.begin(mover, poses.shift, this.start.free);
    this.joints.addTo(system, mover);
    this.contacts.addTo(system, mover);
    system.solve(poses.shift);
    poses.place(mover);
  }

  /** The method has no restitution, so a pass over velocities adds it. The blow is then reported, and forgotten. */
  private bounce(h: number): void {
    const { impacts } = this;
    const { rows } = impacts;
    for (let i = 0; i < rows.manifolds; i++) {
      if (impacts.bounces(i, h)) impacts.restitute(i, h);
    }
    rows.report(h);
    for (let i = 0; i < rows.manifolds; i++) {
      if (impacts.bounces(i, h)) rows.multiplier.fill(0, rows.first[i], rows.first[i + 1]);
    }
  }
}
