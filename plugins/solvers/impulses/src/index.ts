/**
 * Sequential impulses with non-linear Gauss-Seidel on positions: the solver of the `reference` preset and, with its
 * options for direct solves and travelling impacts, of `precise`.
 * @module impulses
 */
import { defineSolver, type SlotPlugin } from "@trunnion/core";
import { jointKit } from "@trunnion/joints";
import { options } from "./options.js";
import { Impulses } from "./solver.js";

/** The `impulses` solver. */
export const impulses: SlotPlugin<"solver"> = defineSolver({
  name: "impulses",
  description: "Sequential impulses (Catto 2005), then non-linear Gauss-Seidel on positions.",
  kits: [jointKit],
  claims: { stackHeight: 10, conservesMomentum: true, physicalStiffness: true },
  options,
  useClass: Impulses,
});
