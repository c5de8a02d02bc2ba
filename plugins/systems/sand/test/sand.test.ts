import { expect, test } from "vitest";
import {
  along,
  block,
  centerOf,
  error,
  floored,
  lengthsOf,
  percentile,
  run,
  tank,
} from "../../../kits/particles/test/support.js";

const heap = (world, fields) => world.addObject({ type: "sand", ...fields });

test("a bed keeps its depth, and comes to rest", () => {
  const world = tank(0.5, 0.5, 1);
  const bed = heap(world, { region: block(0.5, 0.5, 0.5) });
  run(world, 120);
  expect(Math.abs(centerOf(bed.positions)[1] - 0.25)).toBeLessThan(0.025);
  expect(Math.max(...lengthsOf(bed.velocities))).toBeLessThan(0.01);
});

test("a box that is denser than the sand rests on top of it", () => {
  const world = tank(0.8, 0.8, 1);
  heap(world, { region: block(0.8, 0.3, 0.8) });
  const shape = { type: "box", halfExtents: [0.2, 0.1, 0.2] };
  const box = world.addBody({ position: [0.4, 0.42, 0.4], colliders: [{ shape, density: 2500 }] });
  run(world, 90);
  const settled = box.position[1];
  run(world, 90);
  expect(Math.abs(settled - 0.4)).toBeLessThan(0.05);
  expect(Math.abs(box.position[1] - settled)).toBeLessThan(0.001);
});

// By Mohr and Coulomb a free column stands up to 2 c tan(45° + φ/2) / ρ g, which is 0.5 m at 2200 Pa.
test.each([
  [0, false],
  [300, false],
  [3000, true],
])("with a cohesion of %i Pa, that a tower of 0.5 m stands is %s", (cohesion, stands) => {
  const world = floored(1);
  const tower = heap(world, { region: block(0.3, 0.5, 0.3), cohesion });
  run(world, 90);
  expect(centerOf(tower.positions)[1] > 0.8 * 0.25).toBe(stands);
});

test("a grain slides as far as Coulomb says", () => {
  const world = floored(0.4);
  const grain = heap(world, { positions: [0, 0.02575, 0], velocities: [3, 0, 0], friction: 0.4 });
  run(world, 60);
  expect(error(grain.positions[0], 9 / (2 * 0.4 * 9.81))).toBeLessThan(0.03);
});

test("no sheet of grains stays standing against a smooth wall", () => {
  const world = tank(4, 0.25, 1);
  const grains = heap(world, { region: block(0.4, 1.6, 0.25) });
  run(world, 180);
  expect(Math.max(...along(grains.positions, 1)) - percentile(grains.positions, 1, 0.95)).toBeLessThan(0.3);
});

test.each([{ frictionAngle: 32 }, { frictionAngle: -0.1 }, { cohesion: -1 }])("%j is refused", (fields) => {
  expect(() => heap(floored(), fields)).toThrow(Object.keys(fields)[0]);
});
