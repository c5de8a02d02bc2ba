import { listPlugins } from "trunnion";
import { describe, expect, test } from "vitest";
import { box, column, distance, floor, G, makeWorld, run, SOLVERS } from "./position-support.js";

const INTEGRATORS = listPlugins()
  .filter(({ slot }) => slot === "integrator")
  .map(({ name }) => name);

describe.each(SOLVERS)("%s", (solver) => {
  test.each(INTEGRATORS)("holds a block on a slope of 20° for 5 s under %s", (integrator) => {
    const block = { name: "block", position: [0, 0.2, 0], colliders: box([0.5, 0.2, 0.5]) };
    const gravity = [G * Math.sin(Math.PI / 9), -G * Math.cos(Math.PI / 9), 0];
    const world = makeWorld({ solver, integrator }, { gravity, bodies: [floor, block] });
    expect(run(world, 5, () => distance(world.body("block").position, block.position))).toBeLessThan(0.02);
  });
});

test("under avbd, five cubes that fall on one another end as a column", () => {
  const cubes = column(5);
  const lifted = cubes.map(({ position: [x, y, z], ...cube }) => ({ ...cube, position: [x, 1.4 * y, z] }));
  const world = makeWorld({ solver: "avbd" }, { bodies: [floor, ...lifted] });
  run(world, 3);
  expect(distance(world.body("cube-4").position, cubes[4].position)).toBeLessThan(0.05);
});
