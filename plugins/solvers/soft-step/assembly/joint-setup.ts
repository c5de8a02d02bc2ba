// Fills the bundles of joints from their rows, a lane at a time where f64 matters, and writes the forces back.

import { splat } from "@trunnion/simd/lanes";
import { temporary } from "@trunnion/simd/temporaries";
import { where, withLane, zero4 } from "@trunnion/simd/wide-numbers";
import { Records } from "@trunnion/simd/wide-records";
import { Quat, Vec3 } from "@trunnion/simd/wide-vectors";
import { bodies, JointAxis, jointConstraints, jointLoads, joints, movers, queue, schedule, Term } from "layout";
import { bodyOf, sink } from "./bodies";
import { End, Joint, jointSize, Row } from "./joint";
import { linearise } from "./joint-geometry";
import { prepareRows } from "./row-setup";
import { unitOf } from "./side";
import { allRows, isPinned } from "./signature";
import { Step } from "./step";

/* @inline */ function element(address: usize, k: i32): f64 {
  return load<f64>(address + <usize>k * sizeof<f64>());
}

/** Writes one lane's anchor, and the three doubles at `centre` that its arm starts from. */
/* @inline */ function attachEnd(step: Step, end: End, lane: i32, mover: i32, frame: usize, centre: usize): void {
  const local = bodies.localCenterAt(movers.body(mover));
  const x = element(frame, 0) - element(local, 0);
  const y = element(frame, 1) - element(local, 1);
  const z = element(frame, 2) - element(local, 2);
  const body = bodyOf(mover);
  end.setAt(lane, changetype<usize>(body));
  end.targets.setAt(lane, changetype<usize>(mover < step.constrained ? body : sink()));
  if (mover < step.moving) {
    end.anchor.setLane(lane, <f32>x, <f32>y, <f32>z);
    setPoint(centre, movers.position(mover, 0), movers.position(mover, 1), movers.position(mover, 2));
    return;
  }
  // A body at rest gets no arm. That of the world could be far too long for an f32.
  const qx = movers.rotation(mover, 0);
  const qy = movers.rotation(mover, 1);
  const qz = movers.rotation(mover, 2);
  const qw = movers.rotation(mover, 3);
  const tx = 2 * (qy * z - qz * y);
  const ty = 2 * (qz * x - qx * z);
  const tz = 2 * (qx * y - qy * x);
  end.anchor.setLane(lane, 0, 0, 0);
  setPoint(
    centre,
    movers.position(mover, 0) + x + qw * tx + qy * tz - qz * ty,
    movers.position(mover, 1) + y + qw * ty + qz * tx - qx * tz,
    movers.position(mover, 2) + z + qw * tz + qx * ty - qy * tx,
  );
}

/* @inline */ function setPoint(address: usize, x: f64, y: f64, z: f64): void {
  store<f64>(address, x);
  store<f64>(address, y, sizeof<f64>());
  store<f64>(address, z, 2 * sizeof<f64>());
}

/* @inline */ function setFrame(rotation: Quat, lane: i32, frame: usize): void {
  for (let k = 0; k < 4; k++) rotation.setAt(lane, k, <f32>element(frame, 3 + k));
}

/** A body with more joints than this is a hub. */
const MOST_JOINTS_AT_FULL_MASS: i32 = 6;

/** Splits a hub's mass among its joints (after Tonge et al. 2012). Each would else undo the last, and they would ring. */
/* @inline */ function shareOf(moverA: i32, moverB: i32): f32 {
  const jointsA = max(bodies.jointCount(movers.body(moverA)), MOST_JOINTS_AT_FULL_MASS);
  const jointsB = max(bodies.jointCount(movers.body(moverB)), MOST_JOINTS_AT_FULL_MASS);
  if (jointsA + jointsB === 2 * MOST_JOINTS_AT_FULL_MASS) return 1;
  const a = max(max(movers.inverseMass(moverA, 0), movers.inverseMass(moverA, 1)), movers.inverseMass(moverA, 2));
  const b = max(max(movers.inverseMass(moverB, 0), movers.inverseMass(moverB, 1)), movers.inverseMass(moverB, 2));
  return a + b > 0 ? <f32>(((a + b) * MOST_JOINTS_AT_FULL_MASS) / (a * jointsA + b * jointsB)) : 1;
}

/** Puts a joint in one lane of a bundle whose `signature` and `size` are set. */
export function attachJoint(step: Step, joint: Joint, lane: i32, index: i32, moverA: i32, moverB: i32): void {
  const centreA = changetype<usize>(temporary<Vec3>());
  const centreB = changetype<usize>(temporary<Vec3>());
  joint.rows.setAt(lane, index);
  joint.locked = (lane > 0 && joint.locked) || bodyOf(moverA).locked || bodyOf(moverB).locked;
  attachEnd(step, joint.a, lane, moverA, joints.frameAAt(index), centreA);
  attachEnd(step, joint.b, lane, moverB, joints.frameBAt(index), centreB);
  joint.span.setLane(
    lane,
    <f32>(element(centreB, 0) - element(centreA, 0)),
    <f32>(element(centreB, 1) - element(centreA, 1)),
    <f32>(element(centreB, 2) - element(centreA, 2)),
  );
  joint.share = withLane(joint.share, lane, shareOf(moverA, moverB));
  if (!joint.hasRows) return;
  setFrame(joint.frameA, lane, joints.frameAAt(index));
  setFrame(joint.frameB, lane, joints.frameBAt(index));
}

