import type { Hit, Shape } from "@trunnion/core";
import type { Cuboid, Geometry, Hull, Round } from "../geometry.js";
import { NearestOnTriangle } from "../nearest-on-triangle.js";
import { LocalQuery } from "./local-query.js";
import { SurfaceTests } from "./surface-tests.js";

// Each test finds the distance, and the direction from the nearest point to the given one. For a point inside, that is
// 0 and the shortest way out.

// Working space. Each call writes all that it reads, and calls nothing of its caller's.
const local = new LocalQuery();
const surfaceTests = new SurfaceTests(local);
const nearest = new NearestOnTriangle();

/** Closer to a hull than this, the way to it is mostly rounding, and a face's normal serves instead (m). */
const ON_SURFACE = 1e-9;

function nearCapsule(radius: number, halfHeight: number): boolean {
  const { x, z } = local;
  const y = local.y - Math.max(-halfHeight, Math.min(halfHeight, local.y));
  const length = Math.sqrt(x * x + y * y + z * z);
  return local.found(Math.max(0, length - radius), length > 0 ? x : 1, y, z);
}

function nearBox({ halfExtents }: Cuboid): boolean {
  const gapX = Math.abs(local.x) - halfExtents[0];
  const gapY = Math.abs(local.y) - halfExtents[1];
  const gapZ = Math.abs(local.z) - halfExtents[2];
  const widest = Math.max(gapX, gapY, gapZ);
  const outside = widest > 0;
  const x = outside ? Math.max(0, gapX) : Number(gapX === widest);
  const y = outside ? Math.max(0, gapY) : Number(gapY === widest);
  const z = outside ? Math.max(0, gapZ) : Number(gapZ === widest);
  const distance = outside ? Math.sqrt(x * x + y * y + z * z) : 0;
  return local.found(distance, local.x < 0 ? -x : x, local.y < 0 ? -y : y, local.z < 0 ? -z : z);
}

/** Takes an answer from the half-plane through the axis and the point, in which `out` leads away from the axis. */
function foundInSection(distance: number, out: number, up: number): boolean {
  const { x, z } = local;
  const length = Math.sqrt(x * x + z * z);
  if (length === 0) return local.found(distance, out, up, 0);
  return local.found(distance, (out * x) / length, up, (out * z) / length);
}

function nearCylinder({ radius, halfHeight }: Round<"cylinder">): boolean {
  const side = Math.sqrt(local.x * local.x + local.z * local.z) - radius;
  const end = Math.abs(local.y) - halfHeight;
  const sign = local.y < 0 ? -1 : 1;
  if (side > 0 && end > 0) return foundInSection(Math.sqrt(side * side + end * end), side, sign * end);
  return side > end ? foundInSection(Math.max(0, side), 1, 0) : foundInSection(Math.max(0, end), 0, sign);
}

function nearCone({ radius, halfHeight }: Round<"cone">): boolean {
  // Measured from the rim, from which the side runs along (-radius, height) to the tip.
  const out = Math.sqrt(local.x * local.x + local.z * local.z) - radius;
  const up = local.y + halfHeight;
  const height = 2 * halfHeight;
  const slant = Math.sqrt(radius * radius + height * height);
  const side = (out * height + up * radius) / slant;
  const along = (up * height - out * radius) / slant;
  if (out <= 0 && -up >= side) return foundInSection(Math.max(0, -up), 0, -1);
  if (along >= 0 && along <= slant) return foundInSection(Math.max(0, side), height, radius);
  const fromOut = along < 0 ? out : out + radius;
  const fromUp = along < 0 ? up : up - height;
  const distance = Math.sqrt(fromOut * fromOut + fromUp * fromUp);
  return distance > 0 ? foundInSection(distance, fromOut, fromUp) : foundInSection(0, 0, 1);
}

function nearHull({ planes, vertices, faceStarts, faceVertices }: Hull): boolean {
  const { x, y, z } = local;
  nearest.from[0] = x;
  nearest.from[1] = y;
  nearest.from[2] = z;
  nearest.squared = Infinity;
  let top = 0;
  let topHeight = -Infinity;
  for (let face = 0, i = 0; i < planes.length; face++, i += 4) {
    const height = planes[i] * x + planes[i + 1] * y + planes[i + 2] * z - planes[i + 3];
    if (height > local.distance + ON_SURFACE) return false;
    if (height > topHeight) {
      top = i;
      topHeight = height;
    }
    // The nearest point is on a face that the given one is above.
    if (height <= 0) continue;
    const first = faceStarts[face];
    for (let k = first + 2; k < faceStarts[face + 1]; k++) {
      nearest.offer(vertices, 3 * faceVertices[first], 3 * faceVertices[k - 1], 3 * faceVertices[k]);
    }
  }
  const distance = topHeight > 0 ? Math.sqrt(nearest.squared) : 0;
  if (distance <= ON_SURFACE) return local.found(distance, planes[top], planes[top + 1], planes[top + 2]);
  return local.found(distance, x - nearest.point[0], y - nearest.point[1], z - nearest.point[2]);
}

function test(shape: Geometry): boolean {
  switch (shape.type) {
    case "box":
      return nearBox(shape);
    case "sphere":
      return nearCapsule(shape.radius, 0);
    case "capsule":
      return nearCapsule(shape.radius, shape.halfHeight);
    case "cylinder":
      return nearCylinder(shape);
    case "hull":
      return nearHull(shape);
    case "cone":
      return nearCone(shape);
    case "plane":
      return local.found(Math.max(0, local.y), 0, 1, 0);
    default:
      return surfaceTests.point(shape);
  }
}

/** `ShapeTests.closestPoint`. A point inside a convex shape is its own nearest, and its normal the shortest way out. */
export function closestPoint(
  shape: Shape,
  poses: Float64Array,
  at: number,
  point: Float64Array,
  maxDistance: number,
  hit: Hit,
): boolean {
  local.setPoint(poses, at, point);
  local.distance = maxDistance;
  if (!test(shape as Geometry)) return false;
  const { distance } = local;
  hit.distance = distance;
  hit.triangle = local.triangle;
  local.getNormal(poses, at, hit.normal);
  for (let axis = 0; axis < 3; axis++) hit.point[axis] = point[axis] - distance * hit.normal[axis];
  return true;
}
