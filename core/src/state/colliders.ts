import { defineTable, f32, f64, i32, u32 } from "../memory/layout.js";

/** The bits of a collider's `flags`. */
export const ColliderFlag = {
  /** It is in the world: not removed, disabled or diverged. */
  present: 1,
  /** Its body is static. */
  fixed: 2,
  trigger: 4,
  /** Its box changed since the last broad phase. */
  moved: 8,
  /** It is new to its row, or its filter changed: the broad phase must report all of its pairs. */
  renewed: 16,
} as const;

/** Where the corners of a box start among its eight numbers. The fourth number of each is zero. */
export const Box = { min: 0, max: 4, stride: 8 } as const;

/** Colliders. A pose is a position followed by a rotation. */
export const COLLIDERS = defineTable({
  name: "colliders",
  role: "state",
  columns: {
    id: u32(),
    /** Of {@link ColliderFlag}. */
    flags: u32(),
    body: i32(),
    /** The body's next collider. */
    next: i32(),
    /** A row of `shapes`. */
    shape: i32(),
    /** In the body's frame. */
    localPose: f64(7),
    /** In the world. */
    pose: f64(7),
    /** The fat box, laid out as {@link Box}. It is finite, and clears the shape by half the speculative distance. */
    box: f32(8),
    /** How far the surface may travel before the fat box needs a look. */
    slack: f64(),
    density: f64(),
    friction: f64(),
    /** Negative while it follows `friction`. */
    staticFriction: f64(),
    rollingFriction: f64(),
    restitution: f64(),
    /** The rules for friction and restitution, as places in `COMBINE_RULES`, or `NONE`. */
    combine: i32(2),
    group: u32(),
    mask: u32(),
    /** The first edge (twice the row, plus 1 on side b) of the collider's contacts. */
    firstContact: i32(),
    contactCount: i32(),
  },
});

/** The distinct shapes in use. Their geometry never changes, so the state holds only its digest. */
export const SHAPES = defineTable({
  name: "shapes",
  role: "state",
  columns: {
    digest: u32(2),
    /** The number of colliders that have it. Zero in a free row. */
    users: i32(),
  },
});
