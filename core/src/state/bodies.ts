import { defineTable, f64, i32, u32 } from "../memory/layout.js";

/** The bits of a body's `flags`. */
export const BodyFlag = {
  dynamic: 1,
  kinematic: 2,
  static: 4,
  /** Listed in `awake`. */
  awake: 8,
  disabled: 16,
  /** Frozen, because its state left the world's bounds. */
  diverged: 32,
  ccd: 64,
  /** Its inertia is the same about every axis, so it has no gyroscopic torque. */
  isotropic: 128,
  /** The lock on translation along world X. Y and Z are the next two bits. */
  lockTranslation: 256,
  /** The lock on rotation about world X. Y and Z are the next two bits. */
  lockRotation: 2048,
  givenMass: 16384,
  givenCenter: 32768,
  givenInertia: 65536,
} as const;

/** The row of a static body at the origin that stands for the world in joints. It has no handle. */
export const WORLD_BODY = 0;

/** Bodies. Symmetric tensors are xx, yy, zz, xy, xz, yz. */
export const BODIES = defineTable({
  name: "bodies",
  role: "state",
  columns: {
    id: u32(),
    /** Of {@link BodyFlag}. Zero in a free row. */
    flags: u32(),
    /** Of the body's origin. */
    position: f64(3),
    rotation: f64(4),
    /** The centre of mass, in the world. */
    center: f64(3),
    /** Linear (of the centre of mass), then angular, in world axes. */
    velocity: f64(6),
    /** Force, then torque about the centre of mass, for the next step. */
    force: f64(6),
    previousCenter: f64(3),
    previousRotation: f64(4),
    /** The centre of mass, in the body's frame. */
    localCenter: f64(3),
    /** Worked out for a body of any type, though only a dynamic one responds to forces. */
    mass: f64(),
    /** About the centre of mass, in the body's axes. */
    inertia: f64(6),
    inverseInertia: f64(6),
    /** Linear, then angular (1/s). */
    damping: f64(2),
    gravityScale: f64(),
    /** No point of the body is further than this from its centre of mass. */
    reach: f64(),
    /** A turn moves the surface by at most this much for each radian. Zero for a centred sphere. */
    lever: f64(),
    /** The inner radius of the thinnest solid collider. Infinite without one. */
    thickness: f64(),
    /** How long it has been slow enough to sleep (s). */
    stillTime: f64(),
    firstCollider: i32(),
    /** The first edge (twice the row, plus 1 on side b) of the body's joints. */
    firstJoint: i32(),
    jointCount: i32(),
    /** The next body round the ring of its sleeping island. */
    nextSleeper: i32(),
    /** Its place in `awake`. */
    awakeIndex: i32(),
    /** The id of the object that made it, or 0. */
    owner: u32(),
  },
});
