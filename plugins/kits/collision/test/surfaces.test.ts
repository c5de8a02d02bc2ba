import { NONE, quat, type Vec3, vec3 } from "@trunnion/core";
import { expect, test } from "vitest";
import {
  box,
  boxMesh,
  CONVEX_TYPES,
  colliderOf,
  distance,
  gridMesh,
  leastOf,
  outside,
  place,
  Random,
  round,
  setDown,
  sphere,
  turn,
} from "./support.js";

const collide = colliderOf();
const UP: Vec3 = [0, 1, 0];
const slab = place(box(50, 0.5, 50), [0, -0.5, 0]);
const flat = place(gridMesh(16, 0.4));
const field = place({ type: "heightfield", rows: 17, columns: 17, heights: Array(289).fill(0), cellSize: [0.4, 0.4] });

test.each(CONVEX_TYPES)("a %s on a flat mesh or heightfield gets the face's normal and the true depth", (type) => {
  const random = new Random(1);
  for (let trial = 0; trial < 60; trial++) {
    const gap = random.between(-0.04, 0.015);
    const rotation = trial % 2 ? random.rotation() : turn(UP, trial % 4 ? 0 : trial);
    const position = trial % 3 ? random.vector(2) : ([0.4, 0, -0.8] as Vec3);
    const item = setDown(slab, place(random.convex(type), position, rotation), UP, gap);
    for (const ground of [flat, field]) {
      const manifolds = collide(ground, item);
      expect(manifolds).toHaveLength(1);
      expect(distance(manifolds[0].normal, UP)).toBeLessThan(1e-12);
      expect(Math.abs(leastOf(manifolds) - gap)).toBeLessThan(1e-3);
    }
  }
});

test("a box over many triangles stands on its own corners", () => {
  const [{ points }] = collide(flat, place(box(0.9, 0.2, 0.7), [0.13, 0.199, 0.21], turn(UP, 0.4)));
  expect(points.map((point) => distance(point, [0.13, -0.0005, 0.21]).toFixed(6))).toEqual(
    Array(4).fill(Math.hypot(0.9, 0.7).toFixed(6)),
  );
});

test("a ball is as far from hilly ground as its centre's nearest point says", () => {
  const random = new Random(2);
  const hills = place(
    gridMesh(16, 0.4, () => random.between(-0.15, 0.15)),
    [5, 1, 2],
    random.rotation(),
  );
  for (let trial = 0; trial < 200; trial++) {
    const center = vec3.add(
      hills.position,
      quat.rotate(hills.rotation, [random.between(-3.5, 3.5), 0.5, random.between(-3.5, 3.5)]),
    );
    const gap = random.between(-0.02, 0.015);
    expect(Math.abs(leastOf(collide(hills, place(sphere(outside(hills, center) - gap), center))) - gap)).toBeLessThan(
      1.5e-3,
    );
  }
});

test.each(CONVEX_TYPES)(
  "a %s meets the faces, ridges and corners of a box of triangles as it meets the box",
  (type) => {
    const random = new Random(3);
    const [solid, mesh] = [place(box(0.8)), place(boxMesh(0.8))];
    for (let trial = 0; trial < 60; trial++) {
      const near = place(random.convex(type), vec3.scale(random.direction(), 1.1), random.rotation());
      const [first] = collide(solid, near);
      if (!first) continue;
      const item = setDown(solid, near, first.normal, random.between(-0.01, 0.01));
      const [wanted] = collide(solid, item);
      const manifolds = collide(mesh, item);
      expect(Math.abs(leastOf(manifolds) - leastOf([wanted]))).toBeLessThan(1.5e-3);
      expect(Math.min(...manifolds.map(({ normal }) => distance(normal, wanted.normal)))).toBeLessThan(0.05);
    }
  },
);

test("a ball about to roll over a ridge feels only the face that it is on", () => {
  const roof = place(gridMesh(4, 1, (x) => Math.min(0, -0.5 * x)));
  const manifolds = collide(roof, place(sphere(0.25), [-0.05, 0.25, 0.3]));
  expect(manifolds.map(({ normal }) => normal)).toEqual([UP]);
  const [over] = collide(roof, place(sphere(0.25), [0.07, 0.24, 0.3]));
  expect(distance(over.normal, [0.28, 0.96, 0])).toBeLessThan(1e-12);
});

test("a crest too gentle to have ridges still holds a ball", () => {
  const crest = place(gridMesh(4, 1, (x) => -0.004 * Math.abs(x)));
  expect(leastOf(collide(crest, place(sphere(0.5), [0, 0.499, 0.3])))).toBeCloseTo(-0.001, 9);
});

