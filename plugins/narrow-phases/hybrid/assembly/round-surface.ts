// A sphere or a capsule, B, against triangles.
//
// Each end of the core touches each triangle at its nearest point, and the rest of the core touches corners and edges.
// These touches are then taken nearest first. Each gives a plane, and a touch at a corner or an edge that is behind such
// a plane cannot happen before that plane is met. Dropping those mends inner edges with no knowledge of neighbours.
import { choose, max4, splat } from "@trunnion/simd/lanes";
import {
  abs4,
  clamp4,
  dot,
  dotEach,
  gatherX,
  gatherY,
  gatherZ,
  greatestLane,
  lanesOf,
  length,
  pickLane,
  scale,
  xxxx,
  yyyy,
  yzx,
  zzzz,
} from "@trunnion/simd/xyz";
import { NONE, shapes, triangles } from "layout";
import { SAME_PATCH } from "./clusters";
import { featureOf, isOver, outlineOf } from "./facets";
import { THREE } from "./neighbourhood";
import { MARGIN, Pair } from "./records";
import { COINCIDENT, HIGH_END, LOW_END, MIDDLE } from "./segments";
import { copyTouch, Facet, MOST_TOUCHES, Terrain, Touch } from "./surface-records";

/** A point that rises above a plane by less than this share of the slop is behind it. */
export const FLUSH: f32 = 0.1;

/** A direction within this angle of square to an edge does not lean over its triangle (rad). */
const SQUARE: f32 = 1e-3;

/** What is left to try on a facet. Its number follows these bits. */
const TRY_LOW_END = 1;
const TRY_HIGH_END = 2;
const TRY_SIDE = 4;
const TRY_BITS = 3;

/** An end of the core against the three edges at once. The first `squares` touches are those on faces. */
function touchEnd(pair: Pair, terrain: Terrain, squares: i32, facet: Facet, end: v128, feature: u32): void {
  const limit = pair.rounding + MARGIN;
  const x = gatherX(facet.a, facet.b, facet.c, facet.a);
  const y = gatherY(facet.a, facet.b, facet.c, facet.a);
  const z = gatherZ(facet.a, facet.b, facet.c, facet.a);
  const edgeX = yzx(x) - x;
  const edgeY = yzx(y) - y;
  const edgeZ = yzx(z) - z;
  const toX = xxxx(end) - x;
  const toY = yyyy(end) - y;
  const toZ = zzzz(end) - z;
  const along = (toX * edgeX + toY * edgeY + toZ * edgeZ) / (edgeX * edgeX + edgeY * edgeY + edgeZ * edgeZ);
  const share = clamp4(along, splat(0), splat(1));
  const apartX = toX - edgeX * share;
  const apartY = toY - edgeY * share;
  const apartZ = toZ - edgeZ * share;
  const distances = f32x4.replace_lane(apartX * apartX + apartY * apartY + apartZ * apartZ, 3, Infinity);
  if (!v128.any_true(distances < splat(limit * limit))) return;
  const k = min(greatestLane(-distances), 2);
  // The height is exact where the corners of a vast triangle are not.
  const rough = end - facet.corner(k) - (facet.next(k) - facet.corner(k)) * pickLane(share, k);
  const apart = rough + scale(facet.normal, dot(facet.normal, end) - facet.offset - dot(rough, facet.normal));
  // Most lie under the face that this very end touches, and need not wait for `dropCovered` to find that.
  for (let i = 0; i < squares; i++) {
    const cover = terrain.touch(i);
    const rise = cover.separation + pair.rounding - dot(cover.normal, apart);
    if (cover.feature === feature && rise < pair.slop * FLUSH) return;
  }
  offerApart(pair, terrain, end, apart, feature, triangles.material(facet.triangle));
}

/* @inline */ function offerApart(
  pair: Pair,
  terrain: Terrain,
  onCore: v128,
  apart: v128,
  feature: u32,
  material: i32,
): void {
  const distance = length(apart);
  if (distance <= pair.rounding * COINCIDENT) terrain.isBeyondUs = true;
  else terrain.offer(onCore, apart / splat(distance), distance - pair.rounding, feature, material, false);
}

