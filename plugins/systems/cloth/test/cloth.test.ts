import { createWorld, loadScene } from "trunnion";
import { vec3 } from "trunnion/core";
import { rigidStrip } from "trunnion/plugins";
import { expect, test } from "vitest";
import { along, error, floored, gap, grid, mean, pointOf, run, times } from "../../../kits/points/test/support.js";

const cloth = (world, fields) => world.addObject({ type: "cloth", ...fields });
const TERMINAL = Math.sqrt((2 * 0.2 * 9.81) / (1.2 * 1.2));

/** A sheet that hangs by its top row. */
function hanging(columns: number, width: number, rows = columns) {
  const { vertices, indices } = grid(columns, width, 0, rows);
  const upright = times(columns * rows, (i) => [vertices[3 * i], vertices[2] - vertices[3 * i + 2], 0]);
  return { vertices: upright.flat(), indices, pinned: times(columns, (i) => i) };
}

test.each(["xpbd", "pbd", "mass-spring"])(
  "a level sheet falls through still air at √(2 σ g / ρ Cd), by %s",
  (method) => {
    const world = createWorld();
    world.addObject({ type: "field", kind: "wind", velocity: [0, 0, 0] });
    const sheet = cloth(world, { ...grid(11, 1), method });
    run(world, 50);
    expect(error(-mean(along(sheet.velocities, 1)), TERMINAL)).toBeLessThan(0.03);
  },
);

test("a wind of that speed holds a hanging sheet at 38.2°", () => {
  const world = createWorld();
  world.addObject({ type: "field", kind: "wind", velocity: [0, 0, TERMINAL] });
  const sheet = cloth(world, { ...hanging(11, 1), damping: 1 });
  run(world, 300);
  const [, y, z] = pointOf(sheet.positions, 115);
  expect(Math.abs((Math.atan2(z, -y) * 180) / Math.PI - 38.2)).toBeLessThan(3);
});

test.each([
  ["xpbd", "verlet"],
  ["mass-spring", "verlet"],
  ["mass-spring", "rk4"],
])("a hanging strip stretches by σ g L² / 2 E, by %s (%s)", (method, integrator) => {
  const world = createWorld();
  const fabric = { stretch: 50, shear: 0, bending: 0, maxStretch: 1 };
  const strip = cloth(world, { ...hanging(2, 0.2, 6), ...fabric, method, integrator, substeps: 20, damping: 20 });
  run(world, 90);
  expect(error(-mean(along(strip.positions, 1).slice(-2)) - 1, (0.2 * 9.81) / 100)).toBeLessThan(0.03);
});

test("passes make pbd stiffer, and leave xpbd as it is", () => {
  const sag = (method, iterations) => {
    const world = createWorld();
    const fabric = { stretch: 50, shear: 0, maxStretch: 1, damping: 20 };
    const strip = cloth(world, { ...hanging(2, 0.2, 6), ...fabric, method, iterations, substeps: 10 });
    run(world, 60);
    return -strip.positions.at(-2) - 1;
  };
  expect(error(sag("xpbd", 8), sag("xpbd", 2))).toBeLessThan(0.03);
  expect(sag("pbd", 8)).toBeLessThan(0.4 * sag("pbd", 2));
});

test("a clamped strip sags by σ g L⁴ / 8 B", () => {
  const world = createWorld();
  const fabric = { bending: 0.05, stretch: 1e6, shear: 1e5, maxStretch: 1 };
  // The theory is for a strip that does not twist, so the diagonals of its two halves mirror each other.
  const indices = times(8, (row) => [0, 3, 1, 1, 3, 4, 2, 1, 5, 1, 4, 5].map((corner) => 3 * row + corner)).flat();
  const mesh = { vertices: grid(3, 0.08, 0, 9).vertices, indices, pinned: times(6, (i) => i) };
  const strip = cloth(world, { ...mesh, ...fabric, substeps: 150, damping: 20 });
  run(world, 90);
  // The clamp is in effect midway between the two rows of pins.
  expect(error(-mean(along(strip.positions, 1).slice(-3)), (0.2 * 9.81 * 0.3 ** 4) / (8 * 0.05))).toBeLessThan(0.02);
});

test("a mesh with split vertices moves as the joined one", () => {
  const { vertices, indices } = grid(5, 1);
  const world = createWorld();
  const joined = cloth(world, { vertices, indices, pinned: [4] });
  const soup = indices.flatMap((vertex) => pointOf(vertices, vertex));
  const split = cloth(world, { vertices: soup, indices: [...indices.keys()], pinned: [indices.lastIndexOf(4)] });
  run(world, 15);
  const positions = split.positions;
  for (const [i, vertex] of indices.entries())
    expect(gap(pointOf(positions, i), pointOf(joined.positions, vertex))).toBeLessThan(1e-3);
});

test.each([
  [0.5, false],
  [30, true],
])("a ball of %d kg tears a hammock: %s", (mass, tears) => {
  const world = createWorld();
  const pinned = times(9, (i) => [i, 72 + i]).flat();
  const hammock = cloth(world, { ...grid(9, 1), pinned, tearStrain: 0.1 });
  const ball = world.addBody({ mass, position: [0, 0.3, 0], colliders: [{ shape: { type: "sphere", radius: 0.2 } }] });
  let added = 0;
  world.on("tear", ({ object, copies }) => {
    if (object === hammock) added += copies.length;
  });
  run(world, 45);
  expect([added > 0, ball.position[1] < -0.5]).toEqual([tears, tears]);
  expect(hammock.pointCount).toBe(81 + added);
  expect(hammock.masses.reduce((sum, part) => sum + part)).toBeCloseTo(0.2, 9);
  expect(loadScene(world.toScene()).objects[0].masses).toEqual(hammock.masses);
});

