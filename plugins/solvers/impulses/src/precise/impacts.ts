import { RESTITUTION_THRESHOLD, type State } from "@trunnion/core";
import { RowKind } from "@trunnion/joints";
import { type ContactRows, IMPACT, IMPULSE, STRIDE, TARGET, TOUCHING_GAP } from "../contact-rows.js";
import type { Island } from "../island.js";
import type { JointImpulses } from "../joint-impulses.js";
import type { Restitution } from "../restitution.js";
import type { Velocities } from "../velocities.js";

/** The target of a row that takes no part in a solve. It is finite, so that it can be multiplied by a mass of zero. */
export const LEFT_OUT = -1e100;

/** Nothing bounces that approaches slower than this (m/s). */
const SLOWEST_IMPACT = 0.005;

/** A point bounces only if it is faster than what closes its gap makes it in this time, or it would never rest (s). */
const SETTLING_TIME = 0.05;

/** The rounds of an island stop once they have visited this many manifolds, which bounds the cost in a large pile. */
const MOST_VISITS = 20_000;

/**
 * Generalized reflections (Smith et al. 2012). The points that approach are reflected together, without friction.
 * That sets others approaching, and so on until none does: a blow travels down Newton's cradle, and a break stays
 * symmetric. Each point has its own restitution. Joints and dead contacts hold in every round. What is left after the
 * last round, and friction, go to the ordinary solve.
 */
export class Impacts {
  constructor(
    private readonly state: State,
    private readonly contacts: ContactRows,
    private readonly joints: JointImpulses,
    private readonly restitution: Restitution,
    private readonly velocities: Velocities,
    private readonly rounds: number,
  ) {}

  /** Applies an island's impacts to `v`, the velocities before the kick. It leaves the rows aimed as it found them. */
  propagate(island: Island, v: Float64Array, h: number, dt: number): void {
    const { contacts, joints } = this;
    const { contactBegin, contactEnd, jointBegin, jointEnd } = island;
    if (!this.isStruck(island, v, h)) return;
    const rounds = Math.min(this.rounds, Math.ceil(MOST_VISITS / (contactEnd - contactBegin)));
    for (let round = 0; round === 0 || (round < rounds && this.isStruck(island, v, h)); round++) {
      this.aimContacts(island, v, h);
      this.aimJoints(island, v, h);
      this.velocities.solve(island, false, v);
      for (let at = STRIDE * contacts.first[contactBegin]; at < STRIDE * contacts.first[contactEnd]; at += STRIDE) {
        contacts.data[at + IMPACT] += contacts.data[at + IMPULSE];
      }
      for (let i = jointBegin; i < jointEnd; i++) joints.rows.addReaction(i, joints.impulse, 1 / dt);
    }
    contacts.aim(contactBegin, contactEnd, h);
    joints.aim(jointBegin, jointEnd, h);
  }

  private isStruck(island: Island, v: Float64Array, h: number): boolean {
    const { contacts } = this;
    const { restitution } = this.state.manifolds.columns;
    for (let i = island.contactBegin; i < island.contactEnd; i++) {
      if (restitution[contacts.manifold[i]] === 0) continue;
      for (let row = contacts.firstPoint[i]; row < contacts.first[i + 1]; row++) {
        if (this.bounces(row, contacts.rate(i, row, v), h)) return true;
      }
    }
    return false;
  }

  private bounces(row: number, rate: number, h: number): boolean {
    if (rate > -SLOWEST_IMPACT || !this.contacts.moves(row)) return false;
    // A point's own load hides the acceleration that it holds off.
    const pressed = this.restitution.closing[row] + this.contacts.deceleration(row) / h;
    return -rate > Math.min(SETTLING_TIME * pressed, RESTITUTION_THRESHOLD) && this.restitution.lands(row, rate, h);
  }

  private aimContacts(island: Island, v: Float64Array, h: number): void {
    const { contacts } = this;
    const { data } = contacts;
    const { restitution } = this.state.manifolds.columns;
    for (let i = island.contactBegin; i < island.contactEnd; i++) {
      const coefficient = restitution[contacts.manifold[i]];
      for (let row = contacts.first[i]; row < contacts.first[i + 1]; row++) {
        const at = STRIDE * row;
        data[at + IMPULSE] = 0;
        if (row < contacts.firstPoint[i]) continue;
        const rate = contacts.rate(i, row, v);
        if (coefficient === 0) {
          // A point that is opening may be turned back as far as a bounce would, which adds no energy.
          data[at + TARGET] = Math.min((TOUCHING_GAP - contacts.gap[row]) / h, -rate, 0);
        } else if (!this.bounces(row, rate, h)) data[at + TARGET] = LEFT_OUT;
        else
          data[at + TARGET] =
            data[at + IMPACT] > 0 ? -coefficient * rate : this.restitution.rebound(row, rate, coefficient, h);
      }
    }
  }

  /** Equalities and limits keep their rates. In no time, motors and friction give no impulse. */
  private aimJoints(island: Island, v: Float64Array, h: number): void {
    const { rows, impulse, target, least, most } = this.joints;
    for (let row = rows.first[island.jointBegin]; row < rows.first[island.jointEnd]; row++) {
      const rate = rows.rate(row, v);
      const kind = rows.kind[row];
      impulse[row] = 0;
      if (kind === RowKind.lower) target[row] = Math.min(-Math.max(rows.error[row], 0) / h, rate);
      else if (kind === RowKind.upper) target[row] = Math.max(-Math.min(rows.error[row], 0) / h, rate);
      else if (kind === RowKind.equality) target[row] = rate;
      else least[row] = most[row] = 0;
    }
  }
}
