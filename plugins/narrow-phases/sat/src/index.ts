/**
 * A narrow phase of separating axes: faces and pairs of edges, with each contact's last axis tried first. Spheres,
 * capsules, cylinders and cones stay truly round, and take the axis between their nearest or deepest points.
 * @module sat
 */
import { collisionKits, createPairCollider, type PairCollider } from "@trunnion/collision";
import {
  ContactFlag,
  defineNarrowPhase,
  type NarrowPhase,
  type Services,
  STATE,
  type State,
  TABLES,
  type TableOf,
} from "@trunnion/core";
import { AXES, CachedAxes } from "./cached-axes.js";

class SatNarrowPhase implements NarrowPhase {
  private readonly state: State;
  private readonly table: TableOf<typeof AXES>;
  private readonly finder: CachedAxes;
  private readonly pairs: PairCollider;

  constructor(services: Services) {
    this.state = services.resolve(STATE);
    this.table = services.resolve(TABLES).create(AXES);
    this.finder = new CachedAxes(this.table);
    this.pairs = createPairCollider(services, this.finder);
  }

  collide(): void {
    const { table, finder, pairs } = this;
    const { activeContacts, contacts } = this.state;
    if (table.count < contacts.count) table.resize(contacts.count);
    // Storing a contact may move tables, so the columns are fetched for each.
    for (let i = 0; i < activeContacts.count; i++) {
      const contact = activeContacts.columns.row[i];
      if (contacts.columns.flags[contact] & ContactFlag.fresh) table.clear(contact);
      finder.contact = contact;
      pairs.collide(contact);
    }
  }

  timeOfImpact(colliderA: number, colliderB: number, target: number, limit: number): number {
    return this.pairs.timeOfImpact(colliderA, colliderB, target, limit);
  }
}

/** The `sat` narrow phase. */
export const sat = defineNarrowPhase({
  name: "sat",
  description: "Separating axes of faces and edge pairs, pruned on the Gauss map (Gregorius 2013), with a cached axis.",
  kits: collisionKits,
  useFactory: (services) => new SatNarrowPhase(services),
});
