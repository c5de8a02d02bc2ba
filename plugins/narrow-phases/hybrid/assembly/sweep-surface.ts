// The time of impact of a moving shape, B, on a surface at rest, A. Mostly B only runs along it, which is quick to prove.
//
// The gap along any fixed direction is a lower bound of the signed distance. Each triangle near B's path is tried along
// its own normal, then along the contact's normals, which part B from most triangles beyond a ridge, and last along the
// axes that part it from B at the start and the end of the step.
import { splat } from "@trunnion/simd/lanes";
import { axisY, dot, length, lesser, loadVector, rotate, scale, unit, unrotate, vector, xyz } from "@trunnion/simd/xyz";
import { contacts, LINEAR_SLOP, manifolds, NONE, Outcome, shapes } from "layout";
import { reachAlong } from "./convex";
import { searchFacetAxes } from "./facet-axes";
import { blurOf, findFacets, flip } from "./facets";
import { impactOf } from "./impact";
import { Path, reach } from "./path";
import { Pair } from "./records";
import { awayFrom, nearestBetween } from "./segments";
import { Facet, terrainOf } from "./surface-records";

/** Of B's core, along or against each axis. */
function reaches(pair: Pair, path: Path, sign: f32): v128 {
  const x = reach(pair, path, vector(sign, 0, 0));
  const y = reach(pair, path, vector(0, sign, 0));
  return vector(x, y, reach(pair, path, vector(0, 0, sign))) - splat(pair.rounding);
}

function isPartedAlong(pair: Pair, path: Path, facet: Facet, inward: v128, depth: f32): bool {
  const level = lesser(lesser(dot(facet.a, inward), dot(facet.b, inward)), dot(facet.c, inward));
  return reach(pair, path, inward) < level + depth;
}

function isPartedByContact(pair: Pair, path: Path, facet: Facet, depth: f32): bool {
  if (pair.contact === NONE) return false;
  for (let manifold = contacts.manifold(pair.contact); manifold !== NONE; manifold = manifolds.next(manifold)) {
    if (manifolds.pointCount(manifold) === 0) break;
    const given = unrotate(pair.rotationA, loadVector(manifolds.normalAt(manifold)));
    if (isPartedAlong(pair, path, facet, pair.flipped ? given : -given, depth)) return true;
  }
  return false;
}

/** From the core of a sphere or a capsule towards the nearest of a facet's edges. */
function towardsEdges(pair: Pair, facet: Facet, origin: v128, rotation: v128): v128 {
  const edge = pair.segmentA;
  const core = pair.segmentB;
  core.set(origin, axisY(rotation), shapes.halfHeight(pair.shapeB));
  let nearest = splat(Infinity);
  for (let k = 0; k < 3; k++) {
    const side = facet.next(k) - facet.corner(k);
    edge.set(facet.corner(k) + scale(side, 0.5), unit(side), length(side) * 0.5);
    const away = awayFrom(edge, core.at(nearestBetween(edge, core)));
    if (dot(away, away) < dot(nearest, nearest)) nearest = away;
  }
  return -unit(nearest);
}

/** From a shape that is not round towards a facet. `moved` is a spare one. */
function alongBestAxis(pair: Pair, facet: Facet, moved: Facet, origin: v128, rotation: v128): v128 {
  pair.rotation = rotation;
  pair.slop = 0;
  moved.a = facet.a - origin;
  moved.b = facet.b - origin;
  moved.c = facet.c - origin;
  moved.normal = facet.normal;
  moved.separation = -reachAlong(pair.shapeB, pair.towardsB(-facet.normal)) - dot(facet.normal, moved.a);
  searchFacetAxes(pair, moved);
  return -moved.axis;
}

function isPartedAtAnEnd(pair: Pair, path: Path, facet: Facet, depth: f32): bool {
  for (let end = 0; end < 2; end++) {
    const origin = end ? path.end : path.start;
    const rotation = end ? path.endRotation : path.startRotation;
    const inward = path.isRound
      ? towardsEdges(pair, facet, origin, rotation)
      : alongBestAxis(pair, facet, changetype<Facet>(pair.polygon), origin, rotation);
    if (isPartedAlong(pair, path, facet, inward, depth)) return true;
  }
  return false;
}

/** Returns an `Outcome`, and leaves the time in `pair.gap`. */
export function sweepSurface(pair: Pair, path: Path): i32 {
  const terrain = terrainOf(pair);
  terrain.hasOwnBox = false;
  const outcome = findFacets(pair, terrain, -reaches(pair, path, -1), reaches(pair, path, 1));
  if (outcome !== Outcome.done) return outcome;
  const depth = lesser(<f32>LINEAR_SLOP, shapes.innerRadius(pair.shapeB) * 0.5);
  const center = path.start + rotate(path.startRotation, xyz(v128.load(shapes.centroidAt(pair.shapeB))));
  let earliest: f32 = Infinity;
  for (let i = 0; i < terrain.facetCount; i++) {
    const facet = terrain.facet(i);
    if (dot(facet.normal, center) < facet.offset) {
      if (shapes.solid(pair.shapeA)) continue;
      flip(facet);
    }
    if (reach(pair, path, -facet.normal) < depth - facet.offset) continue;
    const sure = depth - blurOf(facet);
    if (isPartedByContact(pair, path, facet, sure) || isPartedAtAnEnd(pair, path, facet, sure)) continue;
    pair.climb.facet = changetype<usize>(facet);
    path.originA = splat(0);
    path.span = length(facet.a) + length(facet.b) + length(facet.c);
    earliest = lesser(earliest, impactOf(pair, path, facet.normal));
  }
  pair.gap = earliest;
  return Outcome.done;
}
