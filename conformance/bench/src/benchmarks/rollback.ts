import { times } from "@trunnion/scenes";
import { loadScene } from "@trunnion/standard";
import type { Bench, Figure, Options } from "../harness/bench.js";
import { median, timeOnce, timeSteps } from "../harness/clock.js";
import { SCENES, type SceneName, scenes } from "../scenes/index.js";

export const description = "snapshot({shapes: false}) plus restore, against a step with every body awake";

/** Each turn saves, steps and goes back, as a game does, and then moves on. */
export function timeRollback(name: SceneName, reuses: boolean, { scale, config }: Options): number {
  const world = loadScene(scenes[name].generate(scale), { ...config, sleep: false });
  const step = (): void => world.step();
  timeSteps(step, { warmup: 60, steps: 0 });
  const into = reuses ? new Uint8Array(2 * world.snapshot().length) : undefined;
  const ratios = times(30, () => {
    let bytes: Uint8Array = new Uint8Array();
    const saving = timeOnce(() => {
      bytes = world.snapshot({ shapes: false, into });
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
  const cases = names.flatMap((name) => [false, true].map((reuses) => ({ name, reuses })));
  const ratios = await bench.best(
    ...cases.map(
      ({ name, reuses }) =>
        () =>
          bench.alone(timeRollback, name, reuses, bench.options),
    ),
  );
  return cases.map(({ name, reuses }, index) => ({
    what: reuses ? `${name}, into a kept array` : name,
    value: ratios[index],
    unit: "steps",
    atMost: 1,
  }));
}
