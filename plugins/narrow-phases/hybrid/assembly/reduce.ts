// Chooses four points of a patch: the deepest, and the rest so as to span the most area, in order round the perimeter.
import { cross, dot } from "@trunnion/simd/xyz";
import { MANIFOLD_POINTS, NONE } from "layout";
import { Points } from "./records";

/** A later point must still win with its score scaled by this, which keeps the choice from flickering. */
const CHALLENGE: f32 = 0.97;

/** A point that adds less than this share of the squared diameter to the area is left out. */
const NO_AREA: f32 = 1e-4;

/** A diagonal with less than this share of the squared diameter is too short to prefer. */
const NO_LENGTH: f32 = 0.01;

/** Of the first `count` points. */
function furthestFrom(points: Points, count: i32, origin: v128): i32 {
  let best: f32 = -1;
  let furthest = 0;
  for (let i = 0; i < count; i++) {
    const apart = points.at(i).position - origin;
    if (dot(apart, apart) * CHALLENGE > best) {
      best = dot(apart, apart);
      furthest = i;
    }
  }
  return furthest;
}

/**
 * The point that makes the greatest area, over `floor`, to the right of the edge from `tail` to `head`. One of the
 * first `preferred` wins if it can.
 */
function outermost(points: Points, preferred: i32, tail: i32, head: i32, floor: f32): i32 {
  const origin = points.at(tail).position;
  const outward = cross(points.at(head).position - origin, points.normal);
  let best = floor;
  let found = NONE;
  for (let i = 0; i < points.count && (i !== preferred || found === NONE); i++) {
    const area = dot(points.at(i).position - origin, outward);
    if (area * CHALLENGE > best) {
      best = area;
      found = i;
    }
  }
  return found;
}

/* @inline */ function areaBeyond(points: Points, tail: i32, head: i32, point: i32): f32 {
  const origin = points.at(tail).position;
  const outward = cross(points.at(head).position - origin, points.normal);
  return point === NONE ? 0 : dot(points.at(point).position - origin, outward);
}

/* @inline */ function distanceSquared(points: Points, i: i32, j: i32): f32 {
  const apart = points.at(i).position - points.at(j).position;
  return dot(apart, apart);
}

/* @inline */ function take(points: Points, index: i32, out: Points): void {
  if (index !== NONE) out.at(out.count++).copy(points.at(index));
}

/** The widest quadrilateral that a greedy search finds from the point `a`. */
function span(points: Points, preferred: i32, a: i32, out: Points): void {
  const start = points.at(a).position;
  const widest = furthestFrom(points, points.count, start);
  const near = preferred < points.count ? furthestFrom(points, preferred, start) : widest;
  const b = distanceSquared(points, a, near) > distanceSquared(points, a, widest) * NO_LENGTH ? near : widest;
  const floor = distanceSquared(points, a, widest) * NO_AREA;
  out.count = 0;
  take(points, a, out);
  if (floor === 0) return;
  const right = outermost(points, preferred, a, b, floor);
  const left = outermost(points, preferred, b, a, floor);
  if (right === NONE && left === NONE) {
    // The points are in line, and `a` may lie between its ends.
    const end = furthestFrom(points, points.count, points.at(b).position);
    take(points, b, out);
    take(points, distanceSquared(points, end, a) > floor ? end : NONE, out);
    return;
  }
  if (right !== NONE && left !== NONE) {
    take(points, right, out);
    take(points, b, out);
    take(points, left, out);
    return;
  }
  // The diagonal is a side of the patch, so the fourth point lies beyond one of the triangle's other sides.
  const first = right === NONE ? b : a;
  const apex = right === NONE ? left : right;
  const last = right === NONE ? a : b;
  const early = outermost(points, preferred, first, apex, floor);
  const late = outermost(points, preferred, apex, last, floor);
  const isLate = areaBeyond(points, apex, last, late) * CHALLENGE > areaBeyond(points, first, apex, early);
  out.count = 0;
  take(points, first, out);
  take(points, isLate ? NONE : early, out);
  take(points, apex, out);
  take(points, isLate ? late : NONE, out);
  take(points, last, out);
}

/* @inline */ export function deepestOf(points: Points): i32 {
  let deepest = 0;
  for (let i = 1; i < points.count; i++) if (points.at(i).separation < points.at(deepest).separation) deepest = i;
  return deepest;
}

/* @inline */ export function leastSeparation(points: Points): f32 {
  return points.count > 0 ? points.at(deepestOf(points)).separation : Infinity;
}

/** Takes points in any order. Depths that differ by less than `tie` count as equal. */
function reduce(points: Points, preferred: i32, out: Points, tie: f32): void {
  out.normal = points.normal;
  span(points, preferred, furthestFrom(points, preferred, points.at(0).position), out);
  const deepest = deepestOf(points);
  if (points.at(deepest).separation < leastSeparation(out) - tie) span(points, preferred, deepest, out);
}

/**
 * Takes points from uneven ground, in any order. Those within `band` of the deepest bear the shape now, so they go
 * before others that would span more.
 */
export function reduceUneven(points: Points, out: Points, tie: f32, band: f32): void {
  if (points.count === 1) {
    reducePolygon(points, out, tie);
    return;
  }
  const limit = leastSeparation(points) + band;
  const spare = out.at(0);
  let preferred = 0;
  for (let i = 0; i < points.count; i++) {
    if (points.at(i).separation > limit) continue;
    spare.copy(points.at(i));
    points.at(i).copy(points.at(preferred));
    points.at(preferred++).copy(spare);
  }
  reduce(points, preferred, out, tie);
}

/** Takes points of one plane, in any order. */
/* @inline */ export function reduceScattered(points: Points, out: Points, tie: f32): void {
  if (points.count > 2) reduce(points, points.count, out, tie);
  else reducePolygon(points, out, tie);
}

/** Takes the corners of a convex polygon, in order. */
/* @inline */ export function reducePolygon(polygon: Points, out: Points, tie: f32): void {
  if (polygon.count > MANIFOLD_POINTS) reduce(polygon, polygon.count, out, tie);
  else {
    out.normal = polygon.normal;
    out.count = polygon.count;
    for (let i = 0; i < MANIFOLD_POINTS; i++) out.at(i).copy(polygon.at(i));
  }
}
