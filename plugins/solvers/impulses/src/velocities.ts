import type { State } from "@trunnion/core";
import type { ContactRows } from "./contact-rows.js";
import { sweepContacts } from "./contact-sweep.js";
import type { Island } from "./island.js";
import type { JointImpulses } from "./joint-impulses.js";
import type { DirectSolver } from "./precise/direct.js";

/** A sweep that changes no rate by more than this has converged (m/s or rad/s). */
const SETTLED = 1e-10;

/** The same where there is a direct solver, which would leave as much itself and takes over when more builds up. */
const SETTLED_FOR_DIRECT = 1e-7;

/** An island that the direct solver gives up on gets this many times the usual sweeps. */
const RESCUE = 4;

/** Finds the impulses that meet the rows' targets: by sweeps and then, if there is a direct solver, exactly. */
export class Velocities {
  constructor(
    private readonly state: State,
    private readonly contacts: ContactRows,
    private readonly joints: JointImpulses,
    private readonly iterations: number,
    private readonly direct?: DirectSolver,
  ) {}

  /** Goes on from the present impulses, which `v` already includes. */
  solve(island: Island, friction: boolean, v: Float64Array): void {
    const { direct, iterations } = this;
    if (this.sweep(island, iterations, friction, v) || !direct) return;
    if (direct.fits(island, friction)) {
      if (!direct.solve(island, friction, v)) this.sweep(island, RESCUE * iterations, friction, v);
    } else if (direct.solveJoints(island, v) && island.contactEnd > island.contactBegin) {
      this.sweep(island, iterations, friction, v);
      direct.solveJoints(island, v);
    }
  }

  /** Returns whether it converged. Contacts come last, so that they win over a motor or a spring. */
  private sweep(island: Island, iterations: number, friction: boolean, v: Float64Array): boolean {
    const { inverseMass } = this.state.movers.columns;
    const settled = this.direct ? SETTLED_FOR_DIRECT : SETTLED;
    for (let iteration = 0; iteration < iterations; iteration++) {
      const joints = this.joints.sweep(island.jointBegin, island.jointEnd, v);
      const contacts = sweepContacts(this.contacts, island.contactBegin, island.contactEnd, friction, inverseMass, v);
      if (joints < settled && contacts < settled) return true;
    }
    return false;
  }
}
