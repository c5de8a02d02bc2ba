// The passes over the joints in a substep. They are linearised once in each, after the bodies have moved: that serves
// the relaxing pass, and the next substep's warm start and biased pass.

import { choose, max4, min4, splat } from "@trunnion/simd/lanes";
import { clamp4, inverseOrZero, where, zero4 } from "@trunnion/simd/wide-numbers";
import { Vec3 } from "@trunnion/simd/wide-vectors";
import { SPIN_AXIS, STICKING_SPEED, Term } from "layout";
import { Drive, Joint, Row } from "./joint";
import { follow } from "./joint-geometry";
import { Motion } from "./side";
import { isPinned, Use } from "./signature";
import { Step } from "./step";

/** Backward Euler for a bounded force. Returns the change of its impulse. */
/* @inline */ function drive(row: Row, term: Drive, speed: v128, limit: v128): v128 {
  const old = term.impulse;
  const mass = where(row.mass > zero4(), inverseOrZero(row.inverseMass + term.compliance));
  term.impulse = clamp4(old - mass * (speed - term.goal + term.compliance * old), limit);
  return term.impulse - old;
}

/** While a ball turns, its three rows of friction share one torque, which opposes the spin. */
/* @inline */ function shareOfSpin(speed: v128, a: Motion, b: Motion): v128 {
  const spin = (b.angular - a.angular).length();
  return choose(spin > splat(<f32>STICKING_SPEED), min4(f32x4.abs(speed) / spin, splat(1)), splat(1));
}

/** The impulse of one stop that is `gap` away, for the speed at which the coordinate leaves it. */
/* @inline */ function stop(step: Step, old: v128, mass: v128, speed: v128, gap: v128, biased: bool): v128 {
  const softness = step.jointSoftness;
  const bias = max4(gap * step.rate, biased ? gap * softness.bias : zero4());
  const impulse = max4(old - mass * (speed + bias), zero4());
  return biased ? choose(gap > zero4(), impulse, impulse * softness.scale) : impulse;
}

/** Drives come before the bound, so that it wins. */
function solveRow(step: Step, joint: Joint, row: Row, a: Motion, b: Motion, biased: bool): void {
  const speed = row.speed(a, b);
  let change = zero4();
  if (row.uses & Use.driven) {
    const motor = row.drive(Term.motor);
    // Both passes solve for the same spring, taken from where the substep starts.
    if (biased) motor.goal = row.aim.speed + row.aim.pull * (row.aim.target - row.value);
    change = drive(row, motor, speed, motor.limit);
  }
  if (row.uses & Use.resisted) {
    const damping = row.drive(Term.damping);
    const friction = row.drive(Term.friction);
    const limit = row.axis >= SPIN_AXIS ? friction.limit * shareOfSpin(speed, a, b) : friction.limit;
    change = change + drive(row, damping, speed + row.inverseMass * change, damping.limit);
    change = change + drive(row, friction, speed + row.inverseMass * change, limit);
  }
  const old = row.impulse;
  if (row.uses & Use.locked) {
    const softness = step.jointSoftness;
    row.impulse = biased
      ? softness.scale * (old - row.mass * (speed + softness.bias * row.error))
      : old - row.mass * speed;
  } else if (row.uses & Use.limited) {
    const driven = speed + row.inverseMass * change;
    const lower = stop(step, old, row.mass, driven, row.value - row.lower, biased);
    row.impulse = lower - stop(step, -old, row.mass, -driven, row.upper - row.value, biased);
  }
  joint.applyRow(row, a, b, change + (row.impulse - old));
  if (!biased) joint.tally(row, row.total());
}

/**
 * The mean velocity of an anchor over the substep, as it goes round its arc. Holding that, and not the velocity at the
 * start, is RATTLE (Andersen 1983): the relaxing pass then takes no energy from a swing.
 */
/* @inline */ function alongArc(velocity: Motion, arm: Vec3, h: v128): Vec3 {
  const turning = velocity.angular.cross(arm);
  // The series holds only for small turns, and fades out past a radian.
  const half = h / (splat(2) + splat(2) * h * h * velocity.angular.dot(velocity.angular));
  const mean = velocity.linear + turning;
  mean.addScaled(velocity.angular.cross(turning), half);
  return mean;
}

export function warmJoints(step: Step, begin: usize, end: usize): void {
  for (let at = begin; at < end; at += changetype<Joint>(at).size) {
    const joint = changetype<Joint>(at);
    step.reset();
    const a = joint.a.velocity();
    const b = joint.b.velocity();
    if (isPinned(joint.signature)) joint.applyPin(a, b, joint.pinImpulse);
    for (let row = joint.firstRow; joint.owns(row); row = row.next) joint.applyRow(row, a, b, row.total());
    joint.a.setVelocity(a);
    joint.b.setVelocity(b);
  }
}

/* @inline */ function nextJoint(at: usize, backwards: bool): usize {
  return backwards ? changetype<Joint>(at).previous : at + changetype<Joint>(at).size;
}

export function pushJoints(step: Step, backwards: bool): void {
  const softness = step.jointSoftness;
  for (
    let at = backwards ? step.lastJoint : step.joints;
    at >= step.joints && at < step.gears;
    at = nextJoint(at, backwards)
  ) {
    const joint = changetype<Joint>(at);
    step.reset();
    const a = joint.a.velocity();
    const b = joint.b.velocity();
    for (let row = joint.firstRow; joint.owns(row); row = row.next) solveRow(step, joint, row, a, b, true);
    if (isPinned(joint.signature)) {
      const parting = alongArc(b, joint.b.arm, step.h) - alongArc(a, joint.a.arm, step.h);
      parting.addScaled(joint.offset, softness.bias);
      const impulse = (joint.pinImpulse - joint.pin.solve(parting)) * softness.scale;
      joint.applyPin(a, b, impulse - joint.pinImpulse);
      joint.pinImpulse.copy(impulse);
    }
    joint.a.setVelocity(a);
    joint.b.setVelocity(b);
  }
}

export function relaxJoints(step: Step, backwards: bool): void {
  for (
    let at = backwards ? step.lastJoint : step.joints;
    at >= step.joints && at < step.gears;
    at = nextJoint(at, backwards)
  ) {
    const joint = changetype<Joint>(at);
    step.reset();
    follow(joint);
    step.reset();
    const a = joint.a.velocity();
    const b = joint.b.velocity();
    for (let row = joint.firstRow; joint.owns(row); row = row.next) solveRow(step, joint, row, a, b, false);
    if (isPinned(joint.signature)) {
      const change = joint.pin.solve(a.atArm(joint.a.arm) - b.atArm(joint.b.arm));
      joint.applyPin(a, b, change);
      joint.pinImpulse.add(change);
      joint.totalPush.add(joint.pinImpulse);
    }
    joint.a.setVelocity(a);
    joint.b.setVelocity(b);
  }
}
