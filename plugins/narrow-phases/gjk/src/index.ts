/**
 * A narrow phase of GJK, EPA and face clipping, which works out every contact afresh in every step.
 * @module gjk
 */
import { collisionKits, PAIR_COLLIDER, type PairCollider } from "@trunnion/collision";
import { defineNarrowPhase, inject, injectable, type NarrowPhase, STATE, type State } from "@trunnion/core";

@injectable()
class GjkNarrowPhase implements NarrowPhase {
  constructor(
    @inject(STATE) private readonly state: State,
    @inject(PAIR_COLLIDER) private readonly pairs: PairCollider,
  ) {}

  collide(): void {
    const { activeContacts } = this.state;
    // Storing a contact may move tables, so the list is fetched for each.
    for (let i = 0; i < activeContacts.count; i++) this.pairs.collide(activeContacts.columns.row[i]);
  }

  timeOfImpact(colliderA: number, colliderB: number, target: number, limit: number): number {
    return this.pairs.timeOfImpact(colliderA, colliderB, target, limit);
  }
}

/** The `gjk` narrow phase. */
export const gjk = defineNarrowPhase({
  name: "gjk",
  description: "Distance by Gilbert, Johnson and Keerthi (1988), depth by EPA, and points by clipping faces.",
  kits: collisionKits,
  useClass: GjkNarrowPhase,
});
