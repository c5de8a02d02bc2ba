import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { NodeIO } from "@gltf-transform/core";
import { loadStage } from "trunnion/stage";
import { expect, test } from "vitest";
import { expectValid } from "../../../plugins/hosts/gltf/test/player.js";
import { userFolder } from "./command.js";

const { write, trunnion } = userFolder();
const inRepository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
const DOMINOES = inRepository("docs/models/dominoes.gltf");
const LAYERED = inRepository("plugins/hosts/stage/test/fixtures/v1.stage.json");

/** The node of a name in a valid baked file, and its last place. */
async function lastOf(file, name) {
  await expectValid(new Uint8Array(readFileSync(file)));
  const [animation] = (await new NodeIO().read(file)).getRoot().listAnimations();
  const channel = animation
    .listChannels()
    .find((each) => each.getTargetNode().getName() === name && each.getTargetPath() === "translation");
  const output = channel.getSampler().getOutput();
  return { node: channel.getTargetNode(), place: output.getElement(output.getCount() - 1, []) };
}

test("the manual's dominoes become a stage with the finger's keys, and are baked back into their model", async () => {
  const [shot, baked] = [write("shot.json", ""), write("shot.glb", "")];
  const quiet = { status: 0, stderr: "" };
  expect(trunnion("convert", DOMINOES, shot, "--stage", "--fps", "24", "--seconds", "3")).toMatchObject(quiet);
  const stage = loadStage(JSON.parse(readFileSync(shot, "utf8")));
  expect(stage.toJSON().objects[1].keys.position.map(({ frame }) => frame)).toEqual([0, 12, 24]);
  expect(trunnion("bake", shot, "--model", DOMINOES, "-o", baked).status).toBe(0);
  stage.seek(72);
  const { node, place } = await lastOf(baked, "Domino 8");
  expect(place).toEqual(stage.object("Domino 8").position.map(Math.fround));
  // It lies flat, at half its thickness.
  expect([place[1], node.getMesh().listPrimitives()[0].getMaterial().getName()]).toEqual([
    expect.closeTo(0.03, 2),
    "Ivory",
  ]);
});

test("a stage of several simulations is baked for the time and under the config that the flags give", async () => {
  const baked = write("layered.glb", "");
  const { stdout } = trunnion("bake", LAYERED, "--seconds", "0.5", "--solver", "impulses", "-o", baked, "--json");
  const stage = loadStage(JSON.parse(readFileSync(LAYERED, "utf8")), { config: { solver: "impulses" } });
  const last = stage.fps / 2;
  expect(JSON.parse(stdout)).toMatchObject({ seconds: 0.5, frames: last + 1 });
  stage.seek(last);
  const { name, position } = stage.objects.find(({ started }) => started);
  expect((await lastOf(baked, name)).place).toEqual(position.map(Math.fround));
});

test("the pieces of a stage's destructible keep the material of its model, and are there once", async () => {
  const [shot, baked] = [write("broken.json", ""), write("broken.glb", "")];
  trunnion("convert", DOMINOES, shot, "--stage", "--seconds", "0.3");
  const stage = JSON.parse(readFileSync(shot, "utf8"));
  Object.assign(stage.objects.at(-1), { position: [3, 0.5, 0], velocity: [0, -20, 0] });
  stage.simulations[0].systems = [{ type: "destructible", body: "Domino 8", pieces: 3 }];
  expect(trunnion("bake", write("broken.json", stage), "--model", DOMINOES, "-o", baked).status).toBe(0);
  const { node } = await lastOf(baked, "Domino 8 piece 0");
  const materials = node
    .getMesh()
    .listPrimitives()
    .map((primitive) => primitive.getMaterial().getName());
  expect(materials.sort()).toEqual(["Inner faces", "Ivory"]);
  // The model's ten, the pieces and their parent.
  expect((await new NodeIO().read(baked)).getRoot().listNodes()).toHaveLength(14);
});

test("`play` gives the page the stage, with what `--set` makes of its systems", () => {
  const systems = [{ type: "spring", b: "bob", anchorA: [0, 1, 0], stiffness: 1 }];
  write("bob.json", {
    stage: 1,
    objects: [{ name: "bob" }],
    simulations: [{ name: "idle" }, { name: "main", systems }],
  });
  const setup = write("site/setup.json", "");
  expect(trunnion("play", "bob.json", "--set", "spring.damping=2", "--out", "site").status).toBe(0);
  expect(JSON.parse(readFileSync(setup, "utf8")).file.simulations).toEqual([
    { name: "idle" },
    { name: "main", systems: [{ ...systems[0], damping: 2 }] },
  ]);
});

test.each([
  [["run", LAYERED], "is a stage, which only `bake` and `play` take"],
  [["bake", LAYERED, "-o", "x.glb", "--fps", "24"], 'set "fps" in its file'],
  [["bake", LAYERED, "-o", "x.glb", "--model", DOMINOES], "--model: has no body with the name"],
  [["bake", "drop", "-o", "x.glb", "--model", DOMINOES], "--model: is for a stage"],
  [["play", write("bad.json", { stage: 1, objects: [{ name: "a", parent: "b" }] })], "objects[0].parent"],
])("%j is refused", (args, message) => {
  expect(trunnion(...args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});
