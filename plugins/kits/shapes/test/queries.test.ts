import { quat, vec3 } from "@trunnion/core";
import { shapeTypes } from "@trunnion/shapes";
import { describe, expect, test } from "vitest";
import { cast, corners, createRandom, expectNear, make, nearest, range, toLocal, toWorld } from "./support.js";

const [radius, halfHeight] = [0.7, 1.1];
const out = ([x, , z]) => Math.hypot(x, z);
const inBox = ([x, y, z]) => Math.abs(x) <= 0.5 && Math.abs(y) <= 1 && Math.abs(z) <= 0.8;
const boxSupport = ([x, y, z]) => 0.5 * Math.abs(x) + Math.abs(y) + 0.8 * Math.abs(z);

// Each shape, whether a point is in it, and how far it reaches along a unit vector.
const SHAPES = [
  [{ type: "sphere", radius }, (p) => vec3.length(p) <= radius, () => radius],
  [{ type: "box", halfExtents: [0.5, 1, 0.8] }, inBox, boxSupport],
  [{ type: "hull", points: corners(0.5, 1, 0.8) }, inBox, boxSupport],
  [
    { type: "capsule", radius, halfHeight },
    (p) => Math.hypot(out(p), Math.max(0, Math.abs(p[1]) - halfHeight)) <= radius,
    (n) => radius + halfHeight * Math.abs(n[1]),
  ],
  [
    { type: "cylinder", radius, halfHeight },
    (p) => out(p) <= radius && Math.abs(p[1]) <= halfHeight,
    (n) => radius * out(n) + halfHeight * Math.abs(n[1]),
  ],
  [
    { type: "cone", radius, halfHeight },
    (p) => p[1] >= -halfHeight && out(p) <= (radius * (halfHeight - p[1])) / (2 * halfHeight),
    (n) => Math.max(halfHeight * n[1], radius * out(n) - halfHeight * n[1]),
  ],
];

describe.each(SHAPES.map((row) => [row[0].type, ...row]))("%s", (_, description, contains, support) => {
  const shape = make(description);
  /** A point of the shape whose normal bounds the shape is the first on a ray, and the nearest along that normal. */
  const expectTangent = (hit, pose) => {
    const [point, normal] = [toLocal(pose, hit.point), quat.unrotate(pose.subarray(3), hit.normal)];
    expectNear(vec3.dot(point, normal), support(normal), 1e-9);
    expect(contains(vec3.scale(point, 1 - 1e-8))).toBe(true);
  };

  test("rays meet the surface first, and miss only what a march misses", () => {
    const random = createRandom(1);
    let hits = 0;
    for (let trial = 0; trial < 500; trial++) {
      const pose = random.pose();
      const start = random.vector(2);
      const heading = vec3.unit(vec3.sub(random.vector(1.2), start));
      const [origin, direction] = [toWorld(pose, start), quat.rotate(pose.subarray(3), heading)];
      const hit = cast(shape, origin, direction, Infinity, pose);
      if (contains(start)) expect(hit.distance).toBe(0);
      else if (hit) {
        hits++;
        expectTangent(hit, pose);
        expect(vec3.dot(hit.normal, direction)).toBeLessThan(0);
        expect(cast(shape, origin, direction, hit.distance, pose)?.distance).toBe(hit.distance);
        expect(cast(shape, origin, direction, hit.distance - 1e-9, pose)).toBeNull();
        const far = cast(shape, vec3.addScaled(hit.point, direction, -1e6), direction, Infinity, pose);
        expectNear(far.distance, 1e6, 1e-6);
      } else expect(range(300).some((i) => contains(vec3.addScaled(start, heading, i / 50)))).toBe(false);
    }
    expect(hits).toBeGreaterThan(50);
  });

  test("rays along its axes hit", () => {
    for (const i of range(6)) {
      const axis = range(3).map((k) => (k === i % 3 ? (i < 3 ? 1 : -1) : 0));
      const hit = cast(shape, vec3.scale(axis, 5), vec3.scale(axis, -1));
      expectTangent(hit, Float64Array.of(0, 0, 0, 0, 0, 0, 1));
      expect(cast(shape, vec3.scale(axis, 5), axis)).toBeNull();
      expect(cast(shape, [5, 5, 5], vec3.scale(axis, -1))).toBeNull();
    }
  });

  test("closest points", () => {
    const random = createRandom(2);
    for (let trial = 0; trial < 500; trial++) {
      const pose = random.pose();
      const local = trial < 20 ? [0, 3 * random.signed(), 0] : random.vector(2);
      const point = toWorld(pose, local);
      const hit = nearest(shape, point, Infinity, pose);
      expectNear(vec3.addScaled(hit.point, hit.normal, hit.distance), point, 1e-12);
      if (contains(local)) expect(hit.distance).toBe(0);
      else {
        expectTangent(hit, pose);
        expect(nearest(shape, point, hit.distance, pose)?.distance).toBe(hit.distance);
        expect(nearest(shape, point, hit.distance - 1e-9, pose)).toBeNull();
      }
    }
  });

  test("its bound is tight, and its radii hold", () => {
    const random = createRandom(3);
    const box = new Float64Array(6);
    for (let trial = 0; trial < 100; trial++) {
      const pose = random.pose();
      shapeTypes.bound(shape, Float64Array.of(9, ...pose), 1, box);
      for (const i of range(6)) {
        const sign = i < 3 ? -1 : 1;
        const normal = quat.unrotate(
          pose.subarray(3),
          [0, 1, 2].map((k) => (k === i % 3 ? sign : 0)),
        );
        expectNear(box[i], pose[i % 3] + sign * support(normal), 1e-12);
        const reach = support(normal) - vec3.dot(normal, shape.centroid);
        expect(reach >= shape.innerRadius && reach <= shape.outerRadius).toBe(true);
      }
    }
  });
});

