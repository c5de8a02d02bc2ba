import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { userFolder } from "./command.js";

const { write, trunnion } = userFolder();
const DOMINOES = fileURLToPath(new URL("../../../docs/models/dominoes.gltf", import.meta.url));
const hashOf = (scene) => JSON.parse(trunnion("run", scene, "--steps", "30", "--json").stdout).hash;

test("a scene that goes to glTF and back runs to the same hash", () => {
  const written = JSON.parse(trunnion("convert", "cradle", "cradle.GLB", "--json").stdout);
  expect(written).toMatchObject({ output: "cradle.GLB", format: "glb", objects: 0 });
  expect(trunnion("convert", "cradle.GLB", "back.json").status).toBe(0);
  expect(hashOf("back.json")).toBe(hashOf("cradle"));
});

test("a model without physics is given some", () => {
  const text = readFileSync(DOMINOES, "utf8").replaceAll("KHR_physics_rigid_bodies", "X_other");
  write("plain.gltf", text);
  const output = write("plain.json", "");
  expect(trunnion("convert", "plain.gltf", output, "--colliders", "box", "--dynamic", "Domino*").status).toBe(0);
  const types = JSON.parse(readFileSync(output, "utf8")).bodies.map(({ type }) => type);
  expect(types).toEqual(["static", "static", ...Array(8).fill("dynamic")]);
});

test.each([
  [["bad.json", "kept.glb"], "bodies[0].mas: unknown key"],
  [["bad.json", "./bad.json"], "it is the input"],
  [["drop", "drop.obj"], "OUT: expected a name that ends in one of .json, .gltf, .glb"],
])("convert %j is refused, and no file is touched", (args, message) => {
  const files = [write("bad.json", { version: 1, bodies: [{ mas: 1 }] }), write("kept.glb", "earlier")];
  const before = files.map((file) => readFileSync(file, "utf8"));
  expect(trunnion("convert", ...args)).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
  expect(files.map((file) => readFileSync(file, "utf8"))).toEqual(before);
});
