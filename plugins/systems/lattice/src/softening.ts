// Semi-implicit Euler is stable while (ω h)² (1 + 2 c / k h) < 4. No ω² of a lattice, however it is crumpled, exceeds
// twice the greatest sum of a node's stiffnesses over its mass (Gershgorin). So each node has a budget of stiffness.
import { INNER_DAMPING } from "./layout.js";

/** The most that the loads of a node's beams may add up to, times h² over its mass. Stability ends at 2. */
const BUDGET = 1.8;

export interface Springs {
  readonly a: Int32Array;
  readonly b: Int32Array;
  readonly stiffness: Float64Array;
  readonly damping: Float64Array;
}

/** The longest substep in which no node is over its budget. A pinned node has an infinite mass. */
export function longestSubstep({ a, b, stiffness, damping }: Springs, masses: Float64Array): number {
  const [springs, dampers] = [new Float64Array(masses.length), new Float64Array(masses.length)];
  for (let beam = 0; beam < a.length; beam++) {
    for (const node of [a[beam], b[beam]]) {
      springs[node] += ((1 + 2 * INNER_DAMPING) * stiffness[beam]) / masses[node];
      dampers[node] += damping[beam] / masses[node];
    }
  }
  const rootAt = (k: number, c: number): number => BUDGET / (c + Math.sqrt(c * c + BUDGET * k));
  return springs.reduce((least, k, node) => Math.min(least, rootAt(k, dampers[node])), Infinity);
}

/** The share of each beam that a substep of `h` carries. Only a node's stiffest beams give way, so springs stay true. */
export function sharesFor({ a, b, stiffness, damping }: Springs, masses: Float64Array, h: number): Float64Array {
  const loads = stiffness.map((k, beam) => (1 + 2 * INNER_DAMPING) * k + (2 * damping[beam]) / h);
  const spare = masses.map((mass) => (BUDGET * mass) / (h * h));
  const waiting = new Int32Array(masses.length);
  for (const ends of [a, b]) for (const node of ends) waiting[node]++;
  const shares = new Float64Array(a.length);
  for (const beam of Int32Array.from(a.keys()).sort((i, j) => loads[i] - loads[j] || i - j)) {
    const ends = [a[beam], b[beam]];
    const load = Math.min(loads[beam], ...ends.map((node) => spare[node] / waiting[node]));
    shares[beam] = load / loads[beam];
    // What a beam held down by its other end leaves over stays unused, so that their order does not matter.
    for (const node of ends) spare[node] -= Math.min(loads[beam], spare[node] / waiting[node]--);
  }
  return shares;
}
