import { pathTo, TrunnionError, type Vec3 } from "@trunnion/core";
import { BULK_LIMITS, type BulkRegion, type BulkSettings } from "./description.js";

/** Refuses what would make too many points, before any is made. */
export function checkSizes({ positions, region, spacing, sources }: BulkSettings, path: string): void {
  const count = positions ? positions.length / 3 : region ? countsOf(region, spacing).reduce((a, b) => a * b) : 0;
  if (count > BULK_LIMITS.points) {
    const reason = `gives ${count} points, and at most ${BULK_LIMITS.points} are allowed`;
    throw new TrunnionError("limit", pathTo(path, positions ? "positions" : "spacing"), reason);
  }
  const wide = sources.findIndex(({ radius }) => radius > BULK_LIMITS.nozzleRadius * spacing);
  if (wide < 0) return;
  const reason = `must be at most ${BULK_LIMITS.nozzleRadius} times the spacing`;
  throw new TrunnionError("limit", pathTo(pathTo(pathTo(path, "sources"), wide), "radius"), reason);
}

/** The points that fit along each axis. */
export function countsOf({ min, max }: BulkRegion<Vec3>, spacing: number): Vec3 {
  return min.map((low, axis) => Math.max(1, Math.round((max[axis] - low) / spacing))) as Vec3;
}

/** The middles of the cells of a region. X runs fastest, then Y. */
export function latticeOf({ min, max }: BulkRegion<Vec3>, counts: Vec3): Float64Array {
  const positions = new Float64Array(3 * counts[0] * counts[1] * counts[2]);
  for (let axis = 0, stride = 1; axis < 3; stride *= counts[axis++]) {
    const pitch = (max[axis] - min[axis]) / counts[axis];
    for (let point = 0; 3 * point < positions.length; point++) {
      positions[3 * point + axis] = min[axis] + ((Math.floor(point / stride) % counts[axis]) + 0.5) * pitch;
    }
  }
  return positions;
}
