import { tetrahedralize } from "@trunnion/elasticity";
import { createWorld } from "@trunnion/standard";
import type { Bench, Figure } from "../harness/bench.js";
import { timeSteps } from "../harness/clock.js";

export const description = "a block of 5,000 tetrahedra (10 cm cells, 1 MPa) on the ground, with the default settings";

const CELL = 0.1;

export function timeSolid(cells: number[]): { ms: number; substeps: number } {
  const [x, y, z] = cells.map((count) => (CELL * count) / 2);
  const mesh = tetrahedralize({ type: "box", halfExtents: [x, y, z] }, Math.max(...cells));
  const world = createWorld();
  world.addBody({ type: "static", position: [0, -y, 0], colliders: [{ shape: { type: "plane" } }] });
  const block = world.addObject({ type: "soft-body", ...mesh, youngsModulus: 1e6 });
  const ms = timeSteps(() => world.step(), { warmup: 30, steps: 20 });
  if (!(Math.abs((block.volume as number) / (8 * x * y * z) - 1) < 0.01)) throw new Error("the block does not stand");
  return { ms, substeps: block.substeps as number };
}

export async function run(bench: Bench): Promise<Figure[]> {
  const height = Math.max(1, Math.round(10 * bench.options.scale));
  const sizes = [
    [10, height, 10],
    [20, height, 50],
  ];
  const substeps: number[] = [];
  const [unit, small, large] = await bench.best(
    bench.yardstick,
    ...sizes.map((cells, index) => async () => {
      const solid = await bench.alone(timeSolid, cells);
      substeps[index] = solid.substeps;
      return solid.ms;
    }),
  );
  const rows = sizes.map(([x, y, z], index) => [5 * x * y * z, substeps[index], [small, large][index]]);
  bench.sheets.push({ title: "Soft body", rows: [["tetrahedra", "substeps", "ms"], ...rows] });
  const perSubstep = large / substeps[1] / (small / substeps[0]);
  return [
    { what: "5,000 tetrahedra", value: small / unit, unit: "pyramid steps", atMost: 1 },
    { what: "ten times the tetrahedra, per substep", value: perSubstep, unit: "×", atMost: 13 },
  ];
}
