// The passes over the joints in a substep. They are linearised once in each, after the bodies have moved: that serves
// the relaxing pass, and the next substep's warm start and biased pass.

import { choose, max4, min4, splat } from "@trunnion/simd/lanes";
import { temporary } from "@trunnion/simd/temporaries";
import { clamp4, inverseOrZero, where, zero4 } from "@trunnion/simd/wide-numbers";
import { Vec3 } from "@trunnion/simd/wide-vectors";
import { SPIN_AXIS, STICKING_SPEED, Term } from "layout";
import { Drive, Joint, Row } from "./joint";
import { follow } from "./joint-geometry";
import { reportJoint } from "./joint-setup";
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
/* @inline */ function shareOfSpin(speed: v128, turning: Vec3): v128 {
  const spin = turning.length();
  return choose(spin > splat(<f32>STICKING_SPEED), min4(f32x4.abs(speed) / spin, splat(1)), splat(1));
}

/** The impulse of one stop that is `gap` away, for the speed at which the coordinate leaves it. */
/* @inline */ function stop(step: Step, old: v128, mass: v128, speed: v128, gap: v128, biased: bool): v128 {
  const softness = step.jointSoftness;
  const bias = max4(gap * step.rate, biased ? gap * softness.bias : zero4());
  const impulse = max4(old - mass * (speed + bias), zero4());
  return biased ? choose(gap > zero4(), impulse, impulse * softness.scale) : impulse;
}

/** Returns the change of its impulse. Drives come before the bound, so that it wins. */
/* @inline */ function solveRow(step: Step, row: Row, relative: Motion, biased: bool): v128 {
  const speed = row.wrench.work(relative);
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
    const limit = row.axis >= SPIN_AXIS ? friction.limit * shareOfSpin(speed, relative.angular) : friction.limit;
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
  return change + (row.impulse - old);
}

/** Bundles of one colour can come in any order, but the one that holds the overflow cannot. */
/* @inline */ function jointAt(step: Step, begin: i32, end: i32, i: i32, backwards: bool): Joint {
  return changetype<Joint>(step.bundle(backwards ? begin + end - 1 - i : i));
}

/* @inline */ function solve(step: Step, joint: Joint, biased: bool): void {
  const a = joint.a.velocity();
  const b = joint.b.velocity();
  const relative = joint.relative(a, b);
  const change = temporary<Motion>();
  change.zero();
  for (let row = joint.firstRow; joint.owns(row); row = row.next) {
    const impulse = solveRow(step, row, relative, biased);
    relative.addTimes(row.response, impulse);
    change.addTimes(row.wrench, impulse);
  }
  if (isPinned(joint.signature)) {
    const softness = step.jointSoftness;
    if (biased) relative.linear.addScaled(joint.offset, softness.bias);
    const impulse = joint.pinImpulse - joint.pin.solve(relative.linear);
    if (biased) impulse.scale(softness.scale);
    change.linear.add(impulse - joint.pinImpulse);
    joint.pinImpulse.copy(impulse);
  }
  joint.apply(a, b, change, joint.hasRows);
}

/** The load is that of the substep before. It `counts` towards the report if that one is of this step. */
export function warmJoints(step: Step, begin: i32, end: i32, backwards: bool, counts: bool): void {
  for (let i = begin; i < end; i++) {
    const joint = jointAt(step, begin, end, i, backwards);
    const load = joint.load();
    if (counts) joint.tally(load);
    joint.apply(joint.a.velocity(), joint.b.velocity(), load, true);
  }
}

export function pushJoints(step: Step, begin: i32, end: i32, backwards: bool): void {
  for (let i = begin; i < end; i++) solve(step, jointAt(step, begin, end, i, backwards), true);
}

/** In the `last` substep it also writes the joints' forces. */
export function relaxJoints(step: Step, begin: i32, end: i32, backwards: bool, last: bool): void {
  for (let i = begin; i < end; i++) {
    const joint = jointAt(step, begin, end, i, backwards);
    step.reset();
    follow(joint);
    solve(step, joint, false);
    if (last) reportJoint(step, joint);
  }
}
