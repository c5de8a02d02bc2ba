/**
 * Position-based dynamics: constraints are projected in turn, and stiffness is a share of the error.
 * @module pbd
 */
import { defineSolver, type SlotPlugin } from "@trunnion/core";
import { jointKit } from "@trunnion/joints";
import { options, SUBSTEPS } from "./options.js";
import { Pbd } from "./solver.js";

/** The `pbd` solver. */
export const pbd: SlotPlugin<"solver"> = defineSolver({
  name: "pbd",
  description: "Position-based dynamics (Müller et al. 2007) on rigid bodies. Its stiffness depends on the step.",
  kits: [jointKit],
  claims: { stackHeight: 10, massRatio: 10, jointMassRatio: 100, conservesMomentum: true },
  substeps: SUBSTEPS,
  options,
  useFactory: (services, values) => new Pbd(services, values),
});
