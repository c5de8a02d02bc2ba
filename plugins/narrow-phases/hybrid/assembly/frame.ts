// The pair's frame, from the colliders' poses. Positions are subtracted and turned in f64 before they are rounded.
import { loadDoubles } from "@trunnion/simd/lanes";
import { relativeRotation, subtractPoints, vector } from "@trunnion/simd/xyz";
import { colliders } from "layout";
import { Pair } from "./records";

/** Where the rotation starts in a pose. */
export const ROTATION = 3;

/* @inline */ export function rotationOf(collider: i32): v128 {
  return loadDoubles(colliders.poseAt(collider) + ROTATION * sizeof<f64>());
}

/** B's origin from A's, in world axes. */
/* @inline */ export function worldOffset(pair: Pair): v128 {
  return subtractPoints(colliders.poseAt(pair.colliderB), colliders.poseAt(pair.colliderA));
}

/** Sets `rotationA` and the offset. That is all of the frame if B is a sphere. */
/* @inline */ export function locateOrigin(pair: Pair): void {
  locateAt(pair, colliders.poseAt(pair.colliderB));
}

/** The same, with the frame's origin at the three doubles from `point` on. */
/* @inline */ export function locateAt(pair: Pair, point: usize): void {
  const a = pair.colliderA;
  const x = load<f64>(point) - colliders.pose(a, 0);
  const y = load<f64>(point, sizeof<f64>()) - colliders.pose(a, 1);
  const z = load<f64>(point, 2 * sizeof<f64>()) - colliders.pose(a, 2);
  const qx = colliders.pose(a, ROTATION);
  const qy = colliders.pose(a, ROTATION + 1);
  const qz = colliders.pose(a, ROTATION + 2);
  const qw = colliders.pose(a, ROTATION + 3);
  const tx = 2 * (y * qz - z * qy);
  const ty = 2 * (z * qx - x * qz);
  const tz = 2 * (x * qy - y * qx);
  const offsetX = x + qw * tx + (ty * qz - tz * qy);
  const offsetY = y + qw * ty + (tz * qx - tx * qz);
  const offsetZ = z + qw * tz + (tx * qy - ty * qx);
  pair.offsetX = offsetX;
  pair.offsetY = offsetY;
  pair.offsetZ = offsetZ;
  pair.offset = vector(<f32>offsetX, <f32>offsetY, <f32>offsetZ);
  pair.rotationA = rotationOf(a);
}

/* @inline */ export function locate(pair: Pair): void {
  locateOrigin(pair);
  pair.rotationB = rotationOf(pair.colliderB);
  pair.rotation = relativeRotation(pair.rotationA, pair.rotationB);
}
