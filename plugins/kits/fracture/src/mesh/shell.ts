import type { Tensor, Vec3 } from "@trunnion/core";
import { NONE, vec3 } from "@trunnion/core";
import { boundsOf, Moments } from "@trunnion/shapes";
import { Sets } from "../sets.js";
import type { Faces } from "./faces.js";
import { fan, triangulate } from "./triangulate.js";

/** A closed surface of triangles. Those of one face follow each other. */
export interface Shell {
  readonly vertices: Float64Array;
  readonly indices: Uint32Array;
  /** For each triangle, as in `Faces`. */
  readonly tags: readonly number[];
  readonly volume: number;
  readonly centroid: Vec3;
  readonly unitInertia: Tensor;
}

function measured(vertices: Float64Array, triangles: readonly number[], tags: readonly number[]): Shell {
  const moments = new Moments("volume", vec3.read(vertices));
  const indices = new Uint32Array(triangles.length);
  for (let i = 0; i < triangles.length; i++) indices[i] = triangles[i];
  for (let i = 0; i < indices.length; i += 3) {
    moments.add(vertices, 3 * indices[i], 3 * indices[i + 1], 3 * indices[i + 2]);
  }
  const { centroid, unitInertia } = moments.finish();
  return { vertices, indices, tags, volume: moments.volume, centroid, unitInertia };
}

export function shellOf(faces: Faces, isConvex: boolean): Shell {
  const triangles: number[] = [];
  const tags: number[] = [];
  for (let face = 0; face < faces.faceCount; face++) {
    // What is left of a face of the solid is convex, even if the solid is not.
    (isConvex || faces.tags[face] >= 0 ? fan : triangulate)(faces, face, triangles);
    while (3 * tags.length < triangles.length) tags.push(faces.tags[face]);
  }
  return measured(faces.points.slice(0, 3 * faces.pointCount), triangles, tags);
}

/** The shell of some of the triangles. `numbers` is `NONE` for every vertex, and is left so. */
function select(whole: Shell, triangles: readonly number[], numbers: Int32Array): Shell {
  const used: number[] = [];
  const indices: number[] = [];
  for (const triangle of triangles) {
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      const vertex = whole.indices[corner];
      if (numbers[vertex] === NONE) numbers[vertex] = used.push(vertex) - 1;
      indices.push(numbers[vertex]);
    }
  }
  for (const vertex of used) numbers[vertex] = NONE;
  const vertices = new Float64Array(3 * used.length).map((_, i) => whole.vertices[3 * used[(i / 3) | 0] + (i % 3)]);
  const tags = triangles.map((triangle) => whole.tags[triangle]);
  return measured(vertices, indices, tags);
}

/** The connected solids within a surface. A closed hollow goes with the least solid whose box holds it. */
export function solidsIn(faces: Faces): Shell[] {
  const whole = shellOf(faces, false);
  const { indices } = whole;
  const sets = new Sets(faces.pointCount);
  for (let i = 0; i < indices.length; i++) sets.join(indices[i - (i % 3)], indices[i]);
  const lists = sets.split(indices.length / 3, (triangle) => indices[3 * triangle]);
  const numbers = new Int32Array(faces.pointCount).fill(NONE);
  const shells = lists.map((triangles) => ({ triangles, shell: select(whole, triangles, numbers) }));
  const solids = shells.filter(({ shell }) => shell.volume > 0).sort((a, b) => a.shell.volume - b.shell.volume);
  for (const hollow of shells.filter(({ shell }) => shell.volume < 0)) {
    const inner = boundsOf(hollow.shell.vertices);
    const holds = (bound: number, i: number): boolean => (i < 3 ? bound <= inner[i] : bound >= inner[i]);
    const around = solids.find(({ shell }) => boundsOf(shell.vertices).every(holds));
    if (!around) continue;
    around.triangles = around.triangles.concat(hollow.triangles);
    around.shell = select(whole, around.triangles, numbers);
  }
  return solids.map(({ shell }) => shell);
}

/** Writes a vector along the normal of a triangle, and gives the triangle's area. The vector is twice that long. */
export function areaVector(vertices: Float64Array, indices: ArrayLike<number>, triangle: number, out: Vec3): number {
  const a = 3 * indices[3 * triangle];
  const b = 3 * indices[3 * triangle + 1];
  const c = 3 * indices[3 * triangle + 2];
  const ux = vertices[b] - vertices[a];
  const uy = vertices[b + 1] - vertices[a + 1];
  const uz = vertices[b + 2] - vertices[a + 2];
  const vx = vertices[c] - vertices[a];
  const vy = vertices[c + 1] - vertices[a + 1];
  const vz = vertices[c + 2] - vertices[a + 2];
  out[0] = uy * vz - uz * vy;
  out[1] = uz * vx - ux * vz;
  out[2] = ux * vy - uy * vx;
  return Math.sqrt(out[0] * out[0] + out[1] * out[1] + out[2] * out[2]) / 2;
}

export const diagonalOf = (bounds: Float64Array): number => vec3.length(vec3.sub(vec3.read(bounds, 3), bounds));

/** Whether two boxes, laid out as by `boundsOf`, come within `gap` of each other. */
export function boxesMeet(a: Float64Array, b: Float64Array, gap: number): boolean {
  for (let axis = 0; axis < 3; axis++) if (a[axis] > b[axis + 3] + gap || b[axis] > a[axis + 3] + gap) return false;
  return true;
}

export const boundsAround = (boxes: readonly Float64Array[]): Float64Array =>
  boxes.reduce((all, box) => all.map((bound, i) => (i < 3 ? Math.min : Math.max)(bound, box[i])));