test("both sides of a valley push, and a log across two rails rests on both", () => {
  const valley = place(gridMesh(4, 1, (x) => Math.abs(x)));
  const normals = collide(valley, place(sphere(0.5), [0, 0.7, 0.3])).map(({ normal }) => normal[0].toFixed(4));
  expect(normals.sort()).toEqual(["-0.7071", "0.7071"]);
  const rails = place(gridMesh(8, 0.25, (x) => (Math.abs(x) === 0.5 ? 0 : -2)));
  for (const type of ["capsule", "cylinder"]) {
    const [{ points }] = collide(rails, place(round(type, 0.1, 0.8), [0.1, 0.099, 0.1], turn([0, 0, 1], Math.PI / 2)));
    expect(points.map((point) => point[0].toFixed(3)).sort()).toEqual(["-0.500", "0.500"]);
  }
});

test("an open mesh has two sides and a rim, and a heightfield lifts what has sunk into it", () => {
  expect(collide(flat, place(box(0.2), [0, -0.199, 0]))[0].normal[1]).toBe(-1);
  expect(distance(collide(flat, place(sphere(0.2), [3.39, 0, 0.1]))[0].normal, [1, 0, 0])).toBeLessThan(1e-12);
  const sunk = collide(field, place(sphere(0.2), [0.1, -0.1, 0.25]));
  expect(sunk[0].normal).toEqual(UP);
  expect(leastOf(sunk)).toBeCloseTo(-0.3, 12);
});

test("a box of triangles rests on a mesh, a plane and its twin as a box does", () => {
  const random = new Random(4);
  for (const ground of [flat, field, place({ type: "plane" }), place(boxMesh(3, 0.5, 3), [0, -0.5, 0])]) {
    for (let trial = 0; trial < 20; trial++) {
      const gap = random.between(-0.02, 0.015);
      const crate = setDown(
        slab,
        place(box(0.3), random.vector(2), trial % 2 ? random.rotation() : turn(UP, trial)),
        UP,
        gap,
      );
      const manifolds = collide(ground, place(boxMesh(0.3), crate.position, crate.rotation));
      expect(manifolds).toHaveLength(1);
      expect(distance(manifolds[0].normal, UP)).toBeLessThan(1e-9);
      expect(Math.abs(leastOf(manifolds) - gap)).toBeLessThan(1e-3);
      if (trial % 2 === 0) expect(manifolds[0].points).toHaveLength(4);
    }
  }
});

test("triangles of different materials give different patches", () => {
  const mesh = gridMesh(2, 1);
  const striped = place({
    ...mesh,
    materials: [{ friction: 0 }, { friction: 1 }],
    triangleMaterials: [0, 0, 1, 1, 0, 0, 1, 1],
  });
  const manifolds = collide(place(box(0.3), [0, 0.3, 0]), striped);
  expect(manifolds.map(({ materials }) => materials).sort()).toEqual([
    [NONE, 0],
    [NONE, 1],
  ]);
  for (const { points, materials } of manifolds) {
    expect(vec3.scale(points.reduce(vec3.add), 1 / points.length)[0]).toBeCloseTo(materials[1] ? 0.15 : -0.15, 6);
  }
});

test("a box that lies across a gentle ridge is pushed along its own face's normal", () => {
  const roof = place(gridMesh(4, 1, (x) => -0.05 * Math.abs(x)));
  const manifolds = collide(roof, place(box(0.6), [0.1, 0.599, 0.3]));
  expect(manifolds.map(({ normal }) => distance(normal, UP))).toEqual([0]);
  expect(leastOf(manifolds)).toBeCloseTo(-0.001, 5);
});

test.each(CONVEX_TYPES)("a %s is as deep in rolling ground as in the deepest of its triangles", (type) => {
  const random = new Random(5);
  const mesh = gridMesh(6, 0.6, (x, z) => 0.12 * Math.sin(1.3 * x) * Math.cos(z));
  const ground = place(mesh);
  const corner = (i: number) => vec3.read(mesh.vertices, 3 * mesh.indices[i]);
  // Each triangle as the top of a deep spike, which the convex routines take.
  const spikes = Array.from({ length: mesh.indices.length / 3 }, (_, t) => {
    const corners = [0, 1, 2].map((k) => corner(3 * t + k));
    return place({
      type: "hull",
      points: [...corners, vec3.add(vec3.scale(corners.reduce(vec3.add), 1 / 3), [0, -9, 0])],
    });
  });
  for (let trial = 0; trial < 8; trial++) {
    const rotation = trial % 2 ? random.rotation() : turn([0, 0, 1], trial % 4 ? Math.PI / 2 : 0);
    const item = setDown(slab, place(random.convex(type), random.vector(0.8), rotation), UP, 0.14);
    while (leastOf(collide(ground, item)) > 0.018) item.position[1] -= 0.012;
    const wanted = leastOf(spikes.flatMap((spike) => collide(spike, item)));
    expect(wanted).toBeGreaterThan(0.003);
    expect(Math.abs(leastOf(collide(ground, item)) - wanted)).toBeLessThan(2e-3);
  }
});
