import { createWorld } from "trunnion";
import { tetrahedralize } from "trunnion/kits";
import { expect, test } from "vitest";
import {
  along,
  barOf,
  cantilever,
  centerOf,
  cube,
  error,
  floored,
  run,
  sixfoldBar,
  speedOf,
  strainOf,
  times,
} from "./support.js";

test.each([
  [20, "five", barOf, 33.3e-3],
  [20, "six", sixfoldBar, 29.9e-3],
  [30, "five", barOf, 35.5e-3],
  [30, "six", sixfoldBar, 33.6e-3],
])("a bar of %i cubes, of %s tetrahedra each, sags as the direct solution does", (cells, _, meshOf, sag) => {
  const world = createWorld();
  const { tip } = cantilever(world, meshOf(cells), { damping: 36 });
  run(world, 25);
  expect(error(-tip(1), sag)).toBeLessThan(0.01);
});

const materials = [1e4, 1e5, 1e6, 1e7, 1e8].flatMap((modulus) => [0, 0.3, 0.49].map((ratio) => [modulus, ratio]));

test.each(materials)(
  "a cube of %f Pa and a ratio of %f falls, gains no energy and settles",
  (youngsModulus, poissonRatio) => {
    const world = floored();
    const body = world.addObject({ ...cube(1.2, 3), youngsModulus, poissonRatio });
    run(world, 30);
    const heights = times(240, () => {
      world.step();
      return centerOf(body)[1];
    });
    expect(Math.max(...heights)).toBeLessThan(1);
    expect(speedOf(body)).toBeLessThan(0.5);
    // Its own weight shortens it by ρ g L / 2 E on average.
    expect(error(body.volume, 0.064)).toBeLessThan(0.01 + (1 - 2 * poissonRatio) * (2500 / youngsModulus));
  },
);

test.each(materials)(
  "a cube of %f Pa and a ratio of %f recovers from flat, with no damping",
  (youngsModulus, poissonRatio) => {
    const world = createWorld({ gravity: [0, 0, 0] });
    const body = world.addObject({ ...cube(0, 3), youngsModulus, poissonRatio });
    body.positions = body.positions.map((x, i) => (i % 3 === 1 ? 0 : x));
    run(world, 30 + Math.round(60_000 / Math.sqrt(youngsModulus)));
    expect(strainOf(body)).toBeLessThan(0.02);
    expect(error(body.volume, 0.064)).toBeLessThan(0.01);
  },
);

test("a dozen balls heap up in a tub, and stay apart", () => {
  const world = floored();
  for (const [x, z] of [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
  ]) {
    world.addBody({
      type: "static",
      position: [1.4 * x, 0, 1.4 * z],
      colliders: [{ shape: { type: "box", halfExtents: [1, 5, 1] } }],
    });
  }
  const mesh = tetrahedralize({ type: "sphere", radius: 0.18 }, 5);
  const balls = times(12, (k) => {
    const place = [0.15 * Math.cos(2.4 * k), 0.3 + 0.4 * k, 0.15 * Math.sin(2.4 * k)];
    return world.addObject({
      type: "soft-body",
      ...mesh,
      vertices: mesh.vertices.map((x, i) => x + place[i % 3]),
      damping: 1,
    });
  });
  run(world, 240);
  const centers = balls.map((ball) => centerOf(ball));
  const gaps = centers.flatMap((a, i) => centers.slice(0, i).map((b) => Math.hypot(...a.map((x, k) => x - b[k]))));
  expect(Math.min(...gaps)).toBeGreaterThan(0.28);
  expect(Math.min(...balls.flatMap((ball) => along(ball.positions, 1)))).toBeGreaterThan(0);
  expect(Math.max(...balls.map(speedOf))).toBeLessThan(0.3);
});
