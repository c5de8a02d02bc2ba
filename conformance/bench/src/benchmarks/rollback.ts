import { times } from "@trunnion/scenes";
import { loadScene } from "@trunnion/standard";
import type { Bench, Figure, Options } from "../harness/bench.js";
import { median, timeOnce, timeSteps } from "../harness/clock.js";
import { SCENES, type SceneName, scenes } from "../scenes/index.js";

export const description = "snapshot({shapes: false}) plus restore, against a step with every body awake";

/** Each turn saves, steps and goes back, as a game does, and then moves on. */
export function timeRollback(name: SceneName, { scale, config }: Options): number {
  const world = loadScene(scenes[name].generate(scale), { ...config, sleep: false });
  const step = (): void => world.step();
  timeSteps(step, { warmup: 60, steps: 0 });
  const ratios = times(30, () => {
    let bytes: Uint8Array = new Uint8Array();
    const saving = timeOnce(() => {
      bytes = world.snapshot({ shapes: false });
    });
    const stepping = timeOnce(step);
    const restoring = timeOnce(() => world.restore(bytes));
    step();
    return (saving + restoring) / stepping;
  });
  return median(ratios);
}

export async function run(bench: Bench): Promise<Figure[]> {
  // Nothing moves in `raycasts`, so its step is no measure.
  const { scenes: names = SCENES.filter((name) => name !== "raycasts") } = bench.options;
  const ratios = await bench.best(...names.map((name) => () => bench.alone(timeRollback, name, bench.options)));
  return ratios.map((value, index) => ({ what: names[index], value, unit: "steps", atMost: 1 }));
}
