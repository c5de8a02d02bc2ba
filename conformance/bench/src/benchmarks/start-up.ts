import { type EngineName, startEngine } from "../engines/index.js";
import type { Bench, Figure } from "../harness/bench.js";
import { now } from "../harness/clock.js";
import { body, box, ground, scene } from "../scenes/build.js";

export const description = "from the import to the end of the first step, in a new process";

/** As a user starts Node: with the quick compiler first. */
export const nodeFlags = [];

export async function timeStart(name: EngineName): Promise<number> {
  const made = scene([ground(5), body(box(0.5), [0, 0.5, 0])]);
  const start = now();
  (await startEngine(name)).prepare(made)().step();
  return now() - start;
}

export async function run(bench: Bench): Promise<Figure[]> {
  const engines = [...new Set<EngineName>(["trunnion", "havok", ...bench.options.engines])];
  const times = await bench.best(...engines.map((engine) => () => bench.alone(timeStart, engine)));
  return [
    ...engines.map((what, index) => ({ what, value: times[index], unit: "ms" })),
    { what: "Trunnion against Havok", value: times[0] / times[1], unit: "×", atMost: 2 },
  ];
}
