import { NONE } from "../constants.js";
import { Scratch } from "../memory/scratch.js";
import { ABSENT, type Activity, deactivate } from "../model/activity.js";
import { BodyFlag } from "../state/bodies.js";
import { ContactFlag, MANIFOLD_STRIDE } from "../state/contacts.js";
import { JointFlag } from "../state/joints.js";
import type { State } from "../state/state.js";

/** A contact with one of these exerts no force. */
export const UNSOLVED = ContactFlag.trigger | ContactFlag.hidden | ContactFlag.dropped;

/** Stands for the mover of an awake body with a constraint, until it gets its number. */
const HELD = -2;

/**
 * Lists the step's movers and constraints. Movers are numbered in the order of the awake bodies, so that loops over them
 * go through the bodies' columns in order too.
 */
export class ConstraintStage {
  constrained = 0;
  moving = 0;
  /** Resting movers are numbered up from `moving`. */
  private end = 0;
  private readonly scratch = new Scratch();
  private readonly disturbed: number[] = [];
  /** Fresh contacts with no awake body, which were active only to be looked at once. */
  private readonly idle: number[] = [];

  constructor(
    private readonly state: State,
    private readonly activity: Activity,
  ) {}

  /** `hooked` says that the contacts' `dropped` flags are this step's. */
  gather(hooked: boolean): void {
    // Meeting a sleeper changes who is awake. That is rare, so the lists are then simply made again.
    for (this.list(hooked); this.disturbed.length > 0; this.list(hooked)) {
      this.forgetMovers();
      for (const body of this.disturbed.splice(0)) this.activity.wake(body);
    }
  }

  /** Ends the stage, once nothing needs `bodyMovers` or the idle contacts. */
  release(): void {
    const { state } = this;
    this.forgetMovers();
    for (const contact of this.idle) {
      if (this.activity.hasAwakeEnd(state.contacts.columns, contact)) continue;
      deactivate(state.activeContacts, state.contacts, contact);
    }
    this.idle.length = 0;
  }

  private forgetMovers(): void {
    const { mover } = this.state.bodyMovers.columns;
    const { body } = this.state.movers.columns;
    const { end } = this;
    this.end = 0;
    for (let i = 0; i < end; i++) mover[body[i]] = NONE;
  }

  private list(hooked: boolean): void {
    const { state } = this;
    const { bodyMovers, awake } = state;
    const known = bodyMovers.count;
    if (known < state.bodies.count) {
      bodyMovers.resize(state.bodies.count);
      bodyMovers.columns.mover.fill(NONE, known);
    }
    state.movers.count = 0;
    state.contactConstraints.count = 0;
    state.jointConstraints.count = 0;
    const ends = 2 * state.activeContacts.count + 4 * state.activeJoints.count;
    state.movers.reserve(Math.min(state.bodies.count, awake.count + ends));
    state.contactConstraints.reserve(state.manifolds.count);
    state.jointConstraints.reserve(state.activeJoints.count);

    this.constrained = 0;
    this.moving = awake.count;
    this.end = awake.count;
    state.contactConstraints.count = this.listContacts(
      hooked ? ContactFlag.fresh : ContactFlag.fresh | ContactFlag.dropped,
    );
    state.jointConstraints.count = this.listJoints();
    this.numberAwake();
    this.renumber(state.contactConstraints);
    this.renumber(state.jointConstraints);
    state.movers.count = this.end;
  }

  /** Notes that a body has a constraint. The lists name bodies by their rows until `renumber`. */
  private hold(body: number): number {
    const { state } = this;
    const { mover } = state.bodyMovers.columns;
    if (mover[body] !== NONE) return body;
    const flags = state.bodies.columns.flags[body];
    if (!(flags & BodyFlag.awake)) {
      state.movers.columns.body[this.end] = body;
      mover[body] = this.end++;
      if (flags & BodyFlag.dynamic) this.disturbed.push(body);
    } else if (flags & BodyFlag.dynamic) {
      mover[body] = HELD;
      this.constrained++;
    }
    return body;
  }

