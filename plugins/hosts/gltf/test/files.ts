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

export const khr = (parts, node = {}) => ({ ...node, extensions: { KHR_physics_rigid_bodies: parts } });
export const SHAPED = { collider: { geometry: { shape: 0 } } };

/** As {@link gltf}, with the KHR extensions. */
export function khrFile(nodes, { shapes = [SPHERE], physicsMaterials, collisionFilters, physicsJoints, ...rest } = {}) {
  const extensions = {
    KHR_implicit_shapes: { shapes },
    KHR_physics_rigid_bodies: { physicsMaterials, collisionFilters, physicsJoints },
  };
  const names = Object.keys(extensions);
  return { asset: { version: "2.0" }, extensionsUsed: names, extensionsRequired: names, extensions, nodes, ...rest };
}

/** The fields of a file with an accessor for each `[type, numbers]`, of floats unless it gives an array of bytes. */
export function accessorsOf(...lists) {
  const arrays = lists.map(([, numbers]) => (numbers instanceof Uint8Array ? numbers : Float32Array.from(numbers)));
  return {
    accessors: lists.map(([type, numbers], bufferView) => {
      const width = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 }[type];
      const bound = (pick) =>
        Array.from({ length: width }, (_, k) => pick(...arrays[bufferView].filter((_, at) => at % width === k)));
      const componentType = numbers instanceof Uint8Array ? 5121 : 5126;
      return {
        bufferView,
        type,
        componentType,
        count: numbers.length / width,
        min: bound(Math.min),
        max: bound(Math.max),
      };
    }),
    bufferViews: arrays.map(({ byteLength }, buffer) => ({ buffer, byteLength })),
    buffers: arrays.map(({ buffer, byteLength }) => ({
      byteLength,
      uri: `data:application/octet-stream;base64,${Buffer.from(buffer).toString("base64")}`,
    })),
  };
}

export const bytesOf = (file) => Buffer.from(JSON.stringify(file));

export function run(world, steps) {
  for (let step = 0; step < steps; step++) world.step();
  return world;
}
