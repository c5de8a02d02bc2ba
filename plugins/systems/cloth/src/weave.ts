import { NONE, type Vec3, vec3 } from "@trunnion/core";
import type { DistanceList } from "@trunnion/points";
import type { Fabric } from "./description.js";
import type { Edge, Sheet } from "./sheet.js";

/** An edge is the diagonal of a quad if the cotangents of both angles across from it are below this (76°). */
const SQUARE = 0.25;

/** A fold this small against its edge is rounding in a flat sheet (rad). */
const FLAT = 1e-4;

/** Resists the change of `|Σ weight x|`, which is the edge's length times the angle of the fold (Bergou et al. 2006). */
export interface Hinge {
  readonly points: readonly number[];
  readonly weights: readonly number[];
  readonly rest: number;
  readonly compliance: number;
}

const isDiagonal = (sheet: Sheet, { a, b, c, d }: Edge): boolean =>
  d !== NONE && sheet.cotangent(c, a, b) < SQUARE && sheet.cotangent(d, a, b) < SQUARE;

/**
 * The threads along the edges resist stretch, and both diagonals of each quad resist shear. Stiffness goes with area
 * over length squared (Van Gelder 1998), so that it does not depend on how fine the mesh is. The threads come first.
 */
export function threadsOf(sheet: Sheet, { stretch, shear }: Fabric): DistanceList & { threadCount: number } {
  const list = { ends: [] as number[], rest: [] as number[], compliance: [] as number[] };
  const add = (a: number, b: number, stiffnessByArea: number): void => {
    const length = sheet.distance(a, b);
    if (stiffnessByArea === 0 || length === 0) return;
    list.ends.push(a, b);
    list.rest.push(length);
    list.compliance.push((length * length) / stiffnessByArea);
  };
  const diagonals: Edge[] = [];
  for (const edge of sheet.edges) {
    if (isDiagonal(sheet, edge)) diagonals.push(edge);
    else add(edge.a, edge.b, stretch * edge.area);
  }
  const threadCount = list.rest.length;
  for (const { a, b, c, d, area } of diagonals) {
    add(a, b, 2 * shear * area);
    add(c, d, 2 * shear * area);
  }
  return { ...list, threadCount };
}

export function hingesOf(sheet: Sheet, { bending }: Fabric): Hinge[] {
  if (bending === 0) return [];
  const hinges = sheet.edges.filter(({ d }) => d !== NONE);
  return hinges.map(({ a, b, c, d, area }) => {
    const [cAtA, dAtA] = [sheet.cotangent(a, b, c), sheet.cotangent(a, b, d)];
    const [cAtB, dAtB] = [sheet.cotangent(b, a, c), sheet.cotangent(b, a, d)];
    const points = [a, b, c, d];
    const weights = [cAtB + dAtB, cAtA + dAtA, -cAtA - cAtB, -dAtA - dAtB];
    const fold = points.reduce<Vec3>(
      (sum, point, k) => vec3.addScaled(sum, sheet.offset(a, point), weights[k]),
      [0, 0, 0],
    );
    const rest = vec3.length(fold);
    return { points, weights, rest: rest > FLAT * sheet.distance(a, b) ? rest : 0, compliance: area / bending };
  });
}
