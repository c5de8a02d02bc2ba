import { loadScene } from "trunnion";
import { describe, expect, test } from "vitest";
import { energyOf, examples, totalsOf } from "../src/index.js";

const sceneOf = (name) => examples.find((example) => example.name === name).scene();

function simulate(name, seconds, config = {}, afterStep = (_world) => {}) {
  const world = loadScene(sceneOf(name), config);
  world.on("diverged", ({ body }) => expect.unreachable(`${body.name} diverged`));
  for (let step = 0; step < Math.round(seconds * 60); step++) {
    world.step();
    afterStep(world);
  }
  return world;
}

const moving = (world) => world.bodies.filter(({ type }) => type === "dynamic");
const distance = (a, b) => Math.hypot(...a.map((component, axis) => component - b[axis]));

test.each(examples)("$name is the same scene when saved as JSON", ({ scene }) => {
  expect(loadScene(JSON.parse(JSON.stringify(scene()))).hash()).toBe(loadScene(scene()).hash());
});

describe("each example shows what it says", () => {
  test("drop", () => {
    const heights = { ball: 0.5, crate: 0.5, barrel: 0.6, pill: 0.25 };
    for (const body of moving(simulate("drop", 5))) {
      expect(body.position[1]).toBeCloseTo(heights[body.name], 2);
      expect(body.sleeping).toBe(true);
    }
  });

  test.each(["stack", "pyramid", "heavy-box", "cards", "arch"])("%s", (name) => {
    const world = simulate(name, 2);
    for (const body of sceneOf(name).bodies)
      expect(distance(world.body(body.name).position, body.position)).toBeLessThan(0.05);
  });

  test("cradle", () => {
    // Just after the impact, which comes a quarter of a swing after the release.
    const speeds = moving(simulate("cradle", 0.6, { preset: "precise" })).map(({ velocity }) =>
      Math.hypot(...velocity),
    );
    expect(speeds[4]).toBeGreaterThan(0.9 * Math.sqrt(2 * 9.81 * (1 - Math.cos(0.6))));
    expect(Math.max(...speeds.slice(0, 4))).toBeLessThan(0.1);
  });

  test("billiards", () => {
    const start = loadScene(sceneOf("billiards"));
    const world = simulate("billiards", 1);
    const scattered = moving(world).filter(({ name, position }) => distance(position, start.body(name).position) > 0.1);
    expect(scattered.length).toBeGreaterThan(10);
    for (const { position } of moving(world)) expect(Math.abs(position[0]) < 1.27 && position[1] > 0.02).toBe(true);
    expect(energyOf(world)).toBeLessThan(energyOf(start));
  });

  test("bridge", () => {
    expect(simulate("bridge", 4).body("crate").position[1]).toBeGreaterThan(3);
  });

  test("dominoes", () => {
    expect(simulate("dominoes", 8).body("domino-19").position[1]).toBeCloseTo(0.06, 2);
  });

  test("gears", () => {
    expect(simulate("gears", 2).joint("axle-3").velocity).toBeCloseTo(-1, 2);
  });

  test("orbit", () => {
    const planet = simulate("orbit", 5, { integrator: "rk4" }).body("planet");
    expect(distance(planet.position, [2, 0, 0])).toBeLessThan(1e-3);
  });

  test("t-handle", () => {
    let [flips, up] = [0, true];
    simulate("t-handle", 10, {}, (world) => {
      const [x, , z] = world.body("handle").rotation;
      const stem = 1 - 2 * (x * x + z * z);
      if (up ? stem < -0.9 : stem > 0.9) [flips, up] = [flips + 1, !up];
    });
    expect(flips).toBeGreaterThanOrEqual(2);
  });

  test("terrain", () => {
    // The heights are nowhere below -0.3 m, and the bodies start at 5 m.
    for (const { position } of moving(simulate("terrain", 4))) {
      expect(position[1]).toBeGreaterThan(-0.3);
      expect(position[1]).toBeLessThan(4);
    }
  });

  test("everything", () => {
    const world = simulate("everything", 3);
    const kinds = (entries) => new Set(entries.map(({ type }) => type)).size;
    expect(kinds(world.bodies.flatMap(({ colliders }) => colliders.map(({ shape }) => shape)))).toBe(9);
    expect([kinds(world.bodies), kinds(world.joints), kinds(world.objects)]).toEqual([3, 10, 2]);
    for (const { position } of moving(world)) expect(position[1]).toBeGreaterThan(-1);
  });
});

test.each([
  ["orbit", 3, { integrator: "rk4" }, 1e-6],
  ["stiff-spring", 0.5, { integrator: "rk4", substeps: 32 }, 1e-6],
  ["pendulum", 2, { preset: "precise", substeps: 16 }, 1e-2],
  ["cradle", 1.9, { preset: "precise" }, 4e-2],
  ["gears", 1, { substeps: 16 }, 3e-3],
])("a fine run of %s follows its closed form", (name, seconds, config, tolerance) => {
  const world = simulate(name, seconds, config);
  for (const [body, pose] of Object.entries(examples.find((example) => example.name === name).exact(world.time))) {
    const { position, rotation } = world.body(body);
    expect(distance(position, pose.position)).toBeLessThan(tolerance);
    if (pose.rotation) expect(distance(rotation, pose.rotation)).toBeLessThan(tolerance);
  }
});

test.each(["orbit", "stiff-spring", "t-handle"])("%s keeps the totals that physics keeps", (name) => {
  const before = totalsOf(loadScene(sceneOf(name)));
  const after = totalsOf(simulate(name, 0.4, { integrator: "rk4", substeps: 32 }));
  expect(after.energy / before.energy).toBeCloseTo(1, 5);
  // The kernel solves for a tumbling body's spin to 3e-8 of itself, in each of the 768 substeps.
  const allowed = 768 * 3e-8 * Math.hypot(...before.angularMomentum);
  expect(distance(after.angularMomentum, before.angularMomentum)).toBeLessThanOrEqual(allowed);
});
