import { LIMITS, pathTo, TrunnionError } from "@trunnion/core";
import { checkIndices, checkLength } from "@trunnion/points";
import { type Cloth, MOST_BONES } from "./description.js";
import type { Loom } from "./loom.js";

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** Refuses a skin or a pose that does not fit the cloth. */
export function checkSkin({ vertices, skin, pose }: Cloth, path: string): void {
  const refuse = (field: string, reason: string): never => {
    throw new TrunnionError("invalid-value", pathTo(path, field), reason);
  };
  if (!skin) return;
  const { joints, weights, maxDistances } = skin;
  const count = vertices.length / 3;
  checkLength(joints, 4 * count, pathTo(path, "skin.joints"));
  checkLength(weights, 4 * count, pathTo(path, "skin.weights"));
  checkLength(maxDistances, count, pathTo(path, "skin.maxDistances"));
  checkIndices(joints, MOST_BONES, pathTo(path, "skin.joints"));
  for (const name of ["weights", "maxDistances"] as const) {
    const negative = skin[name].findIndex((value) => value < 0);
    if (negative >= 0) refuse(`skin.${name}[${negative}]`, "must not be negative");
  }
  for (let i = 0; i < weights.length; i += 4) {
    const total = weights[i] + weights[i + 1] + weights[i + 2] + weights[i + 3];
    if (total === 0) refuse(`skin.weights[${i}]`, "a vertex needs a bone with some weight");
  }
  if (pose) checkPose(pose, joints, pathTo(path, "pose"));
}

export function checkPose(pose: Float64Array, joints: Float64Array, path: string): void {
  const bones = boneCount(joints);
  if (pose.length < 16 * bones) checkLength(pose, 16 * bones, path);
  const wild = pose.findIndex((value) => Math.abs(value) > LIMITS.distance);
  if (wild >= 0) throw new TrunnionError("limit", pathTo(path, wild), `must be within ±${LIMITS.distance}`);
}

const boneCount = (joints: Float64Array): number => joints.reduce((most, joint) => Math.max(most, joint + 1), 0);

/** The pose that leaves a skin's vertices where they are. */
export const restPose = (joints: Float64Array): Float64Array =>
  Float64Array.from({ length: 16 * boneCount(joints) }, (_, i) => IDENTITY[i % 16]);

/** Linear blend skinning: writes where `pose` puts each vertex of a cloth that has a skin. */
export function skinInto({ vertices, skin }: Cloth, pose: Float64Array, out: Float64Array): void {
  if (!skin) return;
  const { joints, weights } = skin;
  for (let i = 0, first = 0; i < vertices.length; i += 3, first += 4) {
    const total = weights[first] + weights[first + 1] + weights[first + 2] + weights[first + 3];
    out[i] = out[i + 1] = out[i + 2] = 0;
    for (let k = first; k < first + 4; k++) {
      if (weights[k] === 0) continue;
      for (let axis = 0, m = 16 * joints[k]; axis < 3; axis++, m++) {
        const moved = pose[m] * vertices[i] + pose[m + 4] * vertices[i + 1] + pose[m + 8] * vertices[i + 2];
        out[i + axis] += (weights[k] / total) * (moved + pose[m + 12]);
      }
    }
  }
}

/** The points that follow the bones exactly. */
export const fixedPoints = ({ skin }: Cloth): number[] =>
  skin ? [...skin.maxDistances.keys()].filter((point) => skin.maxDistances[point] === 0) : [];

export function storePose({ bones }: Loom, row: number, pose: Float64Array): void {
  bones.reset(row, pose.length / 16);
  bones.view(row, "matrix").set(pose);
}

export function buildClothing(loom: Loom, row: number, cloth: Cloth): void {
  const pose = cloth.skin ? (cloth.pose ?? restPose(cloth.skin.joints)) : new Float64Array();
  storePose(loom, row, pose);
  loom.targets.reset(row, cloth.skin ? cloth.vertices.length / 3 : 0);
  skinInto(cloth, pose, loom.targets.view(row, "position"));
}

/** Sets the open cloth's leashes to go from the last pose to the present one. May move tables. */
export function loadLeashes({ leashes, targets, bones, bench }: Loom, row: number, cloth: Cloth): void {
  if (!cloth.skin) return;
  leashes.resize(targets.count(row));
  const { start, travel } = leashes.columns;
  const stride = leashes.layout.stride.start;
  const target = targets.view(row, "position");
  for (let point = 0; point < leashes.count; point++) {
    for (let axis = 0; axis < 3; axis++) start[stride * point + axis] = target[3 * point + axis] - bench.origin[axis];
  }
  skinInto(cloth, bones.view(row, "matrix"), target);
  for (let point = 0, at = 0; point < leashes.count; point++, at += stride) {
    for (let axis = 0; axis < 3; axis++) {
      travel[at + axis] = target[3 * point + axis] - bench.origin[axis] - start[at + axis];
    }
    travel[at + 3] = cloth.skin.maxDistances[point];
  }
}
