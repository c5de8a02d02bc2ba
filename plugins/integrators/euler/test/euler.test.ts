import { explicitEuler, implicitEuler, semiImplicitEuler } from "@trunnion/euler";
import { expect, test } from "vitest";
import { motionOf, run, testIntegrator } from "./support.js";

testIntegrator(explicitEuler, { x: -1.40884698, lead: -1, orbits: 1, end: 0.144 });
testIntegrator(semiImplicitEuler, { x: -0.80938482, lead: 1, orbits: 10, peak: 0.0148 });
testIntegrator(implicitEuler, { x: -0.52086653, lead: 1, orbits: 1, end: -0.64 });

const h = 1 / 60;

test("implicit Euler takes two evaluations under constant acceleration", () => {
  const fall = (plugin) =>
    run(
      plugin,
      motionOf([1, 2, 3], [4, 5, 6], () => [0, -9.81, 0]),
      h,
      50,
    );
  expect(fall(implicitEuler).position).toEqual(fall(semiImplicitEuler).position);
  expect(fall(implicitEuler).evaluations).toBe(100);
});

test.each([1, 1e2, 1e4, 1e6])("implicit Euler takes the backward step of a damped spring at ωh = %d", (z) => {
  const [k, c] = [(z / h) ** 2, 7];
  const { velocity } = run(
    implicitEuler,
    motionOf([1001], [2], ([x], [v]) => [-k * (x - 1000) - c * v]),
    h,
    1,
  );
  expect(velocity[0]).toBeCloseTo((2 - h * k) / (1 + h * c + h * h * k), 7);
});

/** Unit masses in a plane, joined in a line from the origin by springs of length 1. */
function chain(links: number, stiffness: number) {
  const start = Array.from({ length: 2 * links }, (_, i) => (i % 2 ? 0 : i / 2 + 1));
  return motionOf(
    start,
    start.map(() => 0),
    (x) => {
      const a = start.map((_, i) => (i % 2 ? -9.81 : 0));
      for (let i = 0; i < x.length; i += 2) {
        const d = [0, 1].map((k) => x[i + k] - (x[i + k - 2] ?? 0));
        for (const k of [0, 1]) {
          const pull = stiffness * (1 - 1 / Math.hypot(...d)) * d[k];
          a[i + k] -= pull;
          if (i > 0) a[i + k - 2] += pull;
        }
      }
      return a;
    },
  );
}

test.each([1e4, 1e7, 1e10])("implicit Euler swings a chain of stiffness %d without gaining energy", (stiffness) => {
  const motion = chain(8, stiffness);
  let [lowest, highestEnergy] = [0, -Infinity];
  run(implicitEuler, motion, h, 120, () => {
    const heights = motion.position.reduce((sum, y, i) => sum + (i % 2) * y, 0);
    highestEnergy = Math.max(highestEnergy, Math.hypot(...motion.velocity) ** 2 / 2 + 9.81 * heights);
    lowest = Math.min(lowest, motion.position[15]);
  });
  expect(highestEnergy).toBeLessThan(0);
  expect(lowest).toBeLessThan(-7.5);
  expect(lowest).toBeGreaterThan(-8.2);
});

test("implicit Euler stops at a jump in the force, and a bad coordinate spoils no other", () => {
  const stuck = run(
    implicitEuler,
    motionOf([0], [0.01], (_, [v]) => [-5 * Math.sign(v)]),
    h,
    1,
  );
  expect(Math.abs(stuck.velocity[0])).toBeLessThan(1e-3);
  const mixed = run(
    implicitEuler,
    motionOf([1, Number.NaN], [0, 0], ([x, y]) => [-100 * x, y]),
    0.01,
    100,
  );
  expect(mixed.position[0]).toBeCloseTo(-0.52086653, 7);
});
