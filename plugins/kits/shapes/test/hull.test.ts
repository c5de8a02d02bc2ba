import { quat, vec3 } from "@trunnion/core";
import { expect, test } from "vitest";
import { corners, createRandom, expectNear, make, range } from "./support.js";

const hull = (points) => make({ type: "hull", points });
const counts = (shape) => [shape.vertices.length / 3, shape.edges.length / 4, shape.planes.length / 4];

/** Closed, with convex and flat faces, and round every point to a few millionths of its size. */
function expectPolyhedron(shape, points) {
  const { vertices, planes, faceStarts, faceVertices, edges } = shape;
  const [vertexCount, edgeCount, faceCount] = counts(shape);
  const tolerance = 1e-5 * shape.outerRadius;
  expect(vertexCount - edgeCount + faceCount).toBe(2);
  const owners = new Map();
  let [outside, offPlane, leastTurn] = [0, 0, Infinity];
  for (let face = 0; face < faceCount; face++) {
    const [x, y, z, offset] = planes.subarray(4 * face);
    for (const point of points) outside = Math.max(outside, x * point[0] + y * point[1] + z * point[2] - offset);
    const loop = faceVertices.subarray(faceStarts[face], faceStarts[face + 1]);
    loop.forEach((vertex, i) => {
      const [a, b, c] = [0, 1, 2].map((k) => vec3.read(vertices, 3 * loop[(i + k) % loop.length]));
      offPlane = Math.max(offPlane, Math.abs(vec3.dot([x, y, z], a) - offset));
      leastTurn = Math.min(leastTurn, vec3.dot([x, y, z], vec3.cross(vec3.sub(b, a), vec3.sub(c, b))));
      owners.set(`${vertex} ${loop[(i + 1) % loop.length]}`, face);
    });
  }
  expect(Math.max(outside, offPlane)).toBeLessThan(tolerance);
  expect(leastTurn).toBeGreaterThan(0);
  expect(owners.size).toBe(2 * edgeCount);
  const joinsItsFaces = (edge) => {
    const [tail, head, left, right] = edges.subarray(4 * edge);
    return left !== right && owners.get(`${tail} ${head}`) === left && owners.get(`${head} ${tail}`) === right;
  };
  expect(range(edgeCount).every(joinsItsFaces)).toBe(true);
  expect(shape.innerRadius).toBeGreaterThan(0);
}

test("a box is a polyhedron too", () => {
  const box = make({ type: "box", halfExtents: [1, 2, 3] });
  expect(counts(box)).toEqual([8, 12, 6]);
  expectPolyhedron(box, corners(1, 2, 3));
});

test("a turned brick of 32-bit points, repeated and on its edges and faces, has six faces", () => {
  const random = createRandom(1);
  for (let trial = 0; trial < 60; trial++) {
    const rotation = random.rotation();
    const lattice = range(125).map((i) => [(i % 5) / 2 - 1, (Math.floor(i / 5) % 5) - 2, Math.floor(i / 25) / 4 - 0.5]);
    const points = [...lattice, ...lattice]
      .map((point) => quat.rotate(rotation, vec3.add(point, random.vector(1e-8))).map(Math.fround))
      .sort(() => random.signed());
    const shape = hull(points);
    expect(counts(shape)).toEqual([8, 12, 6]);
    expectNear(shape.volume, 8, 1e-4);
  }
});

test("a prism keeps its two caps whole", () => {
  const rotation = createRandom(2).rotation();
  const rim = range(128).map((i) => [Math.cos((i * Math.PI) / 32), i < 64 ? 1 : -1, Math.sin((i * Math.PI) / 32)]);
  const shape = hull(rim.map((point) => quat.rotate(rotation, point)));
  expect(counts(shape)).toEqual([128, 192, 66]);
  expectNear(shape.volume, 64 * Math.sin(Math.PI / 32), 1e-12);
});

test("any awkward cloud gives a sound polyhedron", () => {
  const random = createRandom(3);
  const clouds = [
    () => random.vector(),
    () => random.direction(),
    () => random.vector(2).map(Math.round),
    () => random.vector(2).map((c) => Math.max(-1, Math.min(1, c))),
    () => [...vec3.unit([random.signed(), random.signed(), 0]).slice(0, 2), random.below(2)],
    () => (random.below(9) ? vec3.unit([random.signed(), 0, random.signed()]) : [0, 1, 0]),
    () => vec3.add(random.vector(1.4).map(Math.round), vec3.scale(random.direction(), 1e-5)),
    () => random.vector().map((c, k, [x, , z]) => (k === 1 ? 1e-5 * (x * x + z * z) - Number(c > 0.5) : c)),
  ];
  for (let trial = 0; trial < Number(process.env.HULL_TRIALS ?? 240); trial++) {
    const rotation = random.below(2) ? random.rotation() : [0, 0, 0, 1];
    const noise = 10 ** -(4 + random.below(13));
    const stretch = range(3).map(() => (random.below(4) ? 1 : 10 ** -random.below(5)));
    const [size, offset] = [10 ** (random.below(4) - 1), random.vector(random.below(2) * 100)];
    const points = range(60 + random.below(90)).map(() => {
      const point = vec3.add(clouds[trial % clouds.length](), random.vector(noise)).map((c, k) => c * stretch[k]);
      return vec3.addScaled(offset, quat.rotate(rotation, point), size);
    });
    expectPolyhedron(hull(points), points);
  }
}, 600_000);

test("flat points are refused by name", () => {
  const random = createRandom(4);
  const rotation = random.rotation();
  const tilted = range(50).map(() => quat.rotate(rotation, [random.signed(), 0, random.signed()]).map(Math.fround));
  for (const points of [[], [[1, 2, 3]], range(5).map(() => [1, 1, 1]), range(5).map((i) => [i, 2 * i, 0]), tilted]) {
    expect(() => hull(points)).toThrow(/^shape\.points: a hull needs volume/);
  }
});
