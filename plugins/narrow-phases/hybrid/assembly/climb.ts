// The separating axis of two shapes of which one is curved, or has too many axes to try them all.
//
// This is GJK towards a target that moves, after Ross Nordby's depth refiner in Bepu. The target stands a little outside
// the best supporting plane found so far, so the search works alike for shapes that are apart and that overlap. In
// overlap it ends at a local best. Every separation that it gives was measured on the true shapes along its axis.
import { choose, max4, splat } from "@trunnion/simd/lanes";
import {
  clamp4,
  combine,
  dot,
  dotEach,
  gatherX,
  gatherY,
  gatherZ,
  greatestLane,
  laneMask,
  length,
  lesser,
  pickLane,
  scale,
  timesSign,
  unit,
  xOf,
  xxxx,
  xyz,
  yyyy,
  yzx,
  zzzz,
} from "@trunnion/simd/xyz";
import { Kind, shapes } from "layout";
import { support } from "./polyhedron";
import { Climb, MARGIN, Pair, Solid } from "./records";
import { furthestOfRevolved, sizeOfRevolved } from "./revolved";
import { Facet } from "./surface-records";

const MOST_ITERATIONS = 40;

/** The search ends when the separation is known to this share of the thinner shape's inner radius. */
const TOLERANCE: f32 = 2e-5;

/** Coordinates in f32 are right to this share of themselves, with room to spare. */
const ROUNDING: f32 = 3e-7;

/** Beyond this many inner radii, A's corners are too coarse in f32 for a search. */
export const GREATEST_SPAN: f32 = 1000;

/** The target stands off by this share of the inner radius. Nearer is quicker, but gives a poorer direction in f32. */
const STANDOFF: f32 = 0.05;

/** From a good guess the first turn of the direction is no more than this, and each later one grows by a factor (rad). */
export const NEAR_STRIDE: f32 = 0.04;
export const FAR_STRIDE: f32 = 0.5;
const STRIDE_GROWTH: f32 = 2;

/** A triangle is taken for a line if the squared sine of its angle at the newest vertex is less than this. */
const SLIVER: f32 = 1e-10;

/** A triangle wins over an edge that rounding makes a little nearer. */
const PREFERENCE: f32 = 0.9999;

/** A cylinder's side is what touches if the axis is square to its own within this (rad). */
const SQUARE: f32 = 2e-3;

/** Bits for the cylinders that touch with their sides. */
export const SIDE_OF_A = 1;
export const SIDE_OF_B = 2;

/* @inline */ function describe(out: Solid, shape: i32): void {
  out.kind = shapes.kind(shape);
  out.shape = shape;
  out.size = sizeOfRevolved(shape);
}

/** Gets ready for searches at the pair's present pose. `span` bounds the coordinates of A (m). */
export function beginClimbs(pair: Pair, innerRadius: f32, span: f32): Climb {
  const climb = pair.climb;
  climb.setRotation(pair.rotation);
  climb.originA = shapes.kind(pair.shapeA) === Kind.surface ? splat(0) : -pair.offset;
  describe(climb.a, pair.shapeA);
  describe(climb.b, pair.shapeB);
  climb.rounding = pair.rounding;
  climb.limit = MARGIN;
  climb.standoff = innerRadius * STANDOFF;
  climb.tolerance = innerRadius * TOLERANCE + (span + shapes.lever(pair.shapeB)) * ROUNDING;
  return climb;
}

/* @inline */ function furthest(solid: Solid, direction: v128): v128 {
  if (solid.kind === Kind.box) return timesSign(solid.size, direction);
  return solid.kind === Kind.hull ? support(solid.shape, direction) : furthestOfRevolved(solid.size, direction);
}

