import { Primitive } from "@gltf-transform/core";
import { LIMITS, TrunnionError } from "@trunnion/core";
import { readAccessor } from "./accessors.js";
import type { Container } from "./container.js";

const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;

/** All the primitives of a mesh as one. */
export interface MeshData {
  /** x, y, z of each vertex. */
  readonly vertices: number[];
  /** Three for each triangle. */
  readonly indices: number[];
  /** What was left out. */
  readonly omissions: Set<string>;
}

/** The places of the corners of triangle `t` among a primitive's indices, as the glTF specification orders them. */
function cornersOf(mode: number, t: number): number[] {
  if (mode === TRIANGLE_STRIP) return [t, t + 1 + (t % 2), t + 2 - (t % 2)];
  return mode === TRIANGLE_FAN ? [t + 1, t + 2, 0] : [3 * t, 3 * t + 1, 3 * t + 2];
}

/** Decodes a mesh. Points and lines give vertices, which a hull can use, and no triangles. */
export async function readMesh(container: Container, place: number): Promise<MeshData> {
  const { primitives, weights } = container.json.meshes[place];
  const mesh: MeshData = { vertices: [], indices: [], omissions: new Set() };
  if (weights.some((weight) => weight !== 0)) mesh.omissions.add("the morph weights of its mesh are ignored");
  for (const [number, { attributes, indices, mode, extensions }] of primitives.entries()) {
    if (attributes.POSITION === undefined) continue;
    const path = `meshes[${place}].primitives[${number}]`;
    const positions = await readAccessor(container, attributes.POSITION, "VEC3", `${path}.attributes.POSITION`);
    const corners = indices === undefined ? null : await readAccessor(container, indices, "SCALAR", `${path}.indices`);
    if (!positions || corners === undefined) {
      const compression = Object.keys(extensions).find((name) => name.endsWith("_compression"));
      mesh.omissions.add(`a part of its mesh is left out, as ${compression ?? "compressed data"} cannot be read`);
      continue;
    }
    const cornerCount = (corners ?? positions).getCount();
    const triangles = mode < TRIANGLES ? 0 : mode === TRIANGLES ? Math.floor(cornerCount / 3) : cornerCount - 2;
    const first = mesh.vertices.length / 3;
    if (Math.max(mesh.indices.length / 3 + triangles, (first + positions.getCount()) / 3) > LIMITS.triangles) {
      throw new TrunnionError("limit", `meshes[${place}]`, `the limit is ${LIMITS.triangles} triangles`);
    }
    const point = [0, 0, 0];
    for (let vertex = 0; vertex < positions.getCount(); vertex++) {
      mesh.vertices.push(...positions.getElement(vertex, point));
    }
    for (let triangle = 0; triangle < triangles; triangle++) {
      for (const corner of cornersOf(mode, triangle)) {
        const vertex = corners ? corners.getScalar(corner) : corner;
        if (!(vertex >= 0 && vertex < positions.getCount())) {
          throw new TrunnionError("invalid-file", `${path}.indices`, `there is no vertex ${vertex}`);
        }
        mesh.indices.push(first + vertex);
      }
    }
  }
  return mesh;
}
