import { boundaryOf, tetrahedralize, tetrahedronGradients } from "trunnion/kits";
import { expect, test } from "vitest";
import { tube } from "./shapes.js";

const volumesOf = ({ vertices, tetrahedra }) =>
  Array.from({ length: tetrahedra.length / 4 }, (_, index) => tetrahedronGradients(vertices, tetrahedra, index).volume);
const sum = (numbers: number[]) => numbers.reduce((total, x) => total + x);
const ring = tube(0.35, 0.3, 0.4);

test("a box is filled exactly, and neighbours share their faces", () => {
  const mesh = tetrahedralize({ type: "box", halfExtents: [0.5, 0.1, 0.15] }, 10);
  expect(mesh.tetrahedra.length).toBe(4 * 5 * 10 * 2 * 3);
  expect(sum(volumesOf(mesh))).toBeCloseTo(0.06, 12);
  expect(boundaryOf(mesh.vertices, mesh.tetrahedra).sources.length).toBe(4 * (20 + 30 + 6));
});

test.each([
  ["a ball", { type: "sphere", radius: 0.5 }, Math.PI / 6],
  ["a cylinder", { type: "cylinder", radius: 0.3, halfHeight: 0.5 }, Math.PI * 0.09],
  ["a ring", ring, 2 * Math.PI * 0.35 * 0.3 * 0.4],
])("%s gets sound tetrahedra, which have its volume", (_, shape, volume) => {
  const volumes = volumesOf(tetrahedralize(shape, 10));
  expect(Math.min(...volumes)).toBeGreaterThan(0.02 * Math.max(...volumes));
  expect(Math.abs(sum(volumes) / volume - 1)).toBeLessThan(0.04);
});

test("a hole stays open", () => {
  const { vertices } = tetrahedralize(ring, 10);
  const radii = vertices.flatMap((x, i) => (i % 3 === 0 ? [Math.hypot(x, vertices[i + 2])] : []));
  expect(Math.min(...radii)).toBeGreaterThan(0.18);
});

test("split vertices and reversed winding change nothing", () => {
  const vertices = [...ring.indices].reverse().flatMap((index) => ring.vertices.slice(3 * index, 3 * index + 3));
  const soup = tetrahedralize({ vertices, indices: ring.indices.map((_, i) => i) }, 5);
  const clean = tetrahedralize(ring, 5);
  expect(soup.tetrahedra).toEqual(clean.tetrahedra);
  expect(sum(volumesOf(soup))).toBeCloseTo(sum(volumesOf(clean)), 3);
});

test.each([
  [{ ...ring, indices: ring.indices.slice(3) }, 8, /shape.*not closed/],
  [{ type: "plane" }, 8, /shape.*no finite volume/],
  [ring, 0, /resolution/],
  [ring, 1000, /resolution.*cells/],
  [tube(1, 0.001, 1), 2, /resolution.*thin/],
])("bad input %# is refused by name", (shape, resolution, message) => {
  expect(() => tetrahedralize(shape, resolution)).toThrow(message);
});
