import { times } from "@trunnion/scenes";
import { loadScene } from "@trunnion/standard";
import type { Bench, Figure, Options } from "../harness/bench.js";
import { median, timeOnce } from "../harness/clock.js";
import { type SceneName, scenes } from "../scenes/index.js";

export const description = "the slowest of 300 steps of a falling pile against the median, each at its best round";

const STEPS = 300;
/** Enough for the JavaScript of every stage to be compiled. */
const REHEARSAL = { scale: 0.1, steps: 200 };

export function timeEachStep(name: SceneName, { scale, threads, config }: Options): number[] {
  const rehearsal = loadScene(scenes[name].generate(REHEARSAL.scale), config);
  for (let step = 0; step < REHEARSAL.steps; step++) rehearsal.step();
  const world = loadScene(scenes[name].generate(scale), { ...config, threads });
  // The first step builds the trees, and counts as loading.
  world.step();
  return times(STEPS, () => timeOnce(() => world.step()));
}

export async function run(bench: Bench): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const name of bench.options.scenes ?? (["mixed-pile", "hull-pile"] as const)) {
    // Every round takes the same steps, so a delay that is not the engine's own shows in one round only.
    let least = times(STEPS, () => Infinity);
    for (let round = 0; round < bench.options.rounds; round++) {
      least = (await bench.alone(timeEachStep, name, bench.options)).map((ms, step) => Math.min(ms, least[step]));
    }
    const slowest = Math.max(...least);
    figures.push(
      { what: `${name}, median`, value: median(least), unit: "ms" },
      {
        what: `${name}, slowest (step ${least.indexOf(slowest) + 2})`,
        value: slowest / median(least),
        unit: "×",
        atMost: 3,
      },
    );
  }
  return figures;
}
