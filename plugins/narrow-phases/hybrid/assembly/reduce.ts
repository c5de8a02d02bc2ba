// Chooses four points of a patch: the deepest, and the rest so as to span the most area, in order round the perimeter.
import { cross, dot } from "@trunnion/simd/xyz";
import { MANIFOLD_POINTS, NONE } from "layout";
import { Points } from "./records";

/** A later point must still win with its score scaled by this, which keeps the choice from flickering. */
const CHALLENGE: f32 = 0.97;

/** A point that adds less than this share of the squared diameter to the area is left out. */
const NO_AREA: f32 = 1e-4;

function furthestFrom(points: Points, origin: v128): i32 {
  let best: f32 = -1;
  let furthest = 0;
  for (let i = 0; i < points.count; i++) {
    const apart = points.at(i).position - origin;
    if (dot(apart, apart) * CHALLENGE > best) {
      best = dot(apart, apart);
      furthest = i;
    }
  }
  return furthest;
}

/** The point that makes the greatest area, over `floor`, to the right of the edge from `tail` to `head`. */
function outermost(points: Points, tail: i32, head: i32, floor: f32): i32 {
  const origin = points.at(tail).position;
  const outward = cross(points.at(head).position - origin, points.normal);
  let best = floor;
  let found = NONE;
  for (let i = 0; i < points.count; i++) {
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

/* @inline */ function take(points: Points, index: i32, out: Points): void {
  if (index !== NONE) out.at(out.count++).copy(points.at(index));
}

/** The widest quadrilateral that a greedy search finds from the point `a`. */
function span(points: Points, a: i32, out: Points): void {
  const b = furthestFrom(points, points.at(a).position);
  const diagonal = points.at(b).position - points.at(a).position;
  const floor = dot(diagonal, diagonal) * NO_AREA;
  out.count = 0;
  take(points, a, out);
  if (floor === 0) return;
  const right = outermost(points, a, b, floor);
  const left = outermost(points, b, a, floor);
  if ((right === NONE) === (left === NONE)) {
    take(points, right, out);
    take(points, b, out);
    take(points, left, out);
    return;
  }
  // The diagonal is a side of the patch, so the fourth point lies beyond one of the triangle's other sides.
  const first = right === NONE ? b : a;
  const apex = right === NONE ? left : right;
  const last = right === NONE ? a : b;
  const early = outermost(points, first, apex, floor);
  const late = outermost(points, apex, last, floor);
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
export function reduce(points: Points, out: Points, tie: f32): void {
  out.normal = points.normal;
  span(points, furthestFrom(points, points.at(0).position), out);
  const deepest = deepestOf(points);
  if (points.at(deepest).separation < leastSeparation(out) - tie) span(points, deepest, out);
}

/** Takes the corners of a convex polygon, in order. */
/* @inline */ export function reducePolygon(polygon: Points, out: Points, tie: f32): void {
  if (polygon.count > MANIFOLD_POINTS) reduce(polygon, out, tie);
  else {
    out.normal = polygon.normal;
    out.count = polygon.count;
    for (let i = 0; i < MANIFOLD_POINTS; i++) out.at(i).copy(polygon.at(i));
  }
}
