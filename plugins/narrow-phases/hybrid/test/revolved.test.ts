// Cylinders and cones, against geometry and mechanics that are known exactly.
import { describe, expect, it } from "vitest";
import {
  ALONG_X,
  body,
  box,
  capsule,
  cone,
  createRandom,
  cylinder,
  distance,
  expectPatch,
  fixed,
  gridMesh,
  leastSeparation,
  length,
  ORIGIN,
  range,
  run,
  sphere,
  touch,
  turn,
  UP,
  worldOf,
} from "./support.js";

const ALONG_Z = turn([1, 0, 0], Math.PI / 2);
const floor = fixed(box(40, 0.5, 40), [0, -0.5, 0]);
const drum = { shape: cylinder(1, 1), position: ORIGIN };

describe("the points of", () => {
  it.each([
    ["cap", [0.3, 1.49, 0], UP, [0.3, 0.995, 0]],
    ["side", [0, 0.2, -1.49], [0, 0, -1], [0, 0.2, -0.995]],
    ["rim", [1.294, 1.392, 0], [0.6, 0.8, 0], [0.997, 0.996, 0]],
  ])("a sphere on a cylinder's %s", (_, position, normal, point) => {
    expectPatch(touch(drum, { shape: sphere(0.5), position }), normal, [point], -0.01);
  });

  it("a sphere on a cone's side", () => {
    // The side runs from (4, -1.5) to (0, 1.5), through (2, 0).
    const ball = { shape: sphere(0.5), position: [2.294, 0.392, 0] };
    expectPatch(touch({ shape: cone(4, 1.5), position: ORIGIN }, ball), [0.6, 0.8, 0], [[1.997, -0.004, 0]], -0.01);
  });

  it.each([cylinder(0.5, 0.5), capsule(0.5, 0.5)])(
    "a $type beside a cylinder are the ends of what they share",
    (shape) => {
      const ends = [0.3, 1].map((y) => [0.597, y, 0.796]);
      expectPatch(touch(drum, { shape, position: [0.894, 0.8, 1.192] }), [0.6, 0, 0.8], ends, -0.01);
    },
  );

  it("crossed cylinders", () => {
    const across = { shape: cylinder(0.5, 0.5), position: [1.49, 0.3, 0.2], rotation: ALONG_Z };
    expectPatch(touch(drum, across), [1, 0, 0], [[0.995, 0.3, 0]], -0.01);
  });

  it("a cylinder that lies along the edge of a box", () => {
    const log = { shape: cylinder(0.5, 0.5), position: [1.294, 1.392, 0.8], rotation: ALONG_Z };
    const ends = [0.3, 1].map((z) => [0.997, 0.996, z]);
    expectPatch(touch({ shape: box(1), position: ORIGIN }, log), [0.6, 0.8, 0], ends, -0.01);
  });

  it("a cylinder that lies across a cap end at its rim", () => {
    const log = { shape: cylinder(0.1, 1.2), position: [0, 1.099, 0.6], rotation: ALONG_X };
    const ends = [-0.8, 0.8].map((x) => [x, 0.9995, 0.6]);
    expectPatch(touch(drum, log), UP, ends, -0.001);
  });

  it("two caps that overlap by a lens are its tips and its middles", () => {
    const lens = [-1, 1].flatMap((side) => [
      [0.6 + 0.4 * side, 0.9995, 0],
      [0.6, 0.9995, 0.8 * side],
    ]);
    expectPatch(touch(drum, { shape: cylinder(1, 0.5), position: [1.2, 1.499, 0] }), UP, lens, -0.001);
  });

  it("a post between two of the points that stand for a rim", () => {
    const position = [0.96 * Math.cos(Math.PI / 8), 2.999, 0.96 * Math.sin(Math.PI / 8)];
    const [found] = touch(drum, { shape: box(0.02, 2, 0.02), position });
    expect(found.points).toHaveLength(4);
    expect(leastSeparation([found])).toBeCloseTo(-0.001, 5);
  });

  it("a 3 cm cylinder on a 2 km floor are right to 0.01 mm", () => {
    const ground = { shape: box(1000, 1, 1000), position: [1e5, -1, 0] };
    const found = touch(ground, {
      shape: cylinder(0.015, 0.015),
      position: [1e5 + 700, 0.0149, 300],
      rotation: ALONG_X,
    });
    const ends = [-0.015, 0.015].map((x) => [1e5 + 700 + x, -0.00005, 300]);
    expectPatch(found, UP, ends, -1e-4, 1e-5);
  });
});

