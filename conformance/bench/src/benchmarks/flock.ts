import { createWorld } from "@trunnion/standard";
import type { Bench, Figure } from "../harness/bench.js";
import { timeSteps } from "../harness/clock.js";

export const description = "5,000 boids with separation, alignment and cohesion, each with about 20 others in sight";

/** The room that each agent has at the start (m³). */
const ROOM = 25;

/** Spreads the agents evenly, and their headings likewise: the inverse powers of the root of x⁴ = x + 1. */
const STEPS = [0.8191725134, 0.6710436067, 0.5497004779];

export function timeBoids(count: number, steps: number): number {
  const side = Math.cbrt(ROOM * count);
  const spread = (seed: number, size: number): Float64Array =>
    new Float64Array(3 * count).map((_, i) => size * (((seed * Math.floor(i / 3) * STEPS[i % 3]) % 1) - 0.5));
  const world = createWorld();
  const flock = world.addObject({
    type: "flock",
    vertices: spread(1, side),
    velocities: spread(7919, 2),
    behaviors: [{ type: "separation" }, { type: "alignment" }, { type: "cohesion" }],
  });
  const ms = timeSteps(() => world.step(), { warmup: steps, steps });
  const squared = (flock.velocities as Float64Array).reduce((sum, part) => sum + part * part, 0) / count;
  if (!(squared > 1 && squared < 4.001)) throw new Error(`the boids fly at ${Math.sqrt(squared)} m/s`);
  return ms;
}

export async function run(bench: Bench): Promise<Figure[]> {
  const count = Math.ceil(5000 * bench.options.scale);
  const [ours, tenfold, unit] = await bench.best(
    () => bench.alone(timeBoids, count, 60),
    () => bench.alone(timeBoids, 10 * count, 60),
    bench.yardstick,
  );
  return [
    { what: `${count} agents`, value: ours, unit: "ms" },
    { what: "against Rapier's pyramid", value: ours / unit, unit: "pyramid steps", atMost: 1 },
    { what: "ten times as many agents", value: tenfold / ours, unit: "×", atMost: 13 },
  ];
}
