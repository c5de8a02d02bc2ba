import { NearestOnTriangle } from "../nearest-on-triangle.js";
import type { Facet } from "./quickhull.js";

/** A search that has not settled by then keeps the vertex, which is always safe. */
const MOST_ROUNDS = 16;

/** The vertices that share an edge with `vertex`, a corner of `start`. */
function ringOf(start: Facet, vertex: number): number[] {
  const ring: number[] = [];
  let facet = start;
  do {
    const corner = facet.corners.indexOf(vertex);
    ring.push(facet.corners[(corner + 1) % 3]);
    facet = facet.neighbors[corner];
  } while (facet !== start);
  return ring;
}

/** Whether `nearest.from` is within `tolerance` of the hull of `ring`: GJK, for a point known not to be inside. */
function isNear(grid: Float64Array, ring: readonly number[], nearest: NearestOnTriangle, tolerance: number): boolean {
  const { from, point } = nearest;
  let a = 3 * ring[0];
  let b = 3 * ring[1];
  let c = 3 * ring[2];
  nearest.squared = Infinity;
  nearest.offer(grid, a, b, c);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    if (nearest.squared <= tolerance * tolerance) return true;
    let support = a;
    let gap = Infinity;
    for (const neighbor of ring) {
      let along = 0;
      for (let k = 0; k < 3; k++) along += (from[k] - grid[3 * neighbor + k]) * (from[k] - point[k]);
      if (along >= gap) continue;
      gap = along;
      support = 3 * neighbor;
    }
    if (gap > tolerance * Math.sqrt(nearest.squared)) return false;
    const withoutA = nearest.offer(grid, support, b, c);
    const withoutB = nearest.offer(grid, a, support, c);
    if (nearest.offer(grid, a, b, support)) c = support;
    else if (withoutB) b = support;
    else if (withoutA) a = support;
    else return false;
  }
  return false;
}

/**
 * The vertices of a hull, without some that stand out from their neighbours by `tolerance` or less: near duplicates,
 * and points on an edge or a face. The neighbours of one that goes are kept, since they stand in for it.
 */
export function prune(grid: Float64Array, facets: readonly Facet[], tolerance: number): number[] {
  const seen = new Uint8Array(grid.length / 3);
  const nearest = new NearestOnTriangle();
  const kept: number[] = [];
  const keep = (vertex: number): void => {
    if (!seen[vertex]) kept.push(vertex);
    seen[vertex] = 1;
  };
  for (const facet of facets) {
    for (const vertex of facet.corners) {
      if (seen[vertex]) continue;
      const ring = ringOf(facet, vertex);
      for (let k = 0; k < 3; k++) nearest.from[k] = grid[3 * vertex + k];
      if (isNear(grid, ring, nearest, tolerance)) {
        seen[vertex] = 1;
        ring.forEach(keep);
      } else keep(vertex);
    }
  }
  return kept;
}
