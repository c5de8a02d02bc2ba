import { bvh } from "@trunnion/bvh";
import type { Config } from "@trunnion/core";
import { semiImplicitEuler } from "@trunnion/euler";
import { hybrid } from "@trunnion/hybrid";
import { softStep } from "@trunnion/soft-step";
import { treeQuery } from "@trunnion/tree-query";

/** For real time: WebAssembly SIMD in every stage. */
export const game: Config = {
  integrator: semiImplicitEuler,
  broadPhase: bvh,
  narrowPhase: hybrid,
  solver: softStep,
  query: treeQuery,
};
