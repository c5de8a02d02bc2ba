import { describe, expect, test } from "vitest";
import { box, column, distance, floor, G, makeWorld, run, SOLVERS } from "./position-support.js";

/** 2 kg on an upright slider. */
function sag(config, terms) {
  const world = makeWorld(config, {
    bodies: [{ name: "load", mass: 2 }],
    joints: [{ type: "prismatic", b: "load", anchor: [0, 0, 0], axis: [0, 1, 0], ...terms }],
  });
  run(world, Math.max(2, 150 * world.config.dt));
  return -world.body("load").position[1];
}

describe("stiffness", () => {
  const spring = { motor: { target: 0, stiffness: 200, damping: 40 } };
  const hooke = (2 * G) / 200;

  test.each([
    [30, 4],
    [60, 1],
    [120, 1 / 4],
  ])("at %i Hz a spring sags %f times m g / k under pbd, and once under the others", (rate, factor) => {
    expect(sag({ solver: "pbd", dt: 1 / rate }, spring) / hooke / factor).toBeCloseTo(1, 1);
    for (const solver of ["xpbd", "avbd"]) expect(sag({ solver, dt: 1 / rate }, spring) / hooke).toBeCloseTo(1, 4);
  });

  const stop = { limits: [0, 1], damping: 40 };

  test.each([1, 5])("xpbd's compliance gives a sag of m g c with %i iterations", (iterations) => {
    expect(sag({ solver: { use: "xpbd", compliance: 0.005, iterations } }, stop) / hooke).toBeCloseTo(1, 1);
  });

  test.each([1, 4])("pbd's stiffness k leaves (1 - k)ⁿ of the error after %i iterations", (iterations) => {
    const left = 0.9 ** iterations;
    const expected = (G * left) / (1 - left) / 480 ** 2;
    const found = sag({ solver: { use: "pbd", stiffness: 0.1, iterations } }, { limits: [0, 0] });
    expect(found / expected).toBeCloseTo(1, 3);
  });
});

describe.each(SOLVERS)("%s", (solver) => {
  test("a box that lands flat bounces to e² of its height, and does not turn", () => {
    const crate = { name: "crate", position: [0, 2.5, 0], colliders: box([0.5, 0.5, 0.5], { restitution: 0.8 }) };
    const world = makeWorld({ solver }, { bodies: [floor, crate] });
    run(world, 0.7);
    const height = run(world, 0.8, () => world.body("crate").position[1] - 0.5);
    expect(Math.abs(height / 2 - 0.64)).toBeLessThan(0.03);
    expect(Math.hypot(...world.body("crate").angularVelocity)).toBeLessThan(0.01);
  });

  const pendulum = (terms, joint = {}) => ({
    bodies: [{ name: "bob", position: [1, 0, 0], mass: 1, colliders: box([0.1, 0.1, 0.1]), ...terms }],
    joints: [{ type: "revolute", b: "bob", anchor: [0, 0, 0], axis: [0, 0, 1], ...joint }],
  });

  test.each([{ motor: { velocity: 0, maxForce: 12 } }, { friction: 12 }, { limits: [0, 1] }])(
    "%j holds a small weight level on a long arm",
    (joint) => {
      const world = makeWorld({ solver }, pendulum({}, joint));
      run(world, 1);
      expect(Math.abs(world.joints[0].position)).toBeLessThan(0.01);
      expect(world.joints[0].torque[2] / G).toBeCloseTo(1, 1);
    },
  );

  test("a body that is moved off its joint comes back without being flung", () => {
    const world = makeWorld({ solver }, pendulum({ position: [0, -1, 0] }));
    world.body("bob").position = [0, -3, 0];
    expect(run(world, 3, () => Math.hypot(...world.body("bob").velocity))).toBeLessThan(3.3);
    expect(distance(world.body("bob").position, [0, -1, 0])).toBeLessThan(0.1);
  });

  test("a hinge works on a body that is locked to its plane", () => {
    const lock = { translation: [false, false, true], rotation: [true, true, false] };
    const [free, locked] = [{}, { lock }].map((terms) => makeWorld({ solver }, pendulum(terms)));
    for (const world of [free, locked]) run(world, 0.5);
    expect(locked.joints[0].position).toBeLessThan(-1);
    expect(locked.joints[0].position).toBeCloseTo(free.joints[0].position, 3);
  });

  test.each([
    [0.7, 0],
    [1.5, 1],
  ])("a joint that can bear %f of its load leaves %i joints", (share, left) => {
    const world = makeWorld({ solver }, pendulum({ position: [0, -1, 0] }, { breakForce: share * G }));
    run(world, 0.3);
    expect(world.joints).toHaveLength(left);
  });

  test("a column goes on standing when it is swapped in and out, and then sleeps", () => {
    const cubes = column(3);
    const world = makeWorld({ solver: "impulses" }, { bodies: [floor, ...cubes] });
    run(world, 0.3);
    for (const next of [solver, "impulses", solver]) {
      world.configure({ solver: next });
      expect(run(world, 0.2, () => Math.hypot(...world.body("cube-2").velocity))).toBeLessThan(0.02);
    }
    world.configure({ sleep: true });
    run(world, 0.6);
    expect(world.body("cube-2").sleeping).toBe(true);
    expect(world.contacts(world.body("floor"))[0].force[1] / (3000 * G)).toBeCloseTo(1, 2);
  });
});
