// The coordinates of a joint and their Jacobians, at the solver's present poses. `JointAxis` defines them.
//
// Each row is made orthogonal, in the metric of the inverse mass, to the pin and to the locks before it. An impulse
// along it then carries the reactions that keep them, so one sweep solves the whole joint: a motor feels the inertia
// about the hinge, and not just that about the centre of mass.

import { choose, max4, splat } from "@trunnion/simd/lanes";
import { temporary } from "@trunnion/simd/temporaries";
import { atan2, inverseAbove, wrapAngle, zero4 } from "@trunnion/simd/wide-numbers";
import { Quat, Vec3, vec3 } from "@trunnion/simd/wide-vectors";
import { JointAxis, SPIN_AXIS } from "layout";
import { Body } from "./bodies";
import { Joint, Row } from "./joint";
import { Mobility } from "./side";
import { isPinned, Use } from "./signature";

/** A length or a sine below this gives no direction. */
const DEGENERATE: f32 = 1e-9;

/** Keeps Jacobians finite at a swing of half a turn, where the twist and the swing's axis have no meaning. */
const NEAR_POLE: f32 = 1e-3;

/** A row that keeps less than this share of its mobility repeats the locks, and is left out. */
const REDUNDANT: f32 = 1e-9;

/* @inline */ function unitVector(k: i32): Vec3 {
  return vec3(splat(f32(k === 0)), splat(f32(k === 1)), splat(f32(k === 2)));
}

/* @inline */ function setLinear(joint: Joint, row: Row, direction: Vec3, armA: Vec3): void {
  row.value = joint.offset.dot(direction);
  row.linear.copy(direction);
  row.torqueA.copy(armA.cross(direction));
  row.torqueB.copy(joint.b.arm.cross(direction));
}

/* @inline */ function setAngular(row: Row, axis: Vec3): void {
  row.linear.clear();
  row.torqueA.copy(axis);
  row.torqueB.copy(axis);
}

/** `q` is frame b in frame a. */
/* @inline */ function measureAngle(row: Row, frame: Quat, q: Quat): void {
  const x = q.axisX();
  if (row.axis === JointAxis.angular) {
    const angle = atan2(q.x, q.w);
    row.value = row.value + wrapAngle(angle + angle - row.origin - row.value);
    const inverse = splat(1) / max4(splat(1) + x.x, splat(NEAR_POLE));
    setAngular(row, frame.rotate(vec3(splat(1), x.y * inverse, x.z * inverse)));
    return;
  }
  // The swing is by `angle` about (0, y, z).
  const sine = f32x4.sqrt(x.y * x.y + x.z * x.z);
  const angle = atan2(sine, x.x);
  const swung = sine > splat(DEGENERATE);
  const y = choose(swung, -x.z / sine, splat(1));
  const z = choose(swung, x.y / sine, zero4());
  const gradient = vec3(zero4(), y, z);
  row.value = angle;
  if (row.axis !== JointAxis.swing) {
    // A part of the rotation vector changes with the angle, and as the axis goes round.
    const isY = row.axis === JointAxis.angular + 1;
    const stretch = choose(angle > splat(NEAR_POLE), angle / max4(sine, splat(NEAR_POLE)), splat(1));
    const round = x.cross(gradient);
    row.value = angle * (isY ? y : z);
    gradient.scale(isY ? y : z);
    gradient.addScaled(round, stretch * (isY ? -z : y));
  }
  setAngular(row, frame.rotate(gradient));
}

/** The value is a part of the shortest turn from the target. */
/* @inline */ function measureSpin(joint: Joint, row: Row, frame: Quat, relative: Quat): void {
  const k = row.axis - SPIN_AXIS;
  setAngular(row, frame.rotate(unitVector(k)));
  if (!(row.uses & Use.driven)) return;
  const turn = relative.compose(joint.target.conjugate());
  const sine = max4(turn.length(), splat(DEGENERATE));
  const half = atan2(sine, f32x4.abs(turn.w));
  row.value =
    (choose(turn.w < zero4(), splat(-2), splat(2)) * half * (k === 0 ? turn.x : k === 1 ? turn.y : turn.z)) / sine;
}

/* @inline */ function measure(joint: Joint, row: Row, frame: Quat, relative: Quat): void {
  if (row.axis < JointAxis.angular) {
    // The axis turns with a, so a is pushed where b's anchor is.
    setLinear(joint, row, frame.rotate(unitVector(row.axis - JointAxis.linear)), joint.a.arm + joint.offset);
  } else if (row.axis === JointAxis.distance) {
    const length = joint.offset.length();
    const direction = frame.axisX();
    direction.copyWhere(length > splat(DEGENERATE), joint.offset * (splat(1) / length));
    setLinear(joint, row, direction, joint.a.arm);
  } else if (row.axis >= SPIN_AXIS) {
    measureSpin(joint, row, frame, relative);
  } else {
    measureAngle(row, frame, relative);
  }
  row.error = row.value - row.lower;
}

/* @inline */ function updateSpins(row: Row, ofA: Mobility, ofB: Mobility): void {
  row.spinA.copy(ofA.inverseInertia * row.torqueA);
  row.spinB.copy(ofB.inverseInertia * row.torqueB);
}

/** The speed along `row` from a unit impulse along `other`. `mobility` is the sum of the inverse masses. */
/* @inline */ function coupling(row: Row, other: Row, mobility: Vec3): v128 {
  return row.linear.timesEach(mobility).dot(other.linear) + row.torqueA.dot(other.spinA) + row.torqueB.dot(other.spinB);
}

/* @inline */ function orthogonalise(joint: Joint, row: Row, ofA: Mobility, ofB: Mobility, mobility: Vec3): void {
  updateSpins(row, ofA, ofB);
  const alone = coupling(row, row, mobility);
  if (isPinned(joint.signature)) {
    const parting = row.linear.timesEach(mobility) + row.spinA.cross(joint.a.arm) + row.spinB.cross(joint.b.arm);
    const reaction = joint.pin.solve(parting);
    row.linear.subtract(reaction);
    row.torqueA.subtract(joint.a.arm.cross(reaction));
    row.torqueB.subtract(joint.b.arm.cross(reaction));
    row.error = row.error - reaction.dot(joint.offset);
  }
  for (let lock = joint.firstRow; lock !== row && lock.uses & Use.locked; lock = lock.next) {
    const reaction = coupling(row, lock, mobility) * lock.mass;
    row.linear.subtractScaled(lock.linear, reaction);
    row.torqueA.subtractScaled(lock.torqueA, reaction);
    row.torqueB.subtractScaled(lock.torqueB, reaction);
    row.error = row.error - reaction * lock.error;
  }
  updateSpins(row, ofA, ofB);
  row.inverseMass = coupling(row, row, mobility);
  row.mass = inverseAbove(row.inverseMass, alone * splat(REDUNDANT));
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
  const mobility = ofA.inverseMass + ofB.inverseMass;
  if (isPinned(joint.signature)) {
    const k = ofA.inverseInertia.atArm(a.arm) + ofB.inverseInertia.atArm(b.arm);
    changetype<Vec3>(k).add(mobility);
    joint.pin.factor(k);
  }
  if (joint.hasRows) {
    const frame = rotationA.compose(joint.frameA);
    const relative = frame.conjugate().compose(rotationB.compose(joint.frameB));
    for (let row = joint.firstRow; joint.owns(row); row = row.next) {
      measure(joint, row, frame, relative);
      orthogonalise(joint, row, ofA, ofB, mobility);
    }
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
