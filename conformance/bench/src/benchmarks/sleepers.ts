import { times } from "@trunnion/scenes";
import { loadScene, type World } from "@trunnion/standard";
import type { Bench, Figure, Options } from "../harness/bench.js";
import { median, timeSteps } from "../harness/clock.js";
import { body, box, gridCell, ground, scene, sphere } from "../scenes/build.js";

export const description =
  "what 100,000 sleeping boxes add to a step of 1,000 balls that roll beside them, or between them";

const AWAKE = 1000;
const SPACING = 2.5;
const RADIUS = 0.4;
const TURNS = 40;

function settledWorld(sleepers: number, side: number, among: boolean, config: object): World {
  const boxes = times(sleepers, (index) => {
    const [x, z] = gridCell(index, side, SPACING);
    return body(box(0.5), [x, 0.5, z]);
  });
  const balls = times(AWAKE, (index) => {
    const street = gridCell(index, side, SPACING)[0] + SPACING / 2;
    const place = (among ? 0 : (side * SPACING) / 2 + 20) - SPACING * Math.floor(index / side);
    return body(sphere(RADIUS), [street, RADIUS, place], { velocity: [0, 0, 3], angularVelocity: [3 / RADIUS, 0, 0] });
  });
  const world = loadScene(scene([ground(side * SPACING + 200), ...boxes, ...balls], { sleep: true }), config);
  for (let step = 0; step < 120; step++) world.step();
  if (world.stats.awakeBodies !== AWAKE) throw new Error(`${world.stats.awakeBodies} bodies are awake, not ${AWAKE}`);
  return world;
}

/** The two worlds take turns within one process, as the difference is less than that between processes. */
export function timeBoth(among: boolean, { scale, config }: Options): { alone: number; ratio: number } {
  const sleepers = Math.round(100_000 * scale);
  const worlds = [0, sleepers].map((count) => settledWorld(count, Math.ceil(Math.sqrt(sleepers)), among, config));
  const turns = times(TURNS, () => worlds.map((world) => timeSteps(() => world.step(), { warmup: 2, steps: 20 })));
  return { alone: median(turns.map(([alone]) => alone)), ratio: median(turns.map(([alone, among]) => among / alone)) };
}

export async function run(bench: Bench): Promise<Figure[]> {
  const beside = await bench.alone(timeBoth, false, bench.options);
  const among = await bench.alone(timeBoth, true, bench.options);
  return [
    { what: "a step with no sleepers", value: beside.alone, unit: "ms" },
    { what: "added by sleepers nearby", value: 100 * (beside.ratio - 1), unit: "%", atMost: 5 },
    { what: "added by sleepers all round each ball", value: 100 * (among.ratio - 1), unit: "%", atMost: 5 },
  ];
}
