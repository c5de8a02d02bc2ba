import { createWorld } from "trunnion";
import { expect, test } from "vitest";
import { hashedUniform } from "../../../kits/particles/src/hashed.js";
import {
  block,
  centerOf,
  error,
  floored,
  lengthsOf,
  mean,
  periodOf,
  record,
  run,
  tank,
  times,
} from "../../../kits/particles/test/support.js";
import { SLOSHING_PERIOD, slosh } from "./experiments.js";

test("a column settles at the depth of its volume, comes to rest, and stays", () => {
  const world = tank(0.8, 0.2);
  const water = world.addObject({ type: "liquid", region: block(0.4, 0.8, 0.2), spacing: 0.025 });
  for (const seconds of [10, 50]) {
    run(world, 60 * seconds);
    expect(error(centerOf(water.positions)[1], 0.2)).toBeLessThan(0.02);
    expect(Math.max(...lengthsOf(water.velocities))).toBeLessThan(0.02);
  }
}, 300_000);

test("a tank sloshes at Lamb's period", () => {
  expect(error(periodOf(slosh(0.025, 3.6)), SLOSHING_PERIOD)).toBeLessThan(0.05);
});

test.each([300, 600])("a box of density %i floats at Archimedes' depth", (density) => {
  const world = tank(0.8, 0.8);
  const shape = { type: "box", halfExtents: [0.2, 0.1, 0.2] };
  const box = world.addBody({ position: [0.4, 0.52, 0.4], colliders: [{ shape, density }] });
  world.addObject({ type: "liquid", region: block(0.8, 0.4, 0.8) });
  run(world, 240);
  const draft = (0.2 * density) / 1000;
  // The box covers a quarter of the tank, and raises the level by that share of its draft.
  const level = 0.4 + draft / 4;
  const height = mean(record(world, 1, () => box.position[1]).map(([, y]) => y));
  expect(Math.abs(height - (level - draft + 0.1))).toBeLessThan(0.01);
});

test("a weightless drop rings at Rayleigh's period", () => {
  const [spacing, surfaceTension] = [0.01, 1];
  const cube = times(14 ** 3, (i) => [i, i / 14, i / 196].map((k) => ((Math.floor(k) % 14) - 6.5) * spacing));
  const ball = cube.filter((point) => Math.hypot(...point) < 6.2 * spacing).flat();
  // So gentle a motion would not melt a lattice.
  const positions = ball.map((x, i) => x + 0.8 * spacing * (hashedUniform(1, i, 0) - 0.5));
  const world = createWorld({ gravity: [0, 0, 0] });
  const drop = world.addObject({ type: "liquid", positions, spacing, surfaceTension, eddyViscosity: 0.05, damping: 5 });
  run(world, 90);
  const stretch = (x: number, i: number) => (i % 3 === 0 ? x : -x / 2);
  drop.damping = 0;
  drop.velocities = drop.positions.map(stretch);
  const shape = record(world, 2.8, () => drop.positions.reduce((sum, x, i) => sum + x * stretch(x, i), 0));
  const cubedRadius = (drop.pointCount * spacing ** 3 * 3) / (4 * Math.PI);
  const period = 2 * Math.PI * Math.sqrt((1000 * cubedRadius) / (8 * surfaceTension));
  expect(error(periodOf(shape), period)).toBeLessThan(0.1);
});

test("a puddle is twice the capillary length deep", () => {
  const [world, surfaceTension] = [floored(0), 8];
  const puddle = world.addObject({
    type: "liquid",
    region: block(0.2, 0.06, 0.2),
    spacing: 0.01,
    surfaceTension,
    damping: 3,
  });
  run(world, 90);
  expect(error(centerOf(puddle.positions)[1], Math.sqrt(surfaceTension / 9810))).toBeLessThan(0.1);
});

test("a viscous puddle spreads as Huppert says", () => {
  const [viscosity, volume] = [0.05, 0.6 * 0.2 * 0.6];
  const world = floored(0);
  const region = { min: [-0.3, 0, -0.3], max: [0.3, 0.2, 0.3] };
  const syrup = world.addObject({ type: "liquid", region, spacing: 0.025, viscosity });
  run(world, 180);
  // Huppert (1982). The depth goes as the cube root of 1 - r² / R², so the mean of r² is 3/7 of R².
  const radius = 0.894 * ((9.81 * volume ** 3 * world.time) / (3 * viscosity)) ** (1 / 8);
  const squares = syrup.positions.reduce((sum, x, i) => (i % 3 === 1 ? sum : sum + x * x), 0) / syrup.pointCount;
  expect(error(Math.sqrt((7 * squares) / 3), radius)).toBeLessThan(0.05);
});
