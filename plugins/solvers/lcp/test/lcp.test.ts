import fc from "fast-check";
import { loadScene } from "trunnion";
import { describe, expect, test } from "vitest";
import { Dantzig } from "../src/direct/dantzig.js";
import { Lemke } from "../src/direct/lemke.js";

const G = 9.81;
const FLOOR = { type: "static", colliders: [{ shape: { type: "plane" } }] };
const block = (position, fields = {}) => ({
  position,
  colliders: [{ shape: { type: "box", halfExtents: [0.5, 0.1, 0.5] } }],
  ...fields,
});
const range = (count) => Array.from({ length: count }, (_, i) => i);
const dot = (a, b) => a.reduce((sum, x, i) => sum + x * b[i], 0);

function simulate(scene, options, steps) {
  const world = loadScene({ version: 1, sleep: false, ...scene }, { solver: { use: "lcp", ...options } });
  for (let step = 0; step < steps; step++) world.step();
  return world;
}

describe("the pivoting methods", () => {
  // Small whole numbers make ties and dependent rows the rule.
  const whole = fc.integer({ min: -2, max: 2 });
  const rows = fc.array(
    fc.record({
      j: fc.array(whole, { minLength: 4, maxLength: 4 }),
      b: whole,
      lower: fc.constantFrom(0, -1, -Infinity),
      upper: fc.constantFrom(0, 0.5, Infinity),
    }),
    { minLength: 1, maxLength: 9 },
  );
  const matrixOf = (problem, diagonal) =>
    problem.map(({ j }, i) => problem.map((other, k) => dot(j, other.j) + (i === k ? diagonal : 0)));
  const forAll = (check) => fc.assert(fc.property(rows, check), { seed: 1, numRuns: 300 });

  test("Dantzig's meets every condition of a boxed problem", () =>
    forAll((problem) => {
      const A = matrixOf(problem, 1e-3);
      const dantzig = new Dantzig(9);
      dantzig.A.set(A.flat());
      for (const key of ["b", "lower", "upper"]) dantzig[key].set(problem.map((row) => row[key]));
      expect(dantzig.solve(problem.length)).toBe(true);
      problem.forEach(({ b, lower, upper }, i) => {
        const w = dot(A[i], dantzig.x) - b;
        expect(Math.min(Math.max(dantzig.x[i] - w, lower), upper)).toBeCloseTo(dantzig.x[i], 7);
      });
    }));

  test("Lemke's solves singular problems that have a solution", () =>
    forAll((problem) => {
      const M = matrixOf(problem, 0);
      const q = problem.map(({ j, b }) => dot(j, [1, -2, 0, 1]) + Math.max(b, 0));
      const lemke = new Lemke(9);
      lemke.M.set(M.flat());
      lemke.q.set(q);
      expect(lemke.solve(q.length)).toBe(true);
      for (const i of q.keys()) expect(Math.min(dot(M[i], lemke.z) + q[i], lemke.z[i])).toBeCloseTo(0, 9);
    }));

  test("Lemke's says so when there is no solution", () => {
    const lemke = new Lemke(2);
    lemke.M.set([1, -1, -1, 1]);
    lemke.q.set([-1, -1]);
    expect(lemke.solve(2)).toBe(false);
  });
});

describe.each(["pgs", "jacobi", "dantzig", "lemke"])("%s", (method) => {
  test.each([0.45, 0.55])("friction of 0.5 is as strong along a diagonal, on a gradient of %d", (gradient) => {
    const gravity = [gradient * Math.SQRT1_2 * G, -G, gradient * Math.SQRT1_2 * G];
    const [x, , z] = simulate({ gravity, bodies: [FLOOR, block([0, 0.1, 0])] }, { method }, 30).bodies[1].velocity;
    expect(Math.hypot(x, z)).toBeCloseTo(0.5 * G * Math.max(gradient - 0.5, 0), 2);
  });

  test("a block that slides across a slope curves down it", () => {
    // Where friction equals the pull downhill, speed plus downhill speed is constant.
    const bodies = [FLOOR, block([0, 0.1, 0], { velocity: [0, 0, 1] })];
    const [x, , z] = simulate({ gravity: [G / 2, -G, 0], bodies }, { method }, 45).bodies[1].velocity;
    expect(Math.abs(x - 0.5) + Math.abs(z)).toBeLessThan(0.02);
  });

  test("a motor drives a slider against its limit, and the floor carries the rest", () => {
    const slider = { name: "b", mass: 2, position: [0, 0.1, 0] };
    const x = { limits: [-1, 0.1], motor: { velocity: 1, maxForce: 30 } };
    const joint = { type: "generic", b: "b", anchor: [0, 0.1, 0], axis: [1, 0, 0], linear: [x, "free", "locked"] };
    const joints = [{ ...joint, angular: ["locked", "locked", "locked"] }];
    const world = simulate({ bodies: [FLOOR, block([0, 0.1, 0], slider)], joints }, { method }, 30);
    expect(world.body("b").position[0]).toBeCloseTo(0.1, 3);
    expect(world.contacts()[0].force[1]).toBeCloseTo(2 * G, 2);
  });
});

describe.each(["dantzig", "lemke"])("%s, being exact,", (method) => {
  const loaded = { bodies: [FLOOR, block([0, 0.1, 0], { mass: 1 }), block([0.1, 0.3, 0], { mass: 1e4 })] };

  test("carries 10,000 times a block's mass, where sweeps sink", () => {
    const sinking = (options) => 0.3 - simulate(loaded, options, 20).bodies[2].position[1];
    expect(Math.abs(sinking({ method }))).toBeLessThan(1e-4);
    expect(sinking({ method: "pgs" })).toBeGreaterThan(0.01);
  });

  test("pivots its way through a heap", () => {
    const bodies = range(3).map((i) => block([0.3 * i, 0.4 + 0.45 * i, 0], { rotation: [0.1 * i, 0.3 * i, 0.1, 1] }));
    const { tally } = simulate({ bodies: [FLOOR, ...bodies] }, { method }, 50).plugin("solver");
    expect(tally).toEqual({ solved: expect.toSatisfy((count) => count > 50), oversized: 0, failed: 0 });
  });

  test("leaves only the island that is too large to pgs", () => {
    const bodies = [...loaded.bodies, block([5, 0.1, 0])];
    const options = { method, maxUnknowns: method === "lemke" ? 24 : 12 };
    const world = simulate({ bodies }, options, 3);
    expect(world.plugin("solver").tally.oversized).toBeGreaterThanOrEqual(12);
    expect(world.plugin("solver").tally.solved).toBeGreaterThan(0);
  });
});
