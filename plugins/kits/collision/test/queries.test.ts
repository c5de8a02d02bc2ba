import { Hit, type Vec3, vec3 } from "@trunnion/core";
import { expect, test } from "vitest";
import { createShapeTests } from "../src/kits.js";
import {
  box,
  boxMesh,
  CONVEX_TYPES,
  distance,
  gapAlong,
  gridMesh,
  outside,
  type Placed,
  place,
  poseOf,
  Random,
  searchedGap,
  sphere,
  turn,
} from "./support.js";

const tests = createShapeTests();
const overlap = (a: Placed, b: Placed) => tests.overlap(a.shape, poseOf(a), 0, b.shape, poseOf(b));
const moved = (placed: Placed, direction: Vec3, length: number) => ({
  ...placed,
  position: vec3.addScaled(placed.position, direction, length),
});

function sweep(a: Placed, b: Placed, direction: Vec3, maxDistance = Infinity) {
  const hit = new Hit();
  return tests.sweep(a.shape, poseOf(a), 0, b.shape, poseOf(b), Float64Array.from(direction), maxDistance, hit)
    ? hit
    : null;
}

test.each(CONVEX_TYPES)("a sweep at a %s stops where one plane parts the shapes and one point is in both", (typeA) => {
  const random = new Random(1);
  let hits = 0;
  for (const typeB of CONVEX_TYPES) {
    for (let trial = 0; trial < 10; trial++) {
      const a = place(random.convex(typeA), random.vector(1000), random.rotation());
      const direction = random.direction();
      const b = moved(
        place(random.convex(typeB), vec3.add(a.position, random.vector(0.7)), random.rotation()),
        direction,
        -5,
      );
      const hit = sweep(a, b, direction);
      if (!hit) {
        for (const length of [4.5, 5, 5.5])
          expect(searchedGap(a, moved(b, direction, length), random, 60)).toBeGreaterThan(-0.01);
        continue;
      }
      hits++;
      const there = moved(b, direction, hit.distance);
      expect(Math.abs(gapAlong(a, there, vec3.read(hit.normal)))).toBeLessThan(1e-6);
      expect(Math.max(outside(a, hit.point), outside(there, hit.point))).toBeLessThan(1e-6);
      expect([-1e-5, 1e-5].map((more) => overlap(a, moved(there, direction, more)))).toEqual([false, true]);
      expect(sweep(a, b, direction, hit.distance - 1e-5)).toBeNull();
      expect(sweep(a, moved(there, direction, 1e-3), direction)?.distance).toBe(0);
    }
  }
  expect(hits).toBeGreaterThan(30);
});

test("a box of triangles sweeps, is swept and overlaps as the box does", () => {
  const random = new Random(2);
  for (const type of [...CONVEX_TYPES, "mesh", "plane"]) {
    for (let trial = 0; trial < 8; trial++) {
      const solid = place(box(0.5, 0.6, 0.7), random.vector(), random.rotation());
      const mesh = place(boxMesh(0.5, 0.6, 0.7), solid.position, solid.rotation);
      const direction = vec3.unit(vec3.add([0, 1, 0], random.vector(0.5)));
      const shape = type === "plane" ? { type } : random.convex(type === "mesh" ? "box" : type);
      const plain = moved(
        place(shape, solid.position, type === "plane" ? undefined : random.rotation()),
        direction,
        -4,
      );
      const other =
        plain.shape.type === "box" && type === "mesh"
          ? place(boxMesh(...plain.shape.halfExtents), plain.position, plain.rotation)
          : plain;
      const wanted = sweep(solid, plain, direction) as Hit;
      const hit = sweep(mesh, other, direction) as Hit;
      expect(hit.distance).toBeCloseTo(wanted.distance, 6);
      expect(distance(hit.normal, wanted.normal)).toBeLessThan(1e-3);
      expect(distance(hit.point, wanted.point)).toBeLessThan(1e-3);
      expect(hit.triangle).toBeGreaterThanOrEqual(0);
      const back = sweep(other, mesh, vec3.scale(direction, -1)) as Hit;
      expect(back.distance).toBeCloseTo(wanted.distance, 6);
      expect(distance(back.normal, vec3.scale(wanted.normal, -1))).toBeLessThan(1e-3);
      expect(distance(back.point, vec3.addScaled(wanted.point, direction, -wanted.distance))).toBeLessThan(1e-3);
      expect([-1e-5, 1e-5].map((more) => overlap(mesh, moved(other, direction, wanted.distance + more)))).toEqual([
        false,
        true,
      ]);
    }
  }
});

test("a sweep on to flat triangles has the face's normal, and one that only touches them may slide or leave", () => {
  const ground = place(gridMesh(8, 0.5));
  for (const shape of [box(0.5), sphere(0.5)]) {
    const hit = sweep(ground, place(shape, [-1, 1.5, 0]), vec3.unit([1, -1, 0])) as Hit;
    expect(hit.distance).toBeCloseTo(Math.SQRT2, 8);
    expect(distance(hit.normal, [0, 1, 0])).toBeLessThan(1e-8);
    expect(sweep(ground, place(shape, [0.1, 0.5, 0.2]), [0, 1, 0])).toBeNull();
    expect(sweep(ground, place(shape, [0.1, 0.5, 0.2]), [1, 0, 0])).toBeNull();
    expect(sweep(ground, place(shape, [0.1, 0.5, 0.2]), [0, -1, 0])?.distance).toBe(0);
  }
});

test("what is inside a watertight mesh overlaps it", () => {
  const crate = place(boxMesh(2));
  expect(overlap(crate, place(sphere(0.1), [1, 0, 1]))).toBe(true);
  expect(overlap(place(boxMesh(0.1)), crate)).toBe(true);
  expect(overlap(crate, place(sphere(0.1), [-1, -3, -1]))).toBe(false);
});

test("two half-spaces are apart only back to back", () => {
  const [ground, ceiling] = [place({ type: "plane" }), place({ type: "plane" }, [0, 3, 0], turn([1, 0, 0], Math.PI))];
  expect(overlap(ground, ceiling)).toBe(false);
  expect(overlap(ground, { ...ceiling, rotation: turn([1, 0, 0], 3) })).toBe(true);
  expect(sweep(ground, ceiling, vec3.unit([0, -0.6, 0.8]))?.distance).toBeCloseTo(5, 9);
});
