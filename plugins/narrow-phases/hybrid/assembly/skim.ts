// Proves that a moving shape, B, only runs along a surface at rest, A, so that it has no time of impact.
//
// The gap along any fixed direction is a lower bound of the signed distance. Each triangle near B's path is tried along
// its own normal, then along the contact's normals, which part B from most triangles beyond a ridge, and last along the
// axes that part it from B at the start and the end of the step.
import { loadDoubles, splat } from "@trunnion/simd/lanes";
import {
  axisY,
  cross,
  dot,
  length,
  lesser,
  loadVector,
  relativeRotation,
  rotate,
  scale,
  subtractPoints,
  unit,
  unrotate,
  vector,
  wOf,
  xyz,
} from "@trunnion/simd/xyz";
import { AWAKE, bodies, colliders, contacts, Kind, LINEAR_SLOP, manifolds, NONE, Outcome, shapes } from "layout";
import { reachAlong } from "./convex";
import { searchFacetAxes } from "./facet-axes";
import { blurOf, findFacets, flip } from "./facets";
import { locateAt, ROTATION } from "./frame";
import { Pair, WORKSPACE_BYTES } from "./records";
import { awayFrom, nearestBetween } from "./segments";
import { Facet, Terrain } from "./surface-records";

/** B's pose at both ends of the step, in A's axes and from where its body's centre of mass started. */
@unmanaged
class Path {
  start: v128;
  end: v128;
  startRotation: v128;
  endRotation: v128;
  /** No point of B strays further than this from the chord between its ends (m). */
  bow: f32;
  isRound: bool;
}

/* @inline */ function compose(a: v128, b: v128): v128 {
  return relativeRotation(a * f32x4(-1, -1, -1, 1), b);
}

/* @inline */ function loadPath(pair: Pair, path: Path, body: i32): void {
  locateAt(pair, bodies.previousCenterAt(body));
  const before = relativeRotation(pair.rotationA, loadDoubles(bodies.previousRotationAt(body)));
  const after = relativeRotation(pair.rotationA, loadDoubles(bodies.rotationAt(body)));
  const arm = subtractPoints(colliders.localPoseAt(pair.colliderB), bodies.localCenterAt(body));
  const local = loadDoubles(colliders.localPoseAt(pair.colliderB) + ROTATION * sizeof<f64>());
  const travel = subtractPoints(bodies.centerAt(body), bodies.previousCenterAt(body));
  path.start = rotate(before, arm);
  path.end = rotate(after, arm) + unrotate(pair.rotationA, travel);
  path.startRotation = compose(before, local);
  path.endRotation = compose(after, local);
  // A normalised lerp is fastest halfway, at 4 tan(angle / 4) for the whole step.
  const turn = relativeRotation(before, after);
  const rate = (length(xyz(turn)) * 4) / (abs(wOf(turn)) + 1);
  let lever = <f32>bodies.lever(body);
  if (path.isRound && rate > 0) {
    // Only the distance of the core from the axis counts, and a capsule that rolls has next to none.
    const axis = unit(xyz(turn));
    lever = length(cross(axis, arm)) + length(cross(axis, axisY(local))) * shapes.halfHeight(pair.shapeB);
  }
  path.bow = (lever * rate * rate) / 6;
}

/* @inline */ function coreReach(pair: Pair, path: Path, local: v128): f32 {
  return path.isRound
    ? abs(f32x4.extract_lane(local, 1)) * shapes.halfHeight(pair.shapeB)
    : reachAlong(pair.shapeB, local);
}

/** The furthest that B gets along a unit vector during the step. */
function reach(pair: Pair, path: Path, direction: v128): f32 {
  const first = dot(path.start, direction) + coreReach(pair, path, unrotate(path.startRotation, direction));
  const last = dot(path.end, direction) + coreReach(pair, path, unrotate(path.endRotation, direction));
  return -lesser(-first, -last) + pair.rounding + path.bow;
}

function reaches(pair: Pair, path: Path, sign: f32): v128 {
  const x = reach(pair, path, vector(sign, 0, 0));
  return vector(x, reach(pair, path, vector(0, sign, 0)), reach(pair, path, vector(0, 0, sign)));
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

/** Gives the `Outcome` `done` if B surely stays less deep in every triangle than a resting contact may be. */
export function skimSurface(pair: Pair, kind: i32): i32 {
  const body = colliders.body(pair.colliderB);
  const isAwakeA = bodies.flags(colliders.body(pair.colliderA)) & AWAKE;
  if (isAwakeA || !(bodies.flags(body) & AWAKE)) return Outcome.needsKit;
  const terrain = changetype<Terrain>(changetype<usize>(pair) + WORKSPACE_BYTES);
  const path = changetype<Path>(pair.spare);
  path.isRound = kind <= Kind.capsule;
  loadPath(pair, path, body);
  const outcome = findFacets(pair, terrain, -reaches(pair, path, -1), reaches(pair, path, 1));
  if (outcome !== Outcome.done) return outcome;
  const depth = lesser(<f32>LINEAR_SLOP, shapes.innerRadius(pair.shapeB) * 0.5);
  const center = path.start + rotate(path.startRotation, xyz(v128.load(shapes.centroidAt(pair.shapeB))));
  for (let i = 0; i < terrain.facetCount; i++) {
    const facet = terrain.facet(i);
    if (dot(facet.normal, center) < facet.offset) flip(facet);
    if (reach(pair, path, -facet.normal) < depth - facet.offset) continue;
    const sure = depth - blurOf(facet);
    if (!isPartedByContact(pair, path, facet, sure) && !isPartedAtAnEnd(pair, path, facet, sure))
      return Outcome.needsKit;
  }
  return Outcome.done;
}
