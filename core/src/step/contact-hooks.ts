import type { Body } from "../api/body.js";
import type { Collider } from "../api/collider.js";
import { isFlipped, pairOf, pointsOf } from "../api/contact-report.js";
import { type ColliderPair, Subscribers } from "../api/events.js";
import { NONE } from "../constants.js";
import type { Vec3Like } from "../input/descriptions.js";
import { materialFields } from "../input/entries.js";
import { fields, parse } from "../input/schema.js";
import type { Kernel } from "../kernel.js";
import { type Vec3, vec3 } from "../math/vector.js";
import { ContactFlag, MANIFOLD_STRIDE } from "../state/contacts.js";

/** A patch of contact that is about to be solved. Changes to it last for this step. */
export interface PendingContact extends ColliderPair {
  /** From a to b. */
  readonly normal: Vec3;
  readonly points: Vec3[];
  /** The overlap at the deepest point. Negative while there is still a gap (m). */
  readonly depth: number;
  /** Whether a hook dropped this pair in the last step. A body halfway through a one-way platform must go on. */
  readonly wasDropped: boolean;
  /** False drops the pair: it exerts no force and does not touch. */
  enabled: boolean;
  /** Assigning it sets `staticFriction` too, unless that is assigned as well. */
  friction: number;
  staticFriction: number;
  restitution: number;
  /** Friction drives the velocity of b relative to a towards this. A conveyor belt on side a gives its velocity. */
  surfaceVelocity: Vec3Like;
}

/** Sees each contact before it is solved. It may read the world and query it, but not change it. */
export type ContactHook = (contact: PendingContact) => void;

const SURFACE_VELOCITY = fields.boundedVector(1e5);

class Pending implements PendingContact {
  readonly a: Body;
  readonly b: Body;
  readonly colliderA: Collider;
  readonly colliderB: Collider;
  readonly normal: Vec3;
  readonly points: Vec3[];
  readonly depth: number;
  enabled = true;
  friction: number;
  staticFriction: number;
  restitution: number;
  surfaceVelocity: Vec3Like = [0, 0, 0];

  constructor(
    kernel: Kernel,
    contact: number,
    manifold: number,
    readonly wasDropped: boolean,
  ) {
    const manifolds = kernel.state.manifolds.columns;
    const at = manifold * MANIFOLD_STRIDE;
    ({ a: this.a, b: this.b, colliderA: this.colliderA, colliderB: this.colliderB } = pairOf(kernel, contact));
    this.normal = vec3.scale(vec3.read(manifolds.normal, at), isFlipped(kernel.state, contact) ? -1 : 1);
    this.points = pointsOf(kernel.state, manifold);
    this.depth = -Math.min(...manifolds.separation.subarray(at, at + manifolds.pointCount[at]));
    this.friction = manifolds.friction[at];
    this.staticFriction = manifolds.staticFriction[at];
    this.restitution = manifolds.restitution[at];
  }
}

/** Runs users' contact hooks, and undoes their changes after the solver. */
export class ContactHooks {
  readonly hooks = new Subscribers<PendingContact>();
  private readonly originals: { at: number; friction: number; staticFriction: number; restitution: number }[] = [];

  constructor(private readonly kernel: Kernel) {}

  run(): void {
    const { state } = this.kernel;
    const contacts = state.contacts.columns;
    for (let i = 0; i < state.activeContacts.count; i++) {
      const contact = state.activeContacts.columns.row[i];
      const wasDropped = (contacts.flags[contact] & ContactFlag.dropped) !== 0;
      contacts.flags[contact] &= ~ContactFlag.dropped;
      if (contacts.separation[contact] === Infinity) continue;
      if (contacts.flags[contact] & (ContactFlag.trigger | ContactFlag.hidden)) continue;
      for (let manifold = contacts.manifold[contact]; manifold !== NONE; ) {
        const pending = new Pending(this.kernel, contact, manifold, wasDropped);
        if (pending.points.length > 0) this.hooks.call(pending, this.kernel.events.errors);
        try {
          this.apply(contact, manifold * MANIFOLD_STRIDE, pending);
        } catch (error) {
          this.kernel.events.errors.push(error);
        }
        manifold = state.manifolds.columns.next[manifold * MANIFOLD_STRIDE];
      }
    }
  }

  undo(): void {
    const manifolds = this.kernel.state.manifolds.columns;
    for (const { at, friction, staticFriction, restitution } of this.originals) {
      manifolds.friction[at] = friction;
      manifolds.staticFriction[at] = staticFriction;
      manifolds.restitution[at] = restitution;
      manifolds.surfaceVelocity.fill(0, at, at + 3);
    }
    this.originals.length = 0;
  }

  private apply(contact: number, at: number, pending: Pending): void {
    const { state } = this.kernel;
    const manifolds = state.manifolds.columns;
    if (!pending.enabled) {
      state.contacts.columns.flags[contact] |= ContactFlag.dropped;
      return;
    }
    const friction = manifolds.friction[at];
    const staticFriction = manifolds.staticFriction[at];
    const restitution = manifolds.restitution[at];
    const followsFriction = pending.staticFriction === staticFriction && pending.friction !== friction;
    const velocity = parse(SURFACE_VELOCITY, pending.surfaceVelocity, "surfaceVelocity");
    this.originals.push({ at, friction, staticFriction, restitution });
    manifolds.friction[at] = parse(materialFields.friction, pending.friction, "friction");
    manifolds.staticFriction[at] = followsFriction
      ? pending.friction
      : parse(materialFields.staticFriction, pending.staticFriction, "staticFriction");
    manifolds.restitution[at] = parse(materialFields.restitution, pending.restitution, "restitution");
    manifolds.surfaceVelocity.set(vec3.scale(velocity, isFlipped(state, contact) ? -1 : 1), at);
  }
}
