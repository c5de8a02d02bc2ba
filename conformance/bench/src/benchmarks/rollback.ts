import { loadScene } from "@trunnion/standard";
import type { Bench, Figure, Options } from "../harness/bench.js";
import { timeOnce } from "../harness/clock.js";
import { SCENES, type SceneName, scenes } from "../scenes/index.js";

export const description = "snapshot({shapes: false}) plus restore, against a step with every body awake";

const WARM_TURNS = 60;
const TIMED_TURNS = 120;

/**
 * Each turn saves, steps and goes back, as a game does, and then moves on. The times are summed, so that every turn counts
 * in which the system has to hand out new memory.
 */
export function timeRollback(name: SceneName, reuses: boolean, { scale, config }: Options): number {
  const world = loadScene(scenes[name].generate(scale), { ...config, sleep: false });
  const step = (): void => world.step();
  let into: Uint8Array | undefined;
  let rollingBack = 0;
  let stepping = 0;
  for (let turn = -WARM_TURNS; turn < TIMED_TURNS; turn++) {
    if (turn === 0) rollingBack = stepping = 0;
    let bytes: Uint8Array = new Uint8Array();
    rollingBack += timeOnce(() => {
      bytes = world.snapshot({ shapes: false, into });
    });
    stepping += timeOnce(step);
    rollingBack += timeOnce(() => world.restore(bytes));
    step();
    if (reuses && bytes.buffer !== into?.buffer) into = new Uint8Array(2 * bytes.length);
  }
  return rollingBack / stepping;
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
