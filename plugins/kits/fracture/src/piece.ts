import type { Tensor, Vec3 } from "@trunnion/core";
import { NONE, tensor, vec3 } from "@trunnion/core";
import type { Fragment } from "./fragment.js";
import { paintCut } from "./paint.js";
import type { FractureMesh, FracturePiece } from "./types.js";

const isInner = ({ solid }: Fragment, tag: number): boolean => tag < 0 || Boolean(solid.part.inner?.[tag]);

/** A face of a fragment, whose vertices in a mesh end at `end`. */
interface Patch {
  readonly fragment: Fragment;
  readonly tag: number;
  readonly end: number;
}

/** `normalOf` gives the normal of the cut towards a site. */
function meshOf(fragments: readonly Fragment[], triangles: number, normalOf: (site: number) => Vec3): FractureMesh {
  const indices = new Uint32Array(3 * triangles);
  const inner = new Uint8Array(triangles);
  const sources: number[] = [];
  const patches: Patch[] = [];
  let corner = 0;
  for (let pass = 0; pass < 2; pass++) {
    for (const fragment of fragments) {
      const { tags, indices: given } = fragment.shell;
      for (let triangle = 0, begin = sources.length; triangle < tags.length; triangle++) {
        const tag = tags[triangle];
        if (+isInner(fragment, tag) !== pass) continue;
        inner[corner / 3] = pass;
        for (let k = 3 * triangle; k < 3 * triangle + 3; k++) {
          let vertex = sources.length - 1;
          while (vertex >= begin && sources[vertex] !== given[k]) vertex--;
          indices[corner++] = vertex >= begin ? vertex : sources.push(given[k]) - 1;
        }
        if (triangle + 1 < tags.length && tags[triangle + 1] === tag) continue;
        begin = sources.length;
        patches.push({ fragment, tag, end: begin });
      }
    }
  }
  // The collector pays for each buffer, and thousands of pieces outlive its cheap passes.
  const numbers = new Float32Array(8 * sources.length);
  const positions = numbers.subarray(0, 3 * sources.length);
  const normals = numbers.subarray(3 * sources.length, 6 * sources.length);
  const uvs = numbers.subarray(6 * sources.length);
  const mesh = { positions, normals, uvs, indices, inner };
  let begin = 0;
  for (const { fragment, tag, end } of patches) {
    const { vertices } = fragment.shell;
    for (let vertex = begin; vertex < end; vertex++) {
      for (let axis = 0; axis < 3; axis++) positions[3 * vertex + axis] = vertices[3 * sources[vertex] + axis];
    }
    if (tag < 0) paintCut(normalOf(~tag), mesh, begin, end);
    else fragment.solid.paint(tag, mesh, begin, end);
    begin = end;
  }
  return mesh;
}

function surfaceOf(fragments: readonly Fragment[]): { vertices: Float64Array; indices: Uint32Array } {
  if (fragments.length === 1) return fragments[0].shell;
  const vertices: number[] = [];
  const indices: number[] = [];
  for (const { shell } of fragments) {
    for (const index of shell.indices) indices.push(index + vertices.length / 3);
    for (const coordinate of shell.vertices) vertices.push(coordinate);
  }
  return { vertices: Float64Array.from(vertices), indices: Uint32Array.from(indices) };
}

/** Its `across` and `groups` are yet to be filled in. */
export function pieceOf(fragments: readonly Fragment[], normalOf: (site: number) => Vec3): FracturePiece {
  let volume = 0;
  let mass = 0;
  for (const { shell, solid } of fragments) {
    volume += shell.volume;
    mass += shell.volume * solid.part.density;
  }
  let center: Vec3 = [0, 0, 0];
  for (const { shell, solid } of fragments) {
    const share = mass > 0 ? (shell.volume * solid.part.density) / mass : shell.volume / volume;
    center = vec3.addScaled(center, shell.centroid, share);
  }
  const inertia: Tensor = [0, 0, 0, 0, 0, 0];
  for (const { shell, solid } of fragments) {
    const shifted = tensor.ofPoint(vec3.sub(shell.centroid, center));
    for (let k = 0; k < 6; k++) inertia[k] += shell.volume * solid.part.density * (shell.unitInertia[k] + shifted[k]);
  }
  const { vertices, indices } = surfaceOf(fragments);
  const across = new Int32Array(indices.length / 3).fill(NONE);
  const mesh = meshOf(fragments, across.length, normalOf);
  const hulls = [];
  for (const fragment of fragments)
    for (const points of fragment.hulls) hulls.push({ points, part: fragment.solid.index });
  return { vertices, indices, across, mesh, hulls, volume, mass, center, inertia, groups: [] };
}
