import { createWorld } from "trunnion";
import { defineSystem } from "trunnion/core";
import { PointSystem, places, pointFieldKit, pointFields } from "trunnion/kits";
import * as v from "valibot";
import { expect, test } from "vitest";
import { along, error, floored, gap, grid, mean, pointOf, run, times } from "./support.js";

const cloth = (world, fields) => world.addObject({ type: "cloth", ...fields });

test.each([
  [{ type: "plane" }, 0],
  [{ type: "box", halfExtents: [1, 0.0005, 1] }, 0.0005],
  [{ type: "sphere", radius: 50 }, 50],
  [{ type: "capsule", radius: 50, halfHeight: 1 }, 51],
  [{ type: "cylinder", radius: 1, halfHeight: 0.001 }, 0.001],
  [{ type: "cone", radius: 10, halfHeight: 0.001 }, 0.001],
  [
    {
      type: "hull",
      points: [
        [-1, 0, -1],
        [1, 0, -1],
        [0, 0, 1],
        [0, -0.01, 0],
      ],
    },
    0,
  ],
  [{ type: "mesh", ...grid(5, 2) }, 0],
  [{ type: "heightfield", rows: 3, columns: 3, heights: times(9, () => 0), cellSize: [1, 1] }, 0],
])("points at 200 m/s come to rest on %j", (shape, top) => {
  const world = createWorld();
  world.addBody({ type: "static", position: [0, -top, 0], colliders: [{ shape }] });
  const sheet = cloth(world, { ...grid(3, 0.2, 1), velocities: times(9, () => [0, -200, 0]).flat() });
  run(world, 30);
  for (const y of along(sheet.positions, 1)) expect(y).toBeCloseTo(0.005, 3);
});

test("friction stops a slide in v² / 2 μ g, with the geometric mean for μ", () => {
  const world = floored(0.8);
  const sheet = cloth(world, { ...grid(3, 0.2, 0.005), friction: 0.2, velocities: times(9, () => [2, 0, 0]).flat() });
  run(world, 60);
  expect(error(mean(along(sheet.positions, 0)), 4 / (2 * 0.4 * 9.81))).toBeLessThan(0.02);
});

test("a ball that hits a free sheet shares its momentum", () => {
  const world = createWorld({ gravity: [0, 0, 0] });
  const sheet = cloth(world, { ...grid(9, 0.6), density: 2 });
  const colliders = [{ shape: { type: "sphere", radius: 0.15 } }];
  const ball = world.addBody({ mass: 1, position: [0, 0.4, 0], velocity: [0, -12, 0], colliders });
  run(world, 10);
  const carried = along(sheet.velocities, 1).reduce((sum, speed, i) => sum + speed * sheet.masses[i], 0);
  expect(carried).toBeLessThan(-2);
  expect(error(carried + ball.velocity[1], -12)).toBeLessThan(1e-3);
});

test("a light box carries a heavy sheet, and sleeps", () => {
  const world = floored();
  const colliders = [{ shape: { type: "box", halfExtents: [0.3, 0.1, 0.3] } }];
  const box = world.addBody({ mass: 0.5, position: [0, 0.1, 0], colliders });
  const sheet = cloth(world, { ...grid(5, 0.4, 0.25), density: 30 });
  run(world, 120);
  expect(box.sleeping).toBe(true);
  for (const y of along(sheet.positions, 1)) expect(Math.abs(y - 0.205)).toBeLessThan(0.003);
});

test("points far from the origin fall as those near it do", () => {
  const falls = [0, 1e6].map((y) => {
    const world = createWorld();
    const sheet = cloth(world, grid(2, 1, y));
    run(world, 60);
    return y - sheet.positions[1];
  });
  for (const fall of falls) expect(error(fall, (9.81 * 601) / 1200)).toBeLessThan(1e-4);
});

test("points feel an attractor, and a field of drag slows an object as one body", () => {
  const world = createWorld({ gravity: [0, 0, 0] });
  world.addObject({ type: "field", kind: "attractor", position: [0, -1000, 0], strength: 3e6 });
  world.addObject({ type: "field", kind: "drag", linear: 2 });
  const sheet = cloth(world, { ...grid(3, 1), density: 0.2 });
  run(world, 90);
  expect(error(sheet.velocities[1], (-3 * 0.2) / 2)).toBeLessThan(0.01);
});

