import { createWorld } from "@trunnion/standard";
import type { Bench, Figure } from "../harness/bench.js";
import { timeSteps } from "../harness/clock.js";

export const description = "2,000 hairs of 16 points, with bending, on a turning head, in 2 substeps";

const POINTS = 16;
const LINK = 0.02;

export function timeHair(count: number, steps: number): number {
  const world = createWorld();
  const colliders = [{ shape: { type: "sphere", radius: 0.1 } as const }];
  const body = world.addBody({ type: "kinematic", angularVelocity: [0, 2, 0], colliders });
  const hairs = Array.from({ length: count }, (_, hair) => hair);
  const vertices = hairs.flatMap((hair) => {
    const up = hair / count;
    const out = Math.sqrt(1 - up * up);
    const radii = Array.from({ length: POINTS }, (_, point) => 0.1 + LINK * point);
    return radii.flatMap((r) => [r * out * Math.cos(2.4 * hair), r * up, r * out * Math.sin(2.4 * hair)]);
  });
  const hair = world.addObject({
    type: "strand",
    vertices,
    counts: hairs.map(() => POINTS),
    ties: [{ body, points: hairs.flatMap((index) => [POINTS * index, POINTS * index + 1]) }],
    ...{ density: 1e-4, radius: 0.001, bending: 1e-7, damping: 2, substeps: 2 },
  });
  const ms = timeSteps(() => world.step(), { warmup: 2 * steps, steps });
  const reach = 1.02 * (0.1 + LINK * (POINTS - 1));
  if (!(hair.positions as Float64Array).every((x) => Math.abs(x) < reach)) throw new Error("the hair has stretched");
  return ms;
}

export async function run(bench: Bench): Promise<Figure[]> {
  const count = Math.ceil(2000 * bench.options.scale);
  const [ours, tenth, unit] = await bench.best(
    () => bench.alone(timeHair, count, 20),
    () => bench.alone(timeHair, Math.ceil(count / 10), 20),
    bench.yardstick,
  );
  return [
    { what: "2,000 strands", value: ours / unit, unit: "pyramid steps", atMost: 1 },
    { what: "2,000 strands against 200", value: ours / tenth, unit: "×", atMost: 13 },
  ];
}
