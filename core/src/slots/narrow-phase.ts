import { NONE } from "../constants.js";
import { token } from "../di.js";
import { MANIFOLD_POINTS } from "../state/contacts.js";

/** Gives the contact points of pairs of colliders, for every pair of shapes. */
export interface NarrowPhase {
  /**
   * Brings every contact listed in `state.activeContacts` up to date with the colliders' `pose`. Points exist while
   * their gap is under `SPECULATIVE_DISTANCE`.
   *
   * {@link Contacts.write} stores the result. A plugin may instead write the tables in place, to the same effect: the
   * manifold's `normal`, `pointCount`, `armA`, `armB`, `separation` and `feature`, each point's `normalLoad` carried over
   * from the point that it continues, every load zero once no point is left, and the contact's `separation`.
   *
   * What it remembers of a contact goes in a `cache` table, where a row of zeros must mean that nothing is known.
   */
  collide(): void;

  /**
   * Comes before the broad phase in each step of a world with threads. The poses are final, so a plugin can `start` a job
   * on the contacts that are active now. While that runs the kernel only adds contacts. It then finishes the job, ends
   * some contacts and reorders the rest. The result of `collide` must be the same as without this.
   */
  anticipate?(): void;

  /**
   * The fraction of the step, up to `limit`, at which two colliders first come within `target` metres of each other,
   * as their bodies go from `previousCenter` and `previousRotation` to `center` and `rotation`. `Infinity` if they do
   * not. Parts that start that close count only if they would pass through each other. A graze that stays shallow
   * need not count. Continuous collision asks it of the few pairs with a fast body. A body that is not awake stands
   * still. It may move tables.
   */
  timeOfImpact(colliderA: number, colliderB: number, target: number, limit: number): number;
}

/** The narrow phase that the world has at the time of each call. */
export const NARROW_PHASE = token<NarrowPhase>("narrowPhase");

/** A manifold as a narrow phase works it out, in world space. */
export class Patch {
  /** A unit vector from a to b. */
  readonly normal = new Float64Array(3);
  count = 0;
  /** x, y, z of each point, midway between the surfaces. */
  readonly points = new Float64Array(3 * MANIFOLD_POINTS);
  readonly separations = new Float64Array(MANIFOLD_POINTS);
  readonly features = new Uint32Array(MANIFOLD_POINTS);
  /** The place in shape a's `materials` of the triangles that are touched, or `NONE`. */
  materialA = NONE;
  materialB = NONE;
}

/** The kernel's record of contacts. */
export interface Contacts {
  /**
   * Makes the first `count` of `patches` the manifolds of a contact. Each inherits the loads of the old manifold with
   * the nearest normal, and each point those of the point with its feature id, or else of one close by. With more than
   * one patch it may move tables.
   */
  write(contact: number, patches: readonly Patch[], count: number): void;
  /**
   * For a plugin that writes in place: gives a contact with a concave shape `count` manifolds, and at least one. It
   * releases the last ones, or adds empty ones with the colliders' materials. Unless the contact has no point at all,
   * each must have one by the end of `collide`. May move tables.
   */
  resize(contact: number, count: number): void;
  /** For a plugin that writes in place: gives a manifold the materials of triangles, as in {@link Patch}. */
  setMaterials(manifold: number, materialA: number, materialB: number): void;
  /** The contact of two colliders, or `NONE`. */
  find(colliderA: number, colliderB: number): number;
  /** Whether the bodies' types, the colliders' groups and masks, and any joint let two colliders have a contact. */
  allowed(colliderA: number, colliderB: number): boolean;
}

/** The world's {@link Contacts}. */
export const CONTACT_RECORD = token<Contacts>("contacts");
