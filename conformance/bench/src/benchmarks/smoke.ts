import { createWorld } from "@trunnion/standard";
import type { Bench, Figure } from "../harness/bench.js";
import { timeSteps } from "../harness/clock.js";

export const description = "a hot plume that has filled a grid of 48 by 48 by 48, with and without further work";

const EXTRAS = {
  plain: {},
  "with confinement and viscosity": { vorticity: 2, viscosity: 1e-4 },
};

export function timePlume(resolution: number, extras: object, threads: number): { ms: number; iterations: number } {
  const world = createWorld({ threads });
  const air = world.addObject({
    type: "smoke",
    region: { min: [-1, 0, -1], max: [1, 2, 1] },
    resolution,
    walls: { minY: { velocity: [0, 0, 0] } },
    sources: [{ position: [0.02, 0.25, 0.01], radius: 0.2, temperature: 100 }],
    ...extras,
  });
  const counts: number[] = [];
  const step = (): void => {
    world.step();
    counts.push((air.solve as { iterations: number }).iterations);
  };
  const ms = timeSteps(step, { warmup: 120, steps: 60 });
  if (
    !(air.densities as Float64Array).some((value, at) => value > 0.1 && (at / resolution) % resolution > resolution - 2)
  ) {
    throw new Error("the smoke has not reached the top");
  }
  world.dispose();
  return { ms, iterations: counts.slice(-60).reduce((sum, count) => sum + count) / 60 };
}

export async function run(bench: Bench): Promise<Figure[]> {
  const side = Math.max(22, Math.round(48 * Math.cbrt(bench.options.scale)));
  const small = Math.round(side / Math.cbrt(10));
  const cases = [
    [side, "plain"],
    [side, "with confinement and viscosity"],
    [small, "plain"],
  ] as const;
  const iterations: number[] = [];
  const [unit, ...times] = await bench.best(
    bench.yardstick,
    ...cases.map(([cells, name], index) => async () => {
      const plume = await bench.alone(timePlume, cells, EXTRAS[name], bench.options.threads);
      iterations[index] = plume.iterations;
      return plume.ms;
    }),
  );
  const rows = cases.map(([cells, name], index) => [`${cells}³, ${name}`, iterations[index], times[index]]);
  bench.sheets.push({ title: "Smoke", rows: [["grid", "iterations of pressure", "ms"], ...rows] });
  return [
    { what: `smoke on ${side}³ cells`, value: times[0] / unit, unit: "pyramid steps", atMost: 2 },
    { what: "with confinement and viscosity", value: times[1] / unit, unit: "pyramid steps", atMost: 2 },
    { what: "ten times the cells", value: (10 * (times[0] / times[2])) / (side / small) ** 3, unit: "×", atMost: 13 },
  ];
}
