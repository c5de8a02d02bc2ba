import { times } from "@trunnion/scenes";
import { createWorld, listPlugins, type World } from "@trunnion/standard";
import type { Bench, Figure } from "../harness/bench.js";
import { median, timeOnce } from "../harness/clock.js";
import { Random } from "../scenes/random.js";

export const description = "how many times as long each broad phase and query takes for ten times the bodies";

type Searcher = "broadPhase" | "query";

/** The room for each ball (m³). A ball's box then overlaps about one other. */
const ROOM = 8;
/** Fast enough for every box to change in every step (m/s). */
const SPEED = 6;
const RAYS = 1000;
const SAMPLES = 21;
/** No more samples are taken once they add up to this (ms). */
const PATIENCE = 1000;
/** The broad phases whose methods promise to grow little faster than the number of bodies. */
const NEARLY_LINEAR = ["bvh", "grid", "octree"];

const reachOf = (count: number): number => Math.cbrt(count * ROOM) / 2;

/** Fills a cube with balls of 0.6 to 1 m that pass through each other. */
function addBalls(world: World, count: number, type: "static" | "dynamic"): void {
  const random = new Random(1);
  for (let i = 0; i < count; i++) {
    world.addBody({
      type,
      position: random.within(reachOf(count)),
      velocity: type === "static" ? undefined : random.within(SPEED),
      colliders: [{ shape: { type: "sphere", radius: 0.3 + (i % 3) / 10 }, mask: 0 }],
    });
  }
}

/** Gives a function that takes a step and returns the time of the plugin's own part in it. */
function broadPhaseSampler(name: string, count: number): () => number {
  const world = createWorld({ broadPhase: name, gravity: [0, 0, 0], sleep: false });
  addBalls(world, count, "dynamic");
  const plugin = world.plugin("broadPhase");
  const update = plugin.update.bind(plugin);
  let taken = 0;
  plugin.update = (...args) => {
    taken = timeOnce(() => update(...args));
  };
  return () => {
    world.step();
    return taken;
  };
}

/** Gives a function that casts the same number of rays, whatever `count`, and returns their time. */
function querySampler(name: string, count: number): () => number {
  const world = createWorld({ query: name });
  addBalls(world, count, "static");
  const random = new Random(2);
  const rays = times(RAYS, () => ({ origin: random.within(reachOf(count)), direction: random.direction() }));
  return () =>
    timeOnce(() => {
      for (const ray of rays) world.raycast(ray);
    });
}

/** The median, without the first sample, which builds the plugin's structure. */
function medianOf(sample: () => number): number {
  sample();
  const taken: number[] = [];
  for (let total = 0; taken.length < SAMPLES && total < PATIENCE; total += taken[taken.length - 1])
    taken.push(sample());
  return median(taken);
}

/** A rehearsal comes first, so that the small world is not timed while its code is being compiled. */
export function timeSearches(slot: Searcher, name: string, count: number): number {
  const sampler = slot === "query" ? querySampler : broadPhaseSampler;
  for (let rehearsal = 0; rehearsal < 2; rehearsal++) medianOf(sampler(name, 1000));
  return medianOf(sampler(name, count));
}

export async function run(bench: Bench): Promise<Figure[]> {
  const counts = [2000, 20_000].map((count) => Math.round(count * bench.options.scale));
  const rows: (string | number)[][] = [["slot", "plugin", ...counts.map((count) => `${count} bodies`)]];
  const figures: Figure[] = [];
  for (const { slot, name } of listPlugins()) {
    if (slot !== "broadPhase" && slot !== "query") continue;
    const [few, many] = await bench.best(...counts.map((count) => () => bench.alone(timeSearches, slot, name, count)));
    rows.push([slot, name, few, many]);
    const atMost = slot === "broadPhase" && NEARLY_LINEAR.includes(name) ? 15 : undefined;
    figures.push({ what: `${slot} ${name}`, value: many / few, unit: "×", atMost });
  }
  bench.sheets.push({ title: `Milliseconds for one update, or for ${RAYS} rays`, rows });
  return figures;
}