/** Moves the anchor of a to where the pin holds that of b. */
function displacePin(joint: Joint): void {
  const held = temporary<Vec3>();
  const frame = temporary<Quat>();
  for (let lane = 0; lane < 4; lane++) {
    const index = <i32>joint.rows.at(lane);
    for (let k = 0; k < 3; k++) held.setAt(lane, k, <f32>joints.limits(index, 2 * (JointAxis.linear + k)));
    setFrame(frame, lane, joints.frameAAt(index));
  }
  joint.a.anchor.add(frame.rotate(held));
}

/** Completes a bundle whose lanes are attached, but for its impulses. */
export function completeJoint(step: Step, joint: Joint): void {
  joint.unit = unitOf(joint.mobilityOf(joint.a), joint.mobilityOf(joint.b));
  joint.axes = allRows(joint.signature);
  joint.totalPush.clear();
  if (joint.hasRows) {
    joint.totalTorque.clear();
    prepareRows(step, joint);
  }
  linearise(joint);
}

/**
 * Empties the cached loads of a joint that is new or has other rows. Any other edit leaves them a good guess, so a motor
 * that gets a new target in every step still starts warm.
 */
export function checkLoads(index: i32, signature: u32): void {
  if (jointLoads.id(index) === joints.id(index) && jointLoads.signature(index) === signature) return;
  memory.fill(jointLoads.idAt(index), 0, jointLoads.idAt(1) - jointLoads.idAt(0));
  jointLoads.setId(index, joints.id(index));
  jointLoads.setSignature(index, signature);
}

/** The bundle's rows of `jointLoads`, by their offsets from row 0. */
/* @inline */ function loadRows(joint: Joint): Records {
  const rows = temporary<Records>();
  const stride = jointLoads.pinAt(1) - jointLoads.pinAt(0);
  rows.first = joint.rows.first * stride;
  rows.second = joint.rows.second * stride;
  rows.third = joint.rows.third * stride;
  rows.fourth = joint.rows.fourth * stride;
  return rows;
}

/* @inline */ function termsOf(row: Row): usize {
  return jointLoads.termsAt(0) + row.axis * Term.count * sizeof<f32>();
}

function startWarm(step: Step, joint: Joint): void {
  const rows = loadRows(joint);
  const toImpulse = step.h / joint.unit;
  const loads = temporary<Quat>();
  rows.gather(jointLoads.pinAt(0), loads);
  joint.pinImpulse.copy(loads * toImpulse);
  for (let row = joint.firstRow; joint.owns(row); row = row.next) {
    const scale = where(row.mass > zero4(), toImpulse);
    rows.gatherFour(termsOf(row), loads);
    row.impulse = loads.component(Term.bound) * scale;
    if (!row.hasDrives) continue;
    for (let term = Term.motor; term < Term.count; term++) row.drive(term).impulse = loads.component(term) * scale;
  }
}

export function prepareJoints(step: Step, begin: i32, end: i32): void {
  for (let bundle = begin; bundle < end; bundle++) {
    const first = schedule.place(bundle);
    const last = schedule.place(bundle + 1) - 1;
    const joint = changetype<Joint>(step.bundle(bundle));
    joint.signature = queue.signature(queue.sorted(first));
    joint.size = jointSize(joint.signature);
    step.reset();
    let displaced = false;
    for (let lane = 0; lane < 4; lane++) {
      const constraint = queue.sorted(min(first + lane, last));
      const index = jointConstraints.joint(constraint);
      attachJoint(step, joint, lane, index, jointConstraints.moverA(constraint), jointConstraints.moverB(constraint));
      checkLoads(index, joint.signature);
      for (let k = 0; k < 3; k++) if (joints.limits(index, 2 * (JointAxis.linear + k)) !== 0) displaced = true;
    }
    if (displaced && isPinned(joint.signature)) displacePin(joint);
    completeJoint(step, joint);
    startWarm(step, joint);
  }
}

/** Writes the mean force and torque of one lane of a bundle to a row of `joints`. */
export function reportLane(joint: Joint, lane: i32, index: i32, force: Vec3, torque: Vec3): void {
  for (let k = 0; k < 3; k++) {
    joints.setForce(index, k, force.at(lane, k));
    joints.setTorque(index, k, joint.hasRows ? torque.at(lane, k) : 0);
  }
}

export function reportJoint(step: Step, joint: Joint): void {
  joint.tally(joint.load());
  const rows = loadRows(joint);
  const toForce = joint.unit * step.rate;
  rows.scatterThree(jointLoads.pinAt(0), joint.pinImpulse * toForce);
  const loads = temporary<Quat>();
  for (let row = joint.firstRow; joint.owns(row); row = row.next) {
    loads.setComponent(Term.bound, row.impulse * toForce);
    for (let term = Term.motor; term < Term.count; term++) {
      loads.setComponent(term, row.hasDrives ? row.drive(term).impulse * toForce : zero4());
    }
    rows.scatterFour(termsOf(row), loads);
  }
  const force = joint.totalPush * (toForce * splat(1 / <f32>step.substeps));
  const torque = joint.hasRows ? joint.totalTorque * (toForce * splat(1 / <f32>step.substeps)) : force;
  for (let lane = 0; lane < 4; lane++) reportLane(joint, lane, <i32>joint.rows.at(lane), force, torque);
}
