import { atan2, JointFlag, type State } from "@trunnion/core";
import { NEARLY_OPPOSED, unwrap } from "../coordinates.js";

/** The rotations of a joint's two frames in the world. */
const turned = new Float64Array(8);

function turnFrame(
  q: Float64Array,
  at: number,
  frame: Float64Array,
  from: number,
  out: Float64Array,
  to: number,
): void {
  const x = q[at];
  const y = q[at + 1];
  const z = q[at + 2];
  const w = q[at + 3];
  const fx = frame[from];
  const fy = frame[from + 1];
  const fz = frame[from + 2];
  const fw = frame[from + 3];
  out[to] = w * fx + x * fw + y * fz - z * fy;
  out[to + 1] = w * fy + y * fw + z * fx - x * fz;
  out[to + 2] = w * fz + z * fw + x * fy - y * fx;
  out[to + 3] = w * fw - x * fx - y * fy - z * fz;
}

/**
 * Brings the unwrapped twist of the listed joints up to the bodies' poses, which they reached in `dt`. It is the value
 * of `JointCoordinates`, written out because it runs for every hinge in every step and needs no arm and no gradient.
 */
export function trackTwists(state: State, joints: Int32Array, count: number, dt: number): void {
  const { flags, bodyA, bodyB, frameA, frameB, twist } = state.joints.columns;
  const { rotation: q, velocity } = state.bodies.columns;
  for (let i = 0; i < count; i++) {
    const joint = joints[i];
    if (!(flags[joint] & JointFlag.tracked)) continue;
    turnFrame(q, 4 * bodyA[joint], frameA, 7 * joint + 3, turned, 0);
    turnFrame(q, 4 * bodyB[joint], frameB, 7 * joint + 3, turned, 4);
    const ax = turned[0];
    const ay = turned[1];
    const az = turned[2];
    const aw = turned[3];
    const bx = turned[4];
    const by = turned[5];
    const bz = turned[6];
    const bw = turned[7];
    const x = aw * bx - ax * bw - ay * bz + az * by;
    const w = aw * bw + ax * bx + ay * by + az * bz;
    const angle = 2 * atan2(w < 0 ? -x : x, Math.abs(w));

    // A wheel may turn by more than π in a step, so its spin about the sum of both X axes says which turn it is on.
    const spinA = 6 * bodyA[joint] + 3;
    const spinB = 6 * bodyB[joint] + 3;
    const rate =
      (velocity[spinB] - velocity[spinA]) * (1 - ay * ay - az * az - by * by - bz * bz) +
      (velocity[spinB + 1] - velocity[spinA + 1]) * (ax * ay + aw * az + bx * by + bw * bz) +
      (velocity[spinB + 2] - velocity[spinA + 2]) * (ax * az - aw * ay + bx * bz - bw * by);
    twist[joint] = unwrap(angle, twist[joint] + (dt * rate) / Math.max(x * x + w * w, NEARLY_OPPOSED));
  }
}
