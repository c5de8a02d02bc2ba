import type { Ranges } from "./storage/ranges.js";
import { DISTANCES } from "./tables.js";

/** Distance constraints between the points of one object. Each array but `ends` has one number for each. */
export interface DistanceList {
  /** Two point numbers for each. */
  readonly ends: ArrayLike<number>;
  readonly rest: ArrayLike<number>;
  /** m/N. */
  readonly compliance: ArrayLike<number>;
}

const LANES = 4;
const COLOURS = 32;

/**
 * Sorts constraints, of `size` points each, into bundles of four that have no point in common, by greedy colouring.
 * Gives four constraint numbers for each bundle. A bundle with fewer repeats its first.
 */
export function bundle(points: ArrayLike<number>, size: number, pointCount: number): Int32Array {
  const used = new Int32Array(pointCount);
  const colours: number[][] = Array.from({ length: COLOURS + 1 }, () => []);
  for (let constraint = 0; constraint < points.length / size; constraint++) {
    let taken = 0;
    for (let i = size * constraint; i < size * (constraint + 1); i++) taken |= used[points[i]];
    const bit = ~taken & (taken + 1);
    for (let i = size * constraint; i < size * (constraint + 1); i++) used[points[i]] |= bit;
    // One that finds no colour gets a bundle to itself.
    if (bit === 0) colours[COLOURS].push(constraint, constraint, constraint, constraint);
    else colours[COLOURS - 1 - Math.clz32(bit)].push(constraint);
  }
  for (const colour of colours) {
    const first = colour[colour.length - (colour.length % LANES)];
    while (colour.length % LANES > 0) colour.push(first);
  }
  return Int32Array.from(colours.flat());
}

/** Replaces the distance constraints of an object. May move tables. */
export function storeDistances(
  ranges: Ranges<typeof DISTANCES.columns>,
  row: number,
  pointCount: number,
  list: DistanceList,
): void {
  const order = bundle(list.ends, 2, pointCount);
  const last = ranges.reset(row, order.length / LANES) + order.length / LANES - 1;
  const { a, b, rest, compliance, source } = ranges.columns;
  for (let lane = 0; lane < order.length; lane++) {
    // The constraints that were given first get the first colours, and the last word.
    const at = DISTANCES.stride.a * (last - (lane >> 2)) + (lane % LANES);
    const constraint = order[lane];
    source[at] = constraint;
    a[at] = list.ends[2 * constraint];
    b[at] = list.ends[2 * constraint + 1];
    rest[at] = list.rest[constraint];
    const isRepeat = lane % LANES > 0 && constraint === order[lane - (lane % LANES)];
    compliance[at] = isRepeat ? Infinity : list.compliance[constraint];
  }
}
