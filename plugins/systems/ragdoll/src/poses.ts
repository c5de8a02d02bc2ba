import { atan2, type Quat, quat, sin, type Vec3, vec3 } from "@trunnion/core";

/** One frame within another. */
export interface Pose {
  readonly position: Vec3;
  readonly rotation: Quat;
}

export const WORLD: Pose = { position: [0, 0, 0], rotation: [0, 0, 0, 1] };

export const poseAt = (numbers: ArrayLike<number>, index: number): Pose => ({
  position: vec3.read(numbers, 7 * index),
  rotation: quat.read(numbers, 7 * index + 3),
});

export function putPose({ position, rotation }: Pose, numbers: Float64Array, index: number): void {
  for (let k = 0; k < 3; k++) numbers[7 * index + k] = position[k];
  for (let k = 0; k < 4; k++) numbers[7 * index + 3 + k] = rotation[k];
}

export const pointOut = (frame: Pose, point: Vec3): Vec3 =>
  vec3.add(frame.position, quat.rotate(frame.rotation, point));

export const pointIn = (frame: Pose, point: Vec3): Vec3 =>
  quat.unrotate(frame.rotation, vec3.sub(point, frame.position));

export const poseOut = (frame: Pose, pose: Pose): Pose => ({
  position: pointOut(frame, pose.position),
  rotation: quat.unit(quat.multiply(frame.rotation, pose.rotation)),
});

export const poseIn = (frame: Pose, pose: Pose): Pose => ({
  position: pointIn(frame, pose.position),
  rotation: quat.multiply(quat.inverse(frame.rotation), pose.rotation),
});

/** The pose that is `share` of the way from `a` to `b`, turning evenly by the shorter way. */
export function mix(a: Pose, b: Pose, share: number): Pose {
  if (share === 0 || share === 1) return share === 0 ? a : b;
  const turn = quat.multiply(b.rotation, quat.inverse(a.rotation));
  const sine = vec3.length(turn);
  const half = share * atan2(sine, Math.abs(turn[3]));
  const part = vec3.scale(turn, sine > 0 ? ((turn[3] < 0 ? -1 : 1) * sin(half)) / sine : 0);
  return {
    position: vec3.addScaled(a.position, vec3.sub(b.position, a.position), share),
    rotation: quat.multiply([...part, Math.sqrt(Math.max(1 - vec3.dot(part, part), 0))], a.rotation),
  };
}

/** Writes the rotation vector that turns the rotation at `from[i]` into that at `to[j]`, in their outer frame. */
export function turnInto(from: Float64Array, i: number, to: Float64Array, j: number, out: Float64Array): void {
  const w = to[j + 3] * from[i + 3] + to[j] * from[i] + to[j + 1] * from[i + 1] + to[j + 2] * from[i + 2];
  for (let k = 0; k < 3; k++) {
    const l = (k + 1) % 3;
    const m = (k + 2) % 3;
    out[k] = to[j + k] * from[i + 3] - to[j + 3] * from[i + k] - (to[j + l] * from[i + m] - to[j + m] * from[i + l]);
  }
  const sine = Math.sqrt(out[0] * out[0] + out[1] * out[1] + out[2] * out[2]);
  const scale = sine > 0 ? ((w < 0 ? -2 : 2) * atan2(sine, Math.abs(w))) / sine : 0;
  for (let k = 0; k < 3; k++) out[k] *= scale;
}
