import { createRequire } from "node:module";
import { Ajv } from "ajv";
import { loadScene, TrunnionError } from "trunnion";
import { expect, test } from "vitest";
import { examples } from "../src/index.js";

const schema = createRequire(import.meta.url)("../../../.dist/scene.schema.json");
const validate = new Ajv({ strictTypes: false, strictTuples: false }).compile(schema);

function faultsOf(scene) {
  validate(JSON.parse(JSON.stringify(scene)));
  return validate.errors ?? [];
}

test.each(examples)("$name passes the schema, as written and as saved by a world", ({ scene }) => {
  expect(faultsOf(scene())).toEqual([]);
  expect(faultsOf(loadScene(scene()).toScene())).toEqual([]);
});

const withBody = (body) => ({ version: 1, bodies: [{ name: "b", ...body }] });
const withShape = (shape) => withBody({ colliders: [{ shape }] });

test("a file may name its schema, its config and any extras", () => {
  const config = { preset: "game", solver: { use: "impulses" } };
  expect(faultsOf({ ...withBody({ extras: { tags: [null] } }), $schema: "scene.schema.json", config })).toEqual([]);
});

test.each([
  ["no version", {}],
  ["a later version", { version: 2 }],
  ["an unknown key", { version: 1, gravty: [0, 0, 0] }],
  ["an unknown key in its config", { version: 1, config: { solvr: "impulses" } }],
  ["a short vector", withBody({ position: [0, 1] })],
  ["an unknown type of body", withBody({ type: "floating" })],
  ["no mass", withBody({ mass: 0 })],
  ["a negative radius", withShape({ type: "sphere", radius: -1 })],
  ["a box with a radius", withShape({ type: "box", radius: 1 })],
  ["an unknown shape", withShape({ type: "torus" })],
  ["an unknown joint", { ...withBody({}), joints: [{ type: "hinge", b: "b" }] }],
  ["a joint with no body", { ...withBody({}), joints: [{ type: "weld", anchor: [0, 0, 0] }] }],
  ["a spring with no stiffness", { ...withBody({}), objects: [{ type: "spring", b: "b" }] }],
  ["an unknown kind of field", { version: 1, objects: [{ type: "field", kind: "magnet" }] }],
])("a scene with %s fails the schema, and does not load", (_, scene) => {
  expect(faultsOf(scene)).not.toEqual([]);
  expect(() => loadScene(scene)).toThrow(TrunnionError);
});
