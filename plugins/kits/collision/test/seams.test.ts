import { expect, test } from "vitest";
import { box, boxMesh, distance, gridMesh, round, sphere, turn } from "./support.js";
import { fixed, moving, run, worldOf } from "./worlds.js";

const ICE = { friction: 0 };
const flatField = { type: "heightfield", rows: 3, columns: 3, heights: Array(9).fill(0), cellSize: [1, 1] };
const TILES = {
  boxes: [box(1, 0.5, 1), -0.5],
  meshes: [gridMesh(2, 1), 0],
  heightfields: [flatField, 0],
  "closed meshes": [boxMesh(1, 0.5, 1), -0.5],
} as const;

test.each(Object.keys(TILES))("nothing catches on the seams of flush %s", (name) => {
  const [tile, y] = TILES[name];
  const floor = [-2, 0, 2].flatMap((x) => [-2, 0, 2].map((z) => fixed(tile, [x, y, z])));
  const lying = turn([1, 0, 0], Math.PI / 2);
  const sliders = [
    [sphere(0.25)],
    [box(0.25)],
    [round("cylinder", 0.25, 0.25)],
    [round("cone", 0.3, 0.25)],
    [round("capsule", 0.25, 0.2), lying],
    [round("cylinder", 0.25, 0.2), lying],
  ] as const;
  for (const velocity of [
    [3, 0, 0],
    [2.1, 0, 2.1],
    [3.7, 0, 0.9],
  ]) {
    const world = worldOf([
      ...sliders.map(([shape, rotation]) =>
        moving(shape, [-2, 0.25, -2], { velocity, rotation }, { ...ICE, group: 2, mask: 1 }),
      ),
      ...floor,
    ]);
    run(world, 10);
    let worst = 0;
    run(world, 60, () => {
      for (const body of world.bodies.slice(0, sliders.length))
        worst = Math.max(worst, distance(body.velocity, velocity));
    });
    expect(worst).toBeLessThan(0.005);
  }
});

test("a box that lies across a seam stays at rest", () => {
  const world = worldOf([
    moving(box(0.5), [0.1, 0.51, 0], { rotation: turn([0, 0, 1], 0.01) }),
    ...[-1, 1].map((x) => fixed(box(1, 0.5, 1), [x, -0.5, 0])),
  ]);
  run(world, 60);
  run(world, 60, () => expect(distance(world.bodies[0].angularVelocity, [0, 0, 0])).toBeLessThan(1e-3));
});

test("a low step stops a box, and a wall stops a cone that touches it only at the floor", () => {
  const floor = fixed(box(5, 0.5, 5), [0, -0.5, 0]);
  const obstacles = [
    [box(0.25, 0.05, 0.25), 0.05, fixed(box(1, 0.5, 5), [2, -0.49, 0])],
    [round("cone", 0.25, 0.1), 0.1, fixed(box(1, 1, 5), [2, 1, 0])],
    [round("cone", 0.25, 0.1), 0.1, fixed(boxMesh(1, 1, 5), [2, 1, 0])],
  ] as const;
  for (const [shape, y, obstacle] of obstacles) {
    const world = worldOf([moving(shape, [0.5, y, 0], { velocity: [0.5, 0, 0] }, ICE), floor, obstacle]);
    run(world, 60, () => expect(world.bodies[0].position[0]).toBeLessThan(0.752));
  }
});

test("a box meets the foot of a ramp without sinking into it", () => {
  const ramp = fixed(
    box(2, 0.5, 2),
    [1 + 2 * Math.cos(0.3) + 0.5 * Math.sin(0.3), 2 * Math.sin(0.3) - 0.5 * Math.cos(0.3), 0],
    { rotation: turn([0, 0, 1], 0.3) },
  );
  const world = worldOf([
    moving(box(0.25), [0.5, 0.25, 0], { velocity: [1, 0, 0] }, ICE),
    fixed(box(5, 0.5, 5), [0, -0.5, 0]),
    ramp,
  ]);
  let deepest = 0;
  run(world, 40, () => {
    deepest = Math.max(deepest, ...world.contacts().map(({ depth }) => depth));
  });
  expect(world.bodies[0].position[1]).toBeGreaterThan(0.255);
  expect(deepest).toBeLessThan(0.002);
});

test("a ball passes the seam of a floor that is one mesh with the wall that it leans on", () => {
  const corners = [
    [0, 0, 0],
    [0, 0, 2],
    [4, 0, 2],
    [4, 0, 0],
    [-4, 0, 0],
    [-4, 2, 0],
    [4, 2, 0],
  ];
  const piece = { type: "mesh", vertices: corners.flat(), indices: [0, 1, 2, 0, 2, 3, 4, 3, 6, 4, 6, 5] };
  const world = worldOf(
    [
      moving(sphere(0.25), [-1, 0.25, 0.25], { velocity: [3, 0, 0] }, ICE),
      fixed(box(2, 0.5, 1), [-2, -0.5, 1]),
      fixed(piece),
    ],
    { gravity: [0, -9.81, -2] },
  );
  run(world, 40, () => expect(distance(world.bodies[0].velocity, [3, 0, 0])).toBeLessThan(0.005));
});
