import { loadStage, pile } from "@trunnion/stage";
import type { Bench, Figure } from "../harness/bench.js";
import { timeOnce, timeSteps } from "../harness/clock.js";

export const description = "seeking in the baked cache of a pile of 1,000 bodies over 1,000 frames, against one step";

const FRAMES = 1000;
/** Shares no factor with the number of frames, so the seeks visit them all, far apart. */
const STRIDE = 617;

/** The milliseconds of a step of the simulation's world, and of a seek that reads every pose. */
export async function timeSeeks(count: number, config: object): Promise<{ step: number; seek: number }> {
  const stage = loadStage({ ...pile({ count }), fps: 60, frames: FRAMES }, { config: { ...config, sleep: false } });
  await stage.bake();
  const poses = new Float64Array(7 * stage.objects.length);
  let sum = 0;
  const tour = (): void => {
    for (let turn = 0; turn <= FRAMES; turn++) {
      stage.seek((turn * STRIDE) % (FRAMES + 1));
      sum += stage.readPoses(poses)[poses.length - 6];
    }
  };
  const seek = timeOnce(tour) / (FRAMES + 1);
  if (!(sum > 0)) throw new Error("the last body is not above the ground");
  stage.seek(FRAMES / 2);
  const world = stage.simulation("main").world();
  return { seek, step: timeSteps(() => world.step(), { warmup: 5, steps: 60 }) };
}

export async function run(bench: Bench): Promise<Figure[]> {
  const { scale, config, rounds } = bench.options;
  const count = Math.ceil(1000 * scale);
  let [step, seek] = [Infinity, Infinity];
  for (let round = 0; round < rounds; round++) {
    const times = await bench.alone(timeSeeks, count, config);
    [step, seek] = [Math.min(step, times.step), Math.min(seek, times.seek)];
  }
  return [
    { what: `a step of ${count} bodies`, value: step, unit: "ms" },
    { what: "a seek, with all poses read", value: seek, unit: "ms" },
    { what: "a seek", value: seek / step, unit: "steps", atMost: 0.1 },
  ];
}