test("a tied point rides on its body, and the object goes with it", () => {
  const world = createWorld();
  const body = world.addBody({ type: "kinematic", angularVelocity: [0, Math.PI, 0] });
  const sheet = cloth(world, { ...grid(3, 1), ties: [{ body, points: [0] }] });
  run(world, 60);
  expect(gap(pointOf(sheet.positions, 0), [0.5, 0, 0.5])).toBeLessThan(0.01);
  world.removeBody(body);
  expect(sheet.removed).toBe(true);
});

test("a picked point is dragged, and falls when it is let go", () => {
  const world = floored();
  const sheet = cloth(world, { ...grid(5, 1, 0.005), damping: 2 });
  expect(sheet.pick({ origin: [2, 1, 0], direction: [0, -1, 0] })).toBeNull();
  expect(sheet.pick({ origin: [0.45, 1.005, 0.48], direction: [0, -3, 0] })).toMatchObject({
    index: 24,
    distance: expect.closeTo(1),
  });
  sheet.drag(24, [0, 2, 0]);
  run(world, 90);
  expect(gap(pointOf(sheet.positions, 24), [0, 2, 0])).toBeLessThan(0.05);
  sheet.release();
  run(world, 90);
  expect(sheet.positions[73]).toBeLessThan(0.5);
  expect(() => sheet.drag(25, [0, 0, 0])).toThrow(/index/);
});

test("a visible mesh follows a turn of the points", () => {
  const mesh = grid(7, 1.1, 0.03);
  const turned = (numbers) =>
    times(numbers.length / 3, (i) => pointOf(numbers, i)).flatMap(([x, y, z]) => [5 - y, x, z]);
  const sheet = cloth(createWorld(), { ...grid(3, 1), mesh });
  sheet.positions = turned(sheet.positions);
  expect(gap([...sheet.meshPositions], turned(mesh.vertices))).toBeLessThan(1e-5);
});

test("an object moves the same while others come and go", () => {
  const [quiet, busy] = [floored(), floored()];
  let other = cloth(busy, grid(6, 1, 3));
  const sheets = [quiet, busy].map((world) => cloth(world, { ...grid(4, 1, 0.3), pinned: [0] }));
  for (let step = 0; step < 20; step++) {
    busy.removeObject(other);
    other = cloth(busy, grid(2 + (step % 5), 1, 3));
    for (const world of [quiet, busy]) world.step();
  }
  expect(sheets[1].positions).toEqual(sheets[0].positions);
});

/** A world with loose points, which `step` moves. */
function loose(world, vertices, step) {
  class Loose extends PointSystem {
    plan = (description) => ({
      positions: description.vertices,
      masses: new Float64Array(vertices.length / 3).fill(1),
    });
    surface = () => ({ radius: 0.01, restitution: 0.5 });
    step = (dt) => step(this, dt);
  }
  const schema = v.strictObject({ vertices: places, ...pointFields });
  const plugin = defineSystem({
    name: "loose",
    schema,
    kits: [pointFieldKit],
    useFactory: (services) => new Loose("loose", services),
  });
  return world.addObject(plugin, { vertices });
}

test.each([1, 1000])("the neighbours of points in two clouds %i m apart are those that brute force finds", (apart) => {
  const points = times(200, (i) => [(i * 0.618) % 1, ((i * 0.7549) % 1) + (i % 2) * apart, (i * 0.5698) % 1]);
  const world = createWorld();
  let found: number[][] = [];
  loose(world, points.flat(), ({ bench }) => {
    bench.open([0], 1);
    bench.findNeighbours(0.27, 200);
    const { first, end } = bench.neighbourhoods.columns;
    found = points.map((_, i) => [...bench.neighbours.columns.point.slice(first[i], end[i]).sort()]);
  });
  world.step();
  expect(found).toEqual(points.map((a, i) => [...points.keys()].filter((j) => j !== i && gap(a, points[j]) < 0.27)));
});

test("a sweep bounces what meets a mesh, and leaves what passes its rim", () => {
  const world = createWorld({ gravity: [0, 0, 0] });
  world.addBody({ type: "static", colliders: [{ shape: { type: "mesh", ...grid(3, 2) } }] });
  const shots = loose(world, [0.3, 0.5, 0.1, 1.05, 0.5, 0], ({ bench, points }, dt) => {
    bench.depart(0);
    for (const [i, speed] of points.view(0, "velocity").entries()) points.view(0, "position")[i] += dt * speed;
    bench.sweep(0);
  });
  shots.velocities = [0, -60, 0, 0, -60, 0];
  world.step();
  expect(along(shots.velocities, 1)).toEqual([expect.closeTo(30, 2), -60]);
});
