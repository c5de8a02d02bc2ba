import { createWorld } from "@trunnion/standard";
import type { Bench, Figure } from "../harness/bench.js";
import { timeSteps } from "../harness/clock.js";

export const description = "a braced block of 20,000 beams that stands on the ground, in the substeps that it chooses";

const STIFFNESS = 1e6;
const MASS = 1;
const CELL = 0.25;

/** Three edges and three diagonals from each node, which make every cell rigid. */
const BRACES = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
  [1, 1, 0],
  [0, 1, 1],
  [1, 0, 1],
];

export function timeBlock(side: number): { ms: number; beams: number; substeps: number } {
  const cells = Array.from({ length: side * side * side }, (_, i) =>
    [i, i / side, i / (side * side)].map((x) => Math.floor(x) % side),
  );
  const nodes = cells.map(([x, y, z]) => ({ position: [CELL * x, CELL * y + 0.02, CELL * z], mass: MASS }));
  const beams = cells.flatMap((cell, a) =>
    BRACES.filter((brace) => brace.every((step, axis) => cell[axis] + step < side)).map(([x, y, z]) => ({
      ...{ a, b: a + x + side * (y + side * z) },
      ...{ stiffness: STIFFNESS, yield: 2000, strength: 3000 },
    })),
  );
  const world = createWorld();
  world.addBody({ type: "static", colliders: [{ shape: { type: "plane" } }] });
  const block = world.addObject({ type: "lattice", nodes, beams });
  const ms = timeSteps(() => world.step(), { warmup: 30, steps: 20 });
  const top = (block.positions as Float64Array)[3 * nodes.length - 2];
  if (!(Math.abs(top - CELL * (side - 1) - 0.02) < 0.01)) throw new Error("the block does not stand");
  return { ms, beams: beams.length, substeps: block.substepsNeeded as number };
}

export async function run(bench: Bench): Promise<Figure[]> {
  const side = Math.max(8, Math.round(16 * Math.cbrt(bench.options.scale)));
  const sizes = [side, side >> 1];
  const blocks: ReturnType<typeof timeBlock>[] = [];
  const [unit, large, small] = await bench.best(
    bench.yardstick,
    ...sizes.map((size, index) => async () => {
      blocks[index] = await bench.alone(timeBlock, size);
      return blocks[index].ms;
    }),
  );
  const rows = blocks.map(({ beams, substeps }, index) => [beams, substeps, [large, small][index]]);
  bench.sheets.push({ title: "Lattice", rows: [["beams", "substeps", "ms"], ...rows] });
  const perTenfold = (10 * (large / small) * blocks[1].beams) / blocks[0].beams;
  return [
    { what: "20,000 beams", value: large / unit, unit: "pyramid steps", atMost: 1 },
    { what: "ten times the beams", value: perTenfold, unit: "×", atMost: 13 },
  ];
}
