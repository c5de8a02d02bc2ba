import type { Vec3 } from "@trunnion/core";
import { LIMITS, TrunnionError } from "@trunnion/core";

// Flat lists of points: x, y, z of each.

/** The least x, y, z, then the greatest. */
export function boundsOf(points: Float64Array): Float64Array {
  const bounds = new Float64Array(6).fill(Infinity, 0, 3).fill(-Infinity, 3);
  for (let i = 0; i < points.length; i += 3) {
    for (let axis = 0; axis < 3; axis++) {
      const coordinate = points[i + axis];
      if (coordinate < bounds[axis]) bounds[axis] = coordinate;
      if (coordinate > bounds[axis + 3]) bounds[axis + 3] = coordinate;
    }
  }
  return bounds;
}

export const centerOf = (bounds: Float64Array): Vec3 => [
  (bounds[0] + bounds[3]) / 2,
  (bounds[1] + bounds[4]) / 2,
  (bounds[2] + bounds[5]) / 2,
];

export const longestSide = (bounds: Float64Array): number =>
  Math.max(bounds[3] - bounds[0], bounds[4] - bounds[1], bounds[5] - bounds[2]);

/** The greatest magnitude of any coordinate. */
export const reachOf = (bounds: Float64Array): number => Math.max(...bounds.map(Math.abs));

/** The greatest distance of any point from `center`. */
export function radiusAbout(points: Float64Array, center: Readonly<Vec3>): number {
  let greatest = 0;
  for (let i = 0; i < points.length; i += 3) {
    const x = points[i] - center[0];
    const y = points[i + 1] - center[1];
    const z = points[i + 2] - center[2];
    greatest = Math.max(greatest, x * x + y * y + z * z);
  }
  return Math.sqrt(greatest);
}

/** The same array if the scale is 1, as a large mesh should not be held twice. */
export function scalePoints(points: Float64Array, scale: Readonly<Vec3>): Float64Array {
  if (scale.every((factor) => factor === 1)) return points;
  return points.map((coordinate, i) => coordinate * scale[i % 3]);
}

/** Refuses a size that a scale has taken past the limits. */
export function checkSize(size: number, path: string): number {
  if (size >= LIMITS.smallestSize && size <= LIMITS.largestSize) return size;
  const range = `from ${LIMITS.smallestSize} to ${LIMITS.largestSize}`;
  throw new TrunnionError("limit", path, `with its scale this gives a size of ${size}, and sizes are ${range}`);
}
