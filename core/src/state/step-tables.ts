import { defineTable, f64, i32 } from "../memory/layout.js";

/**
 * The bodies that take part in this step, densely. A row here is called a mover. First come the dynamic bodies that
 * have a contact or a joint, then the other awake bodies, then the resting ones that a constraint refers to. Kinematic
 * and resting movers have zero inverse mass and inertia, so a solver needs no special case for them.
 */
export const MOVERS = defineTable({
  name: "movers",
  role: "scratch",
  columns: {
    body: i32(),
    /** The centre of mass, then a rotation vector in world axes that `Dynamics.turn` has yet to apply to `rotation`. */
    position: f64(6),
    /** Linear, then angular. */
    velocity: f64(6),
    rotation: f64(4),
    /** Along each world axis: zero along a locked one. */
    inverseMass: f64(3),
    /** In world axes (xx, yy, zz, xy, xz, yz), locks included. As at the step's start, or `Dynamics.updateInertia`. */
    inverseInertia: f64(6),
  },
});

/** The mover of each body, by the body's row. `NONE` for one that takes no part, and outside the solver's stage. */
export const BODY_MOVERS = defineTable({ name: "bodyMovers", role: "scratch", columns: { mover: i32() } });

/** The manifolds to solve in this step. Each has at least one point and one dynamic body. */
export const CONTACT_CONSTRAINTS = defineTable({
  name: "contactConstraints",
  role: "scratch",
  columns: { manifold: i32(), moverA: i32(), moverB: i32() },
});

/** The joints to solve in this step. The bodies of the joints that a gear couples have movers too. */
export const JOINT_CONSTRAINTS = defineTable({
  name: "jointConstraints",
  role: "scratch",
  columns: { joint: i32(), moverA: i32(), moverB: i32() },
});
