import { quat } from "@trunnion/core";
import { createWorld } from "@trunnion/standard";
import type { Bench, Figure } from "../harness/bench.js";
import { timeSteps } from "../harness/clock.js";

export const description = "a pond of 256 by 256 cells, on which 50 boxes, balls and barrels have been dropped";

const [CELL, DEPTH] = [0.25, 2];
const SHAPES = [
  { type: "box", halfExtents: [0.6, 0.3, 0.5] },
  { type: "sphere", radius: 0.5 },
  { type: "cylinder", radius: 0.4, halfHeight: 0.6 },
] as const;

export function timePond(resolution: number, bodies: number, threads: number): number {
  const world = createWorld({ sleep: false, threads });
  const half = (resolution * CELL) / 2;
  world.addObject({ type: "water", region: { min: [-half, -DEPTH, -half], max: [half, 0, half] }, resolution });
  const across = Math.ceil(Math.sqrt(bodies));
  const along = (index: number): number => half * ((2 * index + 1) / across - 1);
  const floats = Array.from({ length: bodies }, (_, index) =>
    world.addBody({
      position: [along(index % across), 0.8, along(Math.floor(index / across))],
      rotation: quat.fromAxisAngle([0.6, 0, 0.8], index),
      colliders: [{ shape: SHAPES[index % SHAPES.length], density: 500 }],
    }),
  );
  const ms = timeSteps(() => world.step(), { warmup: 180, steps: 240 });
  if (!floats.every(({ position }) => Math.abs(position[1]) < 0.2)) throw new Error("the bodies do not float");
  world.dispose();
  return ms;
}

export async function run(bench: Bench): Promise<Figure[]> {
  const { scale, threads } = bench.options;
  const side = Math.max(64, Math.round(256 * Math.sqrt(scale)));
  const bodies = Math.max(10, Math.round(50 * scale));
  const small = Math.round(side / Math.sqrt(10));
  const cases = [
    [side, bodies],
    [side, 0],
    [small, Math.round(bodies / 10)],
    [small, 0],
  ];
  const [unit, ...times] = await bench.best(
    bench.yardstick,
    ...cases.map(
      ([cells, count]) =>
        () =>
          bench.alone(timePond, cells, count, threads),
    ),
  );
  const rows = cases.map(([cells, count], index) => [`${cells}²`, count, times[index]]);
  bench.sheets.push({ title: "Water", rows: [["cells", "bodies", "ms"], ...rows] });
  return [
    { what: `water of ${side}² with ${bodies} bodies`, value: times[0] / unit, unit: "pyramid steps", atMost: 0.5 },
    { what: "ten times the cells and bodies", value: times[0] / times[2], unit: "×", atMost: 13 },
    { what: "ten times the cells alone", value: times[1] / times[3], unit: "×", atMost: 13 },
  ];
}