it.each([
  ["box", box(1, 0.5, 1), [1, 0]],
  ["cylinder", cylinder(1, 0.5), [0.8, 0.6]],
])("a disc stays on a %s until its centre passes the edge", (_, table, [x, z]) => {
  const heights = [0.98, 1.02].map((out) => {
    const world = worldOf([fixed(table, [0, -0.5, 0]), body(cylinder(0.4, 0.1), [out * x, 0.1, out * z])]);
    run(world, 180);
    expect(out > 1 || length(world.bodies[1].angularVelocity) < 1e-4).toBe(true);
    return world.bodies[1].position[1];
  });
  expect(heights[0]).toBeCloseTo(0.1, 3);
  expect(heights[1]).toBeLessThan(-1);
});

it.each([0, 0.1])("stacks of seven cylinders, up to %d m out of line, stop swaying", (offset) => {
  const random = createRandom(5);
  const stacked = range(28).map((i) => {
    const [x, z] = [3 * (i % 4) + random.between(-offset, offset), random.between(-offset, offset)];
    return body(cylinder(0.5, 0.25), [x, 0.25 + 0.5 * (i >> 2), z], { rotation: turn(UP, random.between(0, 6)) });
  });
  const world = worldOf([floor, ...stacked]);
  run(world, 1500);
  for (const [i, { position }] of stacked.entries()) {
    expect(length(world.bodies[i + 1].velocity)).toBeLessThan(2e-3);
    expect(distance(world.bodies[i + 1].position, position)).toBeLessThan(0.02);
  }
});

it.each([40, 300])("a stack of prisms of %i sides stands", (sides) => {
  const rim = (i) => [0.5 * Math.cos((2 * Math.PI * i) / sides), 0.5 * Math.sin((2 * Math.PI * i) / sides)];
  const points = range(sides).flatMap((i) => [-0.25, 0.25].map((y) => [rim(i)[0], y, rim(i)[1]]));
  const stacked = range(4).map((i) =>
    body({ type: "hull", points }, [0.05 * i, 0.25 + 0.5 * i, 0], { rotation: turn(UP, i) }),
  );
  const world = worldOf([floor, ...stacked]);
  run(world, 300);
  expect(distance(world.bodies[4].position, stacked[3].position)).toBeLessThan(0.01);
});

it("a cylinder rolls over a faceted crest with the speed that its fall gives it", () => {
  const crest = (x) => -0.004 * x * x;
  const start = { rotation: ALONG_Z, velocity: [0.5, 0, 0], angularVelocity: [0, 0, -0.5 / 0.3] };
  const world = worldOf([fixed(gridMesh(40, 0.5, crest), ORIGIN), body(cylinder(0.3, 0.4), [-1, 0.296, 0.1], start)]);
  const roller = world.bodies[1];
  run(world, 600, () => expect(Math.abs(roller.position[1] - 0.3 - crest(roller.position[0]))).toBeLessThan(1.5e-3));
  // A solid cylinder that rolls has three quarters of m v² as its energy.
  const speed = Math.sqrt(0.25 + (4 / 3) * 9.81 * (0.296 - roller.position[1]));
  expect(length(roller.velocity) / speed).toBeCloseTo(1, 1);
  expect(roller.position[0]).toBeGreaterThan(4);
});

it("a disc comes to rest on top of a hill of small triangles", () => {
  const hill = gridMesh(20, 0.25, (x, z) => -0.05 * (x * x + z * z));
  const world = worldOf([fixed(hill, ORIGIN), body(cylinder(0.6, 0.1), [0.05, 0.11, 0.03])]);
  run(world, 600);
  expect(length(world.bodies[1].angularVelocity)).toBeLessThan(1e-3);
  expect(Math.abs(world.bodies[1].position[1] - 0.1)).toBeLessThan(2e-3);
});
