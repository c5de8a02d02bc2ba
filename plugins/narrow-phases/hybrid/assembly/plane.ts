// A sphere, a capsule, a box or a hull, B, against the half-space y <= 0, A.
import { splat } from "@trunnion/simd/lanes";
import { dot, vector } from "@trunnion/simd/xyz";
import { incidentFace, keepNearPlane, loadFace, TIE } from "./clip";
import { extent } from "./polyhedron";
import { MARGIN, Pair } from "./records";
import { reducePolygon } from "./reduce";
import { HIGH_END, LOW_END, MIDDLE } from "./segments";

/* @inline */ export function collideSphereWithPlane(pair: Pair): void {
  pair.patch.normal = vector(0, 1, 0);
  pair.patch.offer(splat(0), <f32>pair.offsetY - pair.rounding, MIDDLE);
}

/** B's core is in `pair.segmentB`. */
export function collideCapsuleWithPlane(pair: Pair): void {
  const up = vector(0, 1, 0);
  const end = pair.segmentB.at(pair.segmentB.halfLength);
  const height = <f32>pair.offsetY - pair.rounding;
  pair.gap = height - abs(dot(end, up));
  pair.patch.normal = up;
  pair.patch.offer(-end, height - dot(end, up), LOW_END);
  pair.patch.offer(end, height + dot(end, up), HIGH_END);
}

export function collidePolyhedronWithPlane(pair: Pair): void {
  const up = vector(0, 1, 0);
  const down = pair.towardsB(-up);
  pair.gap = <f32>pair.offsetY - extent(pair.shapeB, down);
  if (pair.gap >= MARGIN) return;
  loadFace(pair, incidentFace(pair.shapeB, down), true);
  keepNearPlane(pair, up, -(<f32>pair.offsetY), false);
  reducePolygon(pair.polygon, pair.patch, pair.slop * TIE);
}
