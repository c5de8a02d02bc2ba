import type { Vec3 } from "@trunnion/core";
import { cos, NONE, sin, vec3 } from "@trunnion/core";
import { boundsOf, convexHull, type Polyhedron } from "@trunnion/shapes";
import type { Clipper } from "./clipper.js";
import { facesOfLoops, facesOfTriangles } from "./faces.js";
import { areaVector, diagonalOf, type Shell, shellOf, solidsIn } from "./shell.js";

/** A hull may have this share more volume than the part that it stands for. */
const EXCESS = 0.03;
/** A piece is halved at most this many times over. */
const MOST_HALVINGS = 5;
/** Collisions cost more with every point, so a hull of a mesh keeps only its extremes in this many directions. */
const MOST_POINTS = 128;
/** The search for the worst face tests about this many points against planes. */
const SEARCH_BUDGET = 100_000;
const GOLDEN_ANGLE = 2.399963229728653;

interface Plane {
  readonly normal: Vec3;
  readonly offset: number;
}

/** The place in `vertices` of the one that is farthest along a direction. */
function extreme(vertices: Float64Array, [x, y, z]: Vec3): number {
  let [best, greatest] = [0, -Infinity];
  for (let at = 0; at < vertices.length; at += 3) {
    const height = x * vertices[at] + y * vertices[at + 1] + z * vertices[at + 2];
    if (height <= greatest) continue;
    best = at;
    greatest = height;
  }
  return best;
}

/** The face above whose plane the shell rises highest. Large faces count more, as the plane of a tiny one is noise. */
function worstFace({ vertices, indices }: Shell): Plane & { readonly fault: number } {
  const stride = Math.ceil((indices.length * vertices.length) / (9 * SEARCH_BUDGET));
  const vector: Vec3 = [0, 0, 0];
  let worst = { normal: [1, 0, 0] as Vec3, offset: 0, fault: 0 };
  for (let triangle = 0; 3 * triangle < indices.length; triangle += stride) {
    const area = areaVector(vertices, indices, triangle, vector);
    if (area === 0) continue;
    const normal = vec3.unit(vector);
    const offset = vec3.dot(normal, vec3.read(vertices, 3 * indices[3 * triangle]));
    const fault = area * (vec3.dot(normal, vec3.read(vertices, extreme(vertices, normal))) - offset);
    if (fault > worst.fault) worst = { normal, offset, fault };
  }
  return worst;
}

function thinned(vertices: Float64Array): Float64Array {
  if (vertices.length <= 3 * MOST_POINTS) return vertices;
  const bounds = boundsOf(vertices);
  const kept = new Set<number>();
  for (let i = 0; i < MOST_POINTS; i++) {
    const y = (2 * i + 1) / MOST_POINTS - 1;
    const out = Math.sqrt(1 - y * y);
    const even = [out * cos(GOLDEN_ANGLE * i), y, out * sin(GOLDEN_ANGLE * i)];
    kept.add(extreme(vertices, even.map((part, axis) => part / (bounds[axis + 3] - bounds[axis])) as Vec3));
  }
  return Float64Array.from([...kept].flatMap((at) => vec3.read(vertices, at)));
}

/** What its hull has beyond the shell's own volume. */
function excessOf(shell: Shell): number {
  if (worstFace(shell).fault <= 1e-9 * shell.volume) return 0;
  const hull = convexHull(thinned(shell.vertices));
  return hull ? Math.max(0, shellOf(facesOfLoops(hull), true).volume - shell.volume) : 0;
}

/**
 * Points of convex hulls that together cover a shell. It is halved along its worst face or across its longest side,
 * whichever leaves less excess. Hulls stay between the planes that cut the shell, so those of neighbours never overlap.
 */
export function coverWithHulls(shell: Shell, clipper: Clipper, excess = excessOf(shell), depth = 0): Float64Array[] {
  if (excess <= EXCESS * shell.volume || depth === MOST_HALVINGS) return [thinned(shell.vertices)];
  const faces = facesOfTriangles(shell.vertices, shell.indices);
  const bounds = boundsOf(shell.vertices);
  const sides = vec3.sub(vec3.read(bounds, 3), bounds);
  const axis = sides.indexOf(Math.max(...sides));
  const across = { normal: sides.map((_, k) => +(k === axis)) as Vec3, offset: bounds[axis] + sides[axis] / 2 };
  const [best] = [worstFace(shell), across]
    .map(({ normal: [x, y, z], offset }) => {
      const parts = [1, -1].flatMap((sign) => {
        clipper.start(faces).clip(sign * x, sign * y, sign * z, sign * offset, NONE);
        return solidsIn(clipper.faces).map((part) => ({ part, left: excessOf(part) }));
      });
      return { parts, total: parts.reduce((sum, { left }) => sum + left, 0) };
    })
    .sort((a, b) => a.total - b.total);
  return best.parts.flatMap(({ part, left }) => coverWithHulls(part, clipper, left, depth + 1));
}

/** Where two convex solids touch or overlap, if they do over more than an edge: the area, and its middle. */
export function contactOf(
  a: Polyhedron,
  { planes }: Polyhedron,
  gap: number,
  clipper: Clipper,
): { area: number; center: Vec3 } | undefined {
  clipper.start(facesOfLoops(a));
  for (let at = 0; at < planes.length; at += 4) {
    clipper.clip(planes[at], planes[at + 1], planes[at + 2], planes[at + 3] + gap, NONE);
  }
  if (clipper.isEmpty) return undefined;
  const { vertices, indices, centroid, volume } = shellOf(clipper.faces, true);
  const vector: Vec3 = [0, 0, 0];
  // What they have in common is a thin slab, half of whose surface is the face. Along an edge it is a rod.
  let area = 0;
  for (let triangle = 0; 3 * triangle < indices.length; triangle++) {
    area += areaVector(vertices, indices, triangle, vector) / 2;
  }
  return volume > 0 && area > 3 * gap * diagonalOf(boundsOf(vertices)) ? { area, center: centroid } : undefined;
}