/** The core between its ends, against the three edges at once. */
function touchSide(pair: Pair, terrain: Terrain, facet: Facet): void {
  const axis = pair.segmentB.along;
  const limit = pair.rounding + MARGIN;
  const cornerX = gatherX(facet.a, facet.b, facet.c, facet.a);
  const cornerY = gatherY(facet.a, facet.b, facet.c, facet.a);
  const cornerZ = gatherZ(facet.a, facet.b, facet.c, facet.a);
  // Seen along the core, which is then a point, the nearest point of each edge is plain.
  const places = dotEach(cornerX, cornerY, cornerZ, axis);
  const x = cornerX - places * xxxx(axis);
  const y = cornerY - places * yyyy(axis);
  const z = cornerZ - places * zzzz(axis);
  const edgeX = yzx(x) - x;
  const edgeY = yzx(y) - y;
  const edgeZ = yzx(z) - z;
  const lengths = edgeX * edgeX + edgeY * edgeY + edgeZ * edgeZ;
  const along = choose(lengths > splat(0), -(x * edgeX + y * edgeY + z * edgeZ) / lengths, splat(0));
  const share = clamp4(along, splat(0), splat(1));
  const nearX = x + edgeX * share;
  const nearY = y + edgeY * share;
  const nearZ = z + edgeZ * share;
  const place = places + (yzx(places) - places) * share;
  const half = splat(pair.segmentB.halfLength);
  const isInner = v128.and(share > splat(0), share < splat(1));
  const crosses = v128.and(nearX * nearX + nearY * nearY + nearZ * nearZ < splat(limit * limit), abs4(place) < half);
  const passes = v128.and(x * x + y * y + z * z < splat(limit * limit), abs4(places) < half);
  for (let lanes = lanesOf(v128.and(crosses, isInner)) & THREE; lanes; lanes &= lanes - 1) {
    const k = ctz(lanes);
    const onEdge = facet.corner(k) + (facet.next(k) - facet.corner(k)) * pickLane(share, k);
    touchRim(pair, terrain, facet, onEdge, MIDDLE + k);
  }
  for (let lanes = lanesOf(passes) & THREE; lanes; lanes &= lanes - 1) {
    touchRim(pair, terrain, facet, facet.corner(ctz(lanes)), MIDDLE + 3 + ctz(lanes));
  }
}

/** Offers a point of a triangle's boundary that is beside the core, unless the triangle rises from it towards the core. */
function touchRim(pair: Pair, terrain: Terrain, facet: Facet, rough: v128, feature: u32): void {
  const point = rough + scale(facet.normal, facet.offset - dot(rough, facet.normal));
  const onCore = scale(pair.segmentB.along, dot(point, pair.segmentB.along));
  const apart = onCore - point;
  if (dot(apart, facet.normal) < 0 && shapes.solid(pair.shapeA)) return;
  for (let k = 0; k < 3; k++) {
    const inward = facet.corner(k) - rough;
    const rise = dot(inward, apart);
    if (rise > 0 && rise * rise > dot(inward, inward) * dot(apart, apart) * (SQUARE * SQUARE)) return;
  }
  offerApart(pair, terrain, onCore, apart, featureOf(facet, feature), triangles.material(facet.triangle));
}

/** Touches the face with an end that is over it. Returns whether that end is near, and may touch an edge instead. */
/* @inline */ function touchFace(
  pair: Pair,
  terrain: Terrain,
  facet: Facet,
  end: v128,
  height: f32,
  isOverFace: bool,
  feature: u32,
): bool {
  if (abs(height) >= pair.rounding + MARGIN || (height < 0 && shapes.solid(pair.shapeA))) return false;
  if (!isOverFace) return true;
  const normal = height < 0 ? -facet.normal : facet.normal;
  terrain.offer(end, normal, abs(height) - pair.rounding, feature, triangles.material(facet.triangle), true);
  return false;
}

