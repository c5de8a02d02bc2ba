// The separating axis of two polyhedra, over the faces of each and the pairs of edges (Gregorius, GDC 2013).
//
// Two things prune the search. A shape holds a ball about its centroid, so no axis parts it from a face or an edge by
// more than it parts that ball: only the few features that face the other shape are tried. And two edges give an axis
// only if their arcs cross on the Gauss map.
import { choose, max4, splat } from "@trunnion/simd/lanes";
import {
  abs4,
  axisX,
  axisY,
  cross,
  dot,
  dotEach,
  gatherX,
  gatherY,
  gatherZ,
  greatest,
  greatestLane,
  lanesOf,
  scale,
  unit,
  wOf,
  xOf,
  xxxx,
  yyyy,
  zzzz,
} from "@trunnion/simd/xyz";
import { edgeBlocks, LANES, NONE, shapes } from "layout";
import { BIAS } from "./box-axes";
import {
  edgeBlockOf,
  extent,
  faceDistances,
  faceRow,
  faceTowards,
  heightOver,
  leftNormal,
  normalOf,
  planeOf,
  readEdge,
  rightNormal,
  vectorInLane,
  vectorsAt,
} from "./polyhedron";
import { MARGIN, Pair } from "./records";

/** An edge whose faces are both this near to containing another edge is parallel to it. */
export const PARALLEL_EDGES: f32 = 1e-3;

/** The separation along the normal of a face of A or of B. */
export function faceSeparation(pair: Pair, face: i32, ofB: bool): f32 {
  if (ofB) {
    const plane = planeOf(faceRow(pair.shapeB, face));
    const inward = -pair.fromB(plane);
    return dot(inward, pair.offset) - extent(pair.shapeA, inward) - wOf(plane);
  }
  const row = faceRow(pair.shapeA, face);
  return heightOver(planeOf(row), pair.offset) - extent(pair.shapeB, pair.towardsB(-normalOf(row)));
}

/** `center` is the other shape's centroid in the frame of the faces. A face must beat `floor`. */
function searchFaces(pair: Pair, ofB: bool, center: v128, floor: f32): void {
  const shape = ofB ? pair.shapeB : pair.shapeA;
  const radius = shapes.innerRadius(ofB ? pair.shapeA : pair.shapeB);
  const likeliest = faceTowards(shape, center);
  let best = faceSeparation(pair, likeliest, ofB);
  let bestFace = likeliest;
  if (best <= floor) {
    best = floor;
    bestFace = NONE;
  }
  const first = shapes.faceBlocks(shape, 0);
  for (let block = first, end = shapes.faceBlocks(shape, 1); block < end && best < MARGIN; block++) {
    for (let lanes = lanesOf(faceDistances(block, center) > splat(best + radius)); lanes; lanes &= lanes - 1) {
      const face = (block - first) * LANES + ctz(lanes);
      if (face === likeliest || face >= shapes.faceCount(shape)) continue;
      const separation = faceSeparation(pair, face, ofB);
      if (separation > best) {
        best = separation;
        bestFace = face;
      }
    }
  }
  if (bestFace === NONE) return;
  pair.axes.face = bestFace;
  pair.axes.faceIsOfB = ofB;
  pair.axes.faceSeparation = best;
}

/**
 * A bit for each edge of a block with a normal that puts `center` more than `height` in front of it. Such a normal is
 * a sum of those of the two faces, with weights that add up to between 1 and the secant.
 */
/* @inline */ export function edgesFacing(block: i32, center: v128, height: f32): i32 {
  const tail = vectorsAt(edgeBlocks.tailAt(block));
  const left = vectorsAt(edgeBlocks.leftAt(block));
  const right = vectorsAt(edgeBlocks.rightAt(block));
  const x = xxxx(center) - tail.x;
  const y = yyyy(center) - tail.y;
  const z = zzzz(center) - tail.z;
  const most = max4(left.x * x + left.y * y + left.z * z, right.x * x + right.y * y + right.z * z);
  return lanesOf(max4(most, most * v128.load(edgeBlocks.secantAt(block))) > splat(height));
}

