import { getHeapStatistics } from "node:v8";
import { times } from "@trunnion/scenes";
import { loadScene } from "@trunnion/standard";
import type { Bench, Figure, Options } from "../harness/bench.js";
import { median } from "../harness/clock.js";
import { SCENES, type SceneName, scenes } from "../scenes/index.js";

export const description = "the bytes that a steady step leaves on the heap, for each body more";

const SMALL_SHARE = 0.1;
/** Code that is not yet optimised boxes its numbers. */
const WARMUP = 400;

function heapBytes(): number {
  const { used_heap_size, external_memory } = getHeapStatistics();
  return used_heap_size + external_memory;
}

/** The median leaves out the steps in which the collector ran. */
export function weighStep(name: SceneName, scale: number, { config }: Options): { bodies: number; bytes: number } {
  const world = loadScene(scenes[name].generate(scale), config);
  for (let step = 0; step < WARMUP; step++) world.step();
  const growths = times(61, () => {
    const before = heapBytes();
    world.step();
    return heapBytes() - before;
  });
  return { bodies: world.bodies.length, bytes: median(growths.filter((bytes) => bytes >= 0)) };
}

export async function run(bench: Bench): Promise<Figure[]> {
  const { scenes: names = SCENES.filter((name) => name !== "raycasts"), scale } = bench.options;
  const rows: (string | number)[][] = [["scene", "bodies", "bytes", "bodies", "bytes"]];
  const figures: Figure[] = [];
  for (const name of names) {
    const few = await bench.alone(weighStep, name, SMALL_SHARE * scale, bench.options);
    const many = await bench.alone(weighStep, name, scale, bench.options);
    rows.push([name, few.bodies, few.bytes, many.bodies, many.bytes]);
    // The smallest object is 16 bytes, so this allows one for every 16 bodies.
    figures.push({
      what: name,
      value: (many.bytes - few.bytes) / (many.bodies - few.bodies),
      unit: "bytes",
      atMost: 1,
    });
  }
  bench.sheets.push({ title: "Garbage of one step, with that of reading the heap's size", rows });
  return figures;
}
