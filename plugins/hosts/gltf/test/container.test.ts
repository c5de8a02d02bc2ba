import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { TrunnionError } from "trunnion";
import { createBaker, readGltf } from "trunnion/gltf";
import { afterAll, expect, test } from "vitest";
import { body, CORNERS, FACES, gltf, parse, TETRAHEDRON, tetrahedron } from "./files.js";

const outer = mkdtempSync(join(tmpdir(), "trunnion-gltf-"));
const folder = join(outer, "model");
mkdirSync(join(folder, "my data"), { recursive: true });
writeFileSync(join(outer, "outside.bin"), TETRAHEDRON);
writeFileSync(join(folder, "my data/inside.bin"), TETRAHEDRON);
symlinkSync(join(outer, "outside.bin"), join(folder, "link.bin"));
afterAll(() => rmSync(outer, { recursive: true }));

const MESH = { type: "mesh", vertices: CORNERS, indices: FACES };
const meshFile = (fields) =>
  gltf([body({ collider: { shape: 0 } })], { shapes: [{ type: "trimesh", trimesh: { mesh: 0 } }], ...fields });
const shapeOf = ({ scene }) => scene.bodies[0].colliders[0].shape;

function readWithBuffer(uri, fields = {}) {
  writeFileSync(join(folder, "file.gltf"), `\ufeff${JSON.stringify(meshFile({ ...tetrahedron(uri), ...fields }))}`);
  return readGltf(join(folder, "file.gltf"));
}

function glb(json, binary) {
  const text = JSON.stringify(json);
  const padded = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
  const chunks = Buffer.concat([words(padded.length, 0x4e4f534a), padded, words(binary.length, 0x4e4942), binary]);
  return Buffer.concat([words(0x46546c67, 2, 12 + chunks.length), chunks]);
}

test("a buffer may be in the file, in a .glb's chunk or in a folder below, and no image is opened", async () => {
  expect(shapeOf(await parse(meshFile(tetrahedron())))).toEqual(MESH);
  expect(shapeOf(await parse(glb(meshFile(tetrahedron(null)), TETRAHEDRON)))).toEqual(MESH);
  expect(shapeOf(await readWithBuffer("my%20data/inside.bin", { images: [{ uri: "missing.png" }] }))).toEqual(MESH);
});

test.each([
  ["a parent folder", "../outside.bin"],
  ["an escaped parent folder", "my%20data/%2e%2e/%2e%2e%2foutside.bin"],
  ["an absolute path", join(outer, "outside.bin")],
  ["a URL", `file://${join(outer, "outside.bin")}`],
  ["a link", "link.bin"],
])("a buffer reached through %s is refused", async (_, uri) => {
  await expect(readWithBuffer(uri)).rejects.toThrow(/buffers\[0\]\.uri: .* the file's folder/);
});

test("a .glb that is cut short anywhere is refused", async () => {
  const whole = glb(meshFile(tetrahedron(null)), TETRAHEDRON);
  for (let length = 0; length < whole.length; length += 7) {
    await expect(parse(whole.subarray(0, length))).rejects.toThrow(TrunnionError);
  }
});

test("strips, sparse values and quantised positions are decoded", async () => {
  const bytes = Buffer.from([0, 0, 0, 0, 255, 0, 0, 0, 0, 255, 0, 0, 0, 0, 0, 0, 3, 255, 255, 0]);
  const sparse = {
    count: 1,
    indices: { bufferView: 1, componentType: 5121 },
    values: { bufferView: 1, byteOffset: 1 },
  };
  const file = meshFile({
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, mode: 5 }] }],
    accessors: [{ bufferView: 0, type: "VEC3", componentType: 5121, normalized: true, count: 4, sparse }],
    bufferViews: [
      { buffer: 0, byteLength: 16, byteStride: 4 },
      { buffer: 0, byteOffset: 16, byteLength: 4 },
    ],
    buffers: [{ uri: `data:;base64,${bytes.toString("base64")}` }],
  });
  expect(shapeOf(await parse(file))).toMatchObject({
    vertices: [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0],
    indices: [0, 1, 2, 1, 3, 2],
  });
});

const withCount = (count) =>
  meshFile({ ...tetrahedron(), accessors: tetrahedron().accessors.with(0, { ...tetrahedron().accessors[0], count }) });

test.each([
  ["a cycle of nodes", gltf([{ children: [1] }, { children: [0] }], { scenes: [{ nodes: [0] }] }), "nodes[1].children"],
  ["a missing shape", gltf([body({ collider: { shape: 3 } })]), "nodes[0].extensions.OMI_physics_body.collider.shape"],
  ["a mistyped motion", gltf([body({ motion: { type: "dinamic" } })]), 'did you mean "dynamic"'],
  ["an accessor longer than its buffer", withCount(400), "accessors[0]: reaches past the end"],
  ["an index beyond the vertices", withCount(3), "there is no vertex 3"],
  ["a huge accessor", withCount(4e9), "accessors[0].count: the limit"],
  ["no asset", { version: 1 }, "asset"],
])("a file with %s is refused by name", async (_, file, message) => {
  await expect(parse(file)).rejects.toThrow(message);
});

test("nodes may nest to any depth", async () => {
  const chain = Array.from({ length: 20_000 }, (_, node) => ({ children: [node + 1], translation: [0, 1, 0] }));
  const { scene } = await parse(gltf([...chain, body({ collider: { shape: 0 } })]));
  expect(scene.bodies[0].position).toEqual([0, 20_000, 0]);
});

test.each(["../outside.png", `file://${join(outer, "outside.png")}`])("an image at %s is refused", async (uri) => {
  await expect(readWithBuffer("my%20data/inside.bin", { images: [{ uri }] })).rejects.toThrow(
    /images\[0\]\.uri: .* folder/,
  );
});

test.each([
  ["link.bin", "leads out of the file's folder"],
  ["missing.png", "no such file"],
])("the image %s is refused when a bake starts", async (uri, message) => {
  const input = await readWithBuffer("my%20data/inside.bin", { images: [{ uri }] });
  await expect(createBaker({ input })).rejects.toThrow(new RegExp(`images\\[0\\]\\.uri: .*${message}`));
});
