import { convexHull } from "@trunnion/shapes";
import { expect, test } from "vitest";
import { sortIntoSectors } from "../src/sectors.js";
import { createRandom, dot, randomHull, range, type V } from "./support.js";

const random = createRandom(3);
const ring = (count: number, y: number, radius: number) =>
  range(count).map((i) => [
    radius * Math.cos((2 * Math.PI * i) / count),
    y,
    radius * Math.sin((2 * Math.PI * i) / count),
  ]);

const ROUND = randomHull(random, 400, 401).points;
const HULLS = {
  "a round hull": ROUND,
  "a flake": ROUND.map(([x, y, z]) => [x, x + y / 1000, z]),
  "a prism": [...ring(64, -1, 1), ...ring(64, 1, 1)],
  "a spike": [...ring(100, 0, 0.01), [0, 5, 0]],
};

/** Those on the walls and corners of the sectors come first. */
const DIRECTIONS = [
  ...range(27).map((i) => [(i % 3) - 1, (Math.floor(i / 3) % 3) - 1, Math.floor(i / 9) - 1]),
  ...range(500).map(() => random.direction()),
].filter((direction) => dot(direction, direction) > 0);

function sectorOf(direction: V): number {
  const sizes = direction.map(Math.abs);
  return direction.reduce((sector, x, axis) => sector + (x < 0 ? 1 << axis : 0), 8 * sizes.indexOf(Math.max(...sizes)));
}

test.each(Object.entries(HULLS))("on %s, a sector has the furthest vertex and all of its faces", (_, points) => {
  const hull = convexHull(Float64Array.from(points.flat()));
  const sectors = sortIntoSectors(hull);
  const vertices = range(hull.vertices.length / 3).map((i) => [...hull.vertices.subarray(3 * i, 3 * i + 3)]);
  const cornersOf = (face: number) => hull.faceVertices.subarray(hull.faceStarts[face], hull.faceStarts[face + 1]);
  for (const direction of DIRECTIONS) {
    const heights = vertices.map((vertex) => dot(vertex, direction));
    const furthest = heights.indexOf(Math.max(...heights));
    const sector = sectors[sectorOf(direction)];
    expect(sector.vertices).toContain(furthest);
    const faces = range(hull.planes.length / 4).filter((face) => cornersOf(face).includes(furthest));
    expect(sector.faces).toEqual(expect.arrayContaining(faces));
  }
});

test("a sector of a round hull has under a tenth of its vertices", () => {
  const sectors = sortIntoSectors(convexHull(Float64Array.from(ROUND.flat())));
  expect(sectors.flatMap(({ vertices }) => vertices).length / sectors.length).toBeLessThan(ROUND.length / 10);
});
