// What lies on the cap of a cylinder or a cone, which is a true disc.
import { splat } from "@trunnion/simd/lanes";
import { TINY } from "@trunnion/simd/wide-numbers";
import { axisX, cross, dot, length, scale, xyz } from "@trunnion/simd/xyz";
import { MANIFOLD_POINTS, shapes } from "layout";
import { Pair, Points } from "./records";
import { addRim, capRadius, LEVEL, planeOfCap } from "./revolved";

/** Corners that are outside a cap by less than this share of the slop stay, so that a stack keeps its points. */
const RIM_OVERHANG: f32 = 0.2;

/** A cap that overhangs another by this share of its radius has a point where it would tip. */
const ASIDE: f32 = 0.25;

/** A face that meets a cap at a lesser cosine is seen edge-on, and only its outline counts. */
const EDGE_ON: f32 = 0.2;

/** Stands for the rim of the cap that clips, in a feature. */
const RIM: u32 = 0x3ff0;

/** How far a point in a disc can go along a unit vector. Both are in its plane, and the point is from its middle. */
/* @inline */ function wayOut(point: v128, direction: v128, radius: f32): f32 {
  const along = dot(point, direction);
  return sqrt(max(along * along + radius * radius - dot(point, point), 0)) - along;
}

/**
 * If two caps lie level on each other, makes `pair.polygon` four points round what they share, and returns true. Points
 * that were clipped and then chosen would change at the least sway, and keep a stack swaying.
 */
export function joinCaps(pair: Pair, capA: i32, capB: i32): bool {
  const radiusA = capRadius(pair.shapeA, capA);
  const radiusB = capRadius(pair.shapeB, capB);
  const normalA = xyz(planeOfCap(pair.shapeA, capA));
  const normalB = pair.fromB(planeOfCap(pair.shapeB, capB));
  if (length(normalA + normalB) * min(radiusA, radiusB) > pair.slop * LEVEL) return false;
  const centerA = pair.fromA(scale(normalA, shapes.halfExtents(pair.shapeA, 1)));
  const centerB = scale(normalB, shapes.halfExtents(pair.shapeB, 1));
  const toA = centerA - centerB - scale(normalB, dot(centerA - centerB, normalB));
  const distance = length(toA);
  if (distance >= radiusA + radiusB) return false;
  const towardsA = scale(toA, 1 / max(distance, TINY));
  const middle = scale(towardsA, (max(distance - radiusA, -radiusB) + min(distance + radiusA, radiusB)) * 0.5);
  const isAside = distance > abs(radiusA - radiusB) + min(radiusA, radiusB) * ASIDE;
  let spoke = isAside ? towardsA : axisX(pair.rotation);
  pair.polygon.count = 0;
  for (let i = 0; i < MANIFOLD_POINTS; i++, spoke = cross(spoke, pair.climb.y)) {
    const reach = min(wayOut(middle, spoke, radiusB), wayOut(middle - toA, spoke, radiusA));
    const point = centerB + middle + scale(spoke, reach);
    pair.polygon.offer(point, dot(point - centerA, normalA), (RIM << 16) | (RIM + i));
  }
  return true;
}

/** Moves the points of `out` from `first` on along `normal` onto a polygon, and drops those that miss it. */
function keepUnder(polygon: Points, normal: v128, out: Points, first: i32): void {
  const end = out.count;
  const rise = scale(normal, 1 / dot(normal, polygon.normal));
  out.count = first;
  for (let i = first; i < end; i++) {
    const point = out.at(i).position;
    let tail = polygon.at(polygon.count - 1).position;
    let k = 0;
    for (; k < polygon.count && dot(cross(polygon.at(k).position - tail, normal), point - tail) >= 0; k++) {
      tail = polygon.at(k).position;
    }
    if (k < polygon.count) continue;
    out.add(point + scale(rise, dot(tail - point, polygon.normal)), 0, (RIM << 16) | (out.at(i).feature & 0xffff));
  }
}

/**
 * Keeps what of `pair.polygon` is over a cap of A or of B. Unless it is a line, it must have its normal. Returns whether
 * the points are still in order.
 */
export function clipToCap(pair: Pair, cap: i32, ofB: bool): bool {
  const polygon = pair.polygon;
  const out = pair.spare;
  const shape = pair.shape(ofB);
  const normal = pair.directionFrom(ofB, planeOfCap(shape, cap));
  const center = pair.from(ofB, splat(0));
  const radius = capRadius(shape, cap);
  const limit = radius + pair.slop * RIM_OVERHANG;
  let isWhole = true;
  let tail = polygon.at(polygon.count - 1);
  let from = cross(tail.position - center, normal);
  out.count = 0;
  for (let i = 0; i < polygon.count; i++) {
    const head = polygon.at(i);
    const to = cross(head.position - center, normal);
    const startsOutside = dot(from, from) > limit * limit;
    const endsOutside = dot(to, to) > limit * limit;
    isWhole = isWhole && !endsOutside;
    // A line has one edge, not two.
    if ((startsOutside || endsOutside) && (i > 0 || polygon.count > 2)) {
      const span = dot(to - from, to - from);
      const middle = dot(from, from - to) / span;
      const foot = from + scale(to - from, middle);
      const half = sqrt((radius * radius - dot(foot, foot)) / span);
      for (let end = i32(!startsOutside); end <= i32(endsOutside); end++) {
        const share = end ? middle + half : middle - half;
        const feature = ((head.feature >> 16) << 16) | (RIM + end);
        if (share > 0 && share < 1) out.add(tail.position + scale(head.position - tail.position, share), 0, feature);
      }
    }
    if (!endsOutside) out.add(head.position, 0, head.feature);
    tail = head;
    from = to;
  }
  if (isWhole) return true;
  if (polygon.count > 2 && dot(normal, polygon.normal) < -EDGE_ON) {
    const first = out.count;
    addRim(pair, out, cap, ofB, ofB ? pair.towardsB(-polygon.normal) : -polygon.normal);
    keepUnder(polygon, normal, out, first);
  }
  pair.polygon = out;
  pair.spare = polygon;
  return false;
}
