import { JointAxis, type JointDescription, Motor, NONE, quat, rotateInto, vec3, WORLD_BODY } from "@trunnion/core";
import { angularCoordinates } from "@trunnion/joints";
import { type Pose, poseAt, poseIn, putPose, turnInto, WORLD } from "./poses.js";
import { Mode, type Store } from "./storage.js";

/** At a strength of 1 a limb is drawn to its target as by a critically damped spring of this frequency (rad/s). */
const FREQUENCY = 30;

/** A motor's force stops growing at this error: an angle, or a share of the limb's radius of gyration. */
const SATURATION = 0.5;

/** A target that moves faster than this has cut to another pose, and its speed is not copied (rad/s and m/s). */
const CUT = 20;

const MOTORS = Motor.stride * (JointAxis.distance + 1);

/**
 * Drives the joints of powered ragdolls. It writes the joints' columns itself, since assigning a motor would cost a
 * solver its warm start at every step.
 */
export class Muscles {
  private readonly rates = new Float64Array(6);
  private readonly turn = new Float64Array(4);

  constructor(private readonly store: Store) {}

  /** Sets the motors, and the pins, to suit the mode and the strengths. */
  tune(row: number): void {
    const { store } = this;
    const { host } = store;
    const dolls = store.dolls.columns;
    for (const [limb, { bone, parent, socket, load, inertia }] of store.rigOf(row).limbs.entries()) {
      const at = store.limbs.start(row) + limb;
      const own = store.bones.view(row, "strength")[bone];
      const scale = parent === NONE ? dolls.pin[row] : dolls.strength[row];
      const strength = dolls.mode[row] === Mode.powered ? own * scale : 0;
      if (parent === NONE && strength > 0 !== (store.jointRow(at) !== NONE)) {
        const pin = { ...socket.terms, b: host.body(store.limbs.columns.body[at]) } as JointDescription;
        store.limbs.columns.formerAim.set(store.limbs.columns.goal.subarray(7 * at, 7 * at + 7), 7 * at);
        if (strength > 0) store.setJoint(at, host.addJoint(pin, dolls.id[row], "pin"));
        else host.removeJoint(store.jointRow(at));
      }
      const joint = store.jointRow(at);
      if (joint === NONE) continue;
      const { driven, motors } = store.state.joints.columns;
      driven[joint] = strength > 0 ? socket.axes : 0;
      for (let axis = 0; axis < 6; axis++) {
        const slides = axis < JointAxis.angular;
        const stiffness = strength * FREQUENCY * FREQUENCY * (slides ? load : inertia);
        const motor = MOTORS * joint + Motor.stride * axis;
        motors[motor + Motor.stiffness] = stiffness;
        motors[motor + Motor.damping] = 2 * Math.sqrt(stiffness * (slides ? load : inertia));
        motors[motor + Motor.maxForce] = stiffness * SATURATION * (slides ? Math.sqrt(inertia / load) : 1);
      }
      host.wake(store.limbs.columns.body[at]);
    }
  }

  /**
   * Points the motors at the goals. The joints' anchors move with the goals, because the bones between two bodies
   * follow the animation. With `afresh` the goals count as having stood still.
   */
  aim(row: number, afresh: boolean): void {
    const { store } = this;
    const { goal, aim, formerAim } = store.limbs.columns;
    const { frameA, frameB } = store.state.joints.columns;
    const { limbs, rest } = store.rigOf(row);
    const first = store.limbs.start(row);
    for (const [limb, { bone, parent, socket }] of limbs.entries()) {
      const at = first + limb;
      const joint = store.jointRow(at);
      if (joint === NONE) continue;
      let wanted = poseAt(goal, at);
      if (parent === NONE) putPose(wanted, frameA, joint);
      else {
        const { position, rotation } = poseIn(poseAt(goal, first + parent), wanted);
        const anchor = socket.terms.linear ? poseIn(rest[limbs[parent].bone], rest[bone]).position : position;
        frameA.set(anchor, 7 * joint);
        wanted = poseIn(poseAt(frameA, joint), {
          position,
          rotation: quat.multiply(rotation, quat.read(frameB, 7 * joint + 3)),
        });
      }
      this.point(joint, parent === NONE ? WORLD : wanted);
      putPose(wanted, aim, at);
      if (afresh) putPose(wanted, formerAim, at);
    }
    if (afresh) this.unwind(row);
  }

  /** Whole turns that a joint made while it was not solved must not count against its limits. */
  unwind(row: number): void {
    const { store } = this;
    for (let at = store.limbs.start(row); at < store.limbs.end(row); at++) {
      if (store.jointRow(at) !== NONE) store.state.joints.columns.twist[store.jointRow(at)] = 0;
    }
  }

  /** Has the motors damp only what differs from the goals' own motion, so that they do not trail behind. */
  lead(row: number, dt: number): void {
    const { store, rates, turn } = this;
    const { aim, formerAim } = store.limbs.columns;
    const { motors, bodyA } = store.state.joints.columns;
    for (let at = store.limbs.start(row), end = store.limbs.end(row); at < end; at++) {
      const joint = store.jointRow(at);
      if (joint === NONE) continue;
      turnInto(formerAim, 7 * at + 3, aim, 7 * at + 3, rates);
      for (let k = 0; k < 3; k++) {
        rates[3 + k] = rates[k];
        rates[k] = aim[7 * at + k] - formerAim[7 * at + k];
      }
      if (bodyA[joint] === WORLD_BODY) {
        for (let k = 0; k < 4; k++) turn[k] = (k < 3 ? -1 : 1) * aim[7 * at + 3 + k];
        for (let k = 0; k < 6; k += 3) rotateInto(turn, 0, rates[k], rates[k + 1], rates[k + 2], rates, k);
      }
      let fastest = 0;
      for (let axis = 0; axis < 6; axis++) fastest = Math.max(fastest, Math.abs(rates[axis]) / dt);
      for (let axis = 0; axis < 6; axis++) {
        motors[MOTORS * joint + Motor.stride * axis + Motor.velocity] = fastest > CUT ? 0 : rates[axis] / dt;
      }
      for (let k = 7 * at; k < 7 * at + 7; k++) formerAim[k] = aim[k];
    }
  }

  /** A target beyond a limit is brought back to it, or the motor would strain there. */
  private point(joint: number, { position, rotation }: Pose): void {
    const { motors, limits, limited } = this.store.state.joints.columns;
    const bound = (axis: number, value: number): number => {
      const at = 2 * (JointAxis.count * joint + axis);
      return (limited[joint] >> axis) & 1 ? Math.min(Math.max(value, limits[at]), limits[at + 1]) : value;
    };
    const [twist, y, z] = angularCoordinates(rotation);
    const swing = vec3.length([0, y, z]);
    const kept = swing > 0 ? bound(JointAxis.swing, swing) / swing : 0;
    for (const [axis, value] of [...position, twist, kept * y, kept * z].entries()) {
      motors[MOTORS * joint + Motor.stride * axis + Motor.target] = bound(axis, value);
    }
  }
}
