import { createWorld } from "trunnion";
import { describe, expect, test } from "vitest";
import { along, block, centerOf, error, floored, run, tank, times } from "../../../kits/particles/test/support.js";
import { breakDam, MARTIN_MOYCE } from "./experiments.js";

const pour = (world, fields) => world.addObject({ type: "liquid", ...fields });
const cube = (half: number, density: number) => [{ shape: { type: "box", halfExtents: [half, half, half] }, density }];

test.each([0.025, 0.05])("at a spacing of %f a dam breaks as Martin and Moyce measured", (spacing) => {
  const front = breakDam(spacing);
  for (const [time, measured] of MARTIN_MOYCE) {
    const next = front.findIndex(([t]) => t > time);
    const [[t0, z0], [t1, z1]] = front.slice(next - 1);
    const ratio = (z0 + ((z1 - z0) * (time - t0)) / (t1 - t0)) / measured;
    expect(ratio).toBeGreaterThan(0.95);
    expect(ratio).toBeLessThan(1.2);
  }
});

test.each([0.3, 1.5])("a column %f m deep keeps its volume to 2%", (depth) => {
  const world = tank(0.3, 0.3);
  const water = pour(world, { region: block(0.3, depth, 0.3) });
  run(world, 120);
  expect(error(centerOf(water.positions)[1], depth / 2)).toBeLessThan(0.02);
});

test("a light box rises from the deep, and a heavy one sinks", () => {
  const world = tank(0.8, 0.4);
  const [light, heavy] = [300, 3000].map((density, i) =>
    world.addBody({ position: [0.2 + 0.4 * i, 0.3, 0.2], colliders: cube(0.1, density) }),
  );
  pour(world, { region: block(0.8, 0.6, 0.4) });
  run(world, 150);
  expect(light.position[1]).toBeGreaterThan(0.55);
  expect(heavy.position[1]).toBeLessThan(0.17);
});

test("a jet and the box that it strikes keep their momentum", () => {
  const world = createWorld({ gravity: [0, 0, 0] });
  const box = world.addBody({ position: [0.5, 0.1, 0.1], colliders: cube(0.15, 500) });
  const jet = pour(world, { region: block(0.2, 0.2, 0.2), velocities: times(64, () => [2, 0, 0]).flat() });
  run(world, 30);
  expect(box.velocity[0]).toBeGreaterThan(0.2);
  expect(error(box.mass * box.velocity[0] + 8 * centerOf(jet.velocities)[0], 16)).toBeLessThan(0.01);
});

test.each(["static", "kinematic"])("none leaks from a closed %s mesh", (type) => {
  const world = createWorld();
  const vertices = [0.5, 0, 0, -0.5, 0, 0, 0, 0.5, 0, 0, -0.5, 0, 0, 0, 0.5, 0, 0, -0.5];
  const indices = [0, 1].flatMap((x) => [2, 3].flatMap((y) => [4, 5].flatMap((z) => [x, y, z])));
  const spin = type === "kinematic" ? { angularVelocity: [0, 0, 2 * Math.PI] } : {};
  world.addBody({ type, ...spin, colliders: [{ shape: { type: "mesh", vertices, indices } }] });
  const region = { min: [-0.15, -0.15, -0.15], max: [0.15, 0.15, 0.15] };
  const water = pour(world, { region, velocities: times(216, () => [6, -15, 3]).flat() });
  run(world, 60);
  const [x, y, z] = [0, 1, 2].map((axis) => along(water.positions, axis).map(Math.abs));
  expect(Math.max(...times(216, (i) => x[i] + y[i] + z[i]))).toBeLessThan(0.5);
});

describe("the surface", () => {
  test("is closed, faces outwards and holds the liquid's volume", () => {
    const { vertices, indices } = pour(createWorld(), { region: block(1, 0.8, 0.6) }).surfaceMesh();
    const edges = new Set<string>();
    let volume = 0;
    for (let at = 0; at < indices.length; at += 3) {
      for (let k = 0; k < 3; k++) edges.add(`${indices[at + k]} ${indices[at + ((k + 1) % 3)]}`);
      const [a, b, c] = times(3, (k) => vertices.subarray(3 * indices[at + k]));
      for (let k = 0; k < 3; k++)
        volume += (a[k] * (b[(k + 1) % 3] * c[(k + 2) % 3] - b[(k + 2) % 3] * c[(k + 1) % 3])) / 6;
    }
    expect(edges.size).toBe(indices.length);
    expect([...edges].filter((edge) => !edges.has(edge.split(" ").reverse().join(" ")))).toEqual([]);
    expect(error(volume, 0.48)).toBeLessThan(0.05);
  });

  test("shows lone drops, however far apart, and nothing of no liquid", () => {
    const world = createWorld();
    const x = along(pour(world, { positions: [0, 0, 0, 5000, 0.01, 0.02] }).surfaceMesh().vertices, 0);
    expect([Math.round(Math.min(...x)) + 0, Math.round(Math.max(...x))]).toEqual([0, 5000]);
    expect(pour(world, {}).surfaceMesh().indices).toHaveLength(0);
  });
});

test("two liquids of the same stuff lie on each other", () => {
  const world = tank(0.3, 0.3);
  pour(world, { region: block(0.3, 0.2, 0.3) });
  const upper = pour(world, { region: { min: [0, 0.2, 0], max: [0.3, 0.4, 0.3] } });
  run(world, 30);
  expect(centerOf(upper.positions)[1]).toBeCloseTo(0.3, 1);
});

test.each([{ viscosity: -1 }, { surfaceTension: Number.NaN }, { eddyViscosity: "1" }, { look: "wet" }])(
  "%j is refused",
  (fields) => {
    expect(() => pour(floored(), fields)).toThrow(Object.keys(fields)[0]);
  },
);
