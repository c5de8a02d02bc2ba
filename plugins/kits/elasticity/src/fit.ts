import { type Vec3, vec3 } from "@trunnion/core";
import type { SolidRegion } from "./solid.js";
import { boundaryOf, tetrahedronGradients } from "./tetrahedra.js";

const PASSES = 8;
/** A tetrahedron may get this many times as stiff for its mass as the stiffest of the grid. It costs substeps. */
const MOST_STIFFENING = 6;
/** The shares of a move that are tried in turn. */
const TRIALS = [1, 0.5, 0.25];

/** Draws the outer vertices of a grid to the surface, as far as their tetrahedra stay sound. The inner ones make room. */
export function fitToSurface(vertices: number[], tetrahedra: readonly number[], solid: SolidRegion): void {
  const start = [...vertices];
  const outer = new Set(boundaryOf(vertices, tetrahedra).indices);
  const around: number[][] = Array.from({ length: vertices.length / 3 }, () => []);
  for (const [corner, vertex] of tetrahedra.entries()) around[vertex].push(corner >> 2);

  const stiffnessOf = (tetrahedron: number): number => {
    const { volume, gradients } = tetrahedronGradients(vertices, tetrahedra, tetrahedron);
    return volume > 0 ? gradients.reduce((sum, gradient) => sum + vec3.dot(gradient, gradient), 0) : Infinity;
  };
  const limit = MOST_STIFFENING * around.reduce((most, own) => Math.max(most, stiffnessOf(own[0])), 0);
  const negligible = 1e-3 / Math.sqrt(limit);

  /** Where a vertex would be if it had moved as its neighbours have. */
  const carried = (vertex: number): Vec3 => {
    const place = vec3.read(start, 3 * vertex);
    for (const tetrahedron of around[vertex]) {
      for (let k = 0; k < 12; k++) {
        const at = 3 * tetrahedra[4 * tetrahedron + (k & 3)] + (k >> 2);
        place[k >> 2] += (vertices[at] - start[at]) / (4 * around[vertex].length);
      }
    }
    return place;
  };

  for (let pass = 0; pass < PASSES; pass++) {
    // Early passes go only part of the way, so that no vertex takes the room that its neighbours need.
    const share = Math.min(1, (2 + pass) / PASSES);
    for (const [vertex, own] of around.entries()) {
      const from = vec3.read(vertices, 3 * vertex);
      const move = vec3.sub(outer.has(vertex) ? solid.nearestSurface(from) : carried(vertex), from);
      if (vec3.length(move) < negligible) continue;
      for (const trial of [...TRIALS, 0]) {
        for (let axis = 0; axis < 3; axis++) vertices[3 * vertex + axis] = from[axis] + share * trial * move[axis];
        if (trial === 0 || own.every((tetrahedron) => stiffnessOf(tetrahedron) <= limit)) break;
      }
    }
  }
}
