import { vec3 } from "@trunnion/core";
import type { SoftBody } from "./description.js";
import type { Machine } from "./machine.js";
import { moduliOf, viscositiesOf } from "./material.js";
import type { Element, SoftPlan } from "./plan.js";

const LANES = 4;
const VECTOR_BYTES = LANES * Float32Array.BYTES_PER_ELEMENT;

/** A bound on the greatest eigenvalue of the sum of `g gᵀ` over the gradients, as a share of its trace. */
function peakOf({ gradients, spread }: Element): number {
  let squared = 0;
  for (const a of gradients) for (const b of gradients) squared += vec3.dot(a, b) * vec3.dot(a, b);
  return (1 + Math.sqrt(Math.max(0, (6 * squared) / (spread * spread) - 2))) / 3;
}

/** Fills a body's elements. Returns bounds on its squared frequencies and on its rates of damping, at rest. */
export function buildElements({ elements }: Machine, row: number, body: SoftBody, plan: SoftPlan): [number, number] {
  const { tetrahedra } = body;
  const { mu, lambda } = moduliOf(body);
  const count = plan.elements.length;
  const { acting } = plan;
  // Flow may give an element any shape.
  const peaks = plan.elements.map((element) => (body.yieldStress || body.plasticStrain ? 1 : peakOf(element)));
  const stiffnesses = plan.elements.map(({ spread }, index) => (2 * mu * peaks[index] + lambda) * spread);
  // No frequency of the whole exceeds the greatest of the points', each held by all the elements round it.
  const squaredFrequencies = new Float64Array(plan.volumes.length);
  for (const [corner, point] of tetrahedra.entries()) {
    squaredFrequencies[point] += (acting[corner >> 2] * stiffnesses[corner >> 2]) / plan.volumes[point];
  }
  const first = elements.reset(row, Math.ceil(count / LANES));
  const { offsets, metric, inverseDeterminant, volume, share, restSpread, peak } = elements.columns;
  const stiffest = squaredFrequencies.reduce((most, own) => Math.max(most, own));
  const { shear, bulk } = viscositiesOf(body, stiffest);
  let thickest = 0;
  for (let lane = 0; lane < LANES * elements.count(row); lane++) {
    const index = Math.min(lane, count - 1);
    const element = plan.elements[index];
    const at = elements.table.layout.stride.volume * (first + (lane >> 2)) + (lane % LANES);
    let highest = 0;
    for (let k = 0; k < 4; k++) {
      // One that does not act is shrunk to a point, where its numbers stay finite.
      offsets[at + LANES * k] = VECTOR_BYTES * tetrahedra[4 * index + (acting[index] > 0 ? k : 0)];
      highest = Math.max(highest, squaredFrequencies[tetrahedra[4 * index + k]]);
    }
    for (let k = 0; k < 6; k++) metric[at + LANES * k] = plan.metrics[6 * index + k];
    inverseDeterminant[at] = 1 / (6 * element.volume);
    volume[at] = lane < count ? acting[index] : 0;
    share[at] = highest / stiffnesses[index];
    restSpread[at] = element.spread;
    peak[at] = peaks[index];
    thickest = Math.max(thickest, share[at] * element.spread * (2 * shear * peaks[index] + bulk));
  }
  return [stiffest, thickest];
}

/** The six numbers of an element's metric, as flow has left them, if it acts. */
export function metricOf({ elements }: Machine, row: number, index: number): number[] | undefined {
  const at = elements.table.layout.stride.metric * (elements.start(row) + (index >> 2)) + (index % LANES);
  if (elements.columns.volume[at] === 0) return undefined;
  return [0, 1, 2, 3, 4, 5].map((k) => elements.columns.metric[at + LANES * k]);
}
