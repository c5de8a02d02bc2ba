// The distance between a polyhedron A and the core of B (Gilbert, Johnson and Keerthi 1988).
//
// The nearest point of a simplex always depends on its newest vertex, so only the edges and triangles at that vertex
// are tried. One that is no nearer than the last ends the search, which rounding therefore cannot make cycle.
import { splat } from "@trunnion/simd/lanes";
import { clamp, cross, dot, scale } from "@trunnion/simd/xyz";
import { Kind, NONE, shapes } from "layout";
import { support } from "./polyhedron";
import { Pair, Simplex } from "./records";

const MOST_ITERATIONS = 32;

/** The search ends when the distance is known to this share of itself. */
const TOLERANCE: f32 = 1e-5;

/** A triangle is taken for a line if the squared sine of its angle at the newest vertex is less than this. */
const SLIVER: f32 = 1e-10;

/* @inline */ function supportOfB(pair: Pair, direction: v128): v128 {
  if (shapes.kind(pair.shapeB) > Kind.capsule) return pair.fromB(support(pair.shapeB, pair.towardsB(direction)));
  const core = pair.segmentB;
  return scale(core.along, copysign(core.halfLength, dot(core.along, direction)));
}

/* @inline */ function propose(simplex: Simplex, nearest: v128, onB: v128, kept: i32): void {
  const distanceSquared = dot(nearest, nearest);
  if (distanceSquared < simplex.distanceSquared) {
    simplex.nearest = nearest;
    simplex.onB = onB;
    simplex.distanceSquared = distanceSquared;
    simplex.kept = kept;
  }
}

/* @inline */ function tryEdge(pair: Pair, w: v128, onB: v128, i: i32): void {
  const edge = pair.polygon.at(i).position - w;
  const lengthSquared = dot(edge, edge);
  const share = clamp(-dot(w, edge) / lengthSquared, 0, 1);
  if (share > 0 && share < 1) {
    const nearest = w + scale(edge, share);
    const square = nearest - scale(edge, dot(nearest, edge) / lengthSquared);
    propose(pair.simplex, square, onB + scale(pair.spare.at(i).position - onB, share), 1 << i);
  }
}

function tryTriangle(pair: Pair, w: v128, onB: v128, i: i32, j: i32): void {
  const first = pair.polygon.at(i).position - w;
  const second = pair.polygon.at(j).position - w;
  const normal = cross(first, second);
  const areaSquared = dot(normal, normal);
  if (areaSquared <= dot(first, first) * dot(second, second) * SLIVER) return;
  const sideways = cross(normal, w);
  const u = dot(sideways, second) / -areaSquared;
  const v = dot(sideways, first) / areaSquared;
  if (u < 0 || v < 0 || u + v > 1) return;
  const point = onB + scale(pair.spare.at(i).position - onB, u) + scale(pair.spare.at(j).position - onB, v);
  propose(pair.simplex, scale(normal, dot(normal, w) / areaSquared), point, (1 << i) | (1 << j));
}

/** Whether the origin is inside the tetrahedron of `w` and the three old vertices. */
function encloses(pair: Pair, w: v128): bool {
  const a = pair.polygon.at(0).position;
  const b = pair.polygon.at(1).position;
  const c = pair.polygon.at(2).position;
  const base = dot(cross(b - a, c - a), a);
  const sign: f32 = base < 0 ? 1 : -1;
  return dot(cross(a, b), w) * sign > 0 && dot(cross(b, c), w) * sign > 0 && dot(cross(c, a), w) * sign > 0;
}

/**
 * Returns the distance, with `pair.simplex` holding the nearest points; or 0 if the cores overlap; or a lower bound
 * of the distance as soon as one is over `limit`. `guess` points roughly from A to B. A round B is in `pair.segmentB`.
 */
export function distanceToCore(pair: Pair, guess: v128, limit: f32): f32 {
  const simplex = pair.simplex;
  const vertices = pair.polygon;
  const sources = pair.spare;
  let direction = guess;
  let count = 0;
  simplex.distanceSquared = Infinity;
  simplex.nearest = splat(0);
  simplex.onB = splat(0);
  for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    const onB = supportOfB(pair, -direction);
    const w = onB - pair.fromA(support(pair.shapeA, direction));
    const height = dot(w, direction);
    const lengthSquared = dot(direction, direction);
    if (height > 0 && height * height > limit * limit * lengthSquared) return height / sqrt(lengthSquared);
    if (count > 0 && lengthSquared - height <= lengthSquared * TOLERANCE) break;
    if (count === 3 && height < 0 && encloses(pair, w)) return 0;

    simplex.kept = NONE;
    propose(simplex, w, onB, 0);
    for (let i = 0; i < count; i++) {
      tryEdge(pair, w, onB, i);
      for (let j = 0; j < i; j++) tryTriangle(pair, w, onB, i, j);
    }
    // With no progress and nothing between the shapes along the last direction, the origin lies in the simplex.
    if (simplex.kept === NONE) return height > 0 ? sqrt(simplex.distanceSquared) : 0;

    count = 0;
    for (let kept = simplex.kept; kept; kept &= kept - 1, count++) {
      vertices.at(count).position = vertices.at(ctz(kept)).position;
      sources.at(count).position = sources.at(ctz(kept)).position;
    }
    vertices.at(count).position = w;
    sources.at(count++).position = onB;
    direction = simplex.nearest;
  }
  return sqrt(simplex.distanceSquared);
}
