// The soft step (Catto, Box2D 3 and Box3D). Constraints are damped springs, solved implicitly. A substep makes one
// pass over them with a bias that pushes errors out, moves the bodies, and makes one rigid pass that relaxes away the
// velocity that the bias added.
//
// A bundle holds four constraints of one colour, one in each lane, so no two share a dynamic body. A bundle with
// fewer repeats its last one: the spare lanes then work out the same numbers and write them to the same places, and
// no lane ever holds anything stale.

import { splat } from "@trunnion/simd/lanes";
import { LINE_BYTES, PUSH_OUT_SPEED } from "layout";
import { colourContacts, colourJoints } from "./colouring";
import { Friction, RARITIES_BYTES } from "./contact";
import { gearBytes } from "./gears";
import { makeSchedule } from "./schedule";
import { enter } from "./step";

export { bindTable } from "layout";
export { advanceBodies, loadVelocities, prepareBodies, settleJointed, storeVelocities, workspaceBytes } from "./bodies";
export { pushContacts, relaxContacts } from "./contact-passes";
export { prepareContacts } from "./contact-setup";
export { prepareGears, pushGears, relaxGears, reportGears } from "./gears";
export { resolveImpacts } from "./impacts";
export { pushJoints, relaxJoints, warmJoints } from "./joint-passes";
export { prepareJoints } from "./joint-setup";
export { turnJointed } from "./rotations";

/** The deepest that a contact of two dynamic bodies counts as at rest. A body may fall asleep this deep (m). */
const RESTING_DEPTH: f32 = 3e-3;

/** Puts the constraints in order. It is a job of one item, so that a worker can take it. */
export function plan(_begin: i32, _end: i32, thread: i32, constrained: i32, moving: i32): void {
  const step = enter(thread);
  step.constrained = constrained;
  step.moving = moving;
  step.bouncy = false;
  colourContacts(step);
  colourJoints(step);
  step.bundleLines = <i32>((makeSchedule(step) + gearBytes(step)) / LINE_BYTES) + 1;
}

export function bundleLines(): i32 {
  return enter(0).bundleLines;
}

export function contactBundles(): i32 {
  return enter(0).firstJoint;
}

export function frictionBytes(): f64 {
  return <f64>contactBundles() * <f64>offsetof<Friction>();
}

export function rarityBytes(): f64 {
  return <f64>contactBundles() * <f64>RARITIES_BYTES;
}

export function jointedMovers(): i32 {
  return enter(0).jointedCount;
}

export function hasGears(): bool {
  return gearBytes(enter(0)) > 0;
}

/** Whether any contact has restitution, once they are prepared. */
export function isBouncy(): bool {
  return enter(0).bouncy;
}

export function setSubstep(h: f32): void {
  const step = enter(0);
  step.h = splat(h);
  step.rate = splat(1 / h);
  step.one = splat(1);
  step.fastestPush = splat(<f32>-PUSH_OUT_SPEED);
}

export function softenContacts(stiffness: f32, staticStiffness: f32, damping: f32, restingDamping: f32): void {
  const step = enter(0);
  step.pairSoftness.tuneBoth(step, stiffness, restingDamping, damping, RESTING_DEPTH);
  step.anchorSoftness.tuneBoth(step, staticStiffness, restingDamping, damping, 0);
}

export function softenJoints(stiffness: f32, damping: f32): void {
  const step = enter(0);
  step.jointSoftness.tune(stiffness, damping, step.rate);
}
