import { NONE } from "@trunnion/core";
import { Facet } from "./quickhull.js";

/** A convex polygon of coplanar facets. */
export interface Face {
  /** Its largest facet, whose plane the others lie in. */
  readonly seed: Facet;
  /** Point numbers, anticlockwise as seen from outside. */
  readonly loop: number[];
}

const facing = (a: Facet, b: Facet): boolean => a.nx * b.nx + a.ny * b.ny + a.nz * b.nz > 0;

/**
 * Joins facets into faces. A face grows from its seed by one corner at a time, while that corner is within `tolerance`
 * of the seed's plane, the face stays convex, and every vertex keeps three edges. So the result is always a polyhedron.
 */
export function mergeFacets(grid: Float64Array, facets: readonly Facet[], tolerance: number): Face[] {
  const count = grid.length / 3;
  const degree = new Int32Array(count);
  const next = new Int32Array(count);
  const previous = new Int32Array(count);
  const lastFace = new Int32Array(count).fill(NONE);
  const faces: Face[] = [];
  for (const facet of facets) for (const corner of facet.corners) degree[corner]++;
  const join = (tail: number, head: number): void => {
    next[tail] = head;
    previous[head] = tail;
    lastFace[tail] = faces.length;
  };
  for (const seed of [...facets].sort((a, b) => b.normalLength - a.normalLength)) {
    if (seed.face !== NONE) continue;
    const turnsLeft = (a: number, b: number, c: number): boolean => facing(seed, new Facet(grid, [a, b, c]));
    const depth = tolerance * seed.normalLength;
    const members = [seed];
    seed.face = faces.length;
    for (let edge = 0; edge < 3; edge++) join(seed.corners[edge], seed.corners[(edge + 1) % 3]);
    for (const member of members) {
      for (let edge = 0; edge < 3; edge++) {
        const other = member.neighbors[edge];
        if (other.face !== NONE) continue;
        const tail = member.corners[edge];
        const head = member.corners[(edge + 1) % 3];
        const apex = other.corners[(other.corners.indexOf(tail) + 1) % 3];
        if (seed.height(grid, apex) < -depth || !facing(seed, other)) continue;
        if (lastFace[apex] === seed.face || degree[tail] === 3 || degree[head] === 3) continue;
        if (!turnsLeft(previous[tail], tail, apex) || !turnsLeft(apex, head, next[head])) continue;
        join(tail, apex);
        join(apex, head);
        degree[tail]--;
        degree[head]--;
        other.face = seed.face;
        members.push(other);
      }
    }
    const loop = [seed.corners[0]];
    for (let corner = next[loop[0]]; corner !== loop[0]; corner = next[corner]) loop.push(corner);
    faces.push({ seed, loop });
  }
  return faces;
}
