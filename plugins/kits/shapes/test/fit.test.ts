import { quat, vec3 } from "@trunnion/core";
import { fitBox, fitCapsule, fitKDop, fitOrientedBox, fitSphere } from "@trunnion/shapes";
import { expect, test } from "vitest";
import { corners, createRandom, expectNear, make, nearest, range } from "./support.js";

const dops = [6, 14, 18, 26].map((k) => (points) => fitKDop(points, k));

test("every fit is a legal shape round every point, also of a plane, a line or a single point", () => {
  const random = createRandom(1);
  for (const stretch of [
    [3, 1, 0.5],
    [2, 1, 0],
    [2, 0, 0],
    [0, 0, 0],
    [1, 1, 1e-6],
  ]) {
    for (const rotation of [[0, 0, 0, 1], random.rotation(), random.rotation()]) {
      const offset = random.vector(50);
      const points = range(1 + random.below(40)).map(() =>
        vec3.add(
          offset,
          quat.rotate(
            rotation,
            random.vector().map((c, k) => c * stretch[k]),
          ),
        ),
      );
      for (const fit of [fitSphere, fitCapsule, fitBox, fitOrientedBox, ...dops]) {
        const { shape, position, rotation } = fit(points);
        const [prepared, pose] = [make(shape), Float64Array.of(...position, ...rotation)];
        expect(Math.max(...points.map((point) => nearest(prepared, point, Infinity, pose).distance))).toBeLessThan(
          1e-9,
        );
      }
    }
  }
});

test("the sphere is the least", () => {
  const random = createRandom(2);
  for (let trial = 0; trial < 100; trial++) {
    const [rotation, center] = [random.rotation(), random.vector(9)];
    const triangle = [
      [1, 0, 0],
      [-0.6, 0.8, 0],
      [-0.6, -0.8, 0],
    ];
    const tetrahedron = [0, 3, 5, 6].map((i) => vec3.unit(corners(1, 1, 1)[i]));
    const holders = [
      [
        [1, 0, 0],
        [-1, 0, 0],
      ],
      triangle,
      tetrahedron,
      corners(1, 1, 1).map(vec3.unit),
    ][trial % 4];
    const others = range(30).map(() => vec3.scale(random.direction(), random.below(2) ? 1 : 0.99));
    const fit = fitSphere([...others, ...holders].map((point) => vec3.add(center, quat.rotate(rotation, point))));
    expectNear(fit.shape.radius, 1, 1e-7);
  }
});

test("a turned box and a turned capsule are found again", () => {
  const random = createRandom(3);
  const rotation = random.rotation();
  const turn = (points) => Float64Array.from(points.flatMap((point) => quat.rotate(rotation, point)));
  const inner = range(500).map(() => random.vector());
  expectNear(fitOrientedBox(turn([...inner, ...corners(1, 2, 3)])).shape.halfExtents.sort(), [1, 2, 3], 1e-9);
  expectNear(fitOrientedBox(turn(corners(0, 2, 3))).shape.halfExtents.sort(), [0, 2, 3], 2e-6);
  const skin = range(2000)
    .map(random.direction)
    .map(([x, y, z]) => [x / 2, y / 2 + 2 * Math.sign(y), z / 2]);
  const { radius, halfHeight } = fitCapsule(turn(skin)).shape;
  expectNear([radius, halfHeight], [0.5, 2], 0.03);
});

test("a k-DOP round a ball has k faces", () => {
  const ball = range(3000).map(createRandom(4).direction);
  expect(dops.map((fit) => make(fit(ball).shape).planes.length / 4)).toEqual([6, 14, 18, 26]);
  expectNear(make(fitKDop(corners(1, 2, 3), 26).shape).volume, 48, 1e-9);
});

test("bad input is refused by name", () => {
  expect(() => fitSphere([])).toThrow(/^points:/);
  expect(() => fitBox([[0, 0, Infinity]])).toThrow(/^points\[0\]\[2\]:/);
  expect(() => fitKDop([0, 0, 0], 8)).toThrow(/^k:/);
});
