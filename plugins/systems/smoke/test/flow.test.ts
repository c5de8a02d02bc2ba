import { createWorld } from "trunnion";
import { describe, expect, test } from "vitest";
import { cavity, GHIA, STILL, square, vortex, walled } from "../../../../docs/plots/cases/smoke.js";
import { error, mean, run } from "../../../kits/points/test/support.js";

const G = 9.81;
const CUBE = { min: [-1, -1, -1], max: [1, 1, 1] };
const greatest = (numbers) => numbers.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

function cube(fields, config = {}) {
  const world = createWorld(config);
  return { world, air: world.addObject({ type: "smoke", region: CUBE, resolution: 12, ...fields }) };
}

describe("viscous flow", () => {
  test("the cavity at Re 100 matches Ghia's table", () => {
    const { u, v } = cavity();
    for (const [y, wanted] of GHIA.u) expect(Math.abs(u(y) - wanted)).toBeLessThan(0.01);
    for (const [x, wanted] of GHIA.v) expect(Math.abs(v(x) - wanted)).toBeLessThan(0.01);
  });

  test.each([0, 0.01, 0.05])("a vortex decays at the rate of a viscosity of %f", (viscosity) => {
    const [time, share] = vortex({ viscosity }, 120).at(-1);
    expect(error(share, Math.exp(-2 * Math.PI ** 2 * viscosity * time))).toBeLessThan(0.02);
  });

  test.each([0.1, 2])("a channel at a viscosity of %f has Poiseuille's parabola", (viscosity) => {
    const { world, air } = square({
      region: { min: [0, 0, 0], max: [4, 1, 1 / 16] },
      resolution: 64,
      viscosity,
      walls: { ...walled(STILL), minX: { velocity: [1, 0, 0] }, maxX: "open", minZ: "slip", maxZ: "slip" },
    });
    run(world, 150);
    for (const y of [0.1, 0.25, 0.5])
      expect(error(air.velocityAt([3, y, 0.01])[0], 6 * y * (1 - y))).toBeLessThan(0.015);
  });

  test.each([0.01, 0.3, 10])("at a viscosity of %f nothing outruns the lid", (viscosity) => {
    const { world, air } = cube({
      resolution: 8,
      viscosity,
      walls: { ...walled(STILL), maxY: { velocity: [1, 0, 0] } },
    });
    run(world, 90);
    expect(greatest(air.velocities)).toBeLessThan(1);
    expect(greatest(air.velocities)).toBeGreaterThan(0.2);
  });
});

test("a puff is carried 30 cells with nine tenths of its peak, and no new extremes", () => {
  const { world, air } = square({
    region: { min: [0, 0, 0], max: [2, 1 / 32, 1 / 32] },
    resolution: 64,
    walls: { ...walled("slip"), minX: { velocity: [1, 0, 0] }, maxX: "open" },
    velocities: () => [1, 0, 0],
    densities: ([x]) => Math.exp(-(((x - 0.5) / 0.15) ** 2)),
  });
  const before = mean([...air.densities]);
  run(world, 60);
  // The first-order scheme alone would leave 0.66.
  expect(air.densityAt([1.5, 0.01, 0.01])).toBeGreaterThan(0.9);
  expect(air.densities.every((value) => value >= 0 && value <= 1)).toBe(true);
  expect(error(mean([...air.densities]), before)).toBeLessThan(0.01);
});

test.each([1e-2, 1e-4, 1e-5])("no cell's outflow exceeds a tolerance of %f", (tolerance) => {
  const n = 13;
  const { world, air } = cube(
    {
      resolution: n,
      tolerance,
      walls: walled("slip"),
      velocities: ([x, y, z]) => [y * x + z, Math.sin(5 * x * y), z * z - y],
    },
    { dt: 1e-6 },
  );
  const speed = greatest(air.velocities);
  world.step();
  const [all, faces] = [air.velocities, n * n * (n + 1)];
  const outflows = Array.from({ length: n ** 3 }, (_, cell) => {
    const [i, j, k] = [cell % n, Math.floor(cell / n) % n, Math.floor(cell / n / n)];
    const [u, v, w] = [i + (n + 1) * (j + n * k), faces + i + n * (j + (n + 1) * k), 2 * faces + cell];
    return all[u + 1] - all[u] + all[v + n] - all[v] + all[w + n * n] - all[w];
  });
  expect(greatest(outflows) / speed).toBeLessThan(tolerance);
  expect(Math.abs(greatest(outflows) / speed - air.solve.residual)).toBeLessThan(4e-6);
  expect(air.solve.iterations).toBeLessThan(10);
});

