import type { Vec3 } from "@trunnion/core";
import { vec3 } from "@trunnion/core";
import type { Polyhedron } from "../geometry.js";
import { boundsOf, centerOf, longestSide } from "../points.js";
import { type Face, mergeFacets } from "./merge.js";
import { prune } from "./prune.js";
import { type Facet, findSimplex, GRID_REACH, quickhull } from "./quickhull.js";

/** In grid steps: a millionth of the hull's size, which covers the rounding of points that were 32-bit floats. */
const TOLERANCE = 32;
/** Points no thicker than this, in grid steps, are flat. */
const FLAT = 16;
/** The tolerance of a thin hull is at most this share of its thickness. */
const THIN_SHARE = 1 / 16;
/** Each pass drops a good share of the needless vertices, so this many are never used up in practice. */
const MOST_PASSES = 64;
/** Needless vertices do no harm, so a hull is not rebuilt for this share of those that it has beyond `LARGE_HULL`. */
const NOT_WORTH_A_PASS = 0.1;
const LARGE_HULL = 1000;

/** Four numbers for each edge of the faces, as in {@link Polyhedron}. */
export function edgesOf(faceStarts: Int32Array, faceVertices: Int32Array): Int32Array {
  const edges = new Int32Array(2 * faceVertices.length);
  const places = new Map<number, number>();
  for (let face = 0; face + 1 < faceStarts.length; face++) {
    const end = faceStarts[face + 1];
    for (let i = faceStarts[face]; i < end; i++) {
      const tail = faceVertices[i];
      const head = faceVertices[i + 1 < end ? i + 1 : faceStarts[face]];
      const at = places.get(head * faceVertices.length + tail);
      if (at === undefined) {
        const free = 4 * places.size;
        places.set(tail * faceVertices.length + head, free);
        edges[free] = tail;
        edges[free + 1] = head;
        edges[free + 2] = face;
      } else edges[at + 3] = face;
    }
  }
  return edges;
}

/** The normal by the points as given, unless the face is so small that only its normal on the grid bounds the hull. */
function normalOf({ seed, loop }: Face, points: Float64Array): Vec3 {
  const origin = vec3.read(points, 3 * loop[0]);
  const spoke = (i: number): Vec3 => vec3.sub(vec3.read(points, 3 * loop[i]), origin);
  let sum: Vec3 = [0, 0, 0];
  for (let i = 2; i < loop.length; i++) sum = vec3.add(sum, vec3.cross(spoke(i - 1), spoke(i)));
  const length = vec3.length(sum);
  const given: Vec3 = [sum[0] / length, sum[1] / length, sum[2] / length];
  const snapped = vec3.unit([seed.nx, seed.ny, seed.nz]);
  return vec3.length(vec3.sub(given, snapped)) <= TOLERANCE / GRID_REACH ? given : snapped;
}

function assemble(faces: readonly Face[], points: Float64Array): Polyhedron {
  const corners = faces.flatMap((face) => face.loop);
  const used = Int32Array.from(new Set(corners)).sort();
  const numbers = new Int32Array(points.length / 3);
  const vertices = new Float64Array(3 * used.length);
  used.forEach((point, vertex) => {
    numbers[point] = vertex;
    for (let k = 0; k < 3; k++) vertices[3 * vertex + k] = points[3 * point + k];
  });
  const planes = new Float64Array(4 * faces.length);
  const faceStarts = new Int32Array(faces.length + 1);
  faces.forEach((face, f) => {
    const normal = normalOf(face, points);
    let offset = -Infinity;
    for (const point of face.loop) offset = Math.max(offset, vec3.dot(normal, vec3.read(points, 3 * point)));
    planes.set(normal, 4 * f);
    planes[4 * f + 3] = offset;
    faceStarts[f + 1] = faceStarts[f] + face.loop.length;
  });
  const faceVertices = new Int32Array(corners).map((point) => numbers[point]);
  return { vertices, planes, faceStarts, faceVertices, edges: edgesOf(faceStarts, faceVertices) };
}

/** By Euler's formula, for a closed surface of triangles. */
const vertexCount = (facets: readonly Facet[]): number => facets.length / 2 + 2;

/**
 * The convex hull of `points` (x, y, z of each), or `undefined` if they are flat. Its vertices are among the points,
 * and features under a millionth of its size are left out.
 */
export function convexHull(points: Float64Array): Polyhedron | undefined {
  const bounds = boundsOf(points);
  const center = centerOf(bounds);
  const steps = (2 * GRID_REACH) / longestSide(bounds);
  if (points.length < 12 || !Number.isFinite(steps)) return undefined;
  const snap = (coordinate: number, i: number): number => Math.round((coordinate - center[i % 3]) * steps);
  const grid = points.map((coordinate, i) => Math.max(-GRID_REACH, Math.min(GRID_REACH, snap(coordinate, i))));
  const all = Array.from({ length: points.length / 3 }, (_, point) => point);
  const simplex = findSimplex(grid, all);
  if (simplex.thickness <= FLAT) return undefined;
  const tolerance = Math.min(TOLERANCE, simplex.thickness * THIN_SHARE);
  let facets = quickhull(grid, all, simplex);
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const kept = prune(grid, facets, tolerance);
    if (vertexCount(facets) - kept.length <= NOT_WORTH_A_PASS * Math.max(0, kept.length - LARGE_HULL)) break;
    const start = findSimplex(grid, kept);
    if (start.thickness === 0) break;
    facets = quickhull(grid, kept, start);
  }
  return assemble(mergeFacets(grid, facets, tolerance), points);
}
