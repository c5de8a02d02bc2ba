// Searches over the vertices, faces and edges of a box or a hull, four at a time and in the shape's own frame.
import { choose, max4, splat } from "@trunnion/simd/lanes";
import {
  dot,
  greatest,
  greatestLane,
  pickLane,
  scale,
  vector,
  wOf,
  xOf,
  xxxx,
  xyz,
  yyyy,
  zzzz,
} from "@trunnion/simd/xyz";
import {
  corners,
  edgeBlocks,
  faceBlocks,
  faces,
  LANES,
  NONE,
  sectorFaces,
  sectors,
  shapes,
  vertexBlocks,
} from "layout";
import { Segment, Vectors } from "./records";

/** How strongly a face must hold a vertex, against how well it faces a direction, in {@link faceAtVertex}. */
const HOLDING_WEIGHT: f32 = 1000;

/* @inline */ function vertexHeights(block: i32, direction: v128): v128 {
  const x = v128.load(vertexBlocks.xAt(block)) * xxxx(direction);
  return (
    x + v128.load(vertexBlocks.yAt(block)) * yyyy(direction) + v128.load(vertexBlocks.zAt(block)) * zzzz(direction)
  );
}

/** The dot products of `a` with the normals of a block of faces. */
/* @inline */ export function faceDots(block: i32, a: v128): v128 {
  const x = v128.load(faceBlocks.xAt(block)) * xxxx(a);
  return x + v128.load(faceBlocks.yAt(block)) * yyyy(a) + v128.load(faceBlocks.zAt(block)) * zzzz(a);
}

/** How far a point is in front of each face of a block. */
/* @inline */ export function faceDistances(block: i32, point: v128): v128 {
  return faceDots(block, point) - v128.load(faceBlocks.offsetAt(block));
}

/** Of the greatest of `scores`, counted in items, where `blocks` holds the block in which each lane found its own. */
/* @inline */ function winner(scores: v128, blocks: v128): i32 {
  const lane = greatestLane(scores);
  return i32x4.extract_lane(pickLane(blocks, lane), 0) * LANES + lane;
}

/** The row in `sectors` for a direction, or `NONE` if the shape has none. */
/* @inline */ function sectorOf(shape: i32, direction: v128): i32 {
  if (shapes.sectors(shape) === 0) return NONE;
  const major = min(greatestLane(xyz(f32x4.abs(direction))), 2);
  return shapes.sectors(shape) - 1 + 8 * major + (i32x4.bitmask(direction) & 7);
}

/** How far the shape reaches along a direction. */
/* @inline */ export function extent(shape: i32, direction: v128): f32 {
  let best = splat(-Infinity);
  for (let block = shapes.vertexBlocks(shape, 0), end = shapes.vertexBlocks(shape, 1); block < end; block++) {
    best = max4(best, vertexHeights(block, direction));
  }
  return xOf(greatest(best));
}

/** The vertex that is furthest along a direction. */
export function support(shape: i32, direction: v128): v128 {
  const sector = sectorOf(shape, direction);
  const first = sector === NONE ? shapes.vertexBlocks(shape, 0) : sectors.vertexBlocks(sector, 0);
  const end = sector === NONE ? shapes.vertexBlocks(shape, 1) : sectors.vertexBlocks(sector, 1);
  let best = vertexHeights(first, direction);
  let blocks = i32x4.splat(first);
  for (let block = first + 1; block < end; block++) {
    const heights = vertexHeights(block, direction);
    blocks = choose(heights > best, i32x4.splat(block), blocks);
    best = max4(best, heights);
  }
  return vertexAt(winner(best, blocks));
}

/** `index` counts from the start of the table. */
/* @inline */ export function vertexAt(index: i32): v128 {
  const block = index >> 2;
  const lane = index & 3;
  return vector(vertexBlocks.x(block, lane), vertexBlocks.y(block, lane), vertexBlocks.z(block, lane));
}

/** The face that a point is furthest in front of. */
export function faceTowards(shape: i32, point: v128): i32 {
  const first = shapes.faceBlocks(shape, 0);
  let best = faceDistances(first, point);
  let blocks = i32x4.splat(0);
  for (let block = first + 1, end = shapes.faceBlocks(shape, 1); block < end; block++) {
    const distances = faceDistances(block, point);
    blocks = choose(distances > best, i32x4.splat(block - first), blocks);
    best = max4(best, distances);
  }
  return winner(best, blocks);
}

