/**
 * Time stepping by complementarity problems, with four ways to solve them.
 * @module lcp
 */
import { defineSolver, type SlotPlugin } from "@trunnion/core";
import { jointKit } from "@trunnion/joints";
import { Lcp } from "./lcp.js";
import { options } from "./options.js";

export type { LcpSolver, LcpTally } from "./tally.js";

/** The `lcp` solver. */
export const lcp: SlotPlugin<"solver"> = defineSolver({
  name: "lcp",
  description: "A complementarity problem for each island (Stewart and Trinkle 1996), by sweeps or by pivoting.",
  kits: [jointKit],
  claims: { stackHeight: 5, massRatio: 10, jointMassRatio: 10, conservesMomentum: true, physicalStiffness: true },
  substeps: 4,
  options,
  useClass: Lcp,
});
