// A sphere or a capsule, B, against triangles.
//
// Each end of the core touches each triangle at its nearest point, and the rest of the core touches corners and edges.
// These touches are then taken nearest first. Each gives a plane, and a touch at a corner or an edge that is behind such
// a plane cannot happen before that plane is met. Dropping those mends inner edges with no knowledge of neighbours.
import { choose, splat } from "@trunnion/simd/lanes";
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
import { featureOf, isOver, THREE } from "./facets";
import { MARGIN, Pair } from "./records";
import { COINCIDENT, HIGH_END, LOW_END, MIDDLE } from "./segments";
import { copyTouch, Facet, MOST_TOUCHES, Terrain, Touch } from "./surface-records";

/** A point that rises above a plane by less than this share of the slop is behind it. */
export const FLUSH: f32 = 0.1;

/** A direction within this angle of square to an edge does not lean over its triangle (rad). */
const SQUARE: f32 = 1e-3;

/** Returns whether the end is over the triangle. */
function touchEnd(pair: Pair, terrain: Terrain, facet: Facet, end: v128, feature: u32): bool {
  const height = dot(facet.normal, end) - facet.offset;
  const limit = pair.rounding + MARGIN;
  if (abs(height) >= limit || (height < 0 && shapes.solid(pair.shapeA))) return false;
  const material = triangles.material(facet.triangle);
  if (isOver(facet, end)) {
    terrain.offer(end, height < 0 ? -facet.normal : facet.normal, abs(height) - pair.rounding, feature, material, true);
    return true;
  }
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
  const squares = f32x4.replace_lane(apartX * apartX + apartY * apartY + apartZ * apartZ, 3, Infinity);
  if (!v128.any_true(squares < splat(limit * limit))) return false;
  const k = min(greatestLane(-squares), 2);
  // The height is exact where the corners of a vast triangle are not.
  const rough = end - facet.corner(k) - (facet.next(k) - facet.corner(k)) * pickLane(share, k);
  offerApart(pair, terrain, end, rough + scale(facet.normal, height - dot(rough, facet.normal)), feature, material);
  return false;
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

/** Makes the touches of B, whose core is in `pair.segmentB`. */
export function touchWithRound(pair: Pair, terrain: Terrain): void {
  const end = pair.segmentB.at(pair.segmentB.halfLength);
  for (let i = 0; i < terrain.facetCount; i++) {
    const facet = terrain.facet(i);
    const height = -facet.offset;
    const rise = dot(facet.normal, end);
    if (height < 0 && shapes.solid(pair.shapeA)) terrain.noteBehind(isOver(facet, splat(0)));
    if (abs(height) - abs(rise) >= pair.rounding + MARGIN) continue;
    if (pair.segmentB.halfLength === 0) {
      touchEnd(pair, terrain, facet, end, MIDDLE);
      continue;
    }
    if (abs(height) < abs(rise) && isOver(facet, scale(end, -height / rise))) terrain.isBeyondUs = true;
    const lowIsOver = touchEnd(pair, terrain, facet, -end, LOW_END);
    const highIsOver = touchEnd(pair, terrain, facet, end, HIGH_END);
    if (!(lowIsOver && highIsOver)) touchSide(pair, terrain, facet);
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
