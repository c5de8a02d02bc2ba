import { bruteForceBroadPhase } from "@trunnion/brute-force-broad-phase";
import { bruteForceQuery } from "@trunnion/brute-force-query";
import { bvh } from "@trunnion/bvh";
import type { Config } from "@trunnion/core";
import { semiImplicitEuler } from "@trunnion/euler";
import { gjk } from "@trunnion/gjk";
import { softStep } from "@trunnion/soft-step";
import { treeQuery } from "@trunnion/tree-query";

/** For real time: WebAssembly SIMD in every stage. */
export const game: Config = {
  integrator: semiImplicitEuler,
  broadPhase: bvh,
  narrowPhase: gjk,
  solver: softStep,
  query: treeQuery,
};

/** For reading, debugging and partnering a plugin under test: the simplest plugin in each slot, all TypeScript. */
export const reference: Config = {
  integrator: semiImplicitEuler,
  broadPhase: bruteForceBroadPhase,
  narrowPhase: gjk,
  solver: softStep,
  query: bruteForceQuery,
};
