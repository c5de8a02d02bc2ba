import { createWorld } from "trunnion";
import { quat } from "trunnion/core";
import { describe, expect, test } from "vitest";
import { along, error, gap, mean, pointOf, run, times } from "../../../kits/points/test/support.js";

const line = (links: number, place: (share: number) => number[]) => times(links + 1, (i) => place(i / links)).flat();
const strand = (world, fields) => world.addObject({ type: "strand", ...fields });
const lengthOf = (numbers) =>
  times(numbers.length / 3 - 1, (i) => gap(pointOf(numbers, i), pointOf(numbers, i + 1))).reduce((sum, x) => sum + x);

describe.each([undefined, 2])("in %s substeps", (substeps) => {
  test("a chain hangs in a catenary", () => {
    const world = createWorld();
    const vertices = line(40, (s) => [2 * s, -0.75 * (1 - Math.abs(2 * s - 1)), 0]);
    const chain = strand(world, { vertices, pinned: [0, 40], damping: 3, substeps });
    run(world, 240);
    expect(error(-chain.positions[61], 0.6636)).toBeLessThan(0.02);
  });

  test("a hanging chain swings with Bernoulli's period", () => {
    const world = createWorld();
    const chain = strand(world, {
      vertices: line(40, (s) => [s * Math.sin(0.05), -s * Math.cos(0.05), 0]),
      pinned: [0],
      substeps,
    });
    const passes: number[] = [];
    for (let step = 1, last = 1; step < 600; step++) {
      world.step();
      const x = mean(along(chain.positions, 0));
      if (last > 0 && x <= 0) passes.push((step - x / (x - last)) / 60);
      last = x;
    }
    expect(error((passes.at(-1) - passes[0]) / (passes.length - 1), 1.668)).toBeLessThan(0.01);
  });

  test.each([10, 40])("a cord of %i links stretches by λ g L² / 2 EA", (links) => {
    const world = createWorld();
    const vertices = line(links, (s) => [0, -2 * s, 0]);
    const cord = strand(world, { vertices, pinned: [0], density: 0.5, stretch: 100, damping: 8, substeps });
    run(world, 150);
    expect(error(lengthOf(cord.positions) - 2, 0.0981)).toBeLessThan(0.02);
  });

  test("a rope swings 100 times its mass with under 1% of stretch, and then bears its weight", () => {
    const world = createWorld();
    const colliders = [{ shape: { type: "box", halfExtents: [0.1, 0.1, 0.1] } }];
    const load = world.addBody({ mass: 20, position: [2.1, 0, 0], colliders });
    const rope = strand(world, {
      vertices: line(40, (s) => [2 * s, 0, 0]),
      pinned: [0],
      ties: [{ body: load, points: [40] }],
      substeps,
    });
    for (let step = 0; step < 90; step++) {
      world.step();
      expect(lengthOf(rope.positions)).toBeLessThan(2.02);
    }
    Object.assign(load, { linearDamping: 3, angularDamping: 10 });
    run(world, 300);
    expect(error(rope.tensions[0], 20.2 * 9.81)).toBeLessThan(0.03);
  });
});

test("a clamped rod sags by λ g L⁴ / 8 EI", () => {
  const world = createWorld();
  const rod = strand(world, {
    vertices: times(22, (i) => [(i - 0.5) / 20.5, 0, 0]).flat(),
    pinned: [0, 1],
    bending: 4,
    damping: 10,
  });
  run(world, 90);
  expect(error(-rod.positions.at(-2), 0.981 / 32)).toBeLessThan(0.02);
});

test.each([1e-3, 0.1])("a curl with a stiffness of %d takes its shape again on a head that has turned", (bending) => {
  const world = createWorld({ gravity: [0, 0, 0] });
  const head = world.addBody({ type: "kinematic", angularVelocity: [0, 3, 2] });
  const vertices = line(15, (s) => [0.03 * Math.cos(9 * s), -0.2 * s, 0.03 * Math.sin(9 * s)]);
  const curl = strand(world, { vertices, bending, damping: 4, ties: [{ body: head, points: [0, 1] }] });
  run(world, 30);
  head.angularVelocity = [0, 0, 0];
  run(world, 240);
  expect(gap(pointOf(curl.positions, 15), quat.rotate(head.rotation, pointOf(vertices, 15)))).toBeLessThan(0.005);
});

test("a chain of bones lags behind its animation, and then catches up", () => {
  const world = createWorld({ gravity: [0, 0, 0] });
  const posed = (x: number) => line(3, (s) => [x, -s, 0]);
  const tail = strand(world, { vertices: posed(0), pose: posed(0), pinned: [0], damping: 8 });
  for (let step = 1; step <= 5; step++) {
    tail.pose = posed(0.04 * step);
    world.step();
  }
  const bone = pointOf(tail.positions, 1).map((x, k) => x - tail.positions[k]);
  expect(tail.positions[0]).toBeCloseTo(0.2, 5);
  expect(bone[0]).toBeLessThan(-0.1);
  expect(gap(quat.rotate(tail.swings, [0, -1 / 3, 0]), bone)).toBeLessThan(0.003);
  run(world, 150);
  expect(gap([...tail.positions], posed(0.2))).toBeLessThan(0.001);
});

test.each([
  [{ vertices: [0, 0, 0] }, "vertices"],
  [{ vertices: [0, 0, 0, 0, 0, 0] }, "vertices[3]"],
  [{ counts: [2, 2] }, "counts"],
  [{ counts: [2, 1] }, "counts[1]"],
  [{ pose: [0, 0, 0] }, "pose"],
])("%j is refused by name", (fields, path) => {
  expect(() => strand(createWorld(), { vertices: line(2, (s) => [s, 0, 0]), ...fields })).toThrow(`${path}:`);
});
