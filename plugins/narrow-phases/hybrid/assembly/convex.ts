// What boxes, hulls, cylinders and cones have in common. Directions are in the shape's own frame.
import { dot } from "@trunnion/simd/xyz";
import { Kind, shapes } from "layout";
import { clipToCap } from "./caps";
import { clipToFace, incidentFace, loadFace } from "./clip";
import { extent, faceRow, normalOf, planeOf, support } from "./polyhedron";
import { Pair } from "./records";
import { capAlong, furthestOfRevolved, loadSideOrCap, planeOfCap, sizeOfRevolved } from "./revolved";

/* @inline */ export function isRevolved(shape: i32): bool {
  return shapes.kind(shape) === Kind.revolved;
}

/* @inline */ export function furthestPoint(shape: i32, direction: v128): v128 {
  return isRevolved(shape) ? furthestOfRevolved(sizeOfRevolved(shape), direction) : support(shape, direction);
}

/* @inline */ export function reachAlong(shape: i32, direction: v128): f32 {
  if (!isRevolved(shape)) return extent(shape, direction);
  return dot(furthestOfRevolved(sizeOfRevolved(shape), direction), direction);
}

/** The number of the face that is furthest along a direction. */
export function faceAlong(shape: i32, direction: v128): i32 {
  return isRevolved(shape) ? capAlong(shape, direction) : incidentFace(shape, direction) - faceRow(shape, 0);
}

/* @inline */ export function planeOfFace(shape: i32, face: i32): v128 {
  return isRevolved(shape) ? planeOfCap(shape, face) : planeOf(faceRow(shape, face));
}

/** Makes `pair.polygon` the face or the line of A or B that is furthest along a direction. B may be a capsule. */
export function loadFeature(pair: Pair, ofB: bool, direction: v128): void {
  const shape = pair.shape(ofB);
  if (isRevolved(shape) || shapes.kind(shape) === Kind.capsule) {
    loadSideOrCap(pair, ofB, direction);
    return;
  }
  const row = incidentFace(shape, direction);
  loadFace(pair, row, ofB);
  pair.polygon.normal = pair.directionFrom(ofB, normalOf(row));
}

/** Keeps what of `pair.polygon` is over a face of A or of B. Returns whether the points are still in order. */
/* @inline */ export function clipToAnyFace(pair: Pair, face: i32, ofB: bool): bool {
  if (isRevolved(pair.shape(ofB))) return clipToCap(pair, face, ofB);
  clipToFace(pair, faceRow(pair.shape(ofB), face), ofB);
  return true;
}
