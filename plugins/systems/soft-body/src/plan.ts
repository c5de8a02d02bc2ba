import { pathTo, TrunnionError, type Vec3, vec3 } from "@trunnion/core";
import { boundaryOf, tetrahedronGradients } from "@trunnion/elasticity";
import { checkIndices, type PointPlan } from "@trunnion/points";
import type { SoftBody } from "./description.js";
import { metricsOf } from "./plastic-strain.js";
import { actingVolumes } from "./slivers.js";

/** One tetrahedron at rest. */
export interface Element {
  /** Signed. */
  readonly volume: number;
  readonly gradients: readonly Vec3[];
  /** The sum of the squared gradients (1/m²). Its frequencies go as the root of this. */
  readonly spread: number;
  /** The square of its longest edge. */
  readonly squaredSize: number;
}

export interface SoftPlan extends PointPlan {
  readonly elements: readonly Element[];
  /** Six numbers for each element, as in the table. */
  readonly metrics: Float64Array;
  /** The volume that each point stands for. */
  readonly volumes: Float64Array;
  /** The volume with which each element acts. */
  readonly acting: readonly number[];
  readonly boundary: ReturnType<typeof boundaryOf>;
}

/** The spread times the squared size is 6 for a regular tetrahedron, and beyond this for one that is flat to rounding. */
const FLAT = 1e14;
/** The volumes for which 32 bits hold the square of a determinant, with room to deform (m³). */
const VOLUMES = [1e-16, 1e12];

function elementOf({ vertices, tetrahedra }: SoftBody, index: number, path: string): Element {
  const { volume, gradients } = tetrahedronGradients(vertices, tetrahedra, index);
  const spread = gradients.reduce((sum, gradient) => sum + vec3.dot(gradient, gradient), 0);
  let squaredSize = 0;
  for (let i = 4 * index + 1; i < 4 * index + 4; i++) {
    for (let j = 4 * index; j < i; j++) {
      const edge = vec3.sub(vec3.read(vertices, 3 * tetrahedra[i]), vec3.read(vertices, 3 * tetrahedra[j]));
      squaredSize = Math.max(squaredSize, vec3.dot(edge, edge));
    }
  }
  if (!(spread * squaredSize < FLAT)) {
    throw new TrunnionError("invalid-value", pathTo(path, 4 * index), `tetrahedron ${index} has no volume`);
  }
  if (Math.abs(volume) < VOLUMES[0] || Math.abs(volume) > VOLUMES[1]) {
    const reason = `tetrahedron ${index} must have a volume from ${VOLUMES[0]} to ${VOLUMES[1]} m³`;
    throw new TrunnionError("limit", pathTo(path, 4 * index), reason);
  }
  return { volume, gradients, spread, squaredSize };
}

export function planOf(body: SoftBody, path: string): SoftPlan {
  const { vertices, tetrahedra } = body;
  const here = pathTo(path, "tetrahedra");
  if (tetrahedra.length === 0) throw new TrunnionError("invalid-value", here, "must have at least one tetrahedron");
  checkIndices(tetrahedra, vertices.length / 3, here);
  const elements = Array.from({ length: tetrahedra.length / 4 }, (_, index) => elementOf(body, index, here));
  const volumes = new Float64Array(vertices.length / 3);
  for (const [corner, point] of tetrahedra.entries()) volumes[point] += Math.abs(elements[corner >> 2].volume) / 4;
  const boundary = boundaryOf(vertices, tetrahedra);
  if (boundary.sources.length === 0) {
    throw new TrunnionError("invalid-value", here, "have no surface, as happens when each is listed twice");
  }
  return {
    boundary,
    elements,
    volumes,
    acting: actingVolumes(tetrahedra, elements, volumes, here),
    metrics: metricsOf(elements, body.plasticStrain, pathTo(path, "plasticStrain")),
    positions: vertices,
    masses: volumes.map((volume) => volume * body.density),
    cells: { size: 4, indices: tetrahedra },
  };
}
