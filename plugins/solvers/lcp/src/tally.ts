import type { Solver } from "@trunnion/core";

/** What became of the problems that `dantzig` or `lemke` was given, since the solver was made. */
export interface LcpTally {
  /** Solved by pivoting. */
  solved: number;
  /** Over `maxUnknowns`, and left to `pgs`. */
  oversized: number;
  /** Given up on, and left to `pgs`. */
  failed: number;
}

/** What `world.plugin("solver")` is under `lcp`. */
export interface LcpSolver extends Solver {
  readonly tally: Readonly<LcpTally>;
}
