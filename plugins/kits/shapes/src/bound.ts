import type { Shape } from "@trunnion/core";
import type { Geometry } from "./geometry.js";

/** A hull with more vertices than this is bounded by its own box, as a mesh is. */
const MOST_VERTICES = 512;

// The sum of two numbers and their distance is twice the greater. A comparison would often be mispredicted.
const lesser = (a: number, b: number): number => (a + b - Math.abs(a - b)) / 2;
const greater = (a: number, b: number): number => (a + b + Math.abs(a - b)) / 2;

/** All six bounds are found in one loop, since each by itself waits for its last value at every point. */
function boundPoints(points: Float64Array, poses: Float64Array, at: number, out: Float64Array): void {
  const x = poses[at + 3];
  const y = poses[at + 4];
  const z = poses[at + 5];
  const w = poses[at + 6];
  const xx = 1 - 2 * (y * y + z * z);
  const xy = 2 * (x * y - z * w);
  const xz = 2 * (x * z + y * w);
  const yx = 2 * (x * y + z * w);
  const yy = 1 - 2 * (x * x + z * z);
  const yz = 2 * (y * z - x * w);
  const zx = 2 * (x * z - y * w);
  const zy = 2 * (y * z + x * w);
  const zz = 1 - 2 * (x * x + y * y);
  let lowX = xx * points[0] + xy * points[1] + xz * points[2];
  let lowY = yx * points[0] + yy * points[1] + yz * points[2];
  let lowZ = zx * points[0] + zy * points[1] + zz * points[2];
  let highX = lowX;
  let highY = lowY;
  let highZ = lowZ;
  for (let i = 3, end = points.length; i < end; i += 3) {
    const alongX = xx * points[i] + xy * points[i + 1] + xz * points[i + 2];
    const alongY = yx * points[i] + yy * points[i + 1] + yz * points[i + 2];
    const alongZ = zx * points[i] + zy * points[i + 1] + zz * points[i + 2];
    lowX = lesser(lowX, alongX);
    lowY = lesser(lowY, alongY);
    lowZ = lesser(lowZ, alongZ);
    highX = greater(highX, alongX);
    highY = greater(highY, alongY);
    highZ = greater(highZ, alongZ);
  }
  out[0] = poses[at] + lowX;
  out[1] = poses[at + 1] + lowY;
  out[2] = poses[at + 2] + lowZ;
  out[3] = poses[at] + highX;
  out[4] = poses[at + 1] + highY;
  out[5] = poses[at + 2] + highZ;
}

/** Writes the least x, y, z, then the greatest, of a shape at the pose that starts at `poses[at]`. */
export function bound(shape: Shape, poses: Float64Array, at: number, out: Float64Array): void {
  const geometry = shape as Geometry;
  if (geometry.type === "hull" && geometry.vertices.length <= 3 * MOST_VERTICES) {
    boundPoints(geometry.vertices, poses, at, out);
    return;
  }
  const x = poses[at + 3];
  const y = poses[at + 4];
  const z = poses[at + 5];
  const w = poses[at + 6];
  if (geometry.type === "sphere" || geometry.type === "capsule" || geometry.type === "box") {
    let reachX = Math.abs(2 * (x * y - z * w));
    let reachY = Math.abs(1 - 2 * (x * x + z * z));
    let reachZ = Math.abs(2 * (y * z + x * w));
    if (geometry.type === "box") {
      const half = geometry.halfExtents;
      reachX = Math.abs(1 - 2 * (y * y + z * z)) * half[0] + reachX * half[1] + Math.abs(2 * (x * z + y * w)) * half[2];
      reachY = Math.abs(2 * (x * y + z * w)) * half[0] + reachY * half[1] + Math.abs(2 * (y * z - x * w)) * half[2];
      reachZ = Math.abs(2 * (x * z - y * w)) * half[0] + reachZ * half[1] + Math.abs(1 - 2 * (x * x + y * y)) * half[2];
    } else {
      const { halfHeight, radius } = geometry;
      reachX = reachX * halfHeight + radius;
      reachY = reachY * halfHeight + radius;
      reachZ = reachZ * halfHeight + radius;
    }
    out[0] = poses[at] - reachX;
    out[1] = poses[at + 1] - reachY;
    out[2] = poses[at + 2] - reachZ;
    out[3] = poses[at] + reachX;
    out[4] = poses[at + 1] + reachY;
    out[5] = poses[at + 2] + reachZ;
    return;
  }
  for (let axis = 0; axis < 3; axis++) {
    // This world axis in the shape's frame, which is a row of the rotation matrix.
    const ux = axis === 0 ? 1 - 2 * (y * y + z * z) : axis === 1 ? 2 * (x * y + z * w) : 2 * (x * z - y * w);
    const uy = axis === 0 ? 2 * (x * y - z * w) : axis === 1 ? 1 - 2 * (x * x + z * z) : 2 * (y * z + x * w);
    const uz = axis === 0 ? 2 * (x * z + y * w) : axis === 1 ? 2 * (y * z - x * w) : 1 - 2 * (x * x + y * y);
    let low: number;
    let high: number;
    switch (geometry.type) {
      case "hull": {
        const { center, halfExtents: half } = geometry;
        const middle = ux * center[0] + uy * center[1] + uz * center[2];
        const reach = Math.abs(ux) * half[0] + Math.abs(uy) * half[1] + Math.abs(uz) * half[2];
        low = middle - reach;
        high = middle + reach;
        break;
      }
      case "cylinder":
        high = Math.abs(uy) * geometry.halfHeight + Math.sqrt(ux * ux + uz * uz) * geometry.radius;
        low = -high;
        break;
      case "cone": {
        const tip = uy * geometry.halfHeight;
        const rim = Math.sqrt(ux * ux + uz * uz) * geometry.radius;
        low = Math.min(tip, -tip - rim);
        high = Math.max(tip, rim - tip);
        break;
      }
      case "plane": {
        const square = ux === 0 && uz === 0;
        low = square && uy < 0 ? 0 : -Infinity;
        high = square && uy > 0 ? 0 : Infinity;
        break;
      }
      default: {
        const box = geometry.bounds;
        low = ux * box[ux < 0 ? 3 : 0] + uy * box[uy < 0 ? 4 : 1] + uz * box[uz < 0 ? 5 : 2];
        high = ux * box[ux < 0 ? 0 : 3] + uy * box[uy < 0 ? 1 : 4] + uz * box[uz < 0 ? 2 : 5];
      }
    }
    out[axis] = poses[at + axis] + low;
    out[axis + 3] = poses[at + axis] + high;
  }
}
