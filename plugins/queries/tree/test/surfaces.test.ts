// Rays on meshes and heightfields, against the query that leaves them to the surfaces' own trees.
import { MEMORY } from "@trunnion/core";
import { createWorld } from "trunnion";
import { expect, test } from "vitest";
import { seeded } from "../../../kits/trees/test/rig.js";
import { gridMesh } from "../../../narrow-phases/hybrid/test/support.js";

const hills = (x, z) => Math.round(4 * Math.sin(x) * Math.cos(0.7 * z)) / 4;
const mesh = gridMesh(24, 0.5, hills);
const heights = mesh.vertices.filter((_, i) => i % 3 === 1);
const heightfield = { type: "heightfield", rows: 25, columns: 25, heights, cellSize: [0.5, 0.5] };
const triangle = { type: "mesh", vertices: [-9, 0, -7, 0, 0, 12, 9, 0, -7], indices: [0, 1, 2] };

function worldOf(query, shape, far) {
  const world = createWorld({ query });
  world.addBody({ type: "static", position: [far, 0, 0], colliders: [{ shape }] });
  world.addBody({ type: "static", position: [far, -3, 0], rotation: [0.28, 0, 0, 0.96], colliders: [{ shape }] });
  return world;
}

/** Half go straight down, or along the ground, through the vertices and edges of the grid. */
function raysOver(far, count) {
  const random = seeded(7);
  const onGrid = () => Math.round(random(-26, 26)) / 4;
  return Array.from({ length: count }, (_, i) => {
    if (i % 4 === 0) return { origin: [far + onGrid(), 5, onGrid()], direction: [0, -1, 0] };
    if (i % 4 === 1) return { origin: [far - 9, onGrid() / 4, onGrid()], direction: [1, 0, 0] };
    const direction = [random(-1, 1), random(-1, 0.3), random(-1, 1)];
    return { origin: [far + random(-7, 7), random(-2, 4), random(-7, 7)], direction, maxDistance: random(0, 12) };
  });
}

const answer = (world, ray) =>
  [world.raycast(ray), ...world.raycastAll(ray)].map((hit) => hit && { ...hit, body: hit.body.id, collider: 0 });

test.each([
  ["mesh", mesh, 0],
  ["mesh far from the origin", mesh, 1e6],
  ["heightfield", heightfield, 0],
  ["single triangle", triangle, 0],
])("a %s gives the very same hits", (_, shape, far) => {
  const [fast, plain] = ["tree", "brute-force"].map((query) => worldOf(query, shape, far));
  const rays = raysOver(far, 600);
  const expected = rays.map((ray) => answer(plain, ray));
  expect(expected.filter(([hit]) => hit).length).toBeGreaterThan(100);
  expect(rays.map((ray) => answer(fast, ray))).toEqual(expected);
  fast.restore(fast.snapshot());
  expect(rays.map((ray) => answer(fast, ray))).toEqual(expected);
});

test("tables may move in the middle of a ray", () => {
  const [fast, plain] = ["tree", "brute-force"].map((query) => worldOf(query, mesh, 0));
  fast.service(MEMORY).restless = true;
  for (const ray of raysOver(0, 12)) expect(answer(fast, ray)).toEqual(answer(plain, ray));
});

test("memory stays flat, and hits right, while meshes come and go", () => {
  const world = createWorld();
  const churn = (count) => {
    for (let i = 0; i < count; i++) {
      const ground = world.addBody({ type: "static", colliders: [{ shape: gridMesh(12, 1, () => i / 8) }] });
      for (let x = -5.5; x < 6; x++) {
        expect(world.raycast({ origin: [x, 50, x], direction: [0, -1, 0] }).distance).toBe(50 - i / 8);
      }
      world.removeBody(ground);
    }
    return world.service(MEMORY).size;
  };
  expect(churn(60)).toBe(churn(240));
});
