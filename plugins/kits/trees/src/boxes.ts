import { Box, ColliderFlag, Layer, type Probe } from "@trunnion/core";

const { min: MIN, max: MAX, stride: STRIDE } = Box;

/** Makes up for the rounding of a distance, so that a box that is only grazed is never culled. */
const ROUND_DOWN = 1 - 8 * Number.EPSILON;

/** The `Layer` of a collider with these flags, or 0 if it is not present. */
export function layerOf(flags: number): number {
  if (!(flags & ColliderFlag.present)) return 0;
  return flags & ColliderFlag.fixed ? Layer.fixed : Layer.moving;
}

/** Whether two rows of a column of boxes overlap or touch. */
export function boxesOverlap(boxes: Float32Array, a: number, b: number): boolean {
  const i = a * STRIDE;
  const j = b * STRIDE;
  return (
    boxes[i + MIN] <= boxes[j + MAX] &&
    boxes[j + MIN] <= boxes[i + MAX] &&
    boxes[i + MIN + 2] <= boxes[j + MAX + 2] &&
    boxes[j + MIN + 2] <= boxes[i + MAX + 2] &&
    boxes[i + MIN + 1] <= boxes[j + MAX + 1] &&
    boxes[j + MIN + 1] <= boxes[i + MAX + 1]
  );
}

/** Whether a row's box overlaps or touches `region`: its least x, y, z, then its greatest. */
export function boxMeetsRegion(boxes: Float32Array, row: number, region: Float64Array): boolean {
  const i = row * STRIDE;
  for (let axis = 0; axis < 3; axis++) {
    if (boxes[i + MIN + axis] > region[3 + axis] || boxes[i + MAX + axis] < region[axis]) return false;
  }
  return true;
}

/** Whether a probe touches a row's box within `maxDistance`, by the slab method. */
export function probeReachesBox(boxes: Float32Array, row: number, probe: Probe, maxDistance: number): boolean {
  const { origin, direction, extent } = probe;
  const i = row * STRIDE;
  let enter = 0;
  let exit = maxDistance;
  for (let axis = 0; axis < 3; axis++) {
    const low = boxes[i + MIN + axis] - extent[axis] - origin[axis];
    const high = boxes[i + MAX + axis] + extent[axis] - origin[axis];
    const d = direction[axis];
    if (d === 0) {
      if (low > 0 || high < 0) return false;
      continue;
    }
    enter = Math.max(enter, (d > 0 ? low : high) / d);
    exit = Math.min(exit, (d > 0 ? high : low) / d);
    if (enter * ROUND_DOWN > exit) return false;
  }
  return true;
}

/** Whether a row's box is within `maxDistance` of a point. */
export function boxIsNear(boxes: Float32Array, row: number, point: Float64Array, maxDistance: number): boolean {
  const i = row * STRIDE;
  let squared = 0;
  for (let axis = 0; axis < 3; axis++) {
    const gap = Math.max(boxes[i + MIN + axis] - point[axis], point[axis] - boxes[i + MAX + axis], 0);
    squared += gap * gap;
  }
  return Math.sqrt(squared) * ROUND_DOWN <= maxDistance;
}

/** The longest side of a row's box. */
export function longestSide(boxes: Float32Array, row: number): number {
  const low = row * STRIDE + MIN;
  const high = row * STRIDE + MAX;
  return Math.max(boxes[high] - boxes[low], boxes[high + 1] - boxes[low + 1], boxes[high + 2] - boxes[low + 2]);
}

/** The middle of a row's box along an axis. */
export function boxCenter(boxes: Float32Array, row: number, axis: number): number {
  return (boxes[row * STRIDE + MIN + axis] + boxes[row * STRIDE + MAX + axis]) / 2;
}
