import { quat, type Vec3, vec3 } from "@trunnion/core";
import { describe, expect, test } from "vitest";
import {
  box,
  CONVEX_TYPES,
  colliderOf,
  distance,
  gapAlong,
  leastOf,
  outside,
  place,
  Random,
  round,
  searchedGap,
  setDown,
  sphere,
  turn,
} from "./support.js";

const collide = colliderOf();
const UP: Vec3 = [0, 1, 0];
const LYING = turn([0, 0, 1], Math.PI / 2);
const floor = place(box(1000, 0.5, 1000), [0, -0.5, 0]);
const plane = place({ type: "plane" });

describe.each(CONVEX_TYPES)("a %s", (typeA) => {
  test("has the axis that a search of all directions finds, and points on both surfaces", () => {
    const random = new Random(1);
    let met = 0;
    for (const typeB of CONVEX_TYPES) {
      for (let trial = 0; trial < 12; trial++) {
        const a = place(random.convex(typeA), random.vector(3), random.rotation());
        let b = place(random.convex(typeB), vec3.add(a.position, random.vector(0.6)), random.rotation());
        const [deep] = collide(a, b);
        if (deep && trial % 3) b = setDown(a, b, deep.normal, random.between(-0.02, 0.015));
        const [manifold] = collide(a, b);
        if (!manifold) {
          expect(searchedGap(a, b, random)).toBeGreaterThan(0.015);
          continue;
        }
        met++;
        const { normal, points, separations } = manifold;
        const least = leastOf([manifold]);
        expect(Math.abs(gapAlong(a, b, normal) - least)).toBeLessThan(1e-3);
        expect(searchedGap(a, b, random, 40)).toBeLessThan(gapAlong(a, b, normal) + 1e-4);
        expect(Math.abs(leastOf(collide(b, a)) - least)).toBeLessThan(1e-3);
        points.forEach((point, i) => {
          expect(outside(a, vec3.addScaled(point, normal, -separations[i] / 2))).toBeLessThan(5e-3);
          expect(outside(b, vec3.addScaled(point, normal, separations[i] / 2))).toBeLessThan(5e-3);
        });
      }
    }
    expect(met).toBeGreaterThan(40);
  });

  test("of 3 cm meets a 2 km floor and a plane exactly, far from the middle", () => {
    const random = new Random(2);
    for (let trial = 0; trial < 20; trial++) {
      const gap = trial === 0 ? 0 : random.between(-0.004, 0.015);
      const item = setDown(floor, place(random.convex(typeA, 0.03), [310.3, 0, -970.7], random.rotation()), UP, gap);
      for (const ground of [floor, plane]) {
        const [manifold] = collide(ground, item);
        expect(distance(manifold.normal, UP)).toBeLessThan(1e-9);
        expect(leastOf([manifold])).toBeCloseTo(gap, 4);
        expect(distance(collide(item, ground)[0].normal, [0, -1, 0])).toBeLessThan(1e-9);
      }
    }
  });

  test("that coincides with its twin gets the shortest way out", () => {
    const random = new Random(3);
    const twin = place(random.convex(typeA), [1, 2, 3], random.rotation());
    const [manifold] = collide(twin, twin);
    expect(vec3.length(manifold.normal)).toBeCloseTo(1, 12);
    expect(leastOf([manifold])).toBeCloseTo(gapAlong(twin, twin, manifold.normal), 3);
    expect(leastOf([manifold])).toBeGreaterThan(searchedGap(twin, twin, random) - 2e-3);
  });
});

test("a twisted box on its twin keeps four points round the perimeter, with the same names as it shakes", () => {
  const random = new Random(4);
  const lower = place(box(0.5));
  const upper = (shake: number) =>
    place(
      lower.shape,
      vec3.add([0, 0.999, 0], random.vector(shake)),
      quat.multiply(turn(random.direction(), shake), turn(UP, 0.6)),
    );
  const [first] = collide(lower, upper(0));
  expect(new Set(first.features).size).toBe(4);
  const turns = first.points.map((point, i) => {
    const [next, last] = [first.points[(i + 1) % 4], first.points[(i + 2) % 4]];
    return vec3.cross(vec3.sub(next, point), vec3.sub(last, next))[1];
  });
  expect(Math.min(...turns)).toBeGreaterThan(0.3);
  for (let i = 0; i < 50; i++) expect(collide(lower, upper(1e-5))[0].features).toEqual(first.features);
});

test.each(["cylinder", "cone"])("a %s stands on four points of its rim, and rolls on its lowest", (type) => {
  const [standing] = collide(floor, place(round(type, 0.4, 0.3), [0, 0.3, 0], turn(UP, 0.3)));
  expect(standing.points.map((point) => vec3.length(point).toFixed(9))).toEqual(Array(4).fill("0.400000000"));
  expect(vec3.length(standing.points.reduce(vec3.add))).toBeLessThan(1e-9);
  for (let spin = 0; spin < 1; spin += 0.13) {
    const rotation = quat.multiply(turn([0, 0, 1], 0.4), turn(UP, spin));
    const tilted = setDown(floor, place(round(type, 0.4, 0.3), [0, 0, 0], rotation), UP, 0);
    const [{ points }] = collide(floor, tilted);
    expect(points).toHaveLength(1);
    expect(distance(points[0], [0.3 * Math.sin(0.4) - 0.4 * Math.cos(0.4), 0, 0])).toBeLessThan(1e-9);
  }
});

test("a cylinder lies on a line under its axis, however it has rolled", () => {
  for (let roll = 0; roll < 1; roll += 0.13) {
    const log = place(round("cylinder", 0.4, 0.3), [0, 0.399, 0], quat.multiply(LYING, turn(UP, roll)));
    const [{ points, separations }] = collide(floor, log);
    expect(points.map(([x, , z]) => [Math.abs(x).toFixed(9), Math.abs(z).toFixed(9)])).toEqual(
      Array(2).fill(["0.300000000", "0.000000000"]),
    );
    for (const separation of separations) expect(separation).toBeCloseTo(-0.001, 9);
  }
});

test.each(["capsule", "cylinder"])(
  "parallel %ss touch at the ends of what they share, and crossed ones once",
  (type) => {
    const rail = place(round(type, 0.2, 1));
    const [along] = collide(rail, place(round(type, 0.2, 0.6), [0.399, 0.7, 0]));
    expect(along.points.map((point) => point[1].toFixed(4)).sort()).toEqual(["0.1000", "1.0000"]);
    expect(distance(along.normal, [1, 0, 0])).toBeLessThan(1e-4);
    const [across] = collide(rail, place(round(type, 0.2, 0.6), [0.399, 0.7, 0.1], turn([1, 0, 0], Math.PI / 2)));
    expect(across.points).toHaveLength(1);
    expect(distance(across.points[0], [0.1995, 0.7, 0])).toBeLessThan(1e-4);
  },
);

test("a box near the rim of a wide disc is held at all its corners", () => {
  for (let angle = 0; angle < 0.8; angle += 0.1) {
    const crate = place(box(0.1), [9.85 * Math.cos(angle), 0.599, 9.85 * Math.sin(angle)]);
    const [{ points }] = collide(place(round("cylinder", 10, 0.5)), crate);
    expect(points).toHaveLength(4);
    expect(distance(vec3.scale(points.reduce(vec3.add), 0.25), crate.position)).toBeCloseTo(0.0995, 6);
  }
});

test("shapes beyond the speculative distance, and two planes, have no contact", () => {
  expect(collide(floor, place(sphere(1), [0, 1.021, 0]))).toEqual([]);
  expect(collide(plane, plane)).toEqual([]);
});
