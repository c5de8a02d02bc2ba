import { defineTable, f32, f64, i32 } from "@trunnion/core";

/** The points of all of a system's objects. Each object has one range of rows. */
export const POINTS = defineTable({
  name: "points",
  role: "state",
  columns: {
    position: f64(3),
    velocity: f64(3),
    mass: f64(),
    /** Zero for a point that is pinned or follows another. */
    inverseMass: f32(),
  },
});

/**
 * The points that are being stepped, in 32 bits and relative to `Workbench.origin`. A system's own module binds this
 * table. The fourth lane of a vector is zero unless said otherwise.
 */
export const WORK = defineTable({
  name: "work",
  role: "scratch",
  columns: {
    /** What constraints correct. The fourth lane is the inverse mass. */
    position: f32(4),
    /** The position at the start of the substep, with the same fourth lane. */
    previous: f32(4),
    /** The position before any correction, likewise. Moving it along with `position` gives a point no velocity. */
    predicted: f32(4),
    velocity: f32(4),
    /** Of gravity and fields. The fourth lane is the share of its velocity that a point keeps in a substep. */
    acceleration: f32(4),
    /** The velocity of the air, then its density. It is filled only while `Workbench.windy`. */
    wind: f32(4),
    /** The centre and the radius of the ball within which the point's list of contacts holds. A tied point's is infinite. */
    ball: f32(4),
    /** The first of its rows in {@link POINT_CONTACTS}, and one past the last. */
    contacts: i32(2),
  },
});

/** The convex shapes and the triangles that each working point may touch. */
export const POINT_CONTACTS = defineTable({
  name: "pointContacts",
  role: "scratch",
  packed: true,
  columns: {
    /** The unit normal and the offset of a plane that has the obstacle behind it. */
    plane: f32(4),
    /** The place from which that plane is the nearest. */
    seen: f32(4),
    /** Written by `Workbench.measure`: the way out of the obstacle, and the distance from it to the point's centre. */
    nearest: f32(4),
    obstacle: i32(),
    triangle: i32(),
    /** The substep for which the next three numbers hold. */
    substep: i32(),
    /** The distance that the point must keep, which is less than its radius while it is being freed. */
    clearance: f32(),
    /** The normal impulse times the substep (kg m). */
    pressed: f32(),
    /** The impulse of friction times the substep (kg m). */
    rubbed: f32(),
    friction: f32(),
    /** For `Workbench.press`: how far the obstacle pushes the point, and the share of their slip that it takes away. */
    thrust: f32(),
    grip: f32(),
  },
});

/** For each working point, where {@link NEIGHBOURS} lists the points near it. */
export const NEIGHBOURHOODS = defineTable({
  name: "neighbourhoods",
  role: "scratch",
  columns: {
    first: i32(),
    end: i32(),
    /** The working points in order of their cells. Points that are stored in this order are quicker to work on. */
    order: i32(),
    bucket: i32(),
    /** The coordinates of the points in `order`. */
    x: f32(),
    y: f32(),
    z: f32(),
  },
});

/** The lists of {@link NEIGHBOURHOODS}, as rows of {@link WORK}. */
export const NEIGHBOURS = defineTable({ name: "neighbours", role: "scratch", columns: { point: i32() } });

/** Distance constraints, four in a row with no point in common. A row with fewer repeats its first, switched off. */
export const DISTANCES = defineTable({
  name: "distances",
  role: "state",
  packed: true,
  columns: {
    /** The ends, counted from the object's first point. */
    a: i32(4),
    b: i32(4),
    rest: f32(4),
    /** m/N. An infinite one switches the constraint off. */
    compliance: f32(4),
    /** The tension in the last substep (N). */
    tension: f32(4),
    /** Which of the constraints that were given this is. */
    source: i32(4),
  },
});

/** The points that `Workbench.sweep` stopped. */
export const POINT_HITS = defineTable({
  name: "pointHits",
  role: "scratch",
  columns: {
    /** Counted from the object's first point. */
    point: i32(),
    /** A row of the world's colliders. */
    collider: i32(),
    /** Out of the collider. The fourth number is the speed of approach. */
    normal: f32(4),
  },
});
