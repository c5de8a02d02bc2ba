// A cylinder, a cone or a hull of many vertices against another convex shape: an axis, and then its patch.
//
// A face that gave the last axis serves again with no search while it still gives a point at its own separation. Any
// other axis is where the next search starts.
import { dot, wOf, xyz } from "@trunnion/simd/xyz";
import { anchors, contacts, Kind, memories, NONE, shapes } from "layout";
import { BIAS } from "./box-axes";
import {
  beginClimbs,
  climbBySides,
  climbExactly,
  FAR_STRIDE,
  GREATEST_SPAN,
  NEAR_STRIDE,
  sidesOf,
  spanAlong,
} from "./climb";
import { canStandIn, touchFace } from "./climbed-faces";
import { TIE } from "./clip";
import { faceAlong, isRevolved, planeOfFace } from "./convex";
import { findLine, joinLines } from "./lines";
import { AGREEMENT, FACE_OF_A, FACE_OF_B, NEAREST } from "./polyhedra";
import { faceRow, faceTowards, heightOver, planeOf } from "./polyhedron";
import { seekBestAxis } from "./polytope";
import { MARGIN, Pair } from "./records";
import { deepestOf, leastSeparation, reduceScattered } from "./reduce";
import { capAlong, nearestOnRevolved } from "./revolved";
import { PARALLEL } from "./segments";

/** The kind of a cached axis that is no face's. The `sidesOf` it follow, and the direction is the anchors' normal. */
const CURVED: u32 = 3;

/* @inline */ function separationAlong(pair: Pair, normal: v128): f32 {
  return dot(spanAlong(pair.climb, normal), normal) - pair.rounding;
}

/* @inline */ function normalOfFace(pair: Pair, face: i32, ofB: bool): v128 {
  const outward = pair.directionFrom(ofB, planeOfFace(pair.shape(ofB), face));
  return ofB ? -outward : outward;
}

/** Whether the patch's deepest point is as far inside A all round as along the normal. No axis can then do better. */
function isSurelyBest(pair: Pair): bool {
  const point = pair.patch.at(deepestOf(pair.patch));
  const shape = pair.shapeA;
  const local = point.position + pair.offset;
  const height = isRevolved(shape)
    ? wOf(nearestOnRevolved(shape, local))
    : heightOver(planeOf(faceRow(shape, faceTowards(shape, local))), local);
  return height - pair.rounding <= point.separation + pair.slop * AGREEMENT;
}

/** Makes the patch from the axis that a search has found, and returns what to cache. */
function touchAlongAxis(pair: Pair): u32 {
  const climb = pair.climb;
  const normal = climb.normal;
  const faceA = faceAlong(pair.shapeA, normal);
  const hasFaces = shapes.kind(pair.shapeB) !== Kind.capsule;
  const faceB = hasFaces ? faceAlong(pair.shapeB, pair.towardsB(-normal)) : NONE;
  const cosineA = dot(normalOfFace(pair, faceA, false), normal);
  const cosineB = hasFaces ? dot(normalOfFace(pair, faceB, true), normal) : 0;
  pair.polygon.count = 0;
  // Faces that nearly lie on each other need all their points, though their rims may be a little better.
  if (max(cosineA, cosineB) > PARALLEL) {
    const ofB = cosineB > cosineA;
    const face = ofB ? faceB : faceA;
    const outward = normalOfFace(pair, face, ofB);
    const separation = separationAlong(pair, outward);
    const isAsGood = separation >= climb.separation - pair.slop * BIAS - climb.tolerance;
    if (touchFace(pair, face, ofB, separation) && isAsGood) return (face << 2) | (ofB ? FACE_OF_B : FACE_OF_A);
    if (!canStandIn(pair, outward, normal, separation)) pair.polygon.count = 0;
  }
  const first = isRevolved(pair.shapeB);
  if (pair.polygon.count < 2 && (first || isRevolved(pair.shapeA))) {
    const hasLines = findLine(pair, first, normal) && findLine(pair, !first, normal);
    pair.polygon.count = 0;
    if (hasLines) joinLines(pair, normal);
  }
  const points = pair.polygon;
  const tie = pair.slop * (points.count > 2 ? AGREEMENT : TIE);
  if (climb.separation < leastSeparation(points) - tie) points.add(climb.onB, climb.separation, NEAREST);
  points.normal = normal;
  reduceScattered(points, pair.patch, tie);
  return (sidesOf(climb) << 2) | CURVED;
}

/** Where to start with no cached axis: at what of A is nearest to B's origin. */
function firstAxis(pair: Pair): u32 {
  const shape = pair.shapeA;
  if (!isRevolved(shape)) return (faceTowards(shape, pair.offset) << 2) | FACE_OF_A;
  const normal = xyz(nearestOnRevolved(shape, pair.offset));
  const cap = capAlong(shape, normal);
  v128.store(anchors.normalAt(contacts.manifold(pair.contact)), normal);
  return dot(planeOfFace(shape, cap), normal) === 1 ? (cap << 2) | FACE_OF_A : CURVED;
}

/** Returns false if the pair must be left to the collision kit. */
export function collideByClimbing(pair: Pair, innerRadius: f32): bool {
  const contact = pair.contact;
  const span = shapes.lever(pair.shapeA) * 2;
  const canSearch = span < innerRadius * GREATEST_SPAN;
  const climb = beginClimbs(pair, innerRadius, canSearch ? span : 0);
  const isCached = memories.axis(contact) !== 0;
  const axis = isCached ? memories.axis(contact) : firstAxis(pair);
  const proved: f32 = isCached ? memories.axisSeparation(contact) : 0;
  // Another axis can beat a local best by no more than its depth.
  const floor = min(proved, 0) - max(pair.slop, climb.tolerance);
  const direction = anchors.normalAt(contacts.manifold(contact));
  const isCurved = (axis & 3) === CURVED;
  const ofB = (axis & 3) === FACE_OF_B;
  const guess = isCurved ? v128.load(direction) : normalOfFace(pair, axis >> 2, ofB);
  if (!isCurved) {
    pair.gap = separationAlong(pair, guess);
    memories.setAxis(contact, axis);
    memories.setAxisSeparation(contact, max(proved, pair.gap));
    if (pair.gap >= MARGIN) return true;
    if (touchFace(pair, axis >> 2, ofB, pair.gap) && (pair.gap >= floor || isSurelyBest(pair))) return true;
    pair.patch.count = 0;
  }
  memories.setAxis(contact, 0);
  if (!canSearch) return false;

  // In a snapshot, a pair of polyhedra may have the numbers of two edges in these bits.
  const sides = isCurved && (isRevolved(pair.shapeA) || isRevolved(pair.shapeB)) ? axis >> 2 : 0;
  const stride = isCached ? NEAR_STRIDE : FAR_STRIDE;
  const isFound = (sides && climbBySides(climb, guess, sides)) || climbExactly(climb, guess, stride);
  if (!isFound) return false;
  const isDoubtful = climb.separation < floor;
  if (isDoubtful && !seekBestAxis(pair)) return false;
  pair.gap = climb.separation;
  v128.store(direction, climb.normal);
  memories.setAxis(contact, pair.gap < MARGIN ? touchAlongAxis(pair) : CURVED);
  memories.setAxisSeparation(contact, isDoubtful ? pair.gap : max(proved, pair.gap));
  return true;
}
