import { type Vec3, vec3 } from "@trunnion/core";
import { buildTree, cellBoxes } from "@trunnion/points";
import type { SoftBody } from "./description.js";
import type { Machine } from "./machine.js";
import type { SoftPlan } from "./plan.js";

/** An edge is sharp if the cosine between the normals of its faces is below this. */
const SHARP = 0.5;
/** The share of the mean height of the tetrahedra by which a probe may be behind a face and still be brought out. */
const DEPTH = 0.5;

/** The points of the surface, and the middles of its sharp edges, where two coarse bodies may cross. */
function probesOf(indices: Uint32Array, normals: readonly Vec3[], pointCount: number): number[] {
  const probes = [...new Set(indices)].flatMap((point) => [point, point]);
  const seen = new Map<number, Vec3>();
  for (const [corner, from] of indices.entries()) {
    const to = indices[corner % 3 === 2 ? corner - 2 : corner + 1];
    const normal = normals[Math.floor(corner / 3)];
    const beyond = seen.get(to * pointCount + from);
    if (beyond && vec3.dot(beyond, normal) < SHARP) probes.push(from, to);
    seen.set(from * pointCount + to, normal);
  }
  return probes;
}

/** Fills a body's faces, their tree and its probes. Returns the area, and the mean height of the tetrahedra under it. */
export function buildSurface(
  machine: Machine,
  row: number,
  body: SoftBody,
  plan: SoftPlan,
): { area: number; cell: number } {
  const { faces, nodes, probes } = machine;
  const { indices, sources } = plan.boundary;
  const inwards = [...sources].map((source) => plan.elements[source >> 2].gradients[source & 3]);
  const heights = inwards.map((gradient) => 1 / vec3.length(gradient));
  const areas = heights.map((height, face) => Math.abs(3 * plan.elements[sources[face] >> 2].volume) / height);
  const area = areas.reduce((sum, own) => sum + own, 0);
  const cell = heights.reduce((sum, height, face) => sum + height * areas[face], 0) / area;
  faces.reset(row, sources.length);
  faces.view(row, "points").set(indices);
  faces.view(row, "depth").fill(DEPTH * cell);
  const tree = buildTree(cellBoxes(body.vertices, { size: 3, indices }));
  nodes.reset(row, tree.skips.length);
  nodes.view(row, "skip").set(tree.skips);
  nodes.view(row, "face").set(tree.items);
  const list = probesOf(indices, inwards.map(vec3.unit), plan.volumes.length);
  probes.reset(row, list.length / 2);
  probes.view(row, "points").set(list);
  return { area, cell };
}
