import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { NodeIO } from "@gltf-transform/core";
import { loadScene } from "trunnion";
import { expect, test } from "vitest";
import { userFolder } from "./command.js";

const { write, trunnion } = userFolder();
const DOMINOES = fileURLToPath(new URL("../../../docs/models/dominoes.gltf", import.meta.url));

/** The times and the last value of a channel of a file's first animation. */
async function channelOf(file, name, path) {
  const [animation] = (await new NodeIO().read(file)).getRoot().listAnimations();
  const channel = animation
    .listChannels()
    .find((each) => each.getTargetNode().getName() === name && each.getTargetPath() === path);
  const [input, output] = [channel.getSampler().getInput(), channel.getSampler().getOutput()];
  return { times: [...input.getArray()], last: output.getElement(output.getCount() - 1, []) };
}

test("the manual's dominoes are pushed over by their animated finger, and end where `run` has them", async () => {
  const file = write("fallen.glb", "");
  expect(trunnion("bake", DOMINOES, "--seconds", "3", "-o", file)).toMatchObject({ status: 0, stderr: "" });
  const { bodies } = JSON.parse(trunnion("run", DOMINOES, "--seconds", "3", "--json").stdout);
  const { last } = await channelOf(file, "Domino 8", "translation");
  expect(last).toEqual(bodies.at(-1).position.map(Math.fround));
  // It lies flat, at half its thickness.
  expect(last[1]).toBeCloseTo(0.03, 2);
  expect((await channelOf(file, "Finger", "translation")).times).toEqual([0, 0.5, 1]);
});

test("keys are at the steps nearest to the frames, and at the end", async () => {
  const file = write("keys.gltf", "");
  write("fall.json", { version: 1, bodies: [{ name: "stone" }] });
  const { stdout } = trunnion(
    "bake",
    "fall.json",
    "--seconds",
    "0.1",
    "--dt",
    "0.01",
    "--fps",
    "24",
    "-o",
    file,
    "--json",
  );
  expect(JSON.parse(stdout)).toMatchObject({ format: "gltf", frames: 4, warnings: [], diverged: [] });
  expect((await channelOf(file, "stone", "translation")).times).toEqual([0, 0.04, 0.08, 0.1].map(Math.fround));
});

test("a body that diverges makes the command fail, and what came before is kept", async () => {
  const file = write("lost.glb", "");
  write("lost.json", { version: 1, bodies: [{ name: "lost", position: [9_999_000, 0, 0], velocity: [9000, 0, 0] }] });
  const result = trunnion("bake", "lost.json", "--seconds", "0.5", "-o", file);
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining("lost diverged") });
  expect((await channelOf(file, "lost", "scale")).last).toEqual([0, 0, 0]);
});

const BARS = {
  version: 1,
  bodies: [
    { type: "static", colliders: [{ shape: { type: "plane" } }] },
    ...[0.15, 0.2].map((half, bar) => ({
      name: `bar ${bar}`,
      position: [0, 0.05 + 0.1 * bar, bar],
      rotation: [0, 0, 0.05, 1],
      colliders: [{ shape: { type: "box", halfExtents: [half, 0.01, 0.01] }, density: 7850 }],
    })),
  ],
  objects: [0, 1].map((bar) => ({ type: "sound", body: `bar ${bar}`, material: "steel" })),
};

test("a .wav file is the sum of what the sounds render, lowered if it would clip", () => {
  const world = loadScene(BARS);
  for (let step = 0; step < 24; step++) world.step();
  const [first, second] = world.objects.map((sound) => sound.render(22050));
  const sum = Array.from(first, (sample, at) => sample + second[at]);
  const peak = Math.max(...sum.map(Math.abs));
  expect([first.some(Boolean), second.some(Boolean)]).toEqual([true, true]);

  const file = write("bars.wav", "");
  const flags = ["--seconds", "0.4", "--sample-rate", "22050", "--gain", String(10 / peak)];
  expect(trunnion("bake", write("bars.json", BARS), "-o", file, ...flags).stderr).toContain("lowered by 20.0 dB");
  const wave = readFileSync(file);
  const header = [wave.toString("latin1", 8, 12), wave.readUInt16LE(22), wave.readUInt32LE(24), wave.readUInt16LE(34)];
  expect([...header, wave.length]).toEqual(["WAVE", 1, 22050, 16, 44 + 2 * 8820]);
  const errors = sum.map((sample, at) => Math.abs(wave.readInt16LE(44 + 2 * at) - (32767 * sample) / peak));
  expect(Math.max(...errors)).toBeLessThan(1);
});

test.each([
  [["drop", "-o", "drop.wav"], 'no object of the type "sound"'],
  [["drop", "-o", "no/folder/drop.glb"], "--out: cannot write"],
  [["drop", "-o", "drop.glb", "--seconds", "1e9"], "--seconds: expected a number from 0 to"],
])("bake %j is refused", (args, message) => {
  expect(trunnion("bake", ...args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});
