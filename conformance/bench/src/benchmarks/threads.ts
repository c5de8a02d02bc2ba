import type { Bench, Figure } from "../harness/bench.js";
import { validTime } from "../harness/lap.js";
import type { SceneName } from "../scenes/index.js";

export const description = "how many times as fast more threads are as one, at the best of five rounds or more";

const CROWDED: SceneName[] = ["pyramid", "many-pyramids", "mixed-pile", "hull-pile", "terrain"];
/** The second core is not always free. */
const LEAST_ROUNDS = 5;

export async function run(bench: Bench): Promise<Figure[]> {
  const { scenes = CROWDED, rounds, cpu } = bench.options;
  if (cpu) throw new Error("threads save wall time and not CPU time, so leave out --cpu");
  const many = Math.max(2, bench.options.threads);
  const figures: Figure[] = [];
  for (const scene of scenes) {
    const wishes = [1, many].map((threads) => ({ engine: "trunnion" as const, scene, threads }));
    const [alone, together] = await bench.race(wishes, Math.max(rounds, LEAST_ROUNDS));
    if (alone.hash !== together.hash) throw new Error(`${scene} has another hash with ${many} threads`);
    const value = validTime(alone) / validTime(together);
    figures.push({ what: `${scene}, ${many} threads, same hash`, value, unit: "×", atLeast: 1.4 });
  }
  return figures;
}
