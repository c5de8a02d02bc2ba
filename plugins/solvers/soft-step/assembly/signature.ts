// A joint's signature says which rows it has: its masks `locked`, `limited`, `driven` and `resisted`, a byte each.
//
// Where all three angular coordinates are resisted, or driven alike, the joint is a ball. Those terms then act in rows
// of their own, about the axes of frame a and along the shortest turn to the target, so that no pose is singular.
import { JointAxis, joints, Motor, SPIN_AXIS } from "layout";

const COORDINATES: u32 = (1 << JointAxis.gear) - 1;
export const LINEAR: u32 = 7 << JointAxis.linear;
const ANGULAR: u32 = 7 << JointAxis.angular;

/** What acts on a row. Each is also the lowest bit of its mask in a signature. */
export namespace Use {
  export const locked: u32 = 1;
  export const limited: u32 = 1 << 8;
  export const driven: u32 = 1 << 16;
  export const resisted: u32 = 1 << 24;
}

/** The swing has no motor, so that bit is free to say that the motors make a ball. */
export const DRIVES_BALL: u32 = Use.driven << JointAxis.swing;

function drivenAlike(joint: i32): bool {
  const first = JointAxis.angular * Motor.stride;
  const stiffness = joints.motors(joint, first + Motor.stiffness);
  return (
    joints.motors(joint, first + Motor.stride + Motor.stiffness) === stiffness &&
    joints.motors(joint, first + 2 * Motor.stride + Motor.stiffness) === stiffness &&
    abs(joints.motors(joint, first + Motor.target)) <= Math.PI
  );
}

/** A lock leaves the other terms of its coordinate no say. */
/* @inline */ export function signatureOf(joint: i32): u32 {
  const locked = joints.locked(joint) & COORDINATES;
  const free = ~locked & COORDINATES;
  const driven = joints.driven(joint) & free;
  const ball = (driven & ANGULAR) === ANGULAR && drivenAlike(joint) ? DRIVES_BALL : 0;
  return (
    locked |
    ((joints.limited(joint) & free) * Use.limited) |
    (driven * Use.driven) |
    ((joints.resisted(joint) & free) * Use.resisted) |
    ball
  );
}

/** Whether the three linear coordinates are locked. They and the distance then have no rows. */
/* @inline */ export function isPinned(signature: u32): bool {
  return (signature & LINEAR) === LINEAR;
}

/** The mask of the rows that have one `Use`. */
/* @inline */ export function rowsWith(signature: u32, use: u32): u32 {
  const fixedByPin: u32 = isPinned(signature) ? LINEAR | (1 << JointAxis.distance) : 0;
  const mask = ((signature & ~DRIVES_BALL) >>> ctz(use)) & COORDINATES & ~fixedByPin;
  const ball =
    use === Use.driven ? (signature & DRIVES_BALL) !== 0 : use === Use.resisted && (mask & ANGULAR) === ANGULAR;
  return ball ? (mask & ~ANGULAR) | (7 << SPIN_AXIS) : mask;
}

export function rowsWithDrives(signature: u32): u32 {
  return rowsWith(signature, Use.driven) | rowsWith(signature, Use.resisted);
}

export function allRows(signature: u32): u32 {
  return rowsWith(signature, Use.locked) | rowsWith(signature, Use.limited) | rowsWithDrives(signature);
}

/** The `Use` bits of one row. */
export function usesOf(signature: u32, axis: i32): u32 {
  let uses: u32 = 0;
  for (let use = Use.locked; use !== 0; use <<= 8) uses |= ((rowsWith(signature, use) >>> axis) & 1) * use;
  return uses;
}
