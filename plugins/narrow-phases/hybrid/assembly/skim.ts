// Proves that a moving shape, B, only runs along a surface at rest, A, so that it has no time of impact.
//
// The gap along any fixed direction is a lower bound of the signed distance. Each triangle near B's path is tried along
// its own normal, and then along the contact's normals, which part B from the triangles beyond a ridge.
import { loadDoubles } from "@trunnion/simd/lanes";
import {
  dot,
  length,
  lesser,
  loadVector,
  relativeRotation,
  rotate,
  subtractPoints,
  unrotate,
  vector,
  wOf,
  xyz,
} from "@trunnion/simd/xyz";
import { AWAKE, bodies, colliders, contacts, Kind, LINEAR_SLOP, manifolds, NONE, Outcome, shapes } from "layout";
import { blurOf, findFacets, flip } from "./facets";
import { locateAt, ROTATION } from "./frame";
import { extent } from "./polyhedron";
import { Pair, WORKSPACE_BYTES } from "./records";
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
  path.bow = (<f32>bodies.lever(body) * rate * rate) / 6;
}

/* @inline */ function coreReach(pair: Pair, path: Path, local: v128): f32 {
  return path.isRound ? abs(f32x4.extract_lane(local, 1)) * shapes.halfHeight(pair.shapeB) : extent(pair.shapeB, local);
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

function isPartedByContact(pair: Pair, path: Path, facet: Facet, depth: f32): bool {
  for (let manifold = contacts.manifold(pair.contact); manifold !== NONE; manifold = manifolds.next(manifold)) {
    if (manifolds.pointCount(manifold) === 0) break;
    const given = unrotate(pair.rotationA, loadVector(manifolds.normalAt(manifold)));
    const inward = pair.flipped ? given : -given;
    const level = lesser(lesser(dot(facet.a, inward), dot(facet.b, inward)), dot(facet.c, inward));
    if (reach(pair, path, inward) < level + depth) return true;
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
    const isAbove = reach(pair, path, -facet.normal) < depth - facet.offset;
    if (!isAbove && !isPartedByContact(pair, path, facet, depth - blurOf(facet))) return Outcome.needsKit;
  }
  return Outcome.done;
}