  private numberAwake(): void {
    const { mover } = this.state.bodyMovers.columns;
    const { body } = this.state.movers.columns;
    const { row } = this.state.awake.columns;
    for (let i = 0, held = 0, free = this.constrained, end = this.moving; i < end; i++) {
      const own = mover[row[i]] === HELD ? held++ : free++;
      body[own] = row[i];
      mover[row[i]] = own;
    }
  }

  private renumber(constraints: State["contactConstraints" | "jointConstraints"]): void {
    const { mover } = this.state.bodyMovers.columns;
    const { moverA, moverB } = constraints.columns;
    for (let i = 0, end = constraints.count; i < end; i++) {
      moverA[i] = mover[moverA[i]];
      moverB[i] = mover[moverB[i]];
    }
  }

  /** Lists the active contacts that exert a force, and clears the `expired` flags of all. */
  private listSolid(solid: Int32Array, expired: number): number {
    const { state } = this;
    const { row } = state.activeContacts.columns;
    const contacts = state.contacts.columns;
    const { flags, separation } = contacts;
    let count = 0;
    for (let i = 0, end = state.activeContacts.count; i < end; i++) {
      const contact = row[i];
      const bits = flags[contact];
      if (bits & expired) {
        if (!this.activity.hasAwakeEnd(contacts, contact)) this.idle.push(contact);
        flags[contact] = bits & ~expired;
      }
      // No branch, since which pairs have points cannot be predicted.
      solid[count] = contact;
      count += +(separation[contact] < Infinity) & +((bits & ~expired & UNSOLVED) === 0);
    }
    return count;
  }

  private listContacts(expired: number): number {
    const { state } = this;
    const { flags, bodyA, bodyB, manifold: firstManifold } = state.contacts.columns;
    const { next, pointCount } = state.manifolds.columns;
    const { manifold, moverA, moverB } = state.contactConstraints.columns;
    const { mover } = state.bodyMovers.columns;
    const solid = this.scratch.int32("solid", state.activeContacts.capacity);
    let count = 0;
    for (let i = 0, end = this.listSolid(solid, expired); i < end; i++) {
      const contact = solid[i];
      const a = bodyA[contact];
      const b = bodyB[contact];
      if (mover[a] === NONE) this.hold(a);
      if (mover[b] === NONE) this.hold(b);
      const several = flags[contact] & ContactFlag.concave;
      for (let patch = firstManifold[contact]; patch !== NONE; ) {
        manifold[count] = patch;
        moverA[count] = a;
        moverB[count] = b;
        // Mending seams may have emptied one of several.
        if (!several || pointCount[patch * MANIFOLD_STRIDE] > 0) count++;
        patch = several ? next[patch * MANIFOLD_STRIDE] : NONE;
      }
    }
    return count;
  }

  private listJoints(): number {
    const { state } = this;
    const { row } = state.activeJoints.columns;
    const { flags, bodyA, bodyB, geared } = state.joints.columns;
    const bodyFlags = state.bodies.columns.flags;
    const { joint, moverA, moverB } = state.jointConstraints.columns;
    let count = 0;
    for (let i = 0, end = state.activeJoints.count; i < end; i++) {
      const own = row[i];
      const isGear = geared[2 * own] !== NONE;
      let either = bodyFlags[bodyA[own]] | bodyFlags[bodyB[own]];
      if (isGear) either |= bodyFlags[bodyA[geared[2 * own]]] | bodyFlags[bodyA[geared[2 * own + 1]]];
      if (either & ABSENT || !(either & BodyFlag.dynamic)) continue;
      if (flags[own] & JointFlag.link) {
        this.disturbIfAsleep(bodyA[own]);
        this.disturbIfAsleep(bodyB[own]);
        continue;
      }
      joint[count] = own;
      moverA[count] = this.hold(bodyA[own]);
      moverB[count++] = this.hold(bodyB[own]);
      if (isGear) for (let side = 0; side < 2; side++) this.hold(bodyA[geared[2 * own + side]]);
    }
    return count;
  }

  private disturbIfAsleep(body: number): void {
    const flags = this.state.bodies.columns.flags[body];
    if (flags & BodyFlag.dynamic && !(flags & BodyFlag.awake)) this.disturbed.push(body);
  }
}
