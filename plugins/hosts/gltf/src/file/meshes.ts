import { Primitive } from "@gltf-transform/core";
import { LIMITS, TrunnionError } from "@trunnion/core";
import { readNumbers } from "./accessors.js";
import type { Container } from "./container.js";
import type { Gltf } from "./format.js";

const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;

/** The primitives of one or more meshes as one. */
export interface MeshData {
  /** x, y, z of each vertex. */
  readonly vertices: number[];
  /** Three for each triangle. */
  readonly indices: number[];
  /** Which vertices each primitive has given. */
  readonly spans: { readonly part: MeshPart; readonly path: string; readonly first: number; readonly count: number }[];
  /** What was left out. */
  readonly omissions: Set<string>;
}

export type MeshPart = Gltf["meshes"][number]["primitives"][number];

/** How a node shows a mesh. */
export interface MeshUse {
  readonly mesh: number;
  /** Of the morph targets. [the mesh's own] */
  readonly weights?: readonly number[];
  /** Moves the vertices of a primitive in place, once they are morphed. */
  move?(vertices: Float64Array, part: MeshPart, path: string): void | Promise<void>;
  /** Whether `move` turns the triangles inside out. */
  readonly mirrored?: boolean;
}

/** The places of the corners of triangle `t` among a primitive's indices, as the glTF specification orders them. */
function cornersOf(mode: number, t: number): number[] {
  if (mode === TRIANGLE_STRIP) return [t, t + 1 + (t % 2), t + 2 - (t % 2)];
  return mode === TRIANGLE_FAN ? [t + 1, t + 2, 0] : [3 * t, 3 * t + 1, 3 * t + 2];
}

async function morph(
  container: Container,
  vertices: Float64Array,
  { targets }: MeshPart,
  weights: readonly number[],
  path: string,
): Promise<void> {
  for (const [target, { POSITION }] of targets.entries()) {
    if (!weights[target] || POSITION === undefined) continue;
    const field = `${path}.targets[${target}].POSITION`;
    const offsets = await readNumbers(container, POSITION, "VEC3", field);
    if (!offsets) continue;
    if (offsets.length !== vertices.length) {
      throw new TrunnionError("invalid-file", field, `expected ${vertices.length / 3} vertices`);
    }
    for (let at = 0; at < vertices.length; at++) vertices[at] += weights[target] * offsets[at];
  }
}

async function addMesh(container: Container, use: MeshUse, mesh: MeshData): Promise<void> {
  const { primitives, weights } = container.json.meshes[use.mesh];
  for (const [number, part] of primitives.entries()) {
    const { attributes, indices, mode, extensions } = part;
    if (attributes.POSITION === undefined) continue;
    const path = `meshes[${use.mesh}].primitives[${number}]`;
    const vertices = await readNumbers(container, attributes.POSITION, "VEC3", `${path}.attributes.POSITION`);
    const corners = indices === undefined ? null : await readNumbers(container, indices, "SCALAR", `${path}.indices`);
    if (!vertices || corners === undefined) {
      const compression = Object.keys(extensions).find((name) => name.endsWith("_compression"));
      mesh.omissions.add(`a part of its mesh is left out, as ${compression ?? "compressed data"} cannot be read`);
      continue;
    }
    const count = vertices.length / 3;
    const cornerCount = corners?.length ?? count;
    const triangles = mode < TRIANGLES ? 0 : mode === TRIANGLES ? Math.floor(cornerCount / 3) : cornerCount - 2;
    const first = mesh.vertices.length / 3;
    if (Math.max(mesh.indices.length / 3 + triangles, (first + count) / 3) > LIMITS.triangles) {
      throw new TrunnionError("limit", `meshes[${use.mesh}]`, `the limit is ${LIMITS.triangles} triangles`);
    }
    await morph(container, vertices, part, use.weights ?? weights, path);
    await use.move?.(vertices, part, path);
    mesh.spans.push({ part, path, first, count });
    for (const coordinate of vertices) mesh.vertices.push(coordinate);
    for (let triangle = 0; triangle < triangles; triangle++) {
      const places = cornersOf(mode, triangle);
      for (const corner of use.mirrored ? places.reverse() : places) {
        const vertex = corners ? corners[corner] : corner;
        if (!(Number.isInteger(vertex) && vertex >= 0 && vertex < count)) {
          throw new TrunnionError("invalid-file", `${path}.indices`, `there is no vertex ${vertex}`);
        }
        mesh.indices.push(first + vertex);
      }
    }
  }
}

/** Decodes some meshes into one. Points and lines give vertices, which a hull can use, and no triangles. */
export async function readMeshes(container: Container, uses: readonly MeshUse[]): Promise<MeshData> {
  const mesh: MeshData = { vertices: [], indices: [], spans: [], omissions: new Set() };
  for (const use of uses) await addMesh(container, use, mesh);
  return mesh;
}
