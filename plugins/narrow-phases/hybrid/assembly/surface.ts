// A convex shape, B, against a mesh or a heightfield, A.
import { splat } from "@trunnion/simd/lanes";
import { abs4, axisY, combine, greatest, vector } from "@trunnion/simd/xyz";
import { Kind, Outcome, shapes } from "layout";
import { makeClusters, writeClusters } from "./clusters";
import { reachAlong } from "./convex";
import { findFacets, ROUNDING } from "./facets";
import { touchWithPolyhedron } from "./polyhedron-surface";
import { MARGIN, Pair } from "./records";
import { touchWithRound } from "./round-surface";
import { Terrain, terrainOf } from "./surface-records";

/** How far B reaches along, or with `sign` -1 against, each axis of the pair's frame. */
function reachOfB(pair: Pair, sign: f32): v128 {
  const x = reachAlong(pair.shapeB, pair.towardsB(vector(sign, 0, 0)));
  const y = reachAlong(pair.shapeB, pair.towardsB(vector(0, sign, 0)));
  return vector(x, y, reachAlong(pair.shapeB, pair.towardsB(vector(0, 0, sign))));
}

/* @inline */ function findNearFacets(pair: Pair, terrain: Terrain, kindB: i32): i32 {
  pair.segmentB.set(splat(0), axisY(pair.rotation), shapes.halfHeight(pair.shapeB));
  terrain.hasOwnBox = kindB !== Kind.sphere;
  if (kindB === Kind.sphere) return findFacets(pair, terrain, splat(0), splat(0));
  const size = v128.load(shapes.halfExtentsAt(pair.shapeB));
  const half = kindB === Kind.revolved ? v128.shuffle<f32>(size, size, 0, 1, 0, 3) : size;
  const box = terrain.ownBox;
  box.setRotation(pair.rotation);
  box.half = half + splat(MARGIN);
  box.blur = greatest(abs4(pair.offset) + half + splat(pair.rounding)) * splat(4 * ROUNDING);
  if (kindB >= Kind.hull) return findFacets(pair, terrain, -reachOfB(pair, -1), reachOfB(pair, 1));
  const reach = combine(abs4(box.x), abs4(box.y), abs4(box.z), half);
  return findFacets(pair, terrain, -reach, reach);
}

/** Writes the contact's manifolds, unless the `Outcome` that it returns asks for something first. */
export function collideWithSurface(pair: Pair, kindB: i32): i32 {
  const terrain = terrainOf(pair);
  const outcome = findNearFacets(pair, terrain, kindB);
  if (outcome !== Outcome.done) return outcome;
  terrain.touchCount = 0;
  terrain.coverCount = 0;
  terrain.behindCount = 0;
  terrain.isUnder = false;
  terrain.isBeyondUs = false;
  if (kindB <= Kind.capsule) touchWithRound(pair, terrain);
  else touchWithPolyhedron(pair, terrain);

  // The kit knows how to bring back a shape whose core has passed through the surface.
  const isBehindAll = terrain.behindCount > 0 && terrain.behindCount === terrain.facetCount;
  const hasSunk = terrain.touchCount === 0 && (terrain.isUnder || isBehindAll);
  if (terrain.isBeyondUs || hasSunk || !makeClusters(pair, terrain)) return Outcome.needsKit;
  return writeClusters(pair, terrain);
}
