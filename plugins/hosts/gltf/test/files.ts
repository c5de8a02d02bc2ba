import { parseGltf } from "trunnion/gltf";
import { expect } from "vitest";

export const body = (parts, node = {}) => ({ ...node, extensions: { ...node.extensions, OMI_physics_body: parts } });
export const DYNAMIC = { type: "dynamic" };
export const SPHERE = { type: "sphere" };

export const turn = (axis, angle) => [...axis.map((part) => part * Math.sin(angle / 2)), Math.cos(angle / 2)];

/** A matcher of vectors. */
export const near = (numbers, digits = 9) => numbers.map((number) => expect.closeTo(number, digits));

/** A file of some nodes. `rest` has OMI's root lists, and any other fields of the file. */
export function gltf(nodes, { shapes = [SPHERE], physicsMaterials, collisionFilters, physicsJoints, ...rest } = {}) {
  const extensions = {
    OMI_physics_shape: { shapes },
    OMI_physics_body: { physicsMaterials, collisionFilters },
    OMI_physics_joint: { physicsJoints },
  };
  return { asset: { version: "2.0" }, extensionsRequired: Object.keys(extensions), extensions, nodes, ...rest };
}

export async function parse(file) {
  const { scene, warnings } = await parseGltf(file instanceof Uint8Array ? file : Buffer.from(JSON.stringify(file)));
  return { scene, warnings: warnings.map(({ message }) => message) };
}

export const CORNERS = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1];
export const FACES = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3];
export const TETRAHEDRON = Buffer.concat(
  [Float32Array.from(CORNERS), Uint16Array.from(FACES)].map(({ buffer }) => Buffer.from(buffer)),
);

/** The fields of a file whose mesh 0 is {@link TETRAHEDRON}. `null` leaves the buffer to a `.glb`'s own chunk. */
export function tetrahedron(uri = `data:application/octet-stream;base64,${TETRAHEDRON.toString("base64")}`) {
  return {
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
    accessors: [
      { bufferView: 0, type: "VEC3", componentType: 5126, count: 4 },
      { bufferView: 0, byteOffset: 48, type: "SCALAR", componentType: 5123, count: 12 },
    ],
    bufferViews: [{ buffer: 0, byteLength: TETRAHEDRON.length }],
    buffers: [{ uri: uri ?? undefined, byteLength: TETRAHEDRON.length }],
  };
}
