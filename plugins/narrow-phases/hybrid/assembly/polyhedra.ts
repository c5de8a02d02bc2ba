// Two boxes or hulls: a separating axis, and then the patch that belongs to it.
//
// A pair with a hull keeps the features of its last axis. They serve again with no search if they still part the
// shapes, or if they still give a point at their own separation, which makes that a local best.
import { dot, length, scale, unit } from "@trunnion/simd/xyz";
import { memories } from "layout";
import { searchBoxAxes } from "./box-axes";
import { touchFaces } from "./clip";
import { distanceToCore } from "./gjk";
import { crossEdges, faceSeparation, searchHullAxes } from "./hull-axes";
import { faceRow, leftNormal, normalOf, rightNormal } from "./polyhedron";
import { MARGIN, Pair } from "./records";
import { leastSeparation } from "./reduce";
import { awayFrom, nearestBetween, PARALLEL } from "./segments";

/** A cached axis is one of these kinds in its lowest two bits, and two numbers of fifteen bits. */
export const FACE_OF_A: u32 = 1;
export const FACE_OF_B: u32 = 2;
const EDGES: u32 = 3;

/** A patch bears out an axis if its depth agrees to this share of the slop. */
export const AGREEMENT: f32 = 0.2;

/** The feature of the point between two shapes that are nearest at a corner. */
export const NEAREST: u32 = 0xffffffff;

/* @inline */ function faceNormal(pair: Pair): v128 {
  const axes = pair.axes;
  if (axes.faceIsOfB) return -pair.fromB(normalOf(faceRow(pair.shapeB, axes.face)));
  return normalOf(faceRow(pair.shapeA, axes.face));
}

/** Makes the patch from the pair of edges. Returns whether they cross, rather than pass each other's ends. */
function touchEdges(pair: Pair): bool {
  const axes = pair.axes;
  const point = pair.segmentB.at(nearestBetween(pair.segmentA, pair.segmentB));
  pair.patch.normal = axes.edgeNormal;
  pair.patch.count = 0;
  pair.patch.add(point, axes.edgeSeparation, (axes.edgeOfA << 16) | axes.edgeOfB | 0x4000);
  const astray = awayFrom(pair.segmentA, point) - scale(axes.edgeNormal, axes.edgeSeparation);
  return length(astray) <= pair.slop * AGREEMENT;
}

/** Shapes that are apart may be nearest at a corner, along a direction that is no separating axis of theirs. */
function touchAtNearest(pair: Pair, guess: v128): void {
  const distance = distanceToCore(pair, guess, MARGIN);
  // That search works in the polygon, which so no longer holds the patch's corners.
  pair.polygon.count = 0;
  if (distance <= pair.slop * AGREEMENT) return;
  pair.gap = distance;
  pair.patch.count = 0;
  pair.patch.normal = unit(pair.simplex.nearest);
  pair.patch.offer(pair.simplex.onB, distance, NEAREST);
}

/** Makes the patch from `pair.axes`, and returns whether the edges gave it. */
function touch(pair: Pair): bool {
  const axes = pair.axes;
  const byEdges = axes.edgeSeparation > axes.faceSeparation;
  const separation = byEdges ? axes.edgeSeparation : axes.faceSeparation;
  pair.gap = separation;
  if (separation >= MARGIN) return byEdges;

  // Faces that nearly lie on each other need all their points, though two of their edges may be a little better.
  const normal = faceNormal(pair);
  if (!byEdges || dot(normal, axes.edgeNormal) > PARALLEL) {
    touchFaces(pair, axes.face, axes.faceIsOfB);
    if (abs(leastSeparation(pair.patch) - separation) <= pair.slop * AGREEMENT) return false;
  }
  if (byEdges && touchEdges(pair)) return true;
  if (separation > 0) touchAtNearest(pair, byEdges ? axes.edgeNormal : normal);
  return byEdges;
}

/* @inline */ export function collideBoxes(pair: Pair): void {
  searchBoxAxes(pair);
  touch(pair);
}

/** Whether the axis of the pair of edges is so near the normal of one of their faces that the face may serve. */
function isNearFace(pair: Pair): bool {
  const axes = pair.axes;
  const inB = pair.towardsB(-axes.edgeNormal);
  return (
    dot(leftNormal(pair.shapeA, axes.edgeOfA), axes.edgeNormal) > PARALLEL ||
    dot(rightNormal(pair.shapeA, axes.edgeOfA), axes.edgeNormal) > PARALLEL ||
    dot(leftNormal(pair.shapeB, axes.edgeOfB), inB) > PARALLEL ||
    dot(rightNormal(pair.shapeB, axes.edgeOfB), inB) > PARALLEL
  );
}

/* @inline */ function reuseAxis(pair: Pair, axis: u32): bool {
  const kind = axis & 3;
  const first = (axis >> 2) & 0x7fff;
  if (kind === EDGES && !crossEdges(pair, first, axis >> 17)) return false;
  const separation = kind === EDGES ? pair.axes.edgeSeparation : faceSeparation(pair, first, kind === FACE_OF_B);
  pair.gap = separation;
  if (separation >= MARGIN) return true;
  // Another axis can beat a local best by no more than its depth.
  if (separation < min(memories.axisSeparation(pair.contact), 0) - pair.slop) return false;
  if (kind === EDGES) return !isNearFace(pair) && touchEdges(pair);
  touchFaces(pair, first, kind === FACE_OF_B);
  return abs(leastSeparation(pair.patch) - separation) <= pair.slop * AGREEMENT;
}

/** Two hulls, or a hull and a box. */
export function collideHulls(pair: Pair): void {
  const axis = memories.axis(pair.contact);
  if (axis !== 0 && reuseAxis(pair, axis)) return;
  const axes = pair.axes;
  pair.patch.count = 0;
  searchHullAxes(pair);
  const face = (axes.face << 2) | (axes.faceIsOfB ? FACE_OF_B : FACE_OF_A);
  memories.setAxis(pair.contact, touch(pair) ? (axes.edgeOfB << 17) | (axes.edgeOfA << 2) | EDGES : face);
  memories.setAxisSeparation(pair.contact, pair.gap);
}
