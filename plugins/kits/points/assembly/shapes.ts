// The distance from a point to a convex shape or a triangle. Each function gives the unit normal in the first three
// lanes and the signed distance in the fourth, so that the shape lies wholly behind the plane that they define.
import { max4, splat } from "@trunnion/simd/lanes";
import {
  abs4,
  clamp,
  combine,
  cross,
  dot,
  greatestLane,
  laneMask,
  length,
  scale,
  timesSign,
  vector,
  wOf,
  xOf,
  xyz,
  yyyy,
} from "@trunnion/simd/xyz";
import { obstacles, planes, ShapeKind, triangles } from "layout";
import { withW, zero } from "./vectors";

/* @inline */ const TINY: f32 = 1e-12;

/* @inline */ function along(offset: v128, fallback: v128, radius: f32): v128 {
  const distance = length(offset);
  return withW(distance > TINY ? offset / splat(distance) : fallback, distance - radius);
}

/* @inline */ function nearCapsule(p: v128, size: v128): v128 {
  const half = xOf(yyyy(size));
  return along(p - vector(0, clamp(xOf(yyyy(p)), -half, half), 0), vector(1, 0, 0), xOf(size));
}

/* @inline */ function nearBox(p: v128, size: v128): v128 {
  const gaps = withW(abs4(p) - size, -Infinity);
  const outside = max4(gaps, zero());
  const distance = length(outside);
  if (distance > TINY) return withW(timesSign(outside / splat(distance), p), distance);
  const normal = v128.and(laneMask(greatestLane(gaps)), splat(1));
  return withW(timesSign(normal, p), dot(normal, gaps));
}

/** Takes an answer from the half-plane through the axis and the point, in which x leads away from the axis. */
/* @inline */ function fromSection(p: v128, section: v128): v128 {
  const outward = along(p * vector(1, 0, 1), vector(1, 0, 0), 0);
  return withW(scale(outward, xOf(section)) + section * vector(0, 1, 0), wOf(section));
}

/* @inline */ function toSection(p: v128): v128 {
  return vector(length(p * vector(1, 0, 1)), xOf(yyyy(p)), 0);
}

function nearCone(p: v128, size: v128): v128 {
  // Measured from the rim, from which the side runs to the tip.
  const radius = xOf(size);
  const q = toSection(p) - size * vector(1, -1, 0);
  const slant = size * vector(-1, 2, 0);
  const normal = along(vector(xOf(yyyy(slant)), radius, 0), zero(), 0);
  const side = dot(q, normal);
  const below = -xOf(yyyy(q));
  if (xOf(q) <= 0 && below >= side) return f32x4(0, -1, 0, below);
  const share = dot(q, slant) / dot(slant, slant);
  if (side <= 0 && below <= 0) return fromSection(p, withW(normal, side));
  return fromSection(p, along(q - scale(slant, clamp(share, 0, 1)), normal, 0));
}

/** The distance to the farthest plane, which leaves the edges of the hull's skin mitred and not round. */
function nearHull(p: v128, first: i32, end: i32): v128 {
  let best = f32x4(0, 1, 0, -Infinity);
  for (let row = first; row < end; row++) {
    const plane = v128.load(planes.planeAt(row));
    const height = dot(plane, p) - wOf(plane);
    if (height > wOf(best)) best = withW(plane, height);
  }
  return best;
}

/* @inline */ function fromSegment(offset: v128, edge: v128): v128 {
  return offset - scale(edge, clamp(dot(offset, edge) / dot(edge, edge), 0, 1));
}

/** A mesh has two sides. Below a triangle of a terrain is inside it. */
function nearTriangle(p: v128, triangle: i32, terrain: bool): v128 {
  const a = xyz(v128.load(triangles.aAt(triangle)));
  const b = v128.load(triangles.bAt(triangle));
  const c = v128.load(triangles.cAt(triangle));
  const normal = v128.load(triangles.normalAt(triangle));
  const height = dot(normal, p - a);
  const buried = terrain && height < 0;
  const view = buried ? vector(0, 1, 0) : normal;
  const pastAB = dot(cross(b - a, p - a), view) < 0;
  const pastBC = dot(cross(c - b, p - b), view) < 0;
  const pastCA = dot(cross(a - c, p - c), view) < 0;
  if (buried && !(pastAB || pastBC || pastCA)) return withW(normal, height);
  let offset = scale(normal, height);
  let least: f32 = Infinity;
  if (pastAB) {
    offset = fromSegment(p - a, b - a);
    least = dot(offset, offset);
  }
  if (pastBC) {
    const other = fromSegment(p - b, c - b);
    if (dot(other, other) < least) offset = other;
    least = dot(offset, offset);
  }
  if (pastCA) {
    const other = fromSegment(p - c, a - c);
    if (dot(other, other) < least) offset = other;
    least = 0;
  }
  if (least === Infinity) return height < 0 ? withW(-normal, -height) : withW(normal, height);
  return along(offset, normal, 0);
}

/** The product of the matrix whose columns start at `columns` and `a`. */
/* @inline */ export function transform(columns: usize, a: v128): v128 {
  return combine(v128.load(columns), v128.load(columns, 16), v128.load(columns, 32), a);
}

/* @inline */ export function toLocal(obstacle: i32, point: v128): v128 {
  return transform(obstacles.inverseAt(obstacle), point - v128.load(obstacles.positionAt(obstacle)));
}

/** `p` is in the obstacle's frame, and so is the answer. */
export function nearLocal(obstacle: i32, triangle: i32, p: v128): v128 {
  const kind = obstacles.kind(obstacle);
  const size = v128.load(obstacles.sizeAt(obstacle));
  if (kind === ShapeKind.box) return nearBox(p, size);
  if (kind === ShapeKind.capsule) return nearCapsule(p, size);
  if (kind === ShapeKind.plane) return f32x4(0, 1, 0, xOf(yyyy(p)));
  if (kind >= ShapeKind.mesh) return nearTriangle(p, triangle, kind === ShapeKind.terrain);
  if (kind === ShapeKind.hull) return nearHull(p, obstacles.first(obstacle), obstacles.end(obstacle));
  if (kind === ShapeKind.cone) return nearCone(p, size);
  return fromSection(p, nearBox(toSection(p), size));
}

/* @inline */ export function near(obstacle: i32, triangle: i32, point: v128): v128 {
  const local = nearLocal(obstacle, triangle, toLocal(obstacle, point));
  return withW(transform(obstacles.axesAt(obstacle), local), wOf(local));
}
