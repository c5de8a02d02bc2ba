import { NONE } from "../constants.js";
import { RowPool } from "../memory/rows.js";
import type { Tables } from "../memory/table.js";
import type { Shape, ShapeLibrary } from "../slots/geometry.js";
import type { Contacts, Patch } from "../slots/narrow-phase.js";
import { BodyFlag } from "../state/bodies.js";
import { ColliderFlag } from "../state/colliders.js";
import { ContactFlag } from "../state/contacts.js";
import { JointFlag } from "../state/joints.js";
import type { State } from "../state/state.js";
import { activate, deactivate } from "./activity.js";
import { linkEdge, unlinkEdge } from "./edges.js";
import { contactsOf } from "./lookup.js";
import { ManifoldWriter } from "./manifold-writer.js";
import { writeMaterials } from "./materials.js";

const KIND = ContactFlag.trigger | ContactFlag.concave | ContactFlag.fixed;

/** Owns the rows of `state.contacts`. */
export class ContactRecord implements Contacts {
  private readonly pool: RowPool;
  private readonly manifolds: ManifoldWriter;

  constructor(
    private readonly state: State,
    private readonly library: ShapeLibrary,
    tables: Tables,
    private readonly announceEnd: (contact: number) => void,
  ) {
    this.pool = new RowPool(tables, state.contacts);
    this.manifolds = new ManifoldWriter(state, library, tables);
  }

  get size(): number {
    return this.pool.size;
  }

  write(contact: number, patches: readonly Patch[], count: number): void {
    this.manifolds.write(contact, patches, count);
  }

  resize(contact: number, count: number): void {
    this.manifolds.resize(contact, count);
  }

  setMaterials(manifold: number, materialA: number, materialB: number): void {
    writeMaterials(this.state, this.library, manifold, materialA, materialB);
  }

  /** Walks the shorter of the two lists, so that a floor with thousands of contacts costs nothing. */
  find(a: number, b: number): number {
    const { firstContact, contactCount } = this.state.colliders.columns;
    const { colliderA, colliderB, next } = this.state.contacts.columns;
    const own = contactCount[a] <= contactCount[b] ? a : b;
    const other = own === a ? b : a;
    for (let edge = firstContact[own]; edge !== NONE; edge = next[edge]) {
      if ((edge & 1 ? colliderA : colliderB)[edge >> 1] === other) return edge >> 1;
    }
    return NONE;
  }

  allowed(a: number, b: number): boolean {
    const { body, flags, group, mask } = this.state.colliders.columns;
    const both = flags[a] & flags[b];
    if (body[a] === body[b] || !(both & ColliderFlag.present) || both & (ColliderFlag.fixed | ColliderFlag.trigger)) {
      return false;
    }
    if (!(group[a] & mask[b]) || !(group[b] & mask[a])) return false;
    const bodyFlags = this.state.bodies.columns.flags;
    const senses = (flags[a] | flags[b]) & ColliderFlag.trigger;
    if (!senses && !((bodyFlags[body[a]] | bodyFlags[body[b]]) & BodyFlag.dynamic)) return false;
    return !this.keptApartByJoint(body[a], body[b]);
  }

  /** `a` is the lower row. May move tables. */
  create(a: number, b: number): void {
    const { state } = this;
    const contact = this.pool.take();
    const manifold = this.manifolds.create(contact);
    const contacts = state.contacts.columns;
    const { body, firstContact, contactCount } = state.colliders.columns;
    contacts.colliderA[contact] = a;
    contacts.colliderB[contact] = b;
    contacts.bodyA[contact] = body[a];
    contacts.bodyB[contact] = body[b];
    contacts.flags[contact] = ContactFlag.fresh | this.kindOf(a, b);
    contacts.manifold[contact] = manifold;
    contacts.separation[contact] = Infinity;
    contacts.activeIndex[contact] = NONE;
    linkEdge(contacts, firstContact, contactCount, a, 2 * contact);
    linkEdge(contacts, firstContact, contactCount, b, 2 * contact + 1);
    writeMaterials(state, this.library, manifold, NONE, NONE);
    activate(state.activeContacts, state.contacts, contact);
  }

  /** May move tables. */
  destroy(contact: number): void {
    const { state } = this;
    const contacts = state.contacts.columns;
    const { firstContact, contactCount } = state.colliders.columns;
    if (contacts.flags[contact] & ContactFlag.touching) this.announceEnd(contact);
    unlinkEdge(contacts, firstContact, contactCount, contacts.colliderA[contact], 2 * contact);
    unlinkEdge(contacts, firstContact, contactCount, contacts.colliderB[contact], 2 * contact + 1);
    deactivate(state.activeContacts, state.contacts, contact);
    this.manifolds.release(contacts.manifold[contact]);
    this.pool.release(contact);
  }

  /** After a change to a collider or its body: ends the contacts that it may no longer have, and updates the rest. */
  review(collider: number): void {
    const contacts = this.state.contacts.columns;
    for (const contact of contactsOf(this.state, collider)) {
      const a = contacts.colliderA[contact];
      const b = contacts.colliderB[contact];
      const kind = this.kindOf(a, b);
      if (!this.allowed(a, b) || (kind ^ contacts.flags[contact]) & ContactFlag.trigger) {
        this.destroy(contact);
        continue;
      }
      if ((kind ^ contacts.flags[contact]) & ContactFlag.concave) this.write(contact, [], 0);
      contacts.flags[contact] = (contacts.flags[contact] & ~(KIND | ContactFlag.hidden)) | kind;
      writeMaterials(this.state, this.library, contacts.manifold[contact], NONE, NONE);
    }
  }

  private kindOf(a: number, b: number): number {
    const { flags, shape } = this.state.colliders.columns;
    const { rows } = this.library;
    const either = flags[a] | flags[b];
    return (
      (either & ColliderFlag.trigger ? ContactFlag.trigger : 0) |
      (either & ColliderFlag.fixed ? ContactFlag.fixed : 0) |
      ((rows[shape[a]] as Shape).concave || (rows[shape[b]] as Shape).concave ? ContactFlag.concave : 0)
    );
  }

  private keptApartByJoint(a: number, b: number): boolean {
    const { firstJoint, jointCount } = this.state.bodies.columns;
    const { bodyA, bodyB, flags, next } = this.state.joints.columns;
    const own = jointCount[a] <= jointCount[b] ? a : b;
    const other = own === a ? b : a;
    for (let edge = firstJoint[own]; edge !== NONE; edge = next[edge]) {
      if ((edge & 1 ? bodyA : bodyB)[edge >> 1] === other && !(flags[edge >> 1] & JointFlag.collide)) return true;
    }
    return false;
  }
}
