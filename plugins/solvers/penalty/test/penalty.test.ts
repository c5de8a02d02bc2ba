import { listPlugins, loadScene } from "trunnion";
import { expect, test } from "vitest";

const G = 9.81;
const BLOCK = { type: "box", halfExtents: [0.5, 0.25, 0.5] };
const BALL = { type: "sphere", radius: 0.25 };
const INTEGRATORS = listPlugins().flatMap(({ slot, name }) => (slot === "integrator" ? name : []));

function onFloor(body, material = {}, config = {}) {
  const { shape = BLOCK, ...fields } = body;
  const bodies = [
    { type: "static", colliders: [{ shape: { type: "plane" }, ...material }] },
    { position: [0, 0.25, 0], mass: 10, ...fields, colliders: [{ shape, ...material }] },
  ];
  const world = loadScene({ version: 1, sleep: false, bodies }, { solver: "penalty", ...config });
  return { world, body: world.bodies[1] };
}

function run(world, steps, each = () => {}) {
  for (let step = 0; step < steps; step++) {
    world.step();
    each();
  }
}

test("a block sinks by its weight over the stiffness of its four points", () => {
  const { world, body } = onFloor({}, {}, { solver: { use: "penalty", contactStiffness: 2e4 } });
  run(world, 60);
  expect((0.25 - body.position[1]) / ((10 * G) / 8e4)).toBeCloseTo(1, 2);
});

test("left to itself it sinks with the square of the substep, whatever its mass", () => {
  const sag = (mass, substeps) => {
    const { world, body } = onFloor({ mass }, {}, { substeps });
    run(world, 30);
    return 0.25 - body.position[1];
  };
  expect(sag(1e6, 8) / sag(1e-3, 16)).toBeCloseTo(4, 1);
});

test.each(INTEGRATORS)(
  "under %s a landing ends at rest on a slope, and reports the momentum that it took",
  (integrator) => {
    const gravity = [G * Math.sin(0.3), -G * Math.cos(0.3), 0];
    const { world, body } = onFloor({ position: [0, 0.26, 0], velocity: [0, -2, 0] }, {}, { integrator, gravity });
    let impulse = 0;
    run(world, 20, () => {
      impulse += (world.contacts()[0]?.force[1] ?? 0) / 60;
    });
    expect(impulse / (10 * (2 - gravity[1] / 3))).toBeCloseTo(1, 1);
    expect(Math.hypot(...body.velocity)).toBeLessThan(1e-4);
  },
);

test.each(["semi-implicit-euler", "explicit-euler", "rk4"])("under %s a ball rises to e² of its fall", (integrator) => {
  const { world, body } = onFloor({ shape: BALL, position: [0, 1.25, 0] }, { restitution: 0.8 }, { integrator });
  run(world, 30);
  let peak = 0;
  run(world, 30, () => {
    peak = Math.max(peak, body.position[1] - 0.25);
  });
  expect(Math.abs(peak - 0.64)).toBeLessThan(0.04);
});

test("a snapshot in the middle of a bounce has the same future", () => {
  const start = { shape: BALL, position: [0, 0.265, 0], velocity: [0, -1, 0] };
  const { world, body } = onFloor(start, { restitution: 0.7 });
  world.step();
  expect([body.position[1] < 0.25, body.velocity[1] < 0]).toEqual([true, true]);
  const copy = onFloor(start).world;
  copy.restore(world.snapshot());
  for (const each of [world, copy]) run(each, 2);
  expect(copy.hash()).toBe(world.hash());
  expect(body.velocity[1]).toBeGreaterThan(0.3);
});

test("a body that is put a metre from its joint comes back without an explosion", () => {
  const joints = [{ type: "weld", b: "b", anchor: [0, 0, 0] }];
  const world = loadScene({ version: 1, bodies: [{ name: "b", mass: 1 }], joints }, { solver: "penalty" });
  world.body("b").position = [1, 0, 0];
  run(world, 120, () => expect(Math.hypot(...world.body("b").velocity)).toBeLessThan(3));
  expect(Math.abs(world.body("b").position[0])).toBeLessThan(1e-3);
});

test.each([
  [{ friction: 15 }, 0],
  [{ damping: 1e4 }, -G / 1e4],
  [{ motor: { velocity: 0.5, maxForce: 20 } }, 0.5],
  [{ motor: { target: 0.1, stiffness: 1e12, damping: 1e10 } }, 0],
])("a slider with %j carries a weight at the speed %d", (terms, speed) => {
  const joints = [{ type: "prismatic", b: "b", anchor: [0, 0, 0], axis: [0, 1, 0], ...terms }];
  const scene = { version: 1, sleep: false, bodies: [{ name: "b", mass: 1 }], joints };
  const world = loadScene(scene, { solver: "penalty", integrator: "explicit-euler" });
  run(world, 90);
  expect(world.joints[0].velocity).toBeCloseTo(speed, 5);
  expect(world.joints[0].force[1]).toBeCloseTo(G, 3);
});

test("it takes over a resting body from another solver, and lets it sleep", () => {
  const { world, body } = onFloor({}, {}, { solver: "impulses", gravity: [3, -9, 0] });
  run(world, 10);
  world.configure({ solver: "penalty", sleep: true });
  run(world, 45);
  expect([body.sleeping, Math.abs(body.position[0]) < 1e-3]).toEqual([true, true]);
});