test("a ray meets a hull of many faces where clipping by every face puts it", () => {
  const random = createRandom(4);
  let [hits, misses] = [0, 0];
  for (const count of [4, 12, 80]) {
    const hull = make({ type: "hull", points: range(count).flatMap(() => random.vector(1)) });
    const faces = range(hull.planes.length / 4).map((i) => [...hull.planes.subarray(4 * i, 4 * i + 4)]);
    for (let trial = 0; trial < 500; trial++) {
      const origin = random.vector(2);
      const direction = vec3.unit(vec3.sub(random.vector(1.2), origin));
      const crossings = (sign) =>
        faces
          .filter((face) => sign * vec3.dot(face, direction) > 0)
          .map((face) => (face[3] - vec3.dot(face, origin)) / vec3.dot(face, direction));
      const enter = Math.max(0, ...crossings(-1));
      const hit = cast(hull, origin, direction);
      expect(hit !== null).toBe(enter <= Math.min(...crossings(1)));
      if (hit) expectNear(hit.distance, enter, 1e-12);
      hit ? hits++ : misses++;
    }
  }
  expect(Math.min(hits, misses)).toBeGreaterThan(200);
});

test("a plane is a half-space", () => {
  const plane = make({ type: "plane" });
  expectNear(cast(plane, [1, 3, 0], [4, -3, 0]).point, [5, 0, 0], 1e-12);
  expect(cast(plane, [1, 3, 0], [1, 0, 0])).toBeNull();
  expect(cast(plane, [1, -3, 0], [1, 0, 0]).distance).toBe(0);
  expectNear(nearest(plane, [1, 3, 2]).point, [1, 0, 2], 0);
  const box = new Float64Array(6);
  shapeTypes.bound(plane, Float64Array.of(0, 2, 0, 0, 0, 0, 1), 0, box);
  expect([...box]).toEqual([-Infinity, -Infinity, -Infinity, Infinity, 2, Infinity]);
});
