// What the benchmarks of emitters, liquid and sand share.
import type { World } from "@trunnion/core";
import { createWorld } from "@trunnion/standard";
import type { Bench, Figure } from "./bench.js";
import { timeSteps } from "./clock.js";

const SPACING = 0.05;

export interface Timing {
  readonly ms: number;
  readonly points: number;
  /** The mean over the timed steps. */
  readonly substeps: number;
}

function channel(length: number, width: number): World {
  const world = createWorld();
  const wall = (position: number[], halfExtents: number[]) =>
    ({ position, shape: { type: "box", halfExtents }, friction: 0 }) as const;
  const ends = [-0.1, length + 0.1].map((x) => wall([x, 2, width / 2], [0.1, 2, width]));
  const sides = [-0.1, width + 0.1].map((z) => wall([length / 2, 2, z], [length, 2, 0.1]));
  world.addBody({ type: "static", colliders: [{ shape: { type: "plane" } }, ...ends, ...sides] });
  return world;
}

/** The first second of a column 1 m long and high. More points make it wider, so the flow stays the same. */
export function timeCollapse(type: "liquid" | "sand", count: number): Timing {
  const width = SPACING * Math.ceil(count / 400);
  const world = channel(4, width);
  const column = world.addObject({ type, region: { min: [0, 0, 0], max: [1, 1, width] }, spacing: SPACING });
  const start = world.snapshot();
  for (let step = 0; step < 5; step++) world.step();
  world.restore(start);
  const steps = 60;
  let substeps = 0;
  const step = (): void => {
    world.step();
    substeps += (column.substepsTaken as number) / steps;
  };
  const ms = timeSteps(step, { warmup: 0, steps });
  if (!(column.positions as Float64Array).some((x, i) => i % 3 === 0 && x > 1.5)) throw new Error("it did not flow");
  return { ms, points: column.pointCount as number, substeps };
}

/** Times a task at the count of a goal, and at another that is ten times more or fewer. */
export async function judge(
  bench: Bench,
  task: (count: number) => Timing,
  counts: [number, number],
  goal: Pick<Figure, "what" | "atMost">,
): Promise<Figure[]> {
  const timings: Timing[] = [];
  const [unit, ...times] = await bench.best(
    bench.yardstick,
    ...counts.map((count, index) => async () => {
      timings[index] = await bench.alone(task, count * bench.options.scale);
      return timings[index].ms;
    }),
  );
  const rows = timings.map(({ points, substeps }, index) => [points, substeps, times[index]]);
  bench.sheets.push({ title: goal.what, rows: [["points", "substeps", "ms"], ...rows] });
  const [small, large] = rows.sort((a, b) => a[0] - b[0]).map(([points, substeps, ms]) => ms / substeps / points);
  return [
    { ...goal, value: times[0] / unit, unit: "pyramid steps" },
    { what: "a substep of ten times the points", value: (10 * large) / small, unit: "×", atMost: 13 },
  ];
}