/** Lists the edges of B that face A, and returns how many blocks they fill. */
function listEdgesOfB(pair: Pair, center: v128, height: f32): i32 {
  let count = 0;
  const first = shapes.edgeBlocks(pair.shapeB, 0);
  for (let block = first, end = shapes.edgeBlocks(pair.shapeB, 1); block < end; block++) {
    const lanes = edgesFacing(block, center, height);
    for (let lane = 0; lane < LANES; lane++) {
      pair.setEdgeNumber(count, (block - first) * LANES + lane);
      count += (lanes >> lane) & 1;
    }
  }
  for (; count & 3; count++) pair.setEdgeNumber(count, pair.edgeNumber(0));
  return count >> 2;
}

/** Copies the listed edges of B into blocks, in the pair's frame. */
function gatherEdgesOfB(pair: Pair, blocks: i32): void {
  const columnX = axisX(pair.rotation);
  const columnY = axisY(pair.rotation);
  const columnZ = cross(columnX, columnY);
  const rowX = gatherX(columnX, columnY, columnZ, splat(0));
  const rowY = gatherY(columnX, columnY, columnZ, splat(0));
  const rowZ = gatherZ(columnX, columnY, columnZ, splat(0));
  for (let index = 0; index < blocks; index++) {
    const p = edgeAddress(pair, index * LANES);
    const q = edgeAddress(pair, index * LANES + 1);
    const r = edgeAddress(pair, index * LANES + 2);
    const s = edgeAddress(pair, index * LANES + 3);
    const out = changetype<usize>(pair.edgeBlock(index));
    // The tail, the direction and the two normals follow one another in both layouts.
    for (let at: usize = 0; at < 12 * sizeof<v128>(); at += 3 * sizeof<v128>()) {
      const x = gather(p, q, r, s, at);
      const y = gather(p, q, r, s, at + sizeof<v128>());
      const z = gather(p, q, r, s, at + 2 * sizeof<v128>());
      vectorsAt(out + at).x = dotEach(x, y, z, rowX);
      vectorsAt(out + at).y = dotEach(x, y, z, rowY);
      vectorsAt(out + at).z = dotEach(x, y, z, rowZ);
    }
  }
}

/* @inline */ function edgeAddress(pair: Pair, place: i32): usize {
  const edge = pair.edgeNumber(place);
  return edgeBlocks.tailAt(edgeBlockOf(pair.shapeB, edge)) + <usize>(edge & 3) * sizeof<f32>();
}

/* @inline */ function gather(p: usize, q: usize, r: usize, s: usize, at: usize): v128 {
  return v128.load32_lane(
    s + at,
    v128.load32_lane(r + at, v128.load32_lane(q + at, v128.load32_zero(p + at), 1), 2),
    3,
  );
}

/** Tries one edge of A against the gathered edges of B, and notes a pair that beats `axes.edgeSeparation`. */
function searchEdge(pair: Pair, edge: i32, blocks: i32): void {
  const axes = pair.axes;
  const block = edgeBlockOf(pair.shapeA, edge);
  const along = vectorInLane(edgeBlocks.alongAt(block), edge & 3);
  const left = leftNormal(pair.shapeA, edge);
  const right = rightNormal(pair.shapeA, edge);
  for (let index = 0; index < blocks; index++) {
    const b = pair.edgeBlock(index);
    const p = dotEach(b.leftX, b.leftY, b.leftZ, along);
    const q = dotEach(b.rightX, b.rightY, b.rightZ, along);
    const r = dotEach(b.alongX, b.alongY, b.alongZ, left);
    const t = dotEach(b.alongX, b.alongY, b.alongZ, right);
    const crossing = max4(max4(p * q, r * t), p * t) < splat(0);
    if (!v128.any_true(crossing)) continue;

    // The point of B's arc that lies on A's is the axis, from B to A.
    const share = p / (p - q);
    const x = b.leftX + (b.rightX - b.leftX) * share;
    const y = b.leftY + (b.rightY - b.leftY) * share;
    const z = b.leftZ + (b.rightZ - b.leftZ) * share;
    const tail = pair.fromA(vectorInLane(edgeBlocks.tailAt(block), edge & 3));
    const height = x * (xxxx(tail) - b.tailX) + y * (yyyy(tail) - b.tailY) + z * (zzzz(tail) - b.tailZ);
    const valid = v128.and(crossing, max4(abs4(p), abs4(q)) > splat(PARALLEL_EDGES));
    const separations = choose(valid, height / f32x4.sqrt(x * x + y * y + z * z), splat(-Infinity));
    if (xOf(greatest(separations)) > axes.edgeSeparation) {
      axes.edgeSeparation = xOf(greatest(separations));
      axes.edgeOfA = edge;
      axes.edgeOfB = pair.edgeNumber(index * LANES + greatestLane(separations));
    }
  }
}

