// How a shape, B, moved in the last step, as seen from a shape at rest, A.
import { loadDoubles } from "@trunnion/simd/lanes";
import {
  axisY,
  cross,
  dot,
  length,
  lesser,
  relativeRotation,
  rotate,
  subtractPoints,
  unit,
  unrotate,
  wOf,
  xyz,
} from "@trunnion/simd/xyz";
import { bodies, colliders, Kind, shapes } from "layout";
import { reachAlong } from "./convex";
import { locateAt, ROTATION } from "./frame";
import { Pair } from "./records";

/** B's pose at both ends of the step, in A's axes and from where its body's centre of mass started. */
@unmanaged
export class Path {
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

/** Lays the path over `pair.spare`, and sets the pair's frame to its start. */
export function loadPath(pair: Pair): Path {
  const body = colliders.body(pair.colliderB);
  const path = changetype<Path>(pair.spare);
  path.isRound = shapes.kind(pair.shapeB) <= Kind.capsule;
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
  return path;
}

/* @inline */ function coreReach(pair: Pair, path: Path, local: v128): f32 {
  return path.isRound
    ? abs(f32x4.extract_lane(local, 1)) * shapes.halfHeight(pair.shapeB)
    : reachAlong(pair.shapeB, local);
}

/** The furthest that B gets along a unit vector during the step. */
export function reach(pair: Pair, path: Path, direction: v128): f32 {
  const first = dot(path.start, direction) + coreReach(pair, path, unrotate(path.startRotation, direction));
  const last = dot(path.end, direction) + coreReach(pair, path, unrotate(path.endRotation, direction));
  return -lesser(-first, -last) + pair.rounding + path.bow;
}
