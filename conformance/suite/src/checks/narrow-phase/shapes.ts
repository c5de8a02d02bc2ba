import { type ShapeDescription, type Vec3, vec3 } from "@trunnion/core";
import fc from "fast-check";
import { between, directions, rotations, vectors, worstOf, worstOfRandom } from "../../cases.js";
import type { Trial } from "../../check.js";
import { bestDirection, type Placed, place, setDown } from "./oracle.js";

export const sphere = (radius: number): ShapeDescription => ({ type: "sphere", radius });
export const cuboid = (x: number, y = x, z = x): ShapeDescription => ({ type: "box", halfExtents: [x, y, z] });

export const round = (type: "capsule" | "cylinder" | "cone", radius: number, halfHeight: number): ShapeDescription => ({
  type,
  radius,
  halfHeight,
});

const cornersOf = (x: number, y: number, z: number): Vec3[] =>
  [-x, x].flatMap((a) => [-y, y].flatMap((b) => [-z, z].map((c): Vec3 => [a, b, c])));

export const hullBox = (x: number, y: number, z: number): ShapeDescription => ({
  type: "hull",
  points: cornersOf(x, y, z),
});

const BOX_TRIANGLES = [
  0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3,
];

export const meshBox = (x: number, y: number, z: number): ShapeDescription => ({
  type: "mesh",
  vertices: cornersOf(x, y, z).flat(),
  indices: BOX_TRIANGLES,
});

/** A square of 2 by 2 cells, each `size` wide, as an open mesh and as a heightfield. `heights` are of its 3 columns. */
export function sheets(size: number, heights: Vec3): ShapeDescription[] {
  const vertices = [-size, 0, size].flatMap((z) => heights.flatMap((y, i) => [(i - 1) * size, y, z]));
  return [
    { type: "mesh", vertices, indices: [0, 1, 3, 4].flatMap((i) => [i, i + 3, i + 1, i + 1, i + 3, i + 4]) },
    { type: "heightfield", rows: 3, columns: 3, heights: [...heights, ...heights, ...heights], cellSize: [size, size] },
  ];
}

/** The greatest radius or half extent of a random shape (m). */
export const LARGEST = 0.6;

const SIZE = between(0.25, LARGEST);
const SIZES = fc.tuple(SIZE, SIZE, SIZE);
const TIPS: Vec3[] = [
  [1, 0.1, 0],
  [-1, 0, 0.2],
  [0, 1, 0.1],
  [0.2, -1, 0],
  [0.1, 0, 1],
  [0, 0.2, -1],
];

export const CONVEX: readonly fc.Arbitrary<ShapeDescription>[] = [
  SIZE.map(sphere),
  SIZES.map((sizes) => cuboid(...sizes)),
  ...(["capsule", "cylinder", "cone"] as const).map((type) => SIZES.map(([r, h]) => round(type, r, h))),
  fc
    .tuple(SIZE, fc.array(directions, { maxLength: 8 }))
    .map(([size, more]) => ({ type: "hull", points: [...TIPS, ...more].map((point) => vec3.scale(point, size)) })),
];

export const MESHES: fc.Arbitrary<ShapeDescription> = SIZES.map((sizes) => meshBox(...sizes));

export type Pair = readonly [Placed, Placed];

/**
 * Two shapes that overlap by about `depth`. They start deep in one another and back out the shortest way, so that
 * faces, edges and corners meet as they do in use.
 */
export function overlapping(
  first: fc.Arbitrary<ShapeDescription>,
  second: fc.Arbitrary<ShapeDescription>,
): fc.Arbitrary<Pair> {
  const parts = { first, second, turnA: rotations, turnB: rotations, offset: vectors(0.2), depth: between(0.02, 0.1) };
  return fc.record(parts).map(({ first, second, turnA, turnB, offset, depth }) => {
    const [a, b] = [place(first, [0, 0, 0], turnA), place(second, offset, turnB)];
    return [a, setDown(a, b, bestDirection(a, b), -depth)];
  });
}

/** The greatest figure over `runs` random cases of each of the 21 pairs of convex types. */
export function worstOfConvexPairs<T>(
  trial: Trial,
  runs: number,
  cases: (first: fc.Arbitrary<ShapeDescription>, second: fc.Arbitrary<ShapeDescription>) => fc.Arbitrary<T>,
  measure: (item: T) => number,
): number {
  const pairs = CONVEX.flatMap((first, i) => CONVEX.slice(i).map((second) => cases(first, second)));
  return worstOf(trial, pairs.entries(), ([salt, pair]) => worstOfRandom(trial, runs, pair, measure, salt));
}