/** Of the faces that meet at a point of the surface that is furthest along a direction, the one that best faces it. */
export function faceAtVertex(shape: i32, point: v128, direction: v128): i32 {
  const weight = HOLDING_WEIGHT / shapes.outerRadius(shape);
  const blend = direction + scale(point, weight);
  const sector = sectorOf(shape, direction);
  const first = sector === NONE ? shapes.faceBlocks(shape, 0) : sectors.faceBlocks(sector, 0);
  const end = sector === NONE ? shapes.faceBlocks(shape, 1) : sectors.faceBlocks(sector, 1);
  let best = splat(-Infinity);
  let blocks = i32x4.splat(0);
  for (let block = first; block < end; block++) {
    const scores = faceDots(block, blend) - scale(v128.load(faceBlocks.offsetAt(block)), weight);
    blocks = choose(scores > best, i32x4.splat(block - first), blocks);
    best = max4(best, scores);
  }
  const place = winner(best, blocks);
  return sector === NONE ? place : sectorFaces.row(sectors.firstFace(sector) + place);
}

/** The face of a box that best faces a direction. */
/* @inline */ export function boxFace(direction: v128): i32 {
  const axis = greatestLane(f32x4.abs(direction));
  return 2 * axis + ((i32x4.bitmask(direction) >> axis) & 1);
}

/** The row in `faces` of a face of a shape. */
/* @inline */ export function faceRow(shape: i32, face: i32): i32 {
  return shapes.firstFace(shape) + face;
}

/* @inline */ export function planeOf(row: i32): v128 {
  return v128.load(faces.planeAt(row));
}

/* @inline */ export function normalOf(row: i32): v128 {
  return xyz(planeOf(row));
}

/** How far a point is in front of a plane. */
/* @inline */ export function heightOver(plane: v128, point: v128): f32 {
  return dot(plane, point) - wOf(plane);
}

/** Whether a point is no more than `overhang` beyond any side of a face. */
/* @inline */ export function isOverFace(row: i32, point: v128, overhang: f32): bool {
  let corner = faces.corners(row, 0);
  const end = faces.corners(row, 1);
  while (corner < end && heightOver(v128.load(corners.sideAt(corner)), point) <= overhang) corner++;
  return corner === end;
}

/* @inline */ export function vectorsAt(address: usize): Vectors {
  return changetype<Vectors>(address);
}

/** The dot products of `a` with four vectors. */
/* @inline */ export function dotVectors(vectors: Vectors, a: v128): v128 {
  return vectors.x * xxxx(a) + vectors.y * yyyy(a) + vectors.z * zzzz(a);
}

/** One of the four vectors at `address`. */
/* @inline */ export function vectorInLane(address: usize, lane: i32): v128 {
  const at = address + <usize>lane * sizeof<f32>();
  const xy = v128.load32_lane(at, v128.load32_zero(at), 1, offsetof<Vectors>("y"));
  return v128.load32_lane(at, xy, 2, offsetof<Vectors>("z"));
}

/* @inline */ export function edgeBlockOf(shape: i32, edge: i32): i32 {
  return shapes.edgeBlocks(shape, 0) + (edge >> 2);
}

/** Sets a segment to an edge, in the shape's own frame. */
/* @inline */ export function readEdge(shape: i32, edge: i32, out: Segment): void {
  const block = edgeBlockOf(shape, edge);
  const along = vectorInLane(edgeBlocks.alongAt(block), edge & 3);
  const halfLength = edgeBlocks.length(block, edge & 3) * 0.5;
  out.set(vectorInLane(edgeBlocks.tailAt(block), edge & 3) + scale(along, halfLength), along, halfLength);
}

/* @inline */ export function leftNormal(shape: i32, edge: i32): v128 {
  return vectorInLane(edgeBlocks.leftAt(edgeBlockOf(shape, edge)), edge & 3);
}

/* @inline */ export function rightNormal(shape: i32, edge: i32): v128 {
  return vectorInLane(edgeBlocks.rightAt(edgeBlockOf(shape, edge)), edge & 3);
}