test.each(["xpbd", "pbd"])("a sheet on four pins catches a ball of 25 times its mass, by %s", (method) => {
  const world = createWorld();
  cloth(world, { ...grid(21, 2), pinned: [0, 20, 420, 440], method });
  const ball = world.addBody({
    mass: 20,
    position: [0, 0.6, 0],
    colliders: [{ shape: { type: "sphere", radius: 0.25 } }],
  });
  run(world, 50);
  expect(ball.position[1]).toBeGreaterThan(-0.3);
});

test("a sheet that a heavy box pins to the floor comes to rest", () => {
  const world = floored();
  const sheet = cloth(world, grid(8, 1, 0.01));
  world.addBody({ position: [0, 0.4, 0], colliders: [{ shape: { type: "box", halfExtents: [0.3, 0.3, 0.3] } }] });
  run(world, 90);
  expect(Math.max(...sheet.velocities.map(Math.abs))).toBeLessThan(0.02);
});

/** How often an edge passes through a triangle, by brute force. */
function crossings(positions, indices: number[]) {
  const triangles = times(indices.length / 3, (i) => indices.slice(3 * i, 3 * i + 3));
  const points = times(positions.length / 3, (i) => pointOf(positions, i));
  const side = (...corners: number[]) => {
    const [u, v, w] = corners.slice(1).map((corner) => vec3.sub(points[corner], points[corners[0]]));
    return vec3.dot(vec3.cross(u, v), w) > 0;
  };
  const edges = triangles
    .flatMap(([a, b, c]) => [
      [a, b],
      [b, c],
      [c, a],
    ])
    .filter(([p, q]) => p < q);
  const crosses = ([p, q]: number[], [a, b, c]: number[]) =>
    Math.abs(points[p][0] - points[a][0]) + Math.abs(points[p][2] - points[a][2]) < 0.3 &&
    new Set([p, q, a, b, c]).size === 5 &&
    side(a, b, c, p) !== side(a, b, c, q) &&
    side(p, q, a, b) === side(p, q, b, c) &&
    side(p, q, b, c) === side(p, q, c, a);
  return edges.reduce((sum, edge) => sum + triangles.filter((triangle) => crosses(edge, triangle)).length, 0);
}

test.each([false, true])("a sheet in a heap is free of itself if selfCollision is %s", (selfCollision) => {
  const world = floored();
  const { vertices, indices } = grid(6, 0.25, 0, 19);
  const waved = times(114, (i) => pointOf(vertices, i)).flatMap(([x, , z]) => [
    x,
    z + 0.6 + 0.1 * x,
    0.02 * Math.sin(9 * z + 3 * x),
  ]);
  const sheet = cloth(world, { vertices: waved, indices, selfCollision });
  run(world, 50);
  expect(crossings(sheet.positions, indices) === 0).toBe(selfCollision);
});

test("clothing stays within its distances of the pose", () => {
  const world = createWorld();
  const { vertices, indices } = grid(4, 0.6);
  const maxDistances = times(16, (i) => 0.03 * (i >> 2));
  const skin = {
    joints: times(16, () => [0, 1, 0, 0]).flat(),
    weights: times(16, () => [1, 3, 0, 0]).flat(),
    maxDistances,
  };
  const shirt = cloth(world, { vertices, indices, skin });
  const moved = (x) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1];
  for (let step = 1; step <= 30; step++) {
    shirt.pose = [...moved(0), ...moved(0.04 * step)];
    world.step();
  }
  const offsets = times(16, (i) => gap(pointOf(shirt.positions, i), vec3.add(pointOf(vertices, i), [0.9, 0, 0])));
  for (const [i, offset] of offsets.entries()) expect(offset).toBeLessThan(maxDistances[i] + 1e-5);
  expect(offsets[15]).toBeGreaterThan(0.08);
});

test("a strip of rigid bodies swings down and holds together", () => {
  const strip = rigidStrip({
    name: "sash",
    from: [0, 2, 0],
    to: [0, 1.2, 0.6],
    width: [0.2, 0, 0],
    segments: 5,
    damping: 3,
  });
  const world = loadScene({ version: 1, ...strip });
  run(world, 300);
  expect(Math.abs(gap(world.body("sash-4").position, [0, 2, 0]) - 0.9)).toBeLessThan(0.02);
  expect(world.body("sash-4").position[1]).toBeLessThan(1.13);
});

test.each([
  [{ indices: [0, 1, 4] }, "indices[2]"],
  [{ indices: [0, 1, 1] }, "indices"],
  [{ pinned: [0.5] }, "pinned[0]"],
  [{ positions: [0, 0, 0] }, "positions"],
  [{ material: "coton" }, "material"],
  [{ method: "mass-spring", integrator: "verlett" }, "integrator"],
  [{ ties: [{ body: "nobody", points: [0] }] }, "ties[0].body"],
  [{ skin: { joints: [], weights: [], maxDistances: [] } }, "skin.joints"],
])("%j is refused by name", (fields, path) => {
  const world = createWorld();
  const before = world.hash();
  expect(() => cloth(world, { ...grid(2, 1), ...fields })).toThrow(`${path}:`);
  expect(world.hash()).toBe(before);
});
