import { defineTable, f32, i32, u32 } from "../memory/layout.js";

/** The bits of a contact's `flags`. */
export const ContactFlag = {
  /** The pair is new, or one of its colliders was changed: what a narrow phase remembers of this row is void. */
  fresh: 1,
  /** One collider is a trigger. Only the sign of `separation` matters, and it must be exact. */
  trigger: 2,
  /** One shape is a mesh or a heightfield. */
  concave: 4,
  /** One body is static. */
  fixed: 8,
  /** Its start has been announced, and its end has not. */
  touching: 16,
  /** It lies on a seam between static colliders, and is left out of this step. */
  hidden: 32,
  /** A user's hook left it out of this step. */
  dropped: 64,
} as const;

/** Pairs of colliders that may collide and whose fat boxes overlap. */
export const CONTACTS = defineTable({
  name: "contacts",
  role: "state",
  columns: {
    /** The lower row of the two. */
    colliderA: i32(),
    colliderB: i32(),
    bodyA: i32(),
    bodyB: i32(),
    /** Of {@link ContactFlag}. */
    flags: u32(),
    /** The first of its manifolds. There is always one, and more only if a shape is concave. */
    manifold: i32(),
    /** The least separation of its points, or `Infinity` when it has none. */
    separation: f32(),
    /** The neighbouring edges in the lists of colliders a and b. */
    next: i32(2),
    previous: i32(2),
    /** Its place in `activeContacts`, or `NONE`. */
    activeIndex: i32(),
  },
});

/** The most points that a manifold holds. */
export const MANIFOLD_POINTS = 4;

/**
 * Patches of contact: up to four points that share a normal. All vectors are in world axes, and forces act on b.
 * The table is packed: in every column, row `m` starts at `m * MANIFOLD_STRIDE`.
 *
 * Loads are the forces of the last substep. Being forces, they can start any solver at any substep.
 */
export const MANIFOLDS = defineTable({
  name: "manifolds",
  role: "state",
  packed: true,
  columns: {
    /** A unit vector from a to b. */
    normal: f32(3),
    pointCount: i32(),
    friction: f32(),
    staticFriction: f32(),
    restitution: f32(),
    /** Rolling is resisted by a torque of up to this length times the normal force (m). */
    rollingArm: f32(),
    /** Friction drives the velocity of b relative to a towards this, as on a conveyor belt. */
    surfaceVelocity: f32(3),
    /** The contact's next manifold. */
    next: i32(),
    /** The impulse of the whole last step, friction included. Written by the solver. */
    impulse: f32(3),
    contact: i32(),
    /** The force of friction (N). */
    frictionLoad: f32(3),
    /** The torque of friction about the normal (N m). */
    twistLoad: f32(),
    /** The gap at each point, negative where the shapes overlap. */
    separation: f32(MANIFOLD_POINTS),
    /** The normal force at each point (N). */
    normalLoad: f32(MANIFOLD_POINTS),
    /** Names the features that make each point, so that it is known again in the next step. */
    feature: u32(MANIFOLD_POINTS),
    /** Each point, midway between the surfaces, from the centre of mass of a: x, y, z for each. */
    armA: f32(3 * MANIFOLD_POINTS),
    /** The same points from the centre of mass of b. */
    armB: f32(3 * MANIFOLD_POINTS),
    /** The torque of rolling friction (N m). */
    rollingLoad: f32(4),
    /** Zeros, which make a row exactly four lines of the processor's cache. */
    padding: f32(4),
  },
});

/** The distance between rows in every column of {@link MANIFOLDS}. */
export const MANIFOLD_STRIDE = MANIFOLDS.stride.normal;
