import { PUSH_OUT_SPEED } from "@trunnion/core";
import { RowKind } from "@trunnion/joints";
import type { ContactJacobians } from "../contact-jacobians.js";
import { type ContactRows, IMPULSE, STRIDE, TARGET } from "../contact-rows.js";
import type { Island } from "../island.js";
import type { JointImpulses } from "../joint-impulses.js";
import { isViolated, type Positions } from "../positions.js";
import type { DirectSolver } from "./direct.js";

/** The most steps of Newton's method on the poses in one substep. */
const STEPS = 2;

/**
 * Corrects the poses of an island all at once. Sweeps cannot lift a heavy body out of a light one, or close a loaded
 * chain. Friction takes part, or the light body would be squeezed out sideways.
 */
export class Projection {
  constructor(
    private readonly contacts: ContactRows,
    private readonly jacobians: ContactJacobians,
    private readonly joints: JointImpulses,
    private readonly positions: Positions,
    private readonly direct: DirectSolver,
    private readonly slop: number,
  ) {}

  /** Returns whether it has done the whole island. It uses the rows, so their impulses must have been kept as loads. */
  correct(island: Island, h: number, elapsed: number): boolean {
    const fits = this.direct.lifts(island);
    for (let step = 0; step < STEPS; step++) {
      const open = this.measureJoints(island, elapsed);
      if (!open && !(fits && step === 0 && this.overlaps(island))) break;
      this.aimJoints(island, h);
      if (fits) this.aimContacts(island, h, step === 0 ? PUSH_OUT_SPEED * h : 0);
      if (!this.direct.displace(island, fits, h)) return false;
    }
    return fits;
  }

  private measureJoints(island: Island, elapsed: number): boolean {
    const { rows } = this.joints;
    for (let i = island.jointBegin; i < island.jointEnd; i++) rows.evaluate(i, elapsed);
    for (let row = rows.first[island.jointBegin]; row < rows.first[island.jointEnd]; row++) {
      if (isViolated(rows.kind[row], rows.error[row])) return true;
    }
    return false;
  }

  private overlaps(island: Island): boolean {
    const { points, constraint } = this.contacts;
    for (let i = island.contactBegin; i < island.contactEnd; i++) {
      if (!this.positions.mayOverlap(i)) continue;
      points.evaluate(constraint[i]);
      for (let point = 0; point < points.count; point++) if (this.positions.excess(i, point) > 0) return true;
    }
    return false;
  }

  private aimJoints(island: Island, h: number): void {
    const { joints } = this;
    const { rows, impulse, target, least, most } = joints;
    for (let i = island.jointBegin; i < island.jointEnd; i++) {
      joints.decouple(i);
      for (let row = rows.first[i]; row < rows.first[i + 1]; row++) {
        impulse[row] = 0;
        target[row] = -rows.error[row] / h;
        if (rows.kind[row] > RowKind.upper) least[row] = most[row] = 0;
      }
      joints.decoupleRates(i, target);
    }
  }

  private aimContacts(island: Island, h: number, reach: number): void {
    const { contacts } = this;
    for (let i = island.contactBegin; i < island.contactEnd; i++) {
      contacts.points.evaluate(contacts.constraint[i]);
      this.jacobians.prepare(i);
      for (let row = contacts.first[i]; row < contacts.first[i + 1]; row++) {
        const point = row - contacts.firstPoint[i];
        const excess = point < 0 ? 0 : this.positions.excess(i, point);
        const room = point < 0 ? 0 : Math.max(contacts.gap[row], 0);
        // Aiming well within the slop keeps rounding from asking for another correction.
        contacts.data[STRIDE * row + TARGET] = (excess > 0 ? Math.min(excess + 0.75 * this.slop, reach) : -room) / h;
        contacts.data[STRIDE * row + IMPULSE] = 0;
      }
    }
  }
}
