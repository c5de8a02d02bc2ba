// A sphere or a capsule, B, against a hull, A: GJK on the core while it is outside, and separating axes once it is in.
// A capsule that lies along a face or an edge gets a point at each end of the stretch that they share.
import { max4, splat } from "@trunnion/simd/lanes";
import { abs4, dot, greatestLane, lanesOf, lesser, pickLane, scale, unit, xOf } from "@trunnion/simd/xyz";
import { corners, edgeBlocks, faces, LANES, NONE, shapes } from "layout";
import { distanceToCore } from "./gjk";
import {
  dotVectors,
  faceAtVertex,
  faceDistances,
  faceDots,
  faceRow,
  faceTowards,
  heightOver,
  isOverFace,
  leftNormal,
  normalOf,
  planeOf,
  readEdge,
  rightNormal,
  vectorsAt,
} from "./polyhedron";
import { MARGIN, Pair } from "./records";
import { COINCIDENT, HIGH_END, LOW_END, MIDDLE, nearestBetween, PARALLEL, touchAlongLine } from "./segments";

/** An edge whose faces are both this near to containing the axis is parallel to it, and gives no axis of its own. */
const PARALLEL_EDGE: f32 = 1e-3;

/** B's core is in `pair.segmentB`. */
export function collideRoundWithHull(pair: Pair): void {
  const core = pair.segmentB;
  const limit = pair.rounding + MARGIN;
  const row = faceRow(pair.shapeA, faceTowards(pair.shapeA, pair.offset));
  const normal = normalOf(row);
  const slope = dot(normal, core.along);
  const lowest = scale(core.along, -copysign(core.halfLength, slope));
  const height = heightOver(planeOf(row), pair.offset) - abs(slope) * core.halfLength;
  pair.gap = height - pair.rounding;
  if (height >= limit) return;
  if (height > 0 && isOverFace(row, lowest + pair.offset, 0)) {
    touchAt(pair, normal, lowest, height);
    return;
  }

  const distance = distanceToCore(pair, normal, limit);
  pair.gap = distance - pair.rounding;
  if (distance >= limit) return;
  if (distance > pair.rounding * COINCIDENT) touchAt(pair, unit(pair.simplex.nearest), pair.simplex.onB, distance);
  else collideDeepCore(pair);
}

/** Makes the patch, given the point of the core that is nearest to A and its distance. */
function touchAt(pair: Pair, normal: v128, point: v128, distance: f32): void {
  const patch = pair.patch;
  const core = pair.segmentB;
  patch.normal = normal;
  patch.add(point, distance - pair.rounding, MIDDLE);
  if (core.halfLength === 0) return;
  const row = faceRow(pair.shapeA, faceAtVertex(pair.shapeA, point + pair.offset - scale(normal, distance), normal));
  if (dot(normalOf(row), normal) > PARALLEL && lieOnFace(pair, row)) return;
  if (distance > 0) lieOnEdge(pair, row, point - scale(normal, distance));
}

/** Clips the core to a face of A. Returns false if nothing is left of it. */
function lieOnFace(pair: Pair, row: i32): bool {
  const core = pair.segmentB;
  let low = -core.halfLength;
  let high = core.halfLength;
  for (let corner = faces.corners(row, 0), end = faces.corners(row, 1); corner < end; corner++) {
    const side = v128.load(corners.sideAt(corner));
    const outside = heightOver(side, pair.offset);
    const rate = dot(side, core.along);
    if (outside + rate * low > 0) {
      if (rate >= 0) return false;
      low = -outside / rate;
    }
    if (outside + rate * high > 0) {
      if (rate <= 0) return false;
      high = -outside / rate;
    }
  }
  return lieBetween(pair, low, high, heightOver(planeOf(row), pair.offset), dot(planeOf(row), core.along));
}

/**
 * Replaces the patch's one point by two, at `low` and `high` along the core, if they do the same job. The core's middle
 * is `height` over a face, and it climbs by `slope`.
 */
