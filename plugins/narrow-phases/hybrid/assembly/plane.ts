// A convex shape, B, against the half-space y <= 0, A.
import { splat } from "@trunnion/simd/lanes";
import { dot, vector } from "@trunnion/simd/xyz";
import { keepNearPlane, TIE } from "./clip";
import { loadFeature, reachAlong } from "./convex";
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

export function collideConvexWithPlane(pair: Pair): void {
  const up = vector(0, 1, 0);
  const down = pair.towardsB(-up);
  pair.gap = <f32>pair.offsetY - reachAlong(pair.shapeB, down);
  if (pair.gap >= MARGIN) return;
  loadFeature(pair, true, down);
  keepNearPlane(pair, up, -(<f32>pair.offsetY), false);
  reducePolygon(pair.polygon, pair.patch, pair.slop * TIE);
}
