import { bruteForceBroadPhase } from "@trunnion/brute-force-broad-phase";
import { bruteForceQuery } from "@trunnion/brute-force-query";
import { bvh } from "@trunnion/bvh";
import type { Config } from "@trunnion/core";
import { semiImplicitEuler } from "@trunnion/euler";
import { gjk } from "@trunnion/gjk";
import { impulses } from "@trunnion/impulses";
import { treeQuery } from "@trunnion/tree-query";
import { velocityVerlet } from "@trunnion/verlet";

export { game } from "./game.js";

/** For reading, debugging and partnering a plugin under test: the simplest plugin in each slot, all TypeScript. */
export const reference: Config = {
  integrator: semiImplicitEuler,
  broadPhase: bruteForceBroadPhase,
  narrowPhase: gjk,
  solver: impulses,
  query: bruteForceQuery,
};

/** For engineering, robotics and film: exact solves of small islands, impacts that travel, and exact free flight. */
export const precise: Config = {
  integrator: velocityVerlet,
  broadPhase: bvh,
  narrowPhase: gjk,
  solver: {
    use: impulses,
    iterations: 4,
    positionIterations: 1,
    slop: 0.0001,
    direct: true,
    impactRounds: 100,
    curvature: true,
    geometricStiffness: true,
  },
  substeps: 4,
  query: treeQuery,
};
