import { pathTo, TrunnionError, type Vec3, vec3 } from "@trunnion/core";
import { checkLength } from "@trunnion/points";
import type { SoftBody } from "./description.js";

// The plastic strain is e = (1 - Cp⁻¹) / 2, and the metric that an element works with is B = Dm⁻¹ Cp⁻¹ Dm⁻ᵀ.

const IDENTITY = [1, 1, 1, 0, 0, 0];
/** How far the determinant of Cp⁻¹ may be from 1. */
const VOLUME_TOLERANCE = 0.02;

const rowsOf = ([xx, yy, zz, xy, xz, yz]: readonly number[]): Vec3[] => [
  [xx, xy, xz],
  [xy, yy, yz],
  [xz, yz, zz],
];

/** `A T Aᵀ`, for the matrix with the rows `a`, `b` and `c`, and a symmetric tensor. */
function transform([a, b, c]: readonly Vec3[], tensor: readonly number[]): number[] {
  const rows = rowsOf(tensor);
  const [ta, tb, tc] = [a, b, c].map((vector) => rows.map((row) => vec3.dot(row, vector)));
  return [vec3.dot(a, ta), vec3.dot(b, tb), vec3.dot(c, tc), vec3.dot(a, tb), vec3.dot(a, tc), vec3.dot(b, tc)];
}

/** Six numbers of B for each element. Refuses, under `path`, a strain that no flow could have left. */
export function metricsOf(
  elements: readonly { readonly gradients: readonly Vec3[] }[],
  strain: Float64Array | undefined,
  path: string,
): Float64Array {
  const metrics = new Float64Array(6 * elements.length);
  checkLength(strain, metrics.length, path);
  for (const [index, { gradients }] of elements.entries()) {
    const kept = IDENTITY.map((one, k) => one - 2 * (strain?.[6 * index + k] ?? 0));
    const [x, y, z] = rowsOf(kept);
    const minors = vec3.cross(x, y);
    if (!(x[0] > 0 && minors[2] > 0 && Math.abs(vec3.dot(minors, z) - 1) < VOLUME_TOLERANCE)) {
      throw new TrunnionError("invalid-value", pathTo(path, 6 * index), "must keep the tetrahedron's volume");
    }
    metrics.set(transform(gradients.slice(1), kept), 6 * index);
  }
  return metrics;
}

/** The inverse of `metricsOf`. An element that gives no metric has no strain. */
export function strainOf(
  { vertices, tetrahedra }: SoftBody,
  metricOf: (index: number) => number[] | undefined,
): Float64Array {
  const strain = new Float64Array((6 * tetrahedra.length) / 4);
  for (let index = 0; index < tetrahedra.length / 4; index++) {
    const at = (corner: number, axis: number): number => vertices[3 * tetrahedra[4 * index + corner] + axis];
    const edges = [0, 1, 2].map((axis) => [1, 2, 3].map((corner) => at(corner, axis) - at(0, axis)) as Vec3);
    const metric = metricOf(index);
    const kept = metric ? transform(edges, metric) : IDENTITY;
    for (let k = 0; k < 6; k++) strain[6 * index + k] = (IDENTITY[k] - kept[k]) / 2;
  }
  return strain;
}
