import { atan2, type Quat, quat, type Vec3, vec3 } from "@trunnion/core";

export interface Pose {
  readonly position: Vec3;
  readonly rotation: Quat;
}

/** The numbers of one pose in an array of them. */
export const POSE_SIZE = 7;

export const isZero = (vector: readonly number[]): boolean => vector.every((component) => component === 0);

export const readPose = (poses: Float64Array, place: number): Pose => ({
  position: vec3.read(poses, POSE_SIZE * place),
  rotation: quat.read(poses, POSE_SIZE * place + 3),
});

/** `local`, which is in the frame of `parent`, in the frame that `parent` is in. */
export const compose = (parent: Pose, local: Pose): Pose => ({
  position: vec3.add(parent.position, quat.rotate(parent.rotation, local.position)),
  rotation: quat.multiply(parent.rotation, local.rotation),
});

/** The rotation vector of the shortest turn from one rotation to another, in world axes. */
export function turnBetween(from: readonly number[], to: readonly number[]): Vec3 {
  const turn = quat.multiply(to, quat.inverse(from));
  const sine = vec3.length(turn);
  if (sine === 0) return [0, 0, 0];
  return vec3.scale(turn, (2 * atan2(sine, Math.abs(turn[3]))) / (turn[3] < 0 ? -sine : sine));
}

/** A rotation after `share` times the turn of a rotation vector. */
export function turned(rotation: readonly number[], turn: Vec3, share: number): Quat {
  const angle = vec3.length(turn);
  if (angle * share === 0) return quat.read(rotation);
  return quat.multiply(quat.fromAxisAngle(vec3.scale(turn, 1 / angle), angle * share), rotation);
}

export const slerp = (from: readonly number[], to: readonly number[], share: number): Quat =>
  turned(from, turnBetween(from, to), share);

export const between = (from: Pose, to: Pose, share: number): Pose => ({
  position: vec3.addScaled(from.position, vec3.sub(to.position, from.position), share),
  rotation: slerp(from.rotation, to.rotation, share),
});
