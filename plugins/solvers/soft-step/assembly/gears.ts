// A gear locks one coordinate of a joint to one of another. It has four bodies, so it gets no colour: it fills all the
// lanes of two bundles of one row each, which measure the two coordinates.

import { splat } from "@trunnion/simd/lanes";
import { after, temporary } from "@trunnion/simd/temporaries";
import { inverseOrZero, zero4 } from "@trunnion/simd/wide-numbers";
import { Vec3 } from "@trunnion/simd/wide-vectors";
import {
  bodyMovers,
  contactConstraints,
  JointAxis,
  jointConstraints,
  jointLoads,
  joints,
  queue,
  schedule,
  Term,
} from "layout";
import { End, Joint, jointSize } from "./joint";
import { follow } from "./joint-geometry";
import { attachJoint, checkLoads, completeJoint, reportLane } from "./joint-setup";
import { originOf } from "./row-setup";
import { Motion } from "./side";
import { Use } from "./signature";
import { Step } from "./step";

const LOAD: i32 = JointAxis.gear * Term.count + Term.bound;

/** Its impulse acts on the second joint, in that bundle's unit of mass. */
@unmanaged
class Gear {
  /** Its row of `joints`. */
  index: i32;
  ratio: v128;
  /** The impulse on the first joint for each unit of the gear's. */
  reaction: v128;
  /** The error when both coordinates are at their origins. */
  offset: v128;
  mass: v128;
  impulse: v128;

  @inline get first(): Joint {
    return after<Gear, Joint>(this);
  }
  @inline get second(): Joint {
    return changetype<Joint>(changetype<usize>(this.first) + this.first.size);
  }
}

/* @inline */ function gearSize(): usize {
  return offsetof<Gear>() + 2 * jointSize(Use.limited);
}

/* @inline */ function endOfQueue(): i32 {
  return contactConstraints.count() + jointConstraints.count();
}

export function gearBytes(step: Step): u64 {
  return <u64>(endOfQueue() - step.firstGear) * gearSize();
}

/** Returns the coordinate's origin. */
function prepareHalf(step: Step, half: Joint, gear: i32, side: i32): f64 {
  const index = joints.geared(gear, side);
  const axis = joints.gearAxes(gear, side);
  half.signature = Use.limited << axis;
  half.size = jointSize(half.signature);
  step.reset();
  for (let lane = 0; lane < 4; lane++) {
    attachJoint(step, half, lane, index, bodyMovers.mover(joints.bodyA(index)), bodyMovers.mover(joints.bodyB(index)));
  }
  completeJoint(step, half);
  return originOf(index, axis);
}

/* @inline */ function torqueOn(half: Joint, end: End): Vec3 {
  return end.arm.cross(half.firstRow.wrench.linear) + half.firstRow.wrench.angular;
}

/** How an impulse on the second joint at `from` moves the first at `to`, if those are one body. */
function shared(gear: Gear, to: End, from: End): v128 {
  if (to.first !== from.first) return zero4();
  const mobility = from.mobility(true);
  mobility.inUnit(gear.second.unit);
  const push = mobility.inverseMass.timesEach(gear.second.firstRow.wrench.linear);
  const spin = mobility.inverseInertia * torqueOn(gear.second, from);
  return gear.first.firstRow.wrench.linear.dot(push) + torqueOn(gear.first, to).dot(spin);
}

function updateMass(gear: Gear): void {
  const first = gear.first;
  const second = gear.second;
  const alike = shared(gear, first.a, second.a) + shared(gear, first.b, second.b);
  const opposed = shared(gear, first.a, second.b) + shared(gear, first.b, second.a);
  const ofFirst = gear.reaction * first.firstRow.inverseMass + splat(2) * (alike - opposed);
  gear.mass = inverseOrZero(second.firstRow.inverseMass - gear.ratio * ofFirst);
}

function speedOf(half: Joint): v128 {
  return half.firstRow.wrench.work(half.relative(half.a.velocity(), half.b.velocity()));
}

/* @inline */ function loadOf(half: Joint, impulse: v128): Motion {
  const load = temporary<Motion>();
  load.linear.copy(half.firstRow.wrench.linear * impulse);
  load.angular.copy(half.firstRow.wrench.angular * impulse);
  return load;
}

function applyTo(half: Joint, impulse: v128): void {
  half.apply(half.a.velocity(), half.b.velocity(), loadOf(half, impulse), true);
}

function apply(gear: Gear, impulse: v128): void {
  applyTo(gear.first, impulse * gear.reaction);
  applyTo(gear.second, impulse);
}

function solve(gear: Gear, bias: v128, scale: v128): void {
  const speed = speedOf(gear.second) - gear.ratio * speedOf(gear.first);
  const error = gear.offset + gear.second.firstRow.value - gear.ratio * gear.first.firstRow.value;
  const impulse = scale * (gear.impulse - gear.mass * (speed + bias * error));
  apply(gear, impulse - gear.impulse);
  gear.impulse = impulse;
}

export function prepareGears(step: Step): void {
  step.gears = step.bundle(schedule.count() - 1);
  let at = step.gears;
  for (let place = step.firstGear; place < endOfQueue(); place++, at += gearSize()) {
    const gear = changetype<Gear>(at);
    const index = jointConstraints.joint(queue.sorted(place));
    const ratio = joints.gearRatio(index);
    const first = prepareHalf(step, gear.first, index, 0);
    const second = prepareHalf(step, gear.second, index, 1);
    gear.index = index;
    gear.ratio = splat(<f32>ratio);
    gear.reaction = (-gear.ratio * gear.second.unit) / gear.first.unit;
    gear.offset = splat(<f32>(second - ratio * first - joints.limits(index, 2 * JointAxis.gear)));
    checkLoads(index, 0);
    gear.impulse = (splat(jointLoads.terms(index, LOAD)) * step.h) / gear.second.unit;
    updateMass(gear);
  }
  step.end = at;
}

/** Starts them warm first. */
export function pushGears(step: Step): void {
  for (let at = step.gears; at < step.end; at += gearSize()) {
    step.reset();
    apply(changetype<Gear>(at), changetype<Gear>(at).impulse);
  }
  for (let at = step.gears; at < step.end; at += gearSize()) {
    step.reset();
    solve(changetype<Gear>(at), step.jointSoftness.bias, step.jointSoftness.scale);
  }
}

export function relaxGears(step: Step): void {
  for (let at = step.gears; at < step.end; at += gearSize()) {
    const gear = changetype<Gear>(at);
    step.reset();
    follow(gear.first);
    step.reset();
    follow(gear.second);
    step.reset();
    updateMass(gear);
    solve(gear, zero4(), splat(1));
    gear.second.tally(loadOf(gear.second, gear.impulse));
  }
}

export function reportGears(step: Step): void {
  for (let at = step.gears; at < step.end; at += gearSize()) {
    const gear = changetype<Gear>(at);
    const second = gear.second;
    const toMean = second.unit * step.rate * splat(1 / <f32>step.substeps);
    step.reset();
    jointLoads.setTerms(gear.index, LOAD, f32x4.extract_lane(gear.impulse * second.unit * step.rate, 0));
    reportLane(second, 0, gear.index, second.totalPush * toMean, second.totalTorque * toMean);
  }
}
