import { type Vec3, vec3 } from "@trunnion/core";
import type { BulkRegion, BulkSettings, Nozzle } from "./description.js";
import { hashedUniform } from "./hashed.js";

/** New points are shifted by up to this many spacings, or a jet would stay a crystal. */
const JITTER = 0.04;

/** A point that is within this many spacings of a spot blocks it. */
const BLOCKING = 0.8;

/** Points that have just left a source: x, y, z of each. */
export interface Poured {
  readonly positions: number[];
  readonly velocities: number[];
}

/** The `count` nodes of a square grid that are nearest to its middle, in spacings. */
function spotsOf(count: number): [number, number][] {
  const half = Math.ceil(Math.sqrt(count / Math.PI)) + 1;
  const side = 2 * half + 1;
  const nodes = Array.from({ length: side * side }, (_, i): [number, number] => [
    (i % side) - half,
    Math.floor(i / side) - half,
  ]);
  const spots = nodes.sort(([a, b], [c, d]) => a * a + b * b - c * c - d * d).slice(0, count);
  const [u, w] = [0, 1].map((k) => spots.reduce((sum, spot) => sum + spot[k], 0) / count);
  return spots.map(([a, b]) => [a - u, b - w]);
}

/** The points of `present` that are within `reach` of `center`. */
function pointsNear(present: Float64Array, [x, y, z]: Vec3, reach: number): Vec3[] {
  const near: Vec3[] = [];
  for (let at = 0; at < present.length; at += 3) {
    const dx = present[at] - x;
    const dy = present[at + 1] - y;
    const dz = present[at + 2] - z;
    if (dx * dx + dy * dy + dz * dz < reach * reach) near.push(vec3.read(present, at));
  }
  return near;
}

/** A source gives a layer of points whenever the last has moved far enough to keep the flow exact. */
function pourOne(nozzle: Nozzle<Vec3>, spacing: number, times: number[], room: number, blockers: Float64Array): Vec3[] {
  const { position, velocity, radius } = nozzle;
  const speed = vec3.length(velocity);
  const area = (Math.PI * radius * radius) / (spacing * spacing);
  const count = Math.max(1, Math.floor(area));
  const period = (spacing * count) / (area * speed);
  const [first, end] = times.map((time) => Math.ceil(time / period));
  if (first === end || room <= 0) return [];
  const along = vec3.unit(velocity);
  const across = vec3.unit(vec3.cross(along, Math.abs(along[2]) < 0.7 ? [0, 0, 1] : [1, 0, 0]));
  const third = vec3.cross(along, across);
  const spots = spotsOf(count);
  const near = pointsNear(blockers, position, radius + 2 * spacing + speed * (times[1] - times[0]));
  const points: Vec3[] = [];
  for (let layer = first; layer < end && points.length < room; layer++) {
    const middle = vec3.addScaled(position, velocity, times[1] - layer * period);
    for (const [spot, [u, w]] of spots.entries()) {
      const off = (draw: number): number => JITTER * (2 * hashedUniform(layer, spot, draw) - 1);
      points.push(
        vec3.addScaled(vec3.addScaled(middle, across, spacing * (u + off(0))), third, spacing * (w + off(1))),
      );
    }
  }
  return unblocked(points, near, BLOCKING * spacing).slice(0, room);
}

/** The `points` that are further than `gap` from all of `others`. */
function unblocked(points: Vec3[], others: Vec3[], gap: number): Vec3[] {
  others.sort((a, b) => a[0] - b[0]);
  let first = 0;
  const isFree = (point: Vec3): boolean => {
    while (first < others.length && others[first][0] < point[0] - gap) first++;
    for (let i = first; i < others.length && others[i][0] < point[0] + gap; i++) {
      if (vec3.length(vec3.sub(point, others[i])) < gap) return false;
    }
    return true;
  };
  return others.length === 0 ? points : points.sort((a, b) => a[0] - b[0]).filter(isFree);
}

/** What the sources give between two times: at most `room` points, and none where one of `blockers` is. */
export function pour(settings: BulkSettings, times: number[], room: number, blockers: Float64Array): Poured {
  const poured: Poured = { positions: [], velocities: [] };
  for (const nozzle of settings.sources) {
    for (const point of pourOne(nozzle, settings.spacing, times, room - poured.positions.length / 3, blockers)) {
      poured.positions.push(...point);
      poured.velocities.push(...nozzle.velocity);
    }
  }
  return poured;
}

/** The numbers of the points that are in a drain. */
export function drained(drains: readonly BulkRegion<Vec3>[], positions: Float64Array): number[] {
  const doomed: number[] = [];
  for (let at = 0; at < positions.length && drains.length > 0; at += 3) {
    const x = positions[at];
    const y = positions[at + 1];
    const z = positions[at + 2];
    for (const { min, max } of drains) {
      if (x < min[0] || x > max[0] || y < min[1] || y > max[1] || z < min[2] || z > max[2]) continue;
      doomed.push(at / 3);
      break;
    }
  }
  return doomed;
}
