// Runs on each JavaScript engine. The scenes too are made there, so that their numbers are under test as well.
import { createWorld, loadScene, presets } from "../.dist/index.js";
import { examples } from "../conformance/scenes/src/index.ts";

const RIGID_STEPS = 1000;
const SOAK_STEPS = 10_000;
/** The state varies with the particles that are alive and the pairs that touch. */
const STATE_VARIES_BY = 1.05;
/** A leak of 200 bytes in each step would pass this. Compiled code accounts for some of it. */
const HEAP_VARIES_BY = 1e6;

function load(name, preset) {
  const world = loadScene(examples.find((example) => example.name === name).scene(), { preset });
  world.on("diverged", ({ body }) => {
    throw new Error(`${body.name} diverged under ${preset}`);
  });
  return world;
}

function hashAfter(world, steps) {
  for (let step = 0; step < steps; step++) world.step();
  return world.hash();
}

/** Only Node, which is run with --expose-gc, is asked. */
function heapBytes() {
  if (!globalThis.process?.execArgv.includes("--expose-gc")) return 0;
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

function soak(preset) {
  const insist = (holds, fault) => {
    if (!holds) throw new Error(`Under ${preset}, ${fault}`);
  };
  const world = load("every-system", preset);
  hashAfter(world, SOAK_STEPS / 2);
  const midway = world.snapshot();
  const [tables, heap] = [world.stats.bytes, heapBytes()];
  const hash = hashAfter(world, SOAK_STEPS / 2);
  const growth = heapBytes() - heap;
  insist(growth < HEAP_VARIES_BY, `the heap grew by ${growth} bytes`);
  insist(world.stats.bytes === tables, "the tables grew");
  insist(world.snapshot().length < STATE_VARIES_BY * midway.length, "the state grew");
  const isSound = ({ positions }) => positions?.every(Number.isFinite) ?? true;
  insist(world.objects.every(isSound), "a point is not finite");
  const replay = createWorld({ preset });
  replay.restore(midway);
  insist(hashAfter(replay, SOAK_STEPS / 2) === hash, "the replay differs");
  return hash;
}

const hashesUnder = (preset) => `${preset} ${hashAfter(load("everything", preset), RIGID_STEPS)} ${soak(preset)}`;
console.log(Object.keys(presets).map(hashesUnder).join(", "));
