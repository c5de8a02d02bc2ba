// The time of impact of a moving shape, B, on a convex one at rest, A. Mostly B only passes it, which is quick to prove.
//
// The gap along any fixed direction is a lower bound of the signed distance. The directions that are tried are the
// contact's normal, and those from A to B's origin at the end, the middle and the start of the step.
import { splat } from "@trunnion/simd/lanes";
import { abs4, clamp4, dot, length, lesser, loadVector, scale, unrotate, vector, xyz } from "@trunnion/simd/xyz";
import { contacts, Kind, LINEAR_SLOP, manifolds, NONE, shapes } from "layout";
import { reachAlong } from "./convex";
import { focusOnConvex, impactOf } from "./impact";
import { Path, reach } from "./path";
import { faceRow, faceTowards, normalOf } from "./polyhedron";
import { Pair } from "./records";
import { nearestOnRevolved } from "./revolved";

/** Nothing is stopped that stays less deep than this share of its inner radius. */
const HARMLESS: f32 = 0.4;

/** Coordinates in f32 are right to this share of themselves, with room to spare. */
const ROUNDING: f32 = 1e-6;

/** The extents of a box are also those of the core of a sphere or a capsule. */
/* @inline */ function hasBoxCore(shape: i32): bool {
  return shapes.kind(shape) <= Kind.box;
}

/** A unit vector from A towards a point of its own frame. */
function towards(shape: i32, point: v128): v128 {
  if (shapes.kind(shape) === Kind.plane) return vector(0, 1, 0);
  if (shapes.kind(shape) === Kind.revolved) return xyz(nearestOnRevolved(shape, point));
  if (!hasBoxCore(shape)) return normalOf(faceRow(shape, faceTowards(shape, point)));
  const size = v128.load(shapes.halfExtentsAt(shape));
  const apart = point - clamp4(point, -size, size);
  return dot(apart, apart) > 0 ? apart / splat(length(apart)) : vector(0, 1, 0);
}

function isPartedAlong(pair: Pair, path: Path, outward: v128, depth: f32): bool {
  const shape = pair.shapeA;
  const top = hasBoxCore(shape)
    ? dot(abs4(outward), v128.load(shapes.halfExtentsAt(shape))) + shapes.rounding(shape)
    : reachAlong(shape, outward);
  const blur = (abs(top) + dot(abs4(outward), abs4(pair.offset))) * ROUNDING;
  return reach(pair, path, -outward) < dot(outward, pair.offset) - top + depth - blur;
}

/** Whether B surely stays less deep in A than a resting contact may be. */
function passes(pair: Pair, path: Path): bool {
  const depth = lesser(<f32>LINEAR_SLOP, shapes.innerRadius(pair.shapeB) * HARMLESS);
  if (shapes.kind(pair.shapeA) === Kind.plane) return reach(pair, path, vector(0, -1, 0)) < <f32>pair.offsetY + depth;
  if (pair.contact !== NONE && manifolds.pointCount(contacts.manifold(pair.contact)) > 0) {
    const given = unrotate(pair.rotationA, loadVector(manifolds.normalAt(contacts.manifold(pair.contact))));
    if (isPartedAlong(pair, path, pair.flipped ? -given : given, depth)) return true;
  }
  for (let share: f32 = 1; share >= 0; share -= 0.5) {
    const origin = pair.offset + path.start + scale(path.end - path.start, share);
    if (isPartedAlong(pair, path, towards(pair.shapeA, origin), depth)) return true;
  }
  return false;
}

export function sweepConvex(pair: Pair, path: Path): f32 {
  if (passes(pair, path)) return Infinity;
  focusOnConvex(pair, path);
  return impactOf(pair, path, towards(pair.shapeA, pair.offset + path.start));
}