/** Makes the touches on a facet's face, and returns what is left to try. `end` is zero for a sphere. */
/* @inline */ function touchFacet(pair: Pair, terrain: Terrain, facet: Facet, end: v128): i32 {
  const height = -facet.offset;
  const rise = dot(facet.normal, end);
  const limit = pair.rounding + MARGIN;
  const lowest = abs(height) - abs(rise);
  if (height < 0 && shapes.solid(pair.shapeA)) terrain.noteBehind(isOver(facet, splat(0)));
  if (lowest >= limit) return 0;
  if (lowest < 0 && isOver(facet, scale(end, -height / rise))) terrain.isBeyondUs = true;

  const outline = outlineOf(facet);
  const blur = outline.blurSquared;
  const middle = outline.beyond(splat(0));
  const slide = dotEach(outline.outX, outline.outY, outline.outZ, end);
  const above = max4(splat(lowest), splat(0));
  if (!outline.isWithin(middle - abs4(slide), splat(limit * limit) - above * above + blur)) return 0;
  const highIsOver = outline.isWithin(middle + slide, blur);
  const isSphere = pair.segmentB.halfLength === 0;
  let left = 0;
  if (!isSphere) {
    const lowIsOver = outline.isWithin(middle - slide, blur);
    if (touchFace(pair, terrain, facet, -end, height - rise, lowIsOver, LOW_END)) left = TRY_LOW_END;
    if (!(lowIsOver && highIsOver)) left |= TRY_SIDE;
  }
  if (touchFace(pair, terrain, facet, end, height + rise, highIsOver, isSphere ? MIDDLE : HIGH_END))
    left |= TRY_HIGH_END;
  return left;
}

/** Makes the touches of B, whose core is in `pair.segmentB`. */
export function touchWithRound(pair: Pair, terrain: Terrain): void {
  const end = pair.segmentB.at(pair.segmentB.halfLength);
  let waiting = 0;
  for (let i = 0; i < terrain.facetCount; i++) {
    const left = touchFacet(pair, terrain, terrain.facet(i), end);
    terrain.setPending(waiting, (i << TRY_BITS) | left);
    waiting += i32(left !== 0);
  }
  const squares = terrain.touchCount;
  const highEnd = pair.segmentB.halfLength === 0 ? MIDDLE : HIGH_END;
  for (let i = 0; i < waiting; i++) {
    const left = terrain.pending(i);
    const facet = terrain.facet(left >> TRY_BITS);
    if (left & TRY_LOW_END) touchEnd(pair, terrain, squares, facet, -end, LOW_END);
    if (left & TRY_HIGH_END) touchEnd(pair, terrain, squares, facet, end, highEnd);
    if (left & TRY_SIDE) touchSide(pair, terrain, facet);
  }
  if (terrain.touchCount > 1) dropCovered(pair, terrain);
}

/** A face goes before an edge that is as near. */
/* @inline */ function orderOf(touch: Touch, flush: f32): f32 {
  return touch.isSquare ? touch.separation - flush : touch.separation;
}

/** The first of the kept touches whose plane has the touch's point on the core in front, and that on A behind. */
/* @inline */ function coverOf(pair: Pair, terrain: Terrain, kept: i32, touch: Touch): i32 {
  const flush = pair.slop * FLUSH;
  let found = NONE;
  for (let i = 0; i < kept && found === NONE; i++) {
    const cover = terrain.touch(i);
    const lift = dot(cover.normal, touch.position - cover.position);
    const drop = dot(cover.normal, touch.normal) * (touch.separation + pair.rounding);
    if (lift > -flush && lift + cover.separation + pair.rounding - drop < flush) found = i;
  }
  return found;
}

function dropCovered(pair: Pair, terrain: Terrain): void {
  const flush = pair.slop * FLUSH;
  const touch = terrain.touch(MOST_TOUCHES);
  let kept = 0;
  for (let next = 0; next < terrain.touchCount; next++) {
    let nearest = next;
    for (let i = next + 1; i < terrain.touchCount; i++) {
      if (orderOf(terrain.touch(i), flush) < orderOf(terrain.touch(nearest), flush)) nearest = i;
    }
    copyTouch(touch, terrain.touch(nearest));
    copyTouch(terrain.touch(nearest), terrain.touch(next));
    const index = touch.isSquare ? NONE : coverOf(pair, terrain, kept, touch);
    if (index !== NONE) {
      // Further along the core, with all but the same normal, it helps to bear the capsule.
      const cover = terrain.touch(index);
      if (touch.feature === cover.feature || dot(cover.normal, touch.normal) < SAME_PATCH) continue;
      touch.normal = cover.normal;
    }
    copyTouch(terrain.touch(kept++), touch);
  }
  terrain.touchCount = kept;
}
