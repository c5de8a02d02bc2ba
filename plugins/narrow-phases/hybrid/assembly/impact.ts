// When a moving convex shape, B, must be stopped at a convex shape or a triangle at rest, A. The rules are those of the
// collision kit's `Advancement`: conservative advancement (Mirtich 1996) on the signed distance.
import { max4, min4, splat } from "@trunnion/simd/lanes";
import { cross, dot, length, lesser, scale, vector } from "@trunnion/simd/xyz";
import { Kind, LINEAR_SLOP, shapes } from "layout";
import { beginClimbs, climbFrom, FAR_STRIDE, GREATEST_SPAN } from "./climb";
import { reachAlong } from "./convex";
import { Path, placeAt } from "./path";
import { seekBestAxis } from "./polytope";
import { Pair } from "./records";
import { furthestOfRevolved, sizeOfRevolved } from "./revolved";

const MOST_ADVANCES = 100;
const MOST_BISECTIONS = 20;

/** The search for a deep overlap lets turning hold it to no smaller steps than this, or a wheel would take hundreds. */
const STRIDE: f32 = 1.0 / 48;

/** Normals that agree to this cosine are those of one face. */
const SAME_FACE: f32 = 0.9995;

const SLOP = <f32>LINEAR_SLOP;

/** How deep B may go before it counts as passing through: half its inner radius, or more than a thin one rests at. */
/* @inline */ export function allowanceOf(shape: i32): f32 {
  const radius = shapes.innerRadius(shape);
  return max(radius * 0.5, min(radius * 0.9, SLOP * 1.5));
}

/** Gives the signed distance at the share `t` of the step, and leaves its direction in the climb. */
function measure(pair: Pair, path: Path, t: f32): f32 {
  const origin = placeAt(pair, path, t);
  const shape = pair.shapeB;
  if (shapes.kind(pair.shapeA) === Kind.plane) {
    const down = pair.towardsB(vector(0, -1, 0));
    const reach = path.isRound ? dot(furthestOfRevolved(sizeOfRevolved(shape), down), down) : reachAlong(shape, down);
    return <f32>pair.offsetY + dot(origin, vector(0, 1, 0)) - reach - pair.rounding;
  }
  const climb = beginClimbs(pair, shapes.innerRadius(shape), path.span);
  climb.originA = path.originA - origin;
  climb.a.size = path.sizeA;
  climb.rounding += shapes.rounding(pair.shapeA);
  climb.limit = Infinity;
  const isSure = climbFrom(climb, climb.normal, FAR_STRIDE) && (climb.separation > -SLOP || seekBestAxis(pair));
  if (!isSure) path.hasFailed = true;
  return isSure ? climb.separation : -Infinity;
}

/** From `start`, at which the path's `gap` was measured, to when that is down to `level`. */
function advance(pair: Pair, path: Path, start: f32, level: f32, tolerance: f32, stride: f32): f32 {
  let t = start;
  for (let i = 0; i < MOST_ADVANCES && path.gap > level + tolerance; i++) {
    const room = path.gap - level;
    const linear = -dot(path.travel, pair.climb.normal);
    const closing = linear + length(cross(path.swing, pair.climb.normal));
    if (closing * (1 - t) < room) return Infinity;
    const safe = t + room / closing;
    t = max(safe, lesser(1, t + (linear * stride > room ? room / linear : stride)));
    path.gap = measure(pair, path, t);
    if (t > safe && path.gap < level) {
      t = safe;
      stride = 0;
      path.gap = measure(pair, path, t);
    }
  }
  return t;
}

/** Bisects for when shapes that started at `level`, and are in too deep at `late`, began to go in. */
function backOut(pair: Pair, path: Path, level: f32, late: f32, allowance: f32): f32 {
  let early: f32 = 0;
  for (let i = 0; i < MOST_BISECTIONS; i++) {
    const t = (early + late) * 0.5;
    const gap = measure(pair, path, t);
    level = max(level, min(gap, 0));
    if (level - gap > allowance / 8) late = t;
    else if (level - gap < allowance / 16) early = t;
    else return t;
  }
  return late;
}

/** Cuts a box down to what is near B's path, so that a floor of any size has small coordinates. */
export function focusOnConvex(pair: Pair, path: Path): void {
  const size = sizeOfRevolved(pair.shapeA);
  path.originA = -pair.offset;
  path.sizeA = size;
  path.span = shapes.lever(pair.shapeA) * 2;
  if (shapes.kind(pair.shapeA) === Kind.plane) path.span = 0;
  if (shapes.kind(pair.shapeA) !== Kind.box) return;
  const near = length(path.travel) + length(path.arm) + 3 * (shapes.lever(pair.shapeB) + pair.rounding);
  const low = max4(-size - pair.offset, splat(-near));
  const high = min4(size - pair.offset, splat(near));
  path.originA = scale(low + high, 0.5);
  path.sizeA = max4(scale(high - low, 0.5), splat(0));
  path.span = lesser(path.span, near * 2);
}

/**
 * Gives the share of the step at which B is stopped, or infinity if it misses, grazes or only slides. The result means
 * nothing once the path `hasFailed`. `guess` is a unit vector that points roughly from A to B.
 */
export function impactOf(pair: Pair, path: Path, guess: v128): f32 {
  if (!(path.span + length(path.travel) < shapes.innerRadius(pair.shapeB) * GREATEST_SPAN)) path.hasFailed = true;
  if (path.hasFailed) return Infinity;
  const allowance = allowanceOf(pair.shapeB);
  const tolerance = max<f32>(path.target / 8, 1e-5);
  pair.slop = allowance / 16;
  pair.climb.normal = guess;
  path.gap = measure(pair, path, 0);
  if (path.gap <= path.target + tolerance) {
    const level = min(path.gap, 0);
    const deep = advance(pair, path, 0, level - allowance, allowance / 8, STRIDE);
    return deep <= 1 && !path.hasFailed ? backOut(pair, path, level, deep, allowance) : Infinity;
  }
  const touch = advance(pair, path, 0, path.target, tolerance, 0);
  const normal = pair.climb.normal;
  if (touch > 1 || advance(pair, path, touch, -allowance, allowance / 8, STRIDE) <= 1) return touch;
  // A shallow hit counts if it ends pressed into the face that it met. One on a seam ends on another face.
  return measure(pair, path, 1) < -SLOP && dot(pair.climb.normal, normal) > SAME_FACE ? touch : Infinity;
}
