import { pathTo, TrunnionError, vec3 } from "@trunnion/core";
import type { PointPlan } from "@trunnion/points";
import { type Lattice, type LatticeBeam, MOST_PARTS } from "./description.js";

export interface LatticePlan extends PointPlan {
  readonly lattice: Lattice;
  /** For each beam, the number of balls between its nodes. */
  readonly probeCounts: readonly number[];
}

/** The distance between the nodes of a beam, among `positions`. */
export const spanOf = (positions: Float64Array, { a, b }: LatticeBeam): number =>
  vec3.length(vec3.sub(vec3.read(positions, 3 * b), vec3.read(positions, 3 * a)));

export function planLattice(lattice: Lattice, path: string): LatticePlan {
  const { nodes, beams, radius } = lattice;
  const refusal = (field: string, reason: string): TrunnionError =>
    new TrunnionError("invalid-value", pathTo(path, field), reason);
  if (nodes.length === 0) throw refusal("nodes", "a lattice needs a node");
  if (lattice.mesh && beams.length === 0) throw refusal("mesh", "has no beam to hang on");
  const positions = Float64Array.from(nodes.flatMap(({ position }) => position));
  const probeCounts = beams.map((beam, index) => {
    for (const end of ["a", "b"] as const) {
      if (beam[end] < nodes.length) continue;
      throw refusal(`beams[${index}].${end}`, `expected a node from 0 to ${nodes.length - 1}, got ${beam[end]}`);
    }
    if (beam.a === beam.b) throw refusal(`beams[${index}].b`, "must be another node than a");
    return beam.solid ? Math.ceil(spanOf(positions, beam) / (2 * radius)) : 0;
  });
  if (probeCounts.reduce((sum, count) => sum + count, 0) > MOST_PARTS) {
    throw new TrunnionError("limit", pathTo(path, "radius"), `solid beams may add up to ${2 * MOST_PARTS} times this`);
  }
  return {
    lattice,
    probeCounts,
    positions,
    masses: Float64Array.from(nodes, ({ mass }) => mass),
    pinned: [...nodes.keys()].filter((node) => nodes[node].pinned),
    // The mesh hangs anew whenever a piece comes off, so the kit keeps no binding.
    skin: { points: new Int32Array(), weights: new Float32Array() },
  };
}
