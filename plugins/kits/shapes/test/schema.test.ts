import { LIMITS } from "@trunnion/core";
import { shapeTypes } from "@trunnion/shapes";
import { expect, test } from "vitest";
import { boxMesh, corners, make } from "./support.js";

const field = { type: "heightfield", rows: 2, columns: 2, heights: [0, 1, 2, 3], cellSize: [1, 2] };

test.each([
  { type: "sphere", radius: 1 },
  { type: "box", halfExtents: [1, 2, 3] },
  { type: "cone", radius: 1, halfHeight: 2 },
  { type: "hull", points: corners(1, 2, 3) },
  boxMesh(1, 2, 3),
  { ...field, materials: [{ friction: 0.1 }, {}], triangleMaterials: [1, 0] },
  { type: "plane" },
])("a $type reads back from its source and its description", (description) => {
  const source = shapeTypes.parse(description, "");
  expect(shapeTypes.parse(source, "")).toStrictEqual(source);
  expect(shapeTypes.describe(source)).toStrictEqual(description);
});

test("a source shares nothing with its giver, and has no undefined key", () => {
  const vertices = Float64Array.of(0, 0, 0, 0, 0, 1, 1, 0, 0);
  const source = shapeTypes.parse({ type: "mesh", vertices, indices: undefined }, "");
  vertices.fill(7);
  expect(source).toStrictEqual({ type: "mesh", vertices: Float64Array.of(0, 0, 0, 0, 0, 1, 1, 0, 0) });
});

test.each([
  [{ type: "sphre", radius: 1 }, /^shape\.type: .*sphere/],
  [{ type: "sphere", raduis: 1 }, /^shape\.raduis: .*radius/],
  [{ type: "sphere", radius: 0 }, /^shape\.radius:/],
  [{ type: "box", halfExtents: [1, -1, 1] }, /^shape\.halfExtents\[1\]:/],
  [
    {
      type: "hull",
      points: [
        [0, 0, 0],
        [0, Number.NaN, 0],
      ],
    },
    /^shape\.points\[1\]\[1\]:/,
  ],
  [{ type: "hull", points: new Array(LIMITS.hullPoints + 1) }, /^shape\.points: .*limit/],
  [{ ...boxMesh(1, 1, 1), indices: [0, 1, 8] }, /^shape\.indices\[2\]:/],
  [{ ...boxMesh(1, 1, 1), indices: [0, 1.5, 2] }, /^shape\.indices\[1\]:/],
  [{ ...boxMesh(1, 1, 1), indices: undefined }, /^shape\.vertices: without indices/],
  [{ ...boxMesh(1, 1, 1), indices: [0, 0, 1] }, /^shape\.vertices: no triangle has an area/],
  [boxMesh(1, 1e7, 1), /^shape\.vertices\[1\]:/],
  [{ ...field, rows: 3 }, /^shape\.heights:/],
  [{ ...field, rows: 5000, columns: 5000 }, /^shape\.rows: .*limit/],
  [{ ...field, cellSize: [1] }, /^shape\.cellSize:/],
  [{ ...field, materials: [{}], triangleMaterials: [0, 1] }, /^shape\.triangleMaterials\[1\]:/],
  [{ ...field, materials: [{}] }, /^shape\.triangleMaterials: is required/],
])("refusal %# names its field", (description, message) => {
  expect(() => make(description)).toThrow(message);
});

test("a scale cannot take a size past the limits", () => {
  expect(() => make({ type: "sphere", radius: 10 }, [1e6, 1e6, 1e6])).toThrow(/^shape\.radius: with its scale/);
});
