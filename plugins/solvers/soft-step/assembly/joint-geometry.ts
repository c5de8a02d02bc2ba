// Linearises a joint at the solver's present poses.
//
// Each row is made orthogonal, in the metric of the inverse mass, to the pin and to the locks before it. An impulse
// along it then carries the reactions that keep them, so one sweep solves the whole joint: a motor feels the inertia
// about the hinge, and not just that about the centre of mass.

import { splat } from "@trunnion/simd/lanes";
import { temporary } from "@trunnion/simd/temporaries";
import { Sym3 } from "@trunnion/simd/wide-matrices";
import { inverseAbove, zero4 } from "@trunnion/simd/wide-numbers";
import { Quat, Vec3, vec3 } from "@trunnion/simd/wide-vectors";
import { Body } from "./bodies";
import { Joint, Row } from "./joint";
import { measureRows } from "./joint-coordinates";
import { isPinned, LINEAR, Use } from "./signature";

/** A row that keeps less than this share of its mobility repeats the locks, and is left out. */
const REDUNDANT: f32 = 1e-9;

/** What a pin leaves of a mobility is a difference. Below this share of the whole, rounding would show in it. */
const WELL_KEPT: f32 = 1e-4;

/** Takes out of a row what the locks before it hold, and returns the mobility that this costs it. */
/* @inline */ function subtractLocks(joint: Joint, row: Row): v128 {
  let lost = zero4();
  for (let lock = joint.firstRow; lock !== row && lock.uses & Use.locked; lock = lock.next) {
    const coupling = row.wrench.work(lock.response);
    const reaction = -coupling * lock.mass;
    row.wrench.addTimes(lock.wrench, reaction);
    row.error = row.error + reaction * lock.error;
    lost = lost - reaction * coupling;
  }
  return lost;
}

/** Sets a row's response and mass from those of the bodies: sums of squares, which hold at any ratio of masses. */
function weigh(joint: Joint, row: Row, lost: v128): void {
  const ofA = joint.mobilityOf(joint.a);
  const ofB = joint.mobilityOf(joint.b);
  const push = row.wrench.linear;
  const torqueA = joint.a.arm.cross(push) + row.wrench.angular;
  const torqueB = joint.b.arm.cross(push) + row.wrench.angular;
  const spinA = ofA.inverseInertia * (torqueA * joint.unit);
  const spinB = ofB.inverseInertia * (torqueB * joint.unit);
  const parting = (ofA.inverseMass + ofB.inverseMass).timesEach(push * joint.unit);
  const inverseMass = push.dot(parting) + torqueA.dot(spinA) + torqueB.dot(spinB);
  row.response.linear.copy(parting + spinA.cross(joint.a.arm) + spinB.cross(joint.b.arm));
  row.response.angular.copy(spinA + spinB);
  row.inverseMass = inverseMass;
  row.mass = inverseAbove(inverseMass, (inverseMass + lost) * splat(REDUNDANT));
}

/** The rows of a pinned joint are all torques, so what the pin makes of each follows from two matrices. */
/* @inline */ function weighAboutPin(joint: Joint, a: Sym3, b: Sym3): void {
  // How the anchors part under a torque about each world axis, and what the pin gives to prevent that.
  const partingX = vec3(a.xx, a.xy, a.xz).cross(joint.a.arm) + vec3(b.xx, b.xy, b.xz).cross(joint.b.arm);
  const partingY = vec3(a.xy, a.yy, a.yz).cross(joint.a.arm) + vec3(b.xy, b.yy, b.yz).cross(joint.b.arm);
  const partingZ = vec3(a.xz, a.yz, a.zz).cross(joint.a.arm) + vec3(b.xz, b.yz, b.zz).cross(joint.b.arm);
  const heldX = joint.pin.solve(partingX);
  const heldY = joint.pin.solve(partingY);
  const heldZ = joint.pin.solve(partingZ);
  const whole = a + b;
  const left = temporary<Sym3>();
  left.set(
    whole.xx - partingX.dot(heldX),
    whole.yy - partingY.dot(heldY),
    whole.zz - partingZ.dot(heldZ),
    whole.xy - partingX.dot(heldY),
    whole.xz - partingX.dot(heldZ),
    whole.yz - partingY.dot(heldZ),
  );
  const least = whole.trace() * splat(WELL_KEPT);
  for (let row = joint.firstRow; joint.owns(row); row = row.next) {
    const axis = temporary<Vec3>();
    axis.copy(row.wrench.angular);
    const reaction = heldX * -axis.x - heldY * axis.y - heldZ * axis.z;
    row.wrench.linear.copy(reaction);
    row.error = row.error + reaction.dot(joint.offset);
    subtractLocks(joint, row);
    const torque = temporary<Vec3>();
    torque.copy(row.wrench.angular);
    const spin = left * torque;
    const inverseMass = spin.dot(torque);
    row.response.linear.clear();
    row.response.angular.copy(spin);
    row.inverseMass = inverseMass;
    row.mass = splat(1) / inverseMass;
    if (!i32x4.all_true(inverseMass > least)) weigh(joint, row, (whole * axis).dot(axis));
  }
}

/** Brings arms, errors, Jacobians and masses up to date with `span` and the bodies' rotations. */
export function linearise(joint: Joint): void {
  const a = joint.a;
  const b = joint.b;
  const rotationA = temporary<Quat>();
  const rotationB = temporary<Quat>();
  a.gatherFour(offsetof<Body>("rotation"), rotationA);
  b.gatherFour(offsetof<Body>("rotation"), rotationB);
  a.arm.copy(rotationA.rotate(a.anchor));
  b.arm.copy(rotationB.rotate(b.anchor));
  joint.offset.copy(joint.span + b.arm - a.arm);
  const ofA = joint.mobilityOf(a);
  const ofB = joint.mobilityOf(b);
  ofA.inUnit(joint.unit);
  ofB.inUnit(joint.unit);
  if (isPinned(joint.signature)) {
    const k = ofA.inverseInertia.atArm(a.arm) + ofB.inverseInertia.atArm(b.arm);
    changetype<Vec3>(k).add(ofA.inverseMass + ofB.inverseMass);
    joint.pin.factor(k);
  }
  if (joint.hasRows) {
    const frame = rotationA.compose(joint.frameA);
    measureRows(joint, frame, frame.conjugate().compose(rotationB.compose(joint.frameB)));
    // The axis of a linear row turns with a, so a is pushed where the anchor of b is.
    if (joint.axes & LINEAR) a.arm.add(joint.offset);
    if (isPinned(joint.signature)) weighAboutPin(joint, ofA.inverseInertia, ofB.inverseInertia);
    else for (let row = joint.firstRow; joint.owns(row); row = row.next) weigh(joint, row, subtractLocks(joint, row));
  }
  if (v128.any_true(joint.share < splat(1))) {
    joint.pin.scaleInverse(joint.share);
    for (let row = joint.firstRow; joint.owns(row); row = row.next) row.mass = row.mass * joint.share;
  }
}

/** Follows the bodies through the substep that they have just made. */
/* @inline */ export function follow(joint: Joint): void {
  const shift = temporary<Vec3>();
  joint.b.gather(offsetof<Body>("shift"), shift);
  joint.span.add(shift);
  joint.a.gather(offsetof<Body>("shift"), shift);
  joint.span.subtract(shift);
  linearise(joint);
}
