import { defineTable, f64, i32, type TableOf, u32 } from "@trunnion/core";

/** The most colliders that a character reports in a step. */
export const MOST_HITS = 6;

export const Status = {
  grounded: 1,
  /** It was put where it is, so it may be inside something. */
  placed: 2,
} as const;

/** The fields of a description that are one number each, and columns of the same names. */
export const NUMBERS = [
  "radius",
  "height",
  "stepHeight",
  "maxSlope",
  "heading",
  "offset",
  "mass",
  "maxForce",
  "gravityScale",
] as const;

/** Vectors are in world axes. Rows of bodies and colliders come with ids, since they may have been used again. */
export const CHARACTERS = defineTable({
  name: "characters",
  role: "state",
  columns: {
    /** Zero in a free row. */
    id: u32(),
    body: i32(),
    /** Of {@link Status}. */
    status: u32(),
    /** A place in `SHAPES`. */
    shape: i32(),
    radius: f64(),
    height: f64(),
    stepHeight: f64(),
    maxSlope: f64(),
    heading: f64(),
    offset: f64(),
    mass: f64(),
    maxForce: f64(),
    gravityScale: f64(),
    up: f64(3),
    /** The feet, and the body's rotation, as the last step left them. */
    pose: f64(7),
    walk: f64(3),
    /** From jumps and gravity. Zero on the ground. */
    fall: f64(3),
    /** The velocity of the ground under it, which it keeps in the air. */
    carry: f64(3),
    groundBody: i32(),
    groundId: u32(),
    /** The pose of that body at the end of the last step. */
    groundPose: f64(7),
    groundNormal: f64(3),
    /** How far above the feet is the surface that holds it. On the edge of a step, that is the tread. */
    groundLevel: f64(),
    /** The speed along `up` of the mass with which it weighs on a dynamic body. */
    sink: f64(),
    hitCount: i32(),
    hitCollider: i32(MOST_HITS),
    hitId: u32(MOST_HITS),
    /** The point, then the normal. */
    hitPlace: f64(6 * MOST_HITS),
  },
});

export type CharacterTable = TableOf<typeof CHARACTERS>;
