// The finite cell method (Parvizian, Düster and Rank 2007): the elements are the cells of a grid that takes no notice of
// the shape, and the shape enters only through where they are integrated. Lines through it are integrated exactly.
import type { Vec3 } from "@trunnion/core";
import { shapeTypes } from "@trunnion/shapes";
import { eachTriangle, type Grid } from "./grid.js";
import { ORDER, type Splines } from "./splines.js";

/** The splines that overlap one along an axis, itself included. */
const BAND = 2 * ORDER - 1;
/** The lines along each axis across them are at least this many: for one convex shape, and for anything else. */
const LINES = { convex: 48, intricate: 96 };
const MOST_BREAKS = 32;

/** Term `3 i + j` is ∫ ∂ᵢNa ∂ⱼNb, with axes numbered in the grid's `order`. This one is ∫ Na Nb. */
export const MASS_TERM = 9;

/** Where the pair of splines `a` and `b` of one axis is, among all of its pairs. */
export const pairOf = (a: number, b: number): number => BAND * a + b - a + ORDER - 1;

export const pairCount = (splines: Splines): number => BAND * splines.count;

/** Adds one point of an axis: the products of its splines there, times the integrals over the later axes. */
function accumulate(
  sums: Float64Array[],
  splines: Splines,
  axis: number,
  x: number,
  weight: number,
  inner: Float64Array[],
): void {
  const cell = splines.evaluate(x);
  for (let term = 0; term <= MASS_TERM; term++) {
    const left = term < MASS_TERM && Math.floor(term / 3) === axis ? splines.slopes : splines.values;
    const right = term < MASS_TERM && term % 3 === axis ? splines.slopes : splines.values;
    const [sum, factors] = [sums[term], inner[term]];
    for (let pair = 0; pair < ORDER * ORDER; pair++) {
      const product = weight * left[pair >> 2] * right[pair & 3];
      const at = factors.length * pairOf(cell + (pair >> 2), cell + (pair & 3));
      for (let k = 0; k < factors.length; k++) sum[at + k] += product * factors[k];
    }
  }
}

/** The places along an axis at which the shape changes at once, so that a thin wall between two lines is not missed. */
function breaksOf({ solid }: Grid, axis: number): number[] {
  const breaks = new Set<number>();
  const box = new Float64Array(6);
  for (const part of solid.parts) {
    shapeTypes.bound(part.shape, part.pose, 0, box);
    breaks.add(box[axis]).add(box[3 + axis]);
    eachTriangle(part, ([corner], normal) => {
      if (Math.abs(normal[axis]) > 1 - 1e-9) breaks.add(corner[axis]);
    });
  }
  return breaks.size > MOST_BREAKS ? [] : [...breaks];
}

/** For each term, its integral over the solid for each pair of nodes, with the pairs of the last axis innermost. */
export function integralsOf(grid: Grid): Float64Array[] {
  const { solid, order, splines, intricate } = grid;
  const [x, y, z] = splines;
  const terms = (length: number): Float64Array[] =>
    Array.from({ length: MASS_TERM + 1 }, () => new Float64Array(length));
  const [unit, line] = [terms(1).map((one) => one.fill(1)), terms(pairCount(z))];
  const slice = terms(pairCount(y) * pairCount(z));
  const whole = terms(pairCount(x) * slice[0].length);
  const [partsX, partsY] = splines.map(({ cells }) =>
    Math.ceil(LINES[intricate ? "intricate" : "convex"] / (ORDER * cells)),
  );
  const [breaksX, breaksY] = [breaksOf(grid, order[0]), breaksOf(grid, order[1])];
  const point: Vec3 = [0, 0, 0];
  x.integrate(x.low, x.high, partsX, breaksX, (atX, weightX) => {
    for (const sums of slice) sums.fill(0);
    point[order[0]] = atX;
    y.integrate(y.low, y.high, partsY, breaksY, (atY, weightY) => {
      point[order[1]] = atY;
      const ends = solid.spans(point, order[2]);
      if (ends.length === 0) return;
      for (const sums of line) sums.fill(0);
      for (let k = 0; k < ends.length; k += 2) {
        z.integrate(ends[k], ends[k + 1], 1, [], (atZ, weightZ) => accumulate(line, z, 2, atZ, weightZ, unit));
      }
      accumulate(slice, y, 1, atY, weightY, line);
    });
    accumulate(whole, x, 0, atX, weightX, slice);
  });
  return whole;
}
