import type { Hit, Probe, Shape, TriangleCuller } from "@trunnion/core";
import type { Geometry } from "../geometry.js";
import { LocalQuery } from "./local-query.js";
import { rayBox, rayCone, rayHull, rayPlane, raySphere, rayTube } from "./ray-convex.js";
import { SurfaceTests } from "./surface-tests.js";

// Working space. Each call writes all that it reads, and calls nothing of its caller's.
const local = new LocalQuery();
const surfaceTests = new SurfaceTests(local);
/** A culler may move the table that the pose is in. */
const keptPose = new Float64Array(7);

function test(shape: Geometry, triangles: TriangleCuller | undefined): boolean {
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
      return surfaceTests.ray(shape, triangles);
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
  triangles?: TriangleCuller,
): boolean {
  const { origin, direction } = ray;
  local.setPoint(poses, at, origin);
  local.setDirection(poses, at, direction);
  local.distance = maxDistance;
  if (triangles) for (let i = 0; i < 7; i++) keptPose[i] = poses[at + i];
  if (!test(shape as Geometry, triangles)) return false;
  const { distance } = local;
  hit.distance = distance;
  hit.triangle = local.triangle;
  for (let axis = 0; axis < 3; axis++) hit.point[axis] = origin[axis] + distance * direction[axis];
  local.getNormal(triangles ? keptPose : poses, triangles ? 0 : at, hit.normal);
  return true;
}
