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
  scale,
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
import { terrainOf } from "./surface-records";

/** B's pose at both ends of the step, in A's axes and from where its body's centre of mass started. */
@unmanaged
export class Path {
  start: v128;
  end: v128;
  startRotation: v128;
  endRotation: v128;
  /** The body's rotations, with like signs, and the way that its centre of mass goes. */
  before: v128;
  after: v128;
  travel: v128;
  /** B's place on the body. */
  arm: v128;
  local: v128;
  /** The axis of the turn, times the most that turning moves B's core in a whole step (m). */
  swing: v128;
  /** For `impact.ts`: where A is and its size, as in a `Solid`, and a bound on its coordinates. */
  originA: v128;
  sizeA: v128;
  span: f32;
  /** The gap at which B is to be stopped, and that which was last measured (m). */
  target: f32;
  gap: f32;
  hasFailed: bool;
  /** No point of B strays further than this from the chord between its ends (m). */
  bow: f32;
  isRound: bool;
}

/* @inline */ function compose(a: v128, b: v128): v128 {
  return relativeRotation(a * f32x4(-1, -1, -1, 1), b);
}

/** Lays the path over the touches, and sets the pair's frame to its start. */
export function loadPath(pair: Pair, target: f32): Path {
  const body = colliders.body(pair.colliderB);
  const path = changetype<Path>(terrainOf(pair).touch(0));
  path.target = target;
  path.hasFailed = false;
  path.isRound = shapes.kind(pair.shapeB) <= Kind.capsule;
  locateAt(pair, bodies.previousCenterAt(body));
  const before = relativeRotation(pair.rotationA, loadDoubles(bodies.previousRotationAt(body)));
  const after = relativeRotation(pair.rotationA, loadDoubles(bodies.rotationAt(body)));
  const arm = subtractPoints(colliders.localPoseAt(pair.colliderB), bodies.localCenterAt(body));
  const local = loadDoubles(colliders.localPoseAt(pair.colliderB) + ROTATION * sizeof<f64>());
  const travel = subtractPoints(bodies.centerAt(body), bodies.previousCenterAt(body));
  path.arm = arm;
  path.local = local;
  path.travel = unrotate(pair.rotationA, travel);
  path.start = rotate(before, arm);
  path.end = rotate(after, arm) + path.travel;
  path.startRotation = compose(before, local);
  path.endRotation = compose(after, local);
  // A normalised lerp is fastest halfway, at 4 tan(angle / 4) for the whole step.
  const turn = relativeRotation(before, after);
  const rate = (length(xyz(turn)) * 4) / (abs(wOf(turn)) + 1);
  let lever = <f32>bodies.lever(body);
  path.before = before;
  path.after = wOf(turn) < 0 ? -after : after;
  if (path.isRound && rate > 0) {
    // Only the distance of the core from the axis counts, and a capsule that rolls has next to none.
    const axis = unit(xyz(turn));
    lever = length(cross(axis, arm)) + length(cross(axis, axisY(local))) * shapes.halfHeight(pair.shapeB);
  }
  path.swing = scale(rotate(before, xyz(turn)), (lever * 4) / (abs(wOf(turn)) + 1));
  path.bow = (lever * rate * rate) / 6;
  return path;
}

/** Sets the pair's `rotation` to B's at the share `t` of the step, and gives B's origin then. */
export function placeAt(pair: Pair, path: Path, t: f32): v128 {
  const blend = path.before + scale(path.after - path.before, t);
  const rotation = scale(blend, 1 / sqrt(dot(blend, blend) + wOf(blend * blend)));
  pair.rotation = compose(rotation, path.local);
  return rotate(rotation, path.arm) + scale(path.travel, t);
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
