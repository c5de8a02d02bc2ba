// Closed forms for points and segments: the cores of spheres and capsules, and the edges of polyhedra.
import { splat } from "@trunnion/simd/lanes";
import {
  axisY,
  clamp,
  clamp4,
  cross,
  dot,
  length,
  perpendicular,
  scale,
  unit,
  vector,
  wOf,
  xOf,
} from "@trunnion/simd/xyz";
import { Kind, shapes } from "layout";
import { rotationOf, worldOffset } from "./frame";
import { MARGIN, Pair, Points, Segment } from "./records";

/** Segments whose directions have a greater cosine than this touch along a line. It is 6 degrees. */
export const PARALLEL: f32 = 0.995;

/** Below this squared sine, f32 cannot tell where two lines come nearest. */
const INDISTINCT: f32 = 1e-10;

/** Cores nearer than this share of their radii have no direction between them. */
export const COINCIDENT: f32 = 1e-4;

/** The features of a capsule's points: towards its two ends, and between them. */
export const LOW_END = 1;
export const HIGH_END = 2;
export const MIDDLE = 3;

/** Where on a segment a point is nearest, from its middle. */
/* @inline */ export function nearestOn(segment: Segment, point: v128): f32 {
  return clamp(dot(point - segment.center, segment.along), -segment.halfLength, segment.halfLength);
}

/** From a segment to a point. A second projection removes what rounding leaves along a very long segment. */
/* @inline */ export function awayFrom(segment: Segment, point: v128): v128 {
  const place = nearestOn(segment, point);
  const apart = point - segment.at(place);
  return abs(place) < segment.halfLength ? apart - scale(segment.along, dot(apart, segment.along)) : apart;
}

/** Where on `b` the two segments come nearest (Ericson, Real-Time Collision Detection, 5.1.9). */
export function nearestBetween(a: Segment, b: Segment): f32 {
  const across = cross(a.along, b.along);
  const sineSquared = dot(across, across);
  const onLine: f32 = sineSquared > INDISTINCT ? dot(cross(a.center - b.center, a.along), across) / -sineSquared : 0;
  const onB = clamp(onLine, -b.halfLength, b.halfLength);
  const onA = nearestOn(a, b.at(onB));
  return abs(onA) < a.halfLength ? onB : nearestOn(b, a.at(onA));
}

/** Where on `b` it begins and ends lying beside `a`, in the first lane and the last. Both are 0 unless they are parallel. */
/* @inline */ export function sharedStretch(a: Segment, b: Segment): v128 {
  const cosine = dot(a.along, b.along);
  if (abs(cosine) < PARALLEL) return splat(0);
  const ends =
    splat(dot(a.center - b.center, a.along) / cosine) + scale(f32x4(-1, 0, 0, 1), a.halfLength / abs(cosine));
  return clamp4(ends, splat(-b.halfLength), splat(b.halfLength));
}

/**
 * Gives a patch the two ends of the stretch along which nearly parallel segments lie side by side, and keeps its one
 * point between them only if that is deeper. `radius` is the sum of the radii.
 */
export function touchAlongLine(patch: Points, a: Segment, b: Segment, radius: f32, slop: f32): void {
  const stretch = sharedStretch(a, b);
  const low = xOf(stretch);
  const high = wOf(stretch);
  if (high - low <= slop) return;

  const nearest = patch.at(0).position;
  const least = patch.at(0).separation;
  const lowSeparation = length(awayFrom(a, b.at(low))) - radius;
  const highSeparation = length(awayFrom(a, b.at(high))) - radius;
  patch.count = 0;
  patch.offer(b.at(low), lowSeparation, LOW_END);
  if (least < min(lowSeparation, highSeparation) - slop * 0.02 || (patch.count === 0 && highSeparation >= MARGIN)) {
    patch.add(nearest, least, MIDDLE);
  }
  patch.offer(b.at(high), highSeparation, HIGH_END);
}

/** A sphere or a capsule against another. The patch is in world axes. */
/* @inline */ export function collideRounds(pair: Pair, kindA: i32, kindB: i32): void {
  const patch = pair.patch;
  const a = pair.segmentA;
  const b = pair.segmentB;
  const offset = worldOffset(pair);
  const radius = shapes.rounding(pair.shapeA) + pair.rounding;
  const reach = radius + MARGIN + shapes.halfHeight(pair.shapeA) + shapes.halfHeight(pair.shapeB);
  if (dot(offset, offset) < reach * reach) {
    let point = splat(0);
    let apart = offset;
    if (kindA === Kind.capsule) {
      a.set(-offset, axisY(rotationOf(pair.colliderA)), shapes.halfHeight(pair.shapeA));
      if (kindB === Kind.capsule) {
        b.set(splat(0), axisY(rotationOf(pair.colliderB)), shapes.halfHeight(pair.shapeB));
        point = scale(b.along, nearestBetween(a, b));
      }
      apart = awayFrom(a, point);
    }
    const distance = length(apart);
    if (distance - radius < MARGIN) {
      patch.normal = distance > radius * COINCIDENT ? apart / splat(distance) : partingDirection(pair, kindA, kindB);
      patch.add(point, distance - radius, MIDDLE);
      if (kindB === Kind.capsule) touchAlongLine(patch, a, b, radius, slopOf(pair.rounding));
    }
  }
}

/* @inline */ function slopOf(radius: f32): f32 {
  return radius * 0.01;
}

/** A shortest way to part cores that meet. */
function partingDirection(pair: Pair, kindA: i32, kindB: i32): v128 {
  if (kindA === Kind.sphere) return vector(0, 1, 0);
  const across = kindB === Kind.capsule ? cross(pair.segmentA.along, pair.segmentB.along) : splat(0);
  return dot(across, across) > 1e-6 ? unit(across) : perpendicular(pair.segmentA.along);
}
