import type { Shape, SurfaceMaterial, Vec3 } from "@trunnion/core";
import { TrunnionError, vec3 } from "@trunnion/core";
import type { Cuboid, Hull, Polyhedron } from "./geometry.js";
import { convexHull, edgesOf } from "./hull/convex-hull.js";
import { Moments } from "./moments.js";
import { boundsOf, centerOf, checkSize, longestSide, radiusAbout, reachOf } from "./points.js";

export const NO_MATERIALS: readonly SurfaceMaterial[] = Object.freeze([]);

/** What depends on the matter that a shape stands for, and not on its faces. */
export type Matter = Pick<Shape, "volume" | "centroid" | "unitInertia" | "rollingRadius">;

// Bit k of a box's vertex number is set on the positive side of axis k. Its faces are +X, -X, +Y, -Y, +Z, -Z.
const BOX_STARTS = Int32Array.of(0, 4, 8, 12, 16, 20, 24);
const BOX_FACES = Int32Array.of(1, 3, 7, 5, 0, 4, 6, 2, 2, 6, 7, 3, 0, 1, 5, 4, 4, 5, 7, 6, 0, 2, 3, 1);
const BOX_EDGES = edgesOf(BOX_STARTS, BOX_FACES);

/** Boxes and hulls come from this one literal, so that code which takes any shape meets few hidden classes. */
function polyhedral<Type extends "box" | "hull">(
  type: Type,
  polyhedron: Polyhedron,
  matter: Matter,
  halfExtents: Vec3,
  center: Vec3,
): Shape & Polyhedron & { type: Type; halfExtents: Vec3; center: Vec3 } {
  const { vertices, planes, faceStarts, faceVertices, edges } = polyhedron;
  const { volume, centroid, unitInertia, rollingRadius } = matter;
  let innerRadius = Infinity;
  for (let i = 0; i < planes.length; i += 4) {
    innerRadius = Math.min(innerRadius, planes[i + 3] - vec3.dot(vec3.read(planes, i), centroid));
  }
  return {
    type,
    volume,
    centroid,
    unitInertia,
    innerRadius,
    outerRadius: radiusAbout(vertices, centroid),
    rounding: 0,
    rollingRadius,
    concave: false,
    materials: NO_MATERIALS,
    halfExtents,
    center,
    vertices,
    planes,
    faceStarts,
    faceVertices,
    edges,
  };
}

export function makeBox(halfExtents: Vec3): Cuboid {
  const [x, y, z] = halfExtents;
  const vertices = new Float64Array(24);
  const planes = new Float64Array(24);
  for (let axis = 0; axis < 3; axis++) {
    const half = halfExtents[axis];
    for (let vertex = 0; vertex < 8; vertex++) vertices[3 * vertex + axis] = (vertex >> axis) & 1 ? half : -half;
    for (let side = 0; side < 2; side++) {
      planes[8 * axis + 4 * side + axis] = 1 - 2 * side;
      planes[8 * axis + 4 * side + 3] = half;
    }
  }
  const matter: Matter = {
    volume: 8 * x * y * z,
    centroid: [0, 0, 0],
    unitInertia: [(y * y + z * z) / 3, (x * x + z * z) / 3, (x * x + y * y) / 3, 0, 0, 0],
    rollingRadius: 0,
  };
  const polyhedron = { vertices, planes, faceStarts: BOX_STARTS, faceVertices: BOX_FACES, edges: BOX_EDGES };
  return polyhedral("box", polyhedron, matter, halfExtents, [0, 0, 0]);
}

function matterOf({ vertices, faceStarts, faceVertices }: Polyhedron, origin: Vec3): Matter {
  const moments = new Moments("volume", origin);
  for (let face = 0; face + 1 < faceStarts.length; face++) {
    const first = faceStarts[face];
    for (let i = first + 2; i < faceStarts[face + 1]; i++) {
      moments.add(vertices, 3 * faceVertices[first], 3 * faceVertices[i - 1], 3 * faceVertices[i]);
    }
  }
  return { volume: moments.volume, ...moments.finish(), rollingRadius: 0 };
}

/** The hull of scaled `points`, which `path` names. `matter` is that of the round shape that it stands for, if any. */
export function makeHull(points: Float64Array, path: string, matter?: Matter): Hull {
  const polyhedron = convexHull(points);
  if (!polyhedron) {
    const reason = "a hull needs volume, but this one is flat: it is under a millionth as thick as it is long";
    throw new TrunnionError("invalid-value", path, reason);
  }
  const bounds = boundsOf(polyhedron.vertices);
  checkSize(longestSide(bounds) / 2, path);
  checkSize(reachOf(bounds), path);
  const center = centerOf(bounds);
  const halfExtents = vec3.sub(vec3.read(bounds, 3), center);
  return polyhedral("hull", polyhedron, matter ?? matterOf(polyhedron, center), halfExtents, center);
}
