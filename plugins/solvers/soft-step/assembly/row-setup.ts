// Fills the bounds and the drives of a bundle's rows. They are worked out a lane at a time, in f64.
import { temporary } from "@trunnion/simd/temporaries";
import { withLane, zero4 } from "@trunnion/simd/wide-numbers";
import { rotationBy, Vec3, vec3 } from "@trunnion/simd/wide-vectors";
import { JointAxis, JointFlag, joints, Motor, SPIN_AXIS, Term } from "layout";
import { Drive, Joint, Row } from "./joint";
import { allRows, DRIVES_BALL, rowsWith, Use, usesOf } from "./signature";
import { Step } from "./step";

/** Stands for an infinite limit, force or compliance. Products of two such still fit an f32. */
const UNBOUNDED: f64 = 1e18;

/* @inline */ function bounded(value: f64): f32 {
  return <f32>max(-UNBOUNDED, min(value, UNBOUNDED));
}

/** What a coordinate counts from in this step. */
export function originOf(index: i32, axis: i32): f64 {
  return axis === JointAxis.angular && joints.flags(index) & JointFlag.tracked ? joints.twist(index) : 0;
}

/** `resistance` is the force for each unit of speed that is lacking. */
function setDrive(drive: Drive, lane: i32, resistance: f64, maxForce: f64, toImpulse: f64): void {
  drive.goal = zero4();
  drive.compliance = withLane(drive.compliance, lane, bounded(1 / (resistance * toImpulse)));
  drive.limit = withLane(drive.limit, lane, resistance > 0 ? bounded(maxForce * toImpulse) : 0);
}

function prepareDrives(row: Row, lane: i32, index: i32, h: f64, toImpulse: f64): void {
  const resisted = (row.uses & Use.resisted) !== 0;
  setDrive(row.drive(Term.damping), lane, resisted ? joints.damping(index) : 0, Infinity, toImpulse);
  setDrive(row.drive(Term.friction), lane, resisted ? Infinity : 0, joints.friction(index), toImpulse);
  if (!(row.uses & Use.driven)) {
    setDrive(row.drive(Term.motor), lane, 0, 0, toImpulse);
    return;
  }
  // By backward Euler the spring adds h times its stiffness to the damping.
  const motor = (row.axis < SPIN_AXIS ? row.axis : row.axis - SPIN_AXIS + JointAxis.angular) * Motor.stride;
  const stiffness = joints.motors(index, motor + Motor.stiffness);
  const resistance = h * stiffness + joints.motors(index, motor + Motor.damping);
  const pull = resistance > 0 ? stiffness / resistance : 0;
  const aim = row.aim;
  aim.pull = withLane(aim.pull, lane, <f32>pull);
  aim.speed = withLane(aim.speed, lane, bounded((1 - h * pull) * joints.motors(index, motor + Motor.velocity)));
  aim.target = withLane(
    aim.target,
    lane,
    bounded(joints.motors(index, motor + Motor.target) - originOf(index, row.axis)),
  );
  setDrive(row.drive(Term.motor), lane, resistance, joints.motors(index, motor + Motor.maxForce), toImpulse);
}

function prepareBounds(row: Row, lane: i32, index: i32, origin: f64): void {
  const axis = row.axis;
  let lower = joints.limits(index, 2 * axis);
  if (row.uses & Use.locked) {
    if (axis >= JointAxis.angular && axis !== JointAxis.distance) lower = 0;
  } else if (axis >= JointAxis.distance && lower <= 0) {
    // A length or a swing cannot be negative, and has no gradient at zero.
    lower = -Infinity;
  }
  row.lower = withLane(row.lower, lane, bounded(lower - origin));
  row.upper = withLane(row.upper, lane, bounded(joints.limits(index, 2 * axis + 1) - origin));
}

function prepareRow(step: Step, joint: Joint, row: Row, axis: i32): void {
  row.axis = axis;
  row.uses = usesOf(joint.signature, axis);
  row.value = zero4();
  row.lower = zero4();
  const h = <f64>f32x4.extract_lane(step.h, 0);
  const units = temporary<Vec3>();
  units.x = joint.unit;
  for (let lane = 0; lane < 4; lane++) {
    const index = <i32>joint.rows.at(lane);
    const origin = originOf(index, axis);
    row.origin = withLane(row.origin, lane, <f32>(origin - 2 * Math.PI * nearest(origin / (2 * Math.PI))));
    if (row.uses & (Use.locked | Use.limited)) prepareBounds(row, lane, index, origin);
    if (row.hasDrives) prepareDrives(row, lane, index, h, h / units.at(lane, 0));
  }
}

/** Gathers the three targets of a ball into one rotation, from which its rows then count. */
function aimBall(joint: Joint): void {
  const angles = temporary<Vec3>();
  for (let row = joint.firstRow; joint.owns(row); row = row.next) {
    if (row.axis < SPIN_AXIS) continue;
    angles.setComponent(row.axis - SPIN_AXIS, row.aim.target);
    row.aim.target = zero4();
  }
  const twist = rotationBy(vec3(angles.x, zero4(), zero4()));
  const target = rotationBy(vec3(zero4(), angles.y, angles.z)).compose(twist);
  joint.target.copy(target);
  joint.target.w = target.w;
}

export function prepareRows(step: Step, joint: Joint): void {
  const locks = rowsWith(joint.signature, Use.locked);
  // Locks are in the low half, so that they come first.
  let pending = locks | ((allRows(joint.signature) & ~locks) << 16);
  for (let row = joint.firstRow; pending; pending &= pending - 1) {
    prepareRow(step, joint, row, ctz(pending) & 15);
    row = row.next;
  }
  if (joint.signature & DRIVES_BALL) aimBall(joint);
}