/* @inline */ function furthestOfA(climb: Climb, direction: v128): v128 {
  if (climb.a.kind !== Kind.surface) return climb.originA + furthest(climb.a, direction);
  const facet = changetype<Facet>(climb.facet);
  const x = gatherX(facet.a, facet.b, facet.c, facet.a);
  const y = gatherY(facet.a, facet.b, facet.c, facet.a);
  const heights = dotEach(x, y, gatherZ(facet.a, facet.b, facet.c, facet.a), direction);
  return climb.originA + facet.corner(greatestLane(heights) % 3);
}

/* @inline */ function furthestOfB(climb: Climb, direction: v128): v128 {
  return combine(climb.x, climb.y, climb.z, furthest(climb.b, climb.towardsB(direction)));
}

/** From A's furthest point along a direction to that of B's core against it. */
export function spanAlong(climb: Climb, direction: v128): v128 {
  return furthestOfB(climb, -direction) - furthestOfA(climb, direction);
}

/** One of four vectors. */
/* @inline */ function inLane(x: v128, y: v128, z: v128, lane: i32): v128 {
  const xy = v128.shuffle<f32>(pickLane(x, lane), pickLane(y, lane), 0, 4, 0, 4);
  return xyz(v128.shuffle<f32>(xy, pickLane(z, lane), 0, 1, 4, 4));
}

/**
 * Improves on the unit vector `guess`, and returns whether the search ended well. It then sets the `normal` and the
 * `separation`, and `onB` too unless the shapes are beyond the limit.
 */
export function climbFrom(climb: Climb, guess: v128, stride: f32): bool {
  let direction = guess;
  let normal = guess;
  let best: f32 = -Infinity;
  // The older vertices of the simplex, and the points of B that gave them. The fourth lanes keep the first.
  let oldX = splat(0);
  let oldY = splat(0);
  let oldZ = splat(0);
  let sourceX = splat(0);
  let sourceY = splat(0);
  let sourceZ = splat(0);
  for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    const onB = furthestOfB(climb, -direction);
    const w = onB - furthestOfA(climb, direction);
    const separation = dot(w, direction);
    normal = choose(splat(separation) > splat(best), direction, normal);
    best = -lesser(-best, -separation);
    if (best >= climb.limit + climb.rounding) {
      climb.normal = normal;
      climb.separation = best - climb.rounding;
      return true;
    }
    if (iteration === 0) {
      oldX = xxxx(w);
      oldY = yyyy(w);
      oldZ = zzzz(w);
      sourceX = xxxx(onB);
      sourceY = yyyy(onB);
      sourceZ = zzzz(onB);
    }

    // Each lane tries the edge from the new vertex to an old one, and the triangle of that edge and the next.
    const target = lesser(best - climb.standoff, 0);
    const p = w - scale(normal, target);
    const ex = oldX - xxxx(w);
    const ey = oldY - yyyy(w);
    const ez = oldZ - zzzz(w);
    const squared = ex * ex + ey * ey + ez * ez;
    const share = clamp4(-dotEach(ex, ey, ez, p) / max4(squared, splat(f32.MIN_NORMAL_VALUE)), splat(0), splat(1));
    const nx = ey * yzx(ez) - ez * yzx(ey);
    const ny = ez * yzx(ex) - ex * yzx(ez);
    const nz = ex * yzx(ey) - ey * yzx(ex);
    const area = nx * nx + ny * ny + nz * nz;
    const sideX = ny * zzzz(p) - nz * yyyy(p);
    const sideY = nz * xxxx(p) - nx * zzzz(p);
    const sideZ = nx * yyyy(p) - ny * xxxx(p);
    const u = -(sideX * yzx(ex) + sideY * yzx(ey) + sideZ * yzx(ez));
    const v = sideX * ex + sideY * ey + sideZ * ez;
    const isWide = area > squared * yzx(squared) * splat(SLIVER);
    const isInside = v128.and(v128.and(isWide, u + v <= area), v128.and(u >= splat(0), v >= splat(0)));
    const height = dotEach(nx, ny, nz, p) / area;
    const x = choose(isInside, nx * height, xxxx(p) + ex * share);
    const y = choose(isInside, ny * height, yyyy(p) + ey * share);
    const z = choose(isInside, nz * height, zzzz(p) + ez * share);
    const distances = f32x4.sqrt(x * x + y * y + z * z);
    const lane = greatestLane(distances * choose(isInside, splat(-PREFERENCE), splat(-1)));
    const distance = pickLane(distances, lane);

    if (xOf(distance) <= best - target + climb.tolerance) {
      const first = choose(isInside, u / area, share);
      const second = v128.and(isInside, v / area);
      const toX = sourceX - xxxx(onB);
      const toY = sourceY - yyyy(onB);
      const toZ = sourceZ - zzzz(onB);
      const shiftX = toX * first + yzx(toX) * second;
      climb.onB = onB + inLane(shiftX, toY * first + yzx(toY) * second, toZ * first + yzx(toZ) * second, lane);
      climb.normal = normal;
      climb.separation = best - climb.rounding;
      return true;
    }
    const dropped = laneMask((0x2102 >> (4 * lane)) & 3);
    oldX = choose(dropped, xxxx(w), oldX);
    oldY = choose(dropped, yyyy(w), oldY);
    oldZ = choose(dropped, zzzz(w), oldZ);
    sourceX = choose(dropped, xxxx(onB), sourceX);
    sourceY = choose(dropped, yyyy(onB), sourceY);
    sourceZ = choose(dropped, zzzz(onB), sourceZ);

    direction = inLane(x, y, z, lane) / distance;
    const turn = length(direction - normal);
    if (turn > stride) {
      direction = unit(normal + scale(direction - normal, stride / turn));
      stride *= STRIDE_GROWTH;
    }
  }
  return false;
}

