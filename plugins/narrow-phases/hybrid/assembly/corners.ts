// Keeps the choice of four corners of a patch from one collision to the next.
//
// Two faces that are turned against each other share up to eight corners. Another four of them would take the load with a
// jolt, which tips the faces the other way and changes the choice back: a stack of books would rock for good.
import { cross, dot, lesser, vector } from "@trunnion/simd/xyz";
import { anchors, contacts, MANIFOLD_POINTS, memories, NONE } from "layout";
import { isRevolved } from "./convex";
import { Pair, Points } from "./records";
import { leastSeparation } from "./reduce";

/** A corner continues an old one that is within this share of the patch's diagonal. */
const NEAR: f32 = 0.1;

/** The old corners stay while they span this share of the area of a new choice. */
const LEAST_AREA: f32 = 0.7;

/** A new choice wins if it is deeper by the slop, or by this (m). */
const MOST_DEEPER: f32 = 1e-3;

/* @inline */ function areaOf(patch: Points): f32 {
  const first = patch.at(2).position - patch.at(0).position;
  return abs(dot(cross(first, patch.at(3).position - patch.at(1).position), patch.normal));
}

/** Takes a patch that was chosen from `pair.polygon`, for the contact's first manifold. A round cap has no corners. */
/* @inline */ export function keepCorners(pair: Pair, patch: Points): void {
  const hadFour = patch.count === MANIFOLD_POINTS && memories.pointCount(pair.contact) === MANIFOLD_POINTS;
  if (hadFour && !isRevolved(pair.shapeA) && !isRevolved(pair.shapeB)) takeOldCorners(pair, patch);
}

function takeOldCorners(pair: Pair, patch: Points): void {
  const polygon = pair.polygon;
  const kept = pair.spare;
  const manifold = contacts.manifold(pair.contact);
  const diagonal = patch.at(2).position - patch.at(0).position;
  kept.count = MANIFOLD_POINTS;
  kept.normal = patch.normal;
  for (let k = 0; k < MANIFOLD_POINTS; k++) {
    const old = pair.fromB(vector(anchors.x(manifold, k), anchors.y(manifold, k), anchors.z(manifold, k)));
    let least = dot(diagonal, diagonal) * NEAR * NEAR;
    let heir = NONE;
    for (let i = 0; i < polygon.count; i++) {
      const apart = polygon.at(i).position - old;
      heir = select(i, heir, dot(apart, apart) < least);
      least = lesser(least, dot(apart, apart));
    }
    if (heir === NONE) return;
    for (let j = 0; j < k; j++) if (kept.at(j).feature === polygon.at(heir).feature) return;
    kept.at(k).copy(polygon.at(heir));
  }
  if (areaOf(kept) < areaOf(patch) * LEAST_AREA) return;
  if (leastSeparation(kept) > leastSeparation(patch) + lesser(pair.slop, MOST_DEEPER)) return;
  for (let k = 0; k < MANIFOLD_POINTS; k++) patch.at(k).copy(kept.at(k));
}
