// Looks for a shorter way out of an overlap than a local search has found, by the expanding polytope algorithm (van den
// Bergen 2001). The polytope only proposes directions, which are then measured on the true shapes, so a face that
// rounding spoils can cost time but cannot give a wrong separation.
//
// The vertices are in `pair.polygon`, each with a bit for the heads of its removed edges as its feature. The faces are
// in `pair.spare`: the outward normal, the offset along it, and the numbers of three vertices.
import { cross, dot, perpendicular, unit } from "@trunnion/simd/xyz";
import { climbExactly, NEAR_STRIDE, spanAlong } from "./climb";
import { AGREEMENT } from "./polyhedra";
import { MOST_POINTS, Pair, Points } from "./records";
import { deepestOf } from "./reduce";

/** As many as a feature has bits. */
const MOST_VERTICES = 32;

function addFace(vertices: Points, faces: Points, a: i32, b: i32, c: i32): void {
  const corner = vertices.at(a).position;
  const normal = unit(cross(vertices.at(b).position - corner, vertices.at(c).position - corner));
  const offset = dot(normal, corner);
  if (offset < Infinity && faces.count < MOST_POINTS) faces.add(normal, offset, a | (b << 8) | (c << 16));
}

/** Adds a vertex, and replaces the faces that it sees by a fan from their outline. */
function expand(vertices: Points, faces: Points, apex: v128): void {
  const count = vertices.count;
  for (let i = 0; i < count; i++) vertices.at(i).feature = 0;
  for (let i = faces.count - 1; i >= 0; i--) {
    const face = faces.at(i);
    if (dot(face.position, apex) <= face.separation) continue;
    const a = face.feature & 255;
    const b = (face.feature >> 8) & 255;
    const c = face.feature >> 16;
    vertices.at(a).feature |= 1 << b;
    vertices.at(b).feature |= 1 << c;
    vertices.at(c).feature |= 1 << a;
    face.copy(faces.at(--faces.count));
  }
  vertices.add(apex, 0, 0);
  for (let tail = 0; tail < count; tail++) {
    for (let heads = vertices.at(tail).feature; heads; heads &= heads - 1) {
      if (!(vertices.at(ctz(heads)).feature & (1 << tail))) addFace(vertices, faces, tail, ctz(heads), count);
    }
  }
}

/** Improves the axis of `pair.climb` until no other is much better. Returns false if it cannot tell. */
export function seekBestAxis(pair: Pair): bool {
  const climb = pair.climb;
  // Between cores that are apart there is only one best.
  if (climb.separation + climb.rounding > climb.tolerance) return true;
  const vertices = pair.polygon;
  const faces = pair.spare;
  const near = spanAlong(climb, climb.normal);
  const far = spanAlong(climb, -climb.normal);
  const across = perpendicular(unit(far - near));
  const left = spanAlong(climb, across);
  const right = spanAlong(climb, -across);
  vertices.count = 0;
  vertices.add(near, 0, 0);
  vertices.add(far, 0, 0);
  vertices.add(dot(near - left, across) > dot(right - near, across) ? left : right, 0, 0);
  faces.count = 0;
  addFace(vertices, faces, 0, 1, 2);
  addFace(vertices, faces, 0, 2, 1);

  const known = -(climb.separation + climb.rounding);
  const gain = pair.slop * AGREEMENT * 0.5 + climb.tolerance;
  let depth = known;
  let axis = climb.normal;
  while (faces.count > 0 && vertices.count < MOST_VERTICES) {
    const face = faces.at(deepestOf(faces));
    // A trigger, which has no slop, only needs to know that the shapes do overlap.
    if (pair.slop === 0 && face.separation + climb.rounding > gain) return true;
    if (face.separation >= depth - gain) return depth > known - gain * 0.5 || climbExactly(climb, axis, NEAR_STRIDE);
    const apex = spanAlong(climb, -face.position);
    if (dot(apex, face.position) < depth) {
      depth = dot(apex, face.position);
      axis = -face.position;
    }
    expand(vertices, faces, apex);
  }
  return false;
}
