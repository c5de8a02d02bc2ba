import { createWorld, loadScene } from "trunnion";
import { expect, test } from "vitest";

const ball = (name, position, more = {}) => ({
  name,
  position,
  mass: 1,
  colliders: [{ shape: { type: "sphere", radius: 0.1 } }],
  ...more,
});
const weightless = (config = {}) => createWorld({ gravity: [0, 0, 0], sleep: false, dt: 0.01, substeps: 1, ...config });
const run = (world, steps: number) => {
  for (let step = 0; step < steps; step++) world.step();
};
const close = (values, digits = 9) => values.map((value) => expect.closeTo(value, digits));

test.each([
  ["explicit-euler", -1.40884698],
  ["implicit-euler", -0.52086653],
  ["semi-implicit-euler", -0.80938482],
  ["improved-euler", -0.83095442],
  ["midpoint", -0.83095442],
  ["rk4", -0.83907546],
  ["verlet", -0.83679493],
  ["leapfrog", -0.83679493],
  ["velocity-verlet", -0.83679493],
])("under %s a body on a spring follows that method's recurrence", (integrator, offset) => {
  const world = weightless({ integrator });
  const body = world.addBody(ball("ball", [6, 0, 0]));
  world.addObject({ type: "spring", b: body, stiffness: 100, length: 5 });
  run(world, 100);
  expect(body.position[0] - 5).toBeCloseTo(offset, 7);
});

test("a damper between two bodies follows the closed form and keeps their momentum", () => {
  const world = weightless({ integrator: "rk4" });
  const [a, b] = [ball("a", [0, 0, 0]), ball("b", [3, 0, 0], { velocity: [1, 0, 0] })].map((d) => world.addBody(d));
  const spring = world.addObject({ type: "spring", a: "a", b: "b", stiffness: 13, damping: 1 });
  expect(spring.length).toBe(3);
  run(world, 100);
  // With a reduced mass of 1/2, x'' + 2x' + 26x = 0.
  expect(spring.extension).toBeCloseTo((Math.exp(-1) * Math.sin(5)) / 5, 7);
  expect(a.velocity[0] + b.velocity[0]).toBeCloseTo(1, 12);
});

test("an anchor off the centre gives torque, to fourth order about a fixed axis", () => {
  const spinAfter = (substeps: number) => {
    const world = weightless({ integrator: "rk4", dt: 0.1, substeps });
    const body = world.addBody(ball("ball", [0, 0, 0], { inertia: [1, 1, 1, 0, 0, 0] }));
    const anchors = { anchorA: [1, 4, 0], anchorB: [1, 0, 0] };
    const spring = world.addObject({ type: "spring", b: body, ...anchors, stiffness: 3, length: 2 });
    run(world, 10);
    const energy = Math.hypot(...body.velocity, ...body.angularVelocity) ** 2 + 3 * spring.extension ** 2;
    expect(energy).toBeCloseTo(12, 2);
    return body.angularVelocity[2];
  };
  const [coarse, middle, fine] = [2, 4, 8].map(spinAfter);
  expect(Math.log2(Math.abs((coarse - middle) / (middle - fine)))).toBeCloseTo(4, 0);
});

test("a hanging body sleeps at mg/k, and wakes when its spring changes or goes", () => {
  const world = createWorld();
  const body = world.addBody(ball("ball", [0, -1, 0]));
  const spring = world.addObject({ type: "spring", b: body, stiffness: 100, damping: 20 });
  for (const change of [() => Object.assign(spring, { stiffness: 200 }), () => world.removeObject(spring)]) {
    run(world, 200);
    expect(body.sleeping).toBe(true);
    expect(spring.extension).toBeCloseTo(9.81 / spring.stiffness, 3);
    change();
    expect(body.sleeping).toBe(false);
  }
});

test("it survives a snapshot and a scene, moves to another body, and goes with that body", () => {
  const world = weightless();
  const [a, b, c] = ["a", "b", "c"].map((name, i) => world.addBody(ball(name, [i, 0, 0], { velocity: [0, i, 0] })));
  const spring = world.addObject({ type: "spring", name: "coil", a, b, anchorB: [1, 0.1, 0], stiffness: 50 });
  run(world, 10);
  const restored = weightless();
  restored.restore(world.snapshot());
  const loaded = loadScene(JSON.parse(JSON.stringify(world.toScene())));
  for (const each of [world, restored, loaded]) run(each, 20);
  expect(restored.hash()).toBe(world.hash());
  expect(loaded.object("coil").anchorB).toEqual(close(spring.anchorB));

  const { anchorA, anchorB } = spring;
  expect(spring.draw()).toMatchObject([{ kind: "lines", vertices: Float64Array.of(...anchorA, ...anchorB) }]);
  spring.b = c;
  expect(spring.anchorB).toEqual(close(anchorB));
  world.removeBody(b);
  expect(spring.removed).toBe(false);
  world.removeBody(c);
  expect(spring.removed).toBe(true);
});

test("bad springs are refused by name, and change nothing", () => {
  const world = weightless();
  world.addBody(ball("ball", [0, 0, 0]));
  const hash = world.hash();
  const add = (more) => () => world.addObject({ type: "spring", b: "ball", stiffness: 1, ...more });
  expect(add({ a: "ball" })).toThrow(/b: a spring needs two/);
  expect(add({ a: "bal" })).toThrow(/a: /);
  expect(add({ stiffness: -1 })).toThrow(/stiffness: /);
  expect(add({ anchorB: [0, 1e9, 0] })).toThrow(/anchorB: /);
  expect(world.hash()).toBe(hash);
});

test("under implicit Euler a very stiff spring swings a body as a rod would", () => {
  const world = createWorld({ integrator: "implicit-euler", substeps: 1, sleep: false });
  const body = world.addBody(ball("ball", [1.1, 0, 0]));
  const spring = world.addObject({ type: "spring", b: body, anchorB: [1, 0, 0], stiffness: 1e8 });
  let lowest = 0;
  for (let step = 0; step < 120; step++) {
    world.step();
    expect(Math.abs(spring.extension)).toBeLessThan(1e-5);
    expect(Math.hypot(...body.velocity) ** 2 / 2 + 9.81 * body.position[1]).toBeLessThan(0);
    lowest = Math.min(lowest, body.position[1]);
  }
  expect(lowest).toBeCloseTo(-1.1, 2);
});
