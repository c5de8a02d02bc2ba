import type { Hit, Probe, Shape, TriangleCuller } from "@trunnion/core";
import type { Geometry } from "../geometry.js";
import { LocalQuery } from "./local-query.js";
import { rayBox, rayCone, rayHull, rayPlane, raySphere, rayTube } from "./ray-convex.js";
import { SurfaceTests } from "./surface-tests.js";

// Working space. Each call writes all that it reads, and calls nothing of its caller's.
const local = new LocalQuery();
const surfaceTests = new SurfaceTests(local);
/** The rotation of a pose, in its place. A culler may move the table that the pose is in. */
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
  if (triangles) {
    keptPose[3] = poses[at + 3];
    keptPose[4] = poses[at + 4];
    keptPose[5] = poses[at + 5];
    keptPose[6] = poses[at + 6];
  }
  if (!test(shape as Geometry, triangles)) return false;
  const { distance } = local;
  hit.distance = distance;
  hit.triangle = local.triangle;
  const { point } = hit;
  point[0] = origin[0] + distance * direction[0];
  point[1] = origin[1] + distance * direction[1];
  point[2] = origin[2] + distance * direction[2];
  local.getNormal(triangles ? keptPose : poses, triangles ? 0 : at, hit.normal);
  return true;
}