/* @inline */ export function lieBetween(pair: Pair, low: f32, high: f32, height: f32, slope: f32): bool {
  const patch = pair.patch;
  const lowSeparation = height + slope * low - pair.rounding;
  const highSeparation = height + slope * high - pair.rounding;
  const least = lesser(lowSeparation, highSeparation);
  const fits = high - low > pair.slop && least < MARGIN && abs(least - patch.at(0).separation) < pair.slop;
  if (fits) {
    patch.count = 0;
    patch.offer(scale(pair.segmentB.along, low), lowSeparation, LOW_END);
    patch.offer(scale(pair.segmentB.along, high), highSeparation, HIGH_END);
  }
  return fits;
}

/** Looks round a face for an edge that runs along the core and through `onA`, the nearest point of A. */
function lieOnEdge(pair: Pair, row: i32, onA: v128): void {
  const end = faces.corners(row, 1);
  let previous = end - 1;
  for (let corner = faces.corners(row, 0); corner < end; previous = corner++) {
    if (abs(heightOver(v128.load(corners.sideAt(previous)), onA + pair.offset)) > pair.slop) continue;
    const tail = v128.load(corners.positionAt(previous));
    const edge = v128.load(corners.positionAt(corner)) - tail;
    const size = sqrt(dot(edge, edge));
    if (abs(dot(edge, pair.segmentB.along)) < size * PARALLEL) continue;
    pair.segmentA.set(pair.fromA(tail + scale(edge, 0.5)), edge / splat(size), size * 0.5);
    touchAlongLine(pair.patch, pair.segmentA, pair.segmentB, pair.rounding, pair.slop);
    return;
  }
}

/** The core reaches into A, a box or a hull. The axes are A's normals, and its edges crossed with the core. */
export function collideDeepCore(pair: Pair): void {
  const shape = pair.shapeA;
  const core = pair.segmentB;
  let height: f32 = -Infinity;
  let face = 0;
  const first = shapes.faceBlocks(shape, 0);
  for (let block = first, end = shapes.faceBlocks(shape, 1); block < end; block++) {
    const heights = faceDistances(block, pair.offset) - scale(abs4(faceDots(block, core.along)), core.halfLength);
    const lane = greatestLane(heights);
    if (xOf(pickLane(heights, lane)) > height) {
      height = xOf(pickLane(heights, lane));
      face = (block - first) * LANES + lane;
    }
  }
  if (core.halfLength > 0 && crossDeepEdge(pair, height + pair.slop * 0.1)) return;
  const normal = normalOf(faceRow(shape, face));
  pair.patch.normal = normal;
  pair.patch.add(
    scale(core.along, -copysign(core.halfLength, dot(normal, core.along))),
    height - pair.rounding,
    MIDDLE,
  );
  if (core.halfLength > 0) lieOnFace(pair, faceRow(shape, face));
}

/** Makes the patch from an edge of A, if one parts the core by more than `floor`. */
function crossDeepEdge(pair: Pair, floor: f32): bool {
  const shape = pair.shapeA;
  const core = pair.segmentB;
  let best = floor;
  let bestEdge = NONE;
  let normal = splat(0);
  const first = shapes.edgeBlocks(shape, 0);
  for (let block = first, end = shapes.edgeBlocks(shape, 1); block < end; block++) {
    // On the Gauss map the core is a great circle, which an edge's arc crosses if its ends are on opposite sides.
    const p = dotVectors(vectorsAt(edgeBlocks.leftAt(block)), core.along);
    const q = dotVectors(vectorsAt(edgeBlocks.rightAt(block)), core.along);
    const distinct = max4(abs4(p), abs4(q)) > splat(PARALLEL_EDGE);
    for (let lanes = lanesOf(v128.and(p * q < splat(0), distinct)); lanes; lanes &= lanes - 1) {
      const edge = (block - first) * LANES + ctz(lanes);
      const left = leftNormal(shape, edge);
      const axis = unit(left + (rightNormal(shape, edge) - left) * pickLane(p / (p - q), ctz(lanes)));
      readEdge(shape, edge, pair.segmentA);
      const separation = dot(axis, pair.offset - pair.segmentA.center);
      if (separation > best) {
        best = separation;
        bestEdge = edge;
        normal = axis;
      }
    }
  }
  if (bestEdge === NONE) return false;
  readEdge(shape, bestEdge, pair.segmentA);
  pair.segmentA.center = pair.fromA(pair.segmentA.center);
  pair.patch.normal = normal;
  pair.patch.add(core.at(nearestBetween(pair.segmentA, core)), best - pair.rounding, MIDDLE);
  return true;
}
