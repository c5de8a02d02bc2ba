// Runs on each JavaScript engine. The scene too is made there, so that its numbers are under test as well.
import { loadScene, presets } from "../.dist/index.js";
import { examples } from "../conformance/scenes/src/index.ts";

const STEPS = 1000;

const { scene } = examples.find(({ name }) => name === "everything");
const hashes = Object.keys(presets).map((preset) => {
  const world = loadScene(scene(), { preset });
  world.on("diverged", ({ body }) => {
    throw new Error(`${body.name} diverged under ${preset}`);
  });
  for (let step = 0; step < STEPS; step++) world.step();
  return `${preset} ${world.hash()}`;
});
console.log(hashes.join(", "));
