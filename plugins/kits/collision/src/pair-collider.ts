import {
  CONTACT_RECORD,
  ContactFlag,
  type Contacts,
  NONE,
  type Services,
  SHAPE_LIBRARY,
  type ShapeLibrary,
  STATE,
  type State,
  token,
} from "@trunnion/core";
import type { Geometry } from "@trunnion/shapes";
import type { AxisFinder } from "./convex/axis.js";
import { TimeOfImpact } from "./motion/time-of-impact.js";
import { PairSearch } from "./pair-search.js";
import { ShapeCollider } from "./shape-collider.js";

/** A narrow phase for one pair at a time, of any two shapes. It remembers nothing between calls. */
export interface PairCollider {
  /** Brings one contact up to date, through `Contacts.write`. May move tables. */
  collide(contact: number): void;
  /** As `NarrowPhase.timeOfImpact`. A graze that never gets deep is no impact. */
  timeOfImpact(colliderA: number, colliderB: number, target: number, limit: number): number;
}

/** The world's {@link PairCollider}, which works by GJK and EPA. */
export const PAIR_COLLIDER = token<PairCollider>("pairCollider");

/** Makes a {@link PairCollider} that compares convex parts, triangles among them, by a method of the caller's. */
export function createPairCollider(services: Services, finder: AxisFinder): PairCollider {
  const state = services.resolve(STATE);
  return new TablePairCollider(state, services.resolve(SHAPE_LIBRARY), services.resolve(CONTACT_RECORD), finder);
}

class TablePairCollider implements PairCollider {
  // Made at first use, since many worlds never need them.
  private shapes: ShapeCollider | undefined;
  private search: PairSearch | undefined;
  private impacts: TimeOfImpact | undefined;

  constructor(
    private readonly state: State,
    private readonly library: ShapeLibrary,
    private readonly record: Contacts,
    private readonly finder: AxisFinder,
  ) {}

  collide(contact: number): void {
    const { colliderA, colliderB, flags } = this.state.contacts.columns;
    const { shape, pose } = this.state.colliders.columns;
    const a = colliderA[contact];
    const b = colliderB[contact];
    const shapeA = this.library.rows[shape[a]] as Geometry;
    const shapeB = this.library.rows[shape[b]] as Geometry;
    this.shapes ??= new ShapeCollider(this.finder);
    const { patches } = this.shapes;
    if (!(flags[contact] & ContactFlag.trigger)) {
      this.record.write(contact, patches, this.shapes.collide(shapeA, shapeB, pose, 7 * a, 7 * b));
      return;
    }
    this.search ??= new PairSearch();
    const inside = this.search.overlap(shapeA, pose, 7 * a, shapeB, pose, 7 * b);
    const patch = patches[0];
    if (inside) {
      // A triangle that cuts through another has no depth, but it is inside all the same.
      const separation = this.search.describe(patch.points, patch.normal);
      patch.separations[0] = shapeA.concave || shapeB.concave ? Math.min(separation, -1e-9) : separation;
      patch.count = 1;
      patch.features[0] = 0;
      patch.materialA = NONE;
      patch.materialB = NONE;
    }
    this.record.write(contact, patches, inside ? 1 : 0);
  }

  timeOfImpact(colliderA: number, colliderB: number, target: number, limit: number): number {
    this.impacts ??= new TimeOfImpact(this.state, this.library);
    return this.impacts.find(colliderA, colliderB, target, limit);
  }
}
