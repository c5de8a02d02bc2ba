import { type EngineName, startEngine } from "../engines/index.js";
import type { Bench, Figure } from "../harness/bench.js";
import { now, residentMegabytes } from "../harness/clock.js";
import { type BenchScene, body, gridMesh, scene, sphere } from "../scenes/build.js";
import { sleepingCity } from "../scenes/sleeping-city.js";
import { hills } from "../scenes/terrain.js";

export const description = "time and growth of the process from a parsed scene to the end of its first step";

const LOADS = {
  "20,000 bodies": (scale: number): BenchScene => sleepingCity.generate(scale),
  "500,000 triangles": (scale: number): BenchScene =>
    scene([gridMesh(Math.round(500 * Math.sqrt(scale)), 1, hills), body(sphere(0.5), [0, 0.5, 0])]),
};
type Load = keyof typeof LOADS;

export async function load(name: EngineName, what: Load, scale: number): Promise<{ ms: number; megabytes: number }> {
  const made = LOADS[what](scale);
  const engine = await startEngine(name);
  // Starting the engine is another benchmark's matter.
  const rehearsal = engine.prepare(scene([body(sphere(0.5), [0, 0, 0])]))();
  rehearsal.step();
  const build = engine.prepare(made);
  const before = await residentMegabytes();
  const start = now();
  const simulation = build();
  simulation.step();
  const ms = now() - start;
  const megabytes = (await residentMegabytes()) - before;
  if (!simulation.state(made.bodies.length - 1).position.every(Number.isFinite)) throw new Error(`${name} lost a body`);
  return { ms, megabytes };
}

export async function run(bench: Bench): Promise<Figure[]> {
  const rows: (string | number)[][] = [["load", "engine", "ms", "MB"]];
  const figures: Figure[] = [];
  const engines = ["trunnion", "rapier-simd"] as const;
  for (const what of Object.keys(LOADS) as Load[]) {
    const sizes = [Infinity, Infinity];
    const measurements = engines.map((engine, index) => async () => {
      const { ms, megabytes } = await bench.alone(load, engine, what, bench.options.scale);
      sizes[index] = Math.min(sizes[index], megabytes);
      return ms;
    });
    const times = await bench.best(...measurements);
    rows.push(...engines.map((engine, index) => [what, engine, times[index], sizes[index]]));
    figures.push(
      { what: `${what}, time against Rapier's`, value: times[0] / times[1], unit: "×", atMost: 1 },
      { what: `${what}, memory against Rapier's`, value: sizes[0] / sizes[1], unit: "×", atMost: 1.25 },
    );
  }
  bench.sheets.push({ title: "Loading", rows });
  return figures;
}
