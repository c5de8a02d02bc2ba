/** A narrow phase gives contact points up to this gap, so that a solver can stop a gap from overshooting (m). */
export const SPECULATIVE_DISTANCE = 0.02;

/** Distances below this make no difference to the choice between geometric features (m). */
export const LINEAR_SLOP = 0.005;

/** Impacts slower than this do not bounce, or a resting body would never settle (m/s). */
export const RESTITUTION_THRESHOLD = 0.5;

/** Surfaces that slip slower than this hold by static friction (m/s). */
export const STICKING_SPEED = 0.02;

/** Overlapping bodies are pushed apart no faster than this (m/s). */
export const PUSH_OUT_SPEED = 3;

/** Stands for no row, wherever a column refers to one. */
export const NONE = -1;

/** What a world accepts. Past one of these a call is refused, or a body is reported by `diverged`. */
export const LIMITS = {
  /** Entries of one kind: bodies, colliders, joints or objects. */
  entries: 1_000_000,
  /** Triangles of one mesh or heightfield. */
  triangles: 8_000_000,
  /** Points given for one hull. */
  hullPoints: 100_000,
  /** Nesting of `extras`. */
  extrasDepth: 64,
  /** The least size of a shape (m). */
  smallestSize: 1e-6,
  /** The greatest size of a shape, and offset of a collider or anchor within its body (m). */
  largestSize: 1e6,
  /** The least mass of a body (kg). */
  smallestMass: 1e-18,
  /** The greatest mass of a body (kg). */
  largestMass: 1e24,
  /** A body further than this from the origin along an axis has diverged (m). */
  distance: 1e7,
  /** A body faster than this along or about an axis has diverged (m/s, rad/s). */
  speed: 1e5,
  /** The shortest step (s). */
  shortestStep: 1e-9,
  /** The longest step (s). */
  longestStep: 10,
  substeps: 10_000,
  threads: 64,
  /** The memory of one world (bytes). */
  memory: 0x8000_0000,
} as const;
