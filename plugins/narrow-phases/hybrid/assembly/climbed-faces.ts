// The patch of a face or a cap, in a pair whose axis is found by climbing.
import { dot, length, wOf, xyz } from "@trunnion/simd/xyz";
import { joinCaps } from "./caps";
import { keepNearPlane, OF_B } from "./clip";
import { clipToAnyFace, isRevolved, loadFeature, planeOfFace } from "./convex";
import { AGREEMENT } from "./polyhedra";
import { Pair } from "./records";
import { leastSeparation, reducePolygon, reduceScattered } from "./reduce";
import { capAlong, capRadius } from "./revolved";
import { PARALLEL } from "./segments";

/** The plane of a face of A or B in the pair's frame, moved out by the other's rounding. */
function placeFace(pair: Pair, face: i32, ofB: bool): v128 {
  const plane = planeOfFace(pair.shape(ofB), face);
  const offset = ofB ? wOf(plane) : wOf(plane) - dot(plane, pair.offset) + pair.rounding;
  return f32x4.replace_lane(pair.directionFrom(ofB, plane), 3, offset);
}

/** Makes `pair.polygon` what of the other shape is over a face and near it. Returns whether that is in order. */
function clipOver(pair: Pair, face: i32, ofB: bool): bool {
  const plane = placeFace(pair, face, ofB);
  loadFeature(pair, !ofB, ofB ? -xyz(plane) : pair.towardsB(-xyz(plane)));
  const isOrdered = clipToAnyFace(pair, face, ofB);
  keepNearPlane(pair, xyz(plane), wOf(plane), ofB);
  return isOrdered;
}

/** Whether points that were clipped along one unit vector are still on both shapes when seen along another. */
/* @inline */ export function canStandIn(pair: Pair, one: v128, other: v128, separation: f32): bool {
  return dot(one, other) > PARALLEL && length(one - other) * (pair.rounding - separation) < pair.slop * 0.5;
}

/** Points stand for a cap that is clipped, but a cap that clips is a true circle. So that should be the larger. */
/* @inline */ function clipsBetter(pair: Pair, ofB: bool): bool {
  return isRevolved(pair.shape(ofB)) && capRadius(pair.shape(!ofB), 0) > capRadius(pair.shape(ofB), 0);
}

/** Whether `pair.polygon` has points, and all are corners of A or of B that no clipping has made. */
function isUncut(pair: Pair, ofB: bool): bool {
  const marks = (OF_B << 16) | OF_B;
  for (let i = 0; i < pair.polygon.count; i++) {
    if ((pair.polygon.at(i).feature & marks) !== (ofB ? marks : 0)) return false;
  }
  return pair.polygon.count > 0;
}

/** As `clipOver`, but where the other shape lies on the face with a cap, that may do the clipping. */
function clipEitherWay(pair: Pair, face: i32, ofB: bool, separation: f32): bool {
  const other = pair.shape(!ofB);
  const outward = xyz(placeFace(pair, face, ofB));
  const inward = ofB ? -outward : pair.towardsB(-outward);
  const cap = capAlong(other, inward);
  const liesOnCap = isRevolved(other) && canStandIn(pair, planeOfFace(other, cap), inward, separation);
  if (!liesOnCap) return clipOver(pair, face, ofB);
  if (isRevolved(pair.shape(ofB)) && joinCaps(pair, ofB ? cap : face, ofB ? face : cap)) {
    pair.polygon.normal = ofB ? -outward : outward;
    return true;
  }
  if (!clipsBetter(pair, ofB)) {
    const isOrdered = clipOver(pair, face, ofB);
    if (isRevolved(pair.shape(ofB)) || isUncut(pair, !ofB)) return isOrdered;
  }
  const isOrdered = clipOver(pair, cap, !ofB);
  pair.polygon.normal = ofB ? -outward : outward;
  return isOrdered;
}

/** Clips to a face, and makes the patch of that if it is as deep as `separation`. */
export function touchFace(pair: Pair, face: i32, ofB: bool, separation: f32): bool {
  const isOrdered = clipEitherWay(pair, face, ofB, separation);
  if (!(abs(leastSeparation(pair.polygon) - separation) <= pair.slop * AGREEMENT + pair.climb.tolerance)) return false;
  if (isOrdered) reducePolygon(pair.polygon, pair.patch, pair.slop * AGREEMENT);
  else reduceScattered(pair.polygon, pair.patch, pair.slop * AGREEMENT);
  return true;
}
