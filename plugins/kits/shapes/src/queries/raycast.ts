import type { Hit, Probe, Shape } from "@trunnion/core";
import type { Geometry } from "../geometry.js";
import { LocalQuery } from "./local-query.js";
import { rayBox, rayCone, rayHull, rayPlane, raySphere, rayTube } from "./ray-convex.js";
import { SurfaceTests } from "./surface-tests.js";

// Working space. Each call writes all that it reads, and calls nothing of its caller's.
const local = new LocalQuery();
const surfaceTests = new SurfaceTests(local);

function test(shape: Geometry): boolean {
  switch (shape.type) {
    case "box":
      return rayBox(local, shape);
    case "sphere":
      return raySphere(local, shape);
    case "capsule":
    case "cylinder":
      return rayTube(local, shape);
    case "hull":
      return rayHull(local, shape);
    case "cone":
      return rayCone(local, shape);
    case "plane":
      return rayPlane(local);
    default:
      return surfaceTests.ray(shape);
  }
}

/**
 * `ShapeTests.raycast`. A ray that starts inside a convex shape hits it at 0. A triangle is hit from either side, and
 * the normal is on the side of the ray's origin.
 */
export function raycast(
  shape: Shape,
  poses: Float64Array,
  at: number,
  ray: Probe,
  maxDistance: number,
  hit: Hit,
): boolean {
  const { origin, direction } = ray;
  local.setPoint(poses, at, origin);
  local.setDirection(poses, at, direction);
  local.distance = maxDistance;
  if (!test(shape as Geometry)) return false;
  const { distance } = local;
  hit.distance = distance;
  hit.triangle = local.triangle;
  for (let axis = 0; axis < 3; axis++) hit.point[axis] = origin[axis] + distance * direction[axis];
  local.getNormal(poses, at, hit.normal);
  return true;
}
