import { createWorld } from "trunnion";
import { expect, test } from "vitest";
import { along, block, centerOf, cube, error, floored, pointsAt, run, speedOf, topOf } from "./support.js";

const box = (halfExtents, fields = {}) => [{ shape: { type: "box", halfExtents }, ...fields }];
const upright = { rotation: [true, true, true], translation: [true, false, true] };

test.each(["game", "precise", "reference"])("under %s a block bears a body with Hooke's shortening", (preset) => {
  const world = floored(0, { preset });
  world.addObject({ ...cube(0.2), youngsModulus: 1e6, damping: 200 });
  const colliders = box([0.3, 0.1, 0.3], { friction: 0 });
  const load = world.addBody({ position: [0, 0.5002, 0], mass: 320, lock: upright, colliders });
  run(world, 60);
  expect(error(0.5002 - load.position[1], ((320 + 32) * 9.81 * 0.4) / (0.16 * 1e6))).toBeLessThan(0.03);
});

test.each([1, 100])("a bar stretches by the weight of %i kg that is tied to it", (mass) => {
  const world = createWorld();
  const mesh = block([0.2, 1, 0.2], 10, [0, -0.5, 0]);
  const body = world.addBody({ position: [0, -1.15, 0], mass, linearDamping: 10, colliders: box([0.1, 0.1, 0.1]) });
  const held = { pinned: pointsAt(mesh.vertices, 1, 0), ties: [{ body, points: pointsAt(mesh.vertices, 1, -1) }] };
  world.addObject({ ...mesh, ...held, youngsModulus: 1e6, poissonRatio: 0, damping: 20 });
  run(world, 60);
  expect(error(-1.15 - body.position[1], ((mass + 20) * 9.81) / (0.04 * 1e6))).toBeLessThan(0.03);
});

test.each([0.4, 0.6])("on a slope of %f it holds or slides by Coulomb's law", (slope) => {
  const down = 9.81 / Math.hypot(1, slope);
  const world = floored(0.5, { gravity: [slope * down, -down, 0] });
  const body = world.addObject(block([0.4, 0.1, 0.4], 4, [0, 0.05, 0]));
  run(world, 60);
  expect(centerOf(body, body.velocities)[0]).toBeCloseTo(Math.max(0, (slope - 0.5) * down), 1);
});

test.each([
  { type: "sphere", radius: 0.03 },
  { type: "box", halfExtents: [0.03, 0.03, 0.03] },
  { type: "capsule", radius: 0.03, halfHeight: 0.001 },
  { type: "cylinder", radius: 0.03, halfHeight: 0.03 },
  { type: "cone", radius: 0.03, halfHeight: 0.03 },
])("a small $type rests on a face, between the points", (shape) => {
  const world = floored();
  world.addObject({ ...block([0.6, 0.2, 0.6], 3, [0, 0.1, 0]), youngsModulus: 1e6 });
  const body = world.addBody({ position: [0.03, 0.4, 0.01], mass: 5, colliders: [{ shape }] });
  run(world, 60);
  expect(body.position[1]).toBeCloseTo(0.23, 2);
});

test("a coarse block rests on two rails that pass between its points", () => {
  const world = createWorld();
  for (const x of [-0.13, 0.13])
    world.addBody({ type: "static", position: [x, 0, 0], colliders: box([0.01, 0.01, 2]) });
  const body = world.addObject({ ...cube(0.25, 2), youngsModulus: 1e6, damping: 2 });
  run(world, 90);
  expect(centerOf(body)[1]).toBeCloseTo(0.21, 2);
});

test("a shot gives it the momentum that it loses", () => {
  const world = createWorld({ gravity: [0, 0, 0] });
  const body = world.addObject({ ...cube(0, 2), youngsModulus: 1e6 });
  const colliders = [{ shape: { type: "sphere", radius: 0.02 } }];
  const shot = world.addBody({ position: [-1, 0.07, 0.05], velocity: [20, 0, 0], mass: 3, colliders });
  run(world, 20);
  expect(shot.velocity[0]).toBeLessThan(1);
  expect(error(64 * centerOf(body, body.velocities)[0] + 3 * shot.velocity[0], 60)).toBeLessThan(1e-4);
});

test.each([
  [4, 4, 0],
  [2, 5, 0.3],
  [1, 1, Math.PI / 4],
])("a block of %i cells carries one of %i, turned by %f", (lower, upper, angle) => {
  const world = floored();
  const fields = { youngsModulus: 1e6, damping: 3 };
  const below = world.addObject({ ...cube(0.2, lower), ...fields });
  const mesh = cube(0.65, upper);
  const [c, s] = [Math.cos(angle), Math.sin(angle)];
  const vertices = mesh.vertices.map((x, i, all) => [c * x - s * all[i + 2], x, s * all[i - 2] + c * x][i % 3]);
  const above = world.addObject({ ...mesh, ...fields, vertices });
  run(world, 90);
  expect(Math.abs(Math.min(...along(above.positions, 1)) - topOf(below))).toBeLessThan(2e-3);
  expect(speedOf(above)).toBeLessThan(0.02);
});

test.each([2, 20])("two that meet at %i m/s keep their momentum and gain no energy, unless filtered", (speed) => {
  const outcome = (mask: number) => {
    const world = createWorld({ gravity: [0, 0, 0] });
    const mesh = cube(0, 3);
    const velocities = mesh.vertices.map((_, i) => (i % 3 === 1 ? speed : 0));
    const bodies = [
      world.addObject({ ...mesh, velocities, youngsModulus: 1e6 }),
      world.addObject({ ...cube(0.6), youngsModulus: 1e6, mask }),
    ];
    run(world, 30);
    return bodies.map((body) => centerOf(body, body.velocities)[1] / speed);
  };
  const [a, b] = outcome(1);
  expect(a + b).toBeCloseTo(1, 4);
  expect(b).toBeGreaterThan(0.6);
  expect(a * a + b * b).toBeLessThan(1);
  expect(outcome(2)).toEqual([expect.closeTo(1, 4), 0]);
});

test("a snapshot goes on in a new world with the same bits", () => {
  const world = floored();
  world.addObject({ ...cube(0.2, 2), yieldStress: 3000 });
  world.addObject(cube(0.7, 2));
  world.addBody({ position: [0.05, 1, 0], colliders: box([0.05, 0.05, 0.05]) });
  run(world, 15);
  const copy = createWorld();
  copy.restore(world.snapshot());
  for (const each of [world, copy]) run(each, 15);
  expect(copy.hash()).toBe(world.hash());
});
