import { createWorld, loadScene } from "trunnion";
import { expect, test } from "vitest";

const ball = (more = {}) => ({ mass: 2, colliders: [{ shape: { type: "sphere", radius: 0.25 } }], ...more });
const weightless = () => createWorld({ gravity: [0, 0, 0], sleep: false, dt: 0.01, substeps: 1, integrator: "rk4" });
const run = (world, steps: number) => {
  for (let step = 0; step < steps; step++) world.step();
};
const close = (values, digits = 7) => values.map((value) => expect.closeTo(value, digits));

function after(steps: number, field, description) {
  const world = weightless();
  const body = world.addBody(description);
  world.addObject({ type: "field", ...field });
  run(world, steps);
  return body;
}

test("an attractor holds a circular orbit", () => {
  const field = { kind: "attractor", position: [1, 0, 0], strength: 8 };
  const body = after(100, field, ball({ position: [3, 0, 0], velocity: [0, 0, 2] }));
  expect(body.position).toEqual(close([1 + 2 * Math.cos(1), 0, 2 * Math.sin(1)]));
  expect(after(5, field, ball({ position: [1, 0, 0] })).velocity).toEqual([0, 0, 0]);
});

test("a vortex adds angular momentum at the rate of its strength", () => {
  const field = { kind: "vortex", position: [0, 7, 0], axis: [0, 5, 0], strength: 3 };
  const { position: r, velocity: v } = after(100, field, ball({ position: [2, 0, 0] }));
  expect([r[2] * v[0] - r[0] * v[2], v[1]]).toEqual(close([3, 0]));
});

test("drag follows its closed forms, and never throws a light body back", () => {
  const moving = ball({ velocity: [3, 0, 0] });
  expect(after(100, { kind: "drag", linear: 4 }, moving).velocity[0]).toBeCloseTo(3 * Math.exp(-2), 7);
  expect(after(100, { kind: "drag", quadratic: 4 }, moving).velocity[0]).toBeCloseTo(3 / 7, 6);
  expect(after(50, { kind: "drag", linear: 1e9 }, moving).velocity[0]).toBeCloseTo(0, 9);
});

test("wind pushes by cross-section", () => {
  const wind = { kind: "wind", velocity: [6, 0, 8] };
  const speed = (area: number) => 10 - 10 / (1 + (10 * 1.2 * area) / (2 * 2));
  const along = (area: number) => close([0.6 * speed(area), 0, 0.8 * speed(area)], 5);
  expect(after(100, wind, ball()).velocity).toEqual(along(Math.PI / 16));
  // An ellipsoid with its Z axis, and then its X axis, turned into the wind.
  for (const [angle, area] of [
    [Math.atan2(6, 8), 0.1 * 0.2],
    [Math.atan2(-8, 6), 0.2 * 0.4],
  ]) {
    const colliders = [{ shape: { type: "sphere", radius: 0.1 }, scale: [1, 2, 4] }];
    const rotation = [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];
    expect(after(100, wind, ball({ colliders, rotation })).velocity).toEqual(along(Math.PI * area));
  }
});

test("a field acts on, and wakes, only the bodies in its region", () => {
  const world = createWorld({ gravity: [0, 0, 0] });
  const [inside, outside] = [0, 5].map((x) => world.addBody(ball({ position: [x, 0, 0] })));
  const sleeping = () => [inside.sleeping, outside.sleeping];
  run(world, 60);
  const region = { min: [-1, -1, -1], max: [1, 1, 1] };
  const field = world.addObject({ type: "field", kind: "wind", velocity: [0, 0, 0], region });
  expect(sleeping()).toEqual([false, true]);
  run(world, 60);
  field.velocity = [0, 5, 0];
  outside.wake();
  run(world, 5);
  expect([inside.velocity[1] > 0, outside.velocity[1]]).toEqual([true, 0]);
  inside.velocity = [0, 0, 0];
  field.region = { min: [4, 4, 4], max: [6, 6, 6] };
  outside.position = [5, 5, 5];
  field.density = 0;
  run(world, 60);
  expect(sleeping()).toEqual([true, true]);
  world.removeObject(field);
  expect(sleeping()).toEqual([true, false]);
  const backwards = { min: region.max, max: region.min };
  expect(() => world.addObject({ type: "field", kind: "drag", region: backwards })).toThrow(/region: min/);
});

test("fields survive a snapshot and a scene", () => {
  const world = weightless();
  const body = world.addBody(ball({ position: [1, 2, 3] }));
  world.addObject({ type: "field", kind: "vortex", position: [0, 0, 0], axis: [1, 1, 0], strength: 2 });
  world.addObject({ type: "field", kind: "wind", velocity: [4, 0, 0], region: { min: [0, 0, 0], max: [9, 9, 9] } });
  const restored = weightless();
  restored.restore(world.snapshot());
  const loaded = loadScene(JSON.parse(JSON.stringify(world.toScene())));
  for (const each of [world, restored, loaded]) run(each, 20);
  expect(restored.hash()).toBe(world.hash());
  expect(loaded.bodies[0].position).toEqual(close(body.position, 12));
});

const harmonic = { type: "field", name: "well", kind: "function", acceleration: ([x]) => [-x, 0, 0] };

test("a function sees trial states, comes back with its field, and must be given again in another world", () => {
  const world = weightless();
  const body = world.addBody(ball({ position: [1, 0, 0] }));
  const field = world.addObject(harmonic);
  const snapshot = world.snapshot();
  world.removeObject(field);
  world.restore(snapshot);
  run(world, 100);
  expect(body.position[0]).toBeCloseTo(Math.cos(1), 9);

  const other = weightless();
  other.restore(snapshot);
  expect(() => other.step()).toThrow(/cannot hold a field's function/);
  other.restore(snapshot);
  other.object("well").acceleration = harmonic.acceleration;
  run(other, 100);
  expect(other.hash()).toBe(world.hash());
});

test("a function that throws or gives NaN fails the step only once that is whole", () => {
  const world = weightless();
  const body = world.addBody(ball({ velocity: [1, 0, 0] }));
  const field = world.addObject({ ...harmonic, acceleration: () => [0, Number.NaN, 0] });
  expect(() => world.step()).toThrow(/acceleration\(\)\[1\]/);
  field.acceleration = () => world.removeBody(body);
  expect(() => world.step()).toThrow();
  expect(body.position).toEqual(close([0.02, 0, 0]));
});
