import { defineTable, f64, i32, u32 } from "../memory/layout.js";

/**
 * The coordinates of a joint, all of frame b relative to frame a. With `d` the offset between the frames' origins and
 * `q = qa⁻¹ qb = swing · twist`, where `twist` turns about X and `swing` about an axis square to X:
 */
export const JointAxis = {
  /** The part of `d` along X of frame a. Y and Z follow. */
  linear: 0,
  /** The angle of `twist`, not wrapped. The Y and Z parts of the rotation vector of `swing` follow. */
  angular: 3,
  /** The length of `d`. */
  distance: 6,
  /** The angle of `swing`: between the X axes of the frames. */
  swing: 7,
  /** The coordinate of the second geared joint, less `gearRatio` times that of the first. */
  gear: 8,
  count: 9,
} as const;

/**
 * The numbers of a motor. Its force is `stiffness (target - x) + damping (velocity - v)`, within `maxForce`.
 * Infinite damping makes it hold `velocity` outright, and `maxForce` may be infinite too.
 */
export const Motor = { target: 0, velocity: 1, stiffness: 2, damping: 3, maxForce: 4, stride: 5 } as const;

/** The bits of a joint's `flags`. */
export const JointFlag = {
  alive: 1,
  /** Its bodies may collide with each other. */
  collide: 2,
  /** It constrains nothing. It makes its bodies sleep and wake together, and its owner depend on them. */
  link: 4,
  /** `twist` is kept up to date. */
  tracked: 8,
} as const;

/** Joints. The kernel keeps the columns down to `torque`, and the joint kit fills the rest. */
export const JOINTS = defineTable({
  name: "joints",
  role: "state",
  columns: {
    id: u32(),
    /** Of {@link JointFlag}. */
    flags: u32(),
    bodyA: i32(),
    bodyB: i32(),
    /** The neighbouring edges in the lists of bodies a and b. */
    next: i32(2),
    previous: i32(2),
    /** Its place in `activeJoints`, or `NONE`. */
    activeIndex: i32(),
    /** The id of the object that made it, or 0. */
    owner: u32(),
    /** Differs from one joint to the next in a row, and after every edit: a solver's cache of the row is then void. */
    revision: u32(),
    /** The two joints that a gear couples, or `NONE`. */
    geared: i32(2),
    breakForce: f64(),
    breakTorque: f64(),
    /** On b, in world axes, the mean over the last step. Written by the solver. */
    force: f64(3),
    /** On b, about the origin of frame b, likewise. */
    torque: f64(3),
    /** Position and rotation in the frame of body a, from its origin. */
    frameA: f64(7),
    frameB: f64(7),
    /** Bit `k` holds coordinate `k` of {@link JointAxis} at its lower limit. A locked angular coordinate is held at 0. */
    locked: u32(),
    /** Bit `k` keeps coordinate `k` between its limits, of which either may be infinite. */
    limited: u32(),
    /** Bit `k` switches on the motor of coordinate `k`. */
    driven: u32(),
    /** Bit `k` resists the motion of coordinate `k` by `damping` and `friction`. */
    resisted: u32(),
    /** Lower and upper, for each coordinate. */
    limits: f64(2 * JointAxis.count),
    /** A {@link Motor} for each coordinate up to `distance`. */
    motors: f64(Motor.stride * (JointAxis.distance + 1)),
    /** N s/m or N m s/rad. */
    damping: f64(),
    /** N or N m. */
    friction: f64(),
    /** The twist at the start of the step, not wrapped. */
    twist: f64(),
    gearRatio: f64(),
    /** Which coordinate of each geared joint is coupled: `JointAxis.linear` or `JointAxis.angular`. */
    gearAxes: i32(2),
  },
});