function searchEdges(pair: Pair, centerOfB: v128, centerOfA: v128): void {
  const axes = pair.axes;
  const radius = shapes.innerRadius(pair.shapeB);
  let blocks = NONE;
  axes.edgeSeparation = axes.faceSeparation + pair.slop * BIAS;
  axes.edgeOfA = NONE;
  const first = shapes.edgeBlocks(pair.shapeA, 0);
  for (let block = first, end = shapes.edgeBlocks(pair.shapeA, 1); block < end; block++) {
    for (let lanes = edgesFacing(block, centerOfB, axes.edgeSeparation + radius); lanes; lanes &= lanes - 1) {
      if (blocks === NONE) {
        blocks = listEdgesOfB(pair, centerOfA, axes.edgeSeparation + shapes.innerRadius(pair.shapeA));
        gatherEdgesOfB(pair, blocks);
      }
      searchEdge(pair, (block - first) * LANES + ctz(lanes), blocks);
    }
  }
  if (axes.edgeOfA === NONE || !crossEdges(pair, axes.edgeOfA, axes.edgeOfB)) axes.edgeSeparation = -Infinity;
}

/** Fills the edge part of `pair.axes`, and the two segments. Returns false if the two edges give no axis. */
export function crossEdges(pair: Pair, edgeOfA: i32, edgeOfB: i32): bool {
  const axes = pair.axes;
  const a = pair.segmentA;
  const b = pair.segmentB;
  readEdge(pair.shapeA, edgeOfA, a);
  readEdge(pair.shapeB, edgeOfB, b);
  a.center = pair.fromA(a.center);
  b.set(pair.fromB(b.center), pair.fromB(b.along), b.halfLength);
  const left = pair.fromB(leftNormal(pair.shapeB, edgeOfB));
  const right = pair.fromB(rightNormal(pair.shapeB, edgeOfB));
  const p = dot(left, a.along);
  const q = dot(right, a.along);
  const r = dot(leftNormal(pair.shapeA, edgeOfA), b.along);
  const t = dot(rightNormal(pair.shapeA, edgeOfA), b.along);
  if (!(p * q < 0 && r * t < 0 && p * t < 0 && abs(p - q) > PARALLEL_EDGES)) return false;
  axes.edgeNormal = -unit(left + scale(right - left, p / (p - q)));
  axes.edgeSeparation = dot(axes.edgeNormal, b.center - a.center);
  axes.edgeOfA = edgeOfA;
  axes.edgeOfB = edgeOfB;
  return true;
}

/** Fills `pair.axes`, and `pair.segmentA` and `segmentB` if edges win. Stops early at a gap over the margin. */
export function searchHullAxes(pair: Pair): void {
  const axes = pair.axes;
  const centerOfB = pair.fromB(v128.load(shapes.centroidAt(pair.shapeB))) + pair.offset;
  const centerOfA = pair.towardsB(pair.fromA(v128.load(shapes.centroidAt(pair.shapeA))));
  axes.edgeSeparation = -Infinity;
  axes.faceSeparation = Infinity;
  axes.faceIsOfB = false;
  axes.face = 0;
  searchFaces(pair, false, centerOfB, -Infinity);
  if (axes.faceSeparation < MARGIN) searchFaces(pair, true, centerOfA, axes.faceSeparation + pair.slop * BIAS);
  if (axes.faceSeparation < MARGIN) searchEdges(pair, centerOfB, centerOfA);
}