describe("heat", () => {
  const ball = (value) => (point) => (Math.hypot(...point) < 0.25 ? value : 0);

  test.each([
    ["hot", { temperatures: ball(29.3) }, 0.1],
    ["heavy", { densities: ball(1), weight: 0.2 }, -0.2],
  ])("a %s ball of air starts at two thirds of its buoyancy", (_, fields, lightness) => {
    const { world, air } = cube({ resolution: 32, walls: walled("slip"), ...fields });
    run(world, 3);
    expect(error(air.velocityAt([0, 0, 0])[1], (2 / 3) * G * lightness * world.time)).toBeLessThan(0.02);
  });

  test("layered air in a closed box stays still", () => {
    const { world, air } = cube({ walls: walled("slip"), temperatures: ([, y]) => 100 + 50 * y });
    run(world, 60);
    expect(greatest(air.velocities)).toBeLessThan(1e-3);
  });

  test("heat and smoke fade at their rates", () => {
    const fields = { resolution: 4, temperatures: () => 10, densities: () => 1, cooling: 0.5, fading: 1 };
    const { world, air } = cube(fields, { gravity: [0, 0, 0] });
    run(world, 60);
    expect(error(air.temperatureAt([0, 0, 0]), 10 * Math.exp(-0.5))).toBeLessThan(0.01);
    expect(error(air.densityAt([0, 0, 0]), Math.exp(-1))).toBeLessThan(0.01);
  });

  test("a plume rises against any gravity, no faster than its buoyancy allows", () => {
    const sources = [{ position: [0, 0, -0.6], radius: 0.25, temperature: 100 }];
    const { world, air } = cube({ sources }, { gravity: [0, 0, -G] });
    run(world, 180);
    expect(air.densityAt([0, 0, 0.8])).toBeGreaterThan(0.3);
    expect(air.densityAt([0, 0.8, -0.6])).toBeLessThan(1e-3);
    expect(greatest(air.velocities)).toBeLessThan(Math.sqrt((2 * G * 100 * 2) / 293));
  });
});

test("confinement spins a vortex up, and leaves an even wind alone", () => {
  const left = (vorticity) => vortex({ viscosity: 0.01, vorticity }, 60).at(-1)[1];
  expect(left(2)).toBeGreaterThan(1.05 * left(0));
  const { world, air } = cube({ vorticity: 5, walls: { minX: { velocity: [1, 0, 0] } }, velocities: () => [1, 0, 0] });
  run(world, 30);
  expect(air.velocityAt([0.5, 0.2, 0.1])[0]).toBeCloseTo(1, 3);
});

describe("bodies", () => {
  const sheet = { type: "mesh", vertices: [-2, 0, -2, 2, 0, -2, 2, 0, 2, -2, 0, 2], indices: [0, 2, 1, 0, 3, 2] };

  test("a moving ball drives the potential flow of a dipole", () => {
    const { world, air } = cube({ resolution: 40, walls: walled("slip") });
    world.addBody({
      type: "kinematic",
      velocity: [0.1, 0, 0],
      colliders: [{ shape: { type: "sphere", radius: 0.3 } }],
    });
    world.step();
    const ahead = 0.1 * (0.3 / 0.45) ** 3;
    // A ball of whole cells, six to its radius, pushes as one that is a quarter of a cell larger.
    expect(error(air.velocityAt([0.45, 0, 0])[0], ahead)).toBeLessThan(0.15);
    expect(error(air.velocityAt([0, 0.45, 0])[0], -ahead / 2)).toBeLessThan(0.15);
  });

  test("a piston pushes a column of air at its own speed", () => {
    const { world, air } = cube({ walls: { ...walled("slip"), minX: "open", maxX: "open" } });
    const shape = { type: "box", halfExtents: [0.2, 2, 2] };
    world.addBody({ type: "kinematic", position: [-0.5, 0, 0], velocity: [1, 0, 0], colliders: [{ shape }] });
    run(world, 30);
    for (const x of [-0.9, 0, 0.9]) expect(air.velocityAt([x, 0.3, 0.3])[0]).toBeCloseTo(1, 2);
  });

  test.each([
    ["thin box", { shape: { type: "box", halfExtents: [2, 0.001, 2] } }, false],
    ["mesh", { shape: sheet }, false],
    ["mesh that is filtered out", { shape: sheet, group: 2 }, true],
  ])("whether a jet passes a %s", (_, collider, passes) => {
    const sources = [{ position: [0, -0.5, 0], radius: 0.25, velocity: [0, 10, 0] }];
    const { world, air } = cube({ sources, mask: 1 });
    world.addBody({ type: "static", rotation: [0, 0, 0.1, 1], colliders: [collider] });
    run(world, 45);
    expect(air.densityAt([0, 0.5, 0]) > 1e-6).toBe(passes);
  });

  test("a piston in a sealed box does not stall the solve", () => {
    const { world, air } = cube({ walls: walled("slip") });
    const shape = { type: "box", halfExtents: [0.2, 2, 2] };
    world.addBody({ type: "kinematic", velocity: [0.5, 0, 0], colliders: [{ shape }] });
    run(world, 30);
    expect(air.solve.residual).toBeLessThan(1e-4);
    expect(greatest(air.velocities)).toBeLessThan(0.6);
  });
});
