import { atan2, JointFlag, type State } from "@trunnion/core";
import { NEARLY_OPPOSED, unwrap } from "../coordinates.js";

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
    const a = 4 * bodyA[joint];
    const b = 4 * bodyB[joint];
    const f = 7 * joint + 3;
    const ax = q[a + 3] * frameA[f] + q[a] * frameA[f + 3] + q[a + 1] * frameA[f + 2] - q[a + 2] * frameA[f + 1];
    const ay = q[a + 3] * frameA[f + 1] + q[a + 1] * frameA[f + 3] + q[a + 2] * frameA[f] - q[a] * frameA[f + 2];
    const az = q[a + 3] * frameA[f + 2] + q[a + 2] * frameA[f + 3] + q[a] * frameA[f + 1] - q[a + 1] * frameA[f];
    const aw = q[a + 3] * frameA[f + 3] - q[a] * frameA[f] - q[a + 1] * frameA[f + 1] - q[a + 2] * frameA[f + 2];
    const bx = q[b + 3] * frameB[f] + q[b] * frameB[f + 3] + q[b + 1] * frameB[f + 2] - q[b + 2] * frameB[f + 1];
    const by = q[b + 3] * frameB[f + 1] + q[b + 1] * frameB[f + 3] + q[b + 2] * frameB[f] - q[b] * frameB[f + 2];
    const bz = q[b + 3] * frameB[f + 2] + q[b + 2] * frameB[f + 3] + q[b] * frameB[f + 1] - q[b + 1] * frameB[f];
    const bw = q[b + 3] * frameB[f + 3] - q[b] * frameB[f] - q[b + 1] * frameB[f + 1] - q[b + 2] * frameB[f + 2];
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