/* @inline */ function isSideOn(solid: Solid, cosine: f32): bool {
  return solid.kind === Kind.revolved && xOf(solid.size) === xOf(zzzz(solid.size)) && abs(cosine) < SQUARE;
}

/** The cylinders that turn their sides to the axis that was found. */
export function sidesOf(climb: Climb): i32 {
  const ofA = isSideOn(climb.a, xOf(yyyy(climb.normal))) ? SIDE_OF_A : 0;
  return ofA | (isSideOn(climb.b, dot(climb.normal, climb.y)) ? SIDE_OF_B : 0);
}

/**
 * As `climbFrom`, with some cylinders taken for capsules. A segment needs fewer steps than a curved side, and gives an
 * exact direction. It fails, and changes nothing, if the axis turns out not to be square to those cylinders.
 */
export function climbBySides(climb: Climb, guess: v128, sides: i32): bool {
  const sizeA = climb.a.size;
  const sizeB = climb.b.size;
  const rounding = climb.rounding;
  const normal = climb.normal;
  const onB = climb.onB;
  const separation = climb.separation;
  const radiusB: f32 = sides & SIDE_OF_B ? xOf(sizeB) : 0;
  if (sides & SIDE_OF_A) climb.a.size = sizeA * f32x4(0, 1, 0, 0);
  if (sides & SIDE_OF_B) climb.b.size = sizeB * f32x4(0, 1, 0, 0);
  climb.rounding += radiusB + (sides & SIDE_OF_A ? xOf(sizeA) : 0);
  const holds = climbFrom(climb, guess, NEAR_STRIDE) && (climb.separation >= MARGIN || !(sides & ~sidesOf(climb)));
  climb.a.size = sizeA;
  climb.b.size = sizeB;
  climb.rounding = rounding;
  climb.onB = holds ? climb.onB - scale(climb.normal, radiusB) : onB;
  if (holds) return true;
  climb.normal = normal;
  climb.separation = separation;
  return false;
}

/** As `climbFrom`, and then again by the sides that it finds. */
export function climbExactly(climb: Climb, guess: v128, stride: f32): bool {
  if (!climbFrom(climb, guess, stride)) return false;
  const sides = climb.separation < MARGIN ? sidesOf(climb) : 0;
  if (sides) climbBySides(climb, climb.normal, sides);
  return true;
}
