import { NONE } from "../constants.js";
import { append, type RowList, swapRemove } from "../memory/rows.js";
import { BodyFlag } from "../state/bodies.js";
import { ContactFlag } from "../state/contacts.js";
import type { State } from "../state/state.js";
import { collidersOf, contactsOf, jointsOf } from "./lookup.js";

/** A body with one of these is out of the simulation. */
export const ABSENT = BodyFlag.disabled | BodyFlag.diverged;

interface Listed {
  readonly columns: { readonly activeIndex: Int32Array };
}

export function activate(list: RowList, table: Listed, row: number): void {
  if (table.columns.activeIndex[row] !== NONE) return;
  const index = append(list, row);
  table.columns.activeIndex[row] = index;
}

export function deactivate(list: RowList, table: Listed, row: number): void {
  const { activeIndex } = table.columns;
  if (activeIndex[row] === NONE) return;
  swapRemove(list, activeIndex[row], activeIndex);
  activeIndex[row] = NONE;
}

/** Keeps the dense lists of awake bodies and of their contacts and joints. Any of its calls may move tables. */
export class Activity {
  constructor(
    private readonly state: State,
    private readonly announce: (type: "sleep" | "wake", body: number) => void,
  ) {}

  isAsleep(body: number): boolean {
    return (this.state.bodies.columns.flags[body] & (BodyFlag.awake | BodyFlag.static | ABSENT)) === 0;
  }

  /** Wakes a body's island, and starts the body's wait for sleep again. */
  wake(body: number): void {
    const bodies = this.state.bodies.columns;
    bodies.stillTime[body] = 0;
    for (let member = body; member !== NONE && this.isAsleep(member); ) {
      const next = bodies.nextSleeper[member];
      this.enlist(member);
      this.announce("wake", member);
      member = next;
    }
  }

  wakeAll(): void {
    for (let body = 0; body < this.state.bodies.count; body++) {
      if (this.state.bodies.columns.flags[body] !== 0) this.wake(body);
    }
  }

  /** After a change to a collider: wakes what it touches, and has the narrow phase look at its pairs afresh. */
  disturbCollider(collider: number): void {
    const { state } = this;
    const contacts = state.contacts.columns;
    for (const contact of contactsOf(state, collider)) {
      contacts.flags[contact] |= ContactFlag.fresh;
      activate(state.activeContacts, state.contacts, contact);
      if (contacts.separation[contact] === Infinity || contacts.flags[contact] & ContactFlag.trigger) continue;
      this.wake(contacts.bodyA[contact]);
      this.wake(contacts.bodyB[contact]);
    }
  }

  /** After a change to a body: wakes it and whatever it touches or is jointed to. */
  disturb(body: number): void {
    this.wake(body);
    for (const collider of collidersOf(this.state, body)) this.disturbCollider(collider);
    for (const joint of jointsOf(this.state, body)) this.disturbJoint(joint);
  }

  disturbJoint(joint: number): void {
    const joints = this.state.joints.columns;
    this.wake(joints.bodyA[joint]);
    this.wake(joints.bodyB[joint]);
  }

  /** Lists a body as awake, unless it is so already or cannot be. */
  enlist(body: number): void {
    if (!this.isAsleep(body)) return;
    const { state } = this;
    const bodies = state.bodies.columns;
    const index = append(state.awake, body);
    bodies.awakeIndex[body] = index;
    bodies.flags[body] |= BodyFlag.awake;
    bodies.nextSleeper[body] = NONE;
    bodies.stillTime[body] = 0;
    for (const collider of collidersOf(state, body)) {
      for (const contact of contactsOf(state, collider)) activate(state.activeContacts, state.contacts, contact);
    }
    for (const joint of jointsOf(state, body)) activate(state.activeJoints, state.joints, joint);
  }

  /** Takes a body off the list of awake ones, if it is there, along with what it alone kept active. */
  delist(body: number): void {
    const { state } = this;
    const bodies = state.bodies.columns;
    if (!(bodies.flags[body] & BodyFlag.awake)) return;
    swapRemove(state.awake, bodies.awakeIndex[body], bodies.awakeIndex);
    bodies.awakeIndex[body] = NONE;
    bodies.flags[body] &= ~BodyFlag.awake;
    bodies.force.fill(0, 6 * body, 6 * body + 6);
    bodies.previousCenter.set(bodies.center.subarray(3 * body, 3 * body + 3), 3 * body);
    bodies.previousRotation.set(bodies.rotation.subarray(4 * body, 4 * body + 4), 4 * body);
    const contacts = state.contacts.columns;
    for (const collider of collidersOf(state, body)) {
      for (const contact of contactsOf(state, collider)) {
        if (contacts.flags[contact] & ContactFlag.fresh || this.hasAwakeEnd(contacts, contact)) continue;
        deactivate(state.activeContacts, state.contacts, contact);
      }
    }
    for (const joint of jointsOf(state, body)) {
      if (!this.hasAwakeEnd(state.joints.columns, joint)) deactivate(state.activeJoints, state.joints, joint);
    }
  }

  /** Puts one body of an island to sleep. `next` follows it round the island's ring. */
  sleep(body: number, next: number): void {
    this.delist(body);
    const bodies = this.state.bodies.columns;
    bodies.velocity.fill(0, 6 * body, 6 * body + 6);
    bodies.nextSleeper[body] = next;
    this.announce("sleep", body);
  }

  hasAwakeEnd(pairs: { readonly bodyA: Int32Array; readonly bodyB: Int32Array }, row: number): boolean {
    const { flags } = this.state.bodies.columns;
    return ((flags[pairs.bodyA[row]] | flags[pairs.bodyB[row]]) & BodyFlag.awake) !== 0;
  }
}
