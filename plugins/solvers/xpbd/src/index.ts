/**
 * Extended position-based dynamics for rigid bodies: many small substeps, and compliance in physical units.
 * @module xpbd
 */
import { defineSolver, type SlotPlugin } from "@trunnion/core";
import { jointKit } from "@trunnion/joints";
import { options } from "./options.js";
import { Xpbd } from "./solver.js";

/** The `xpbd` solver. */
export const xpbd: SlotPlugin<"solver"> = defineSolver({
  name: "xpbd",
  description: "Extended position-based dynamics with small substeps (Müller et al. 2020).",
  kits: [jointKit],
  claims: { stackHeight: 10, massRatio: 30, jointMassRatio: 300, conservesMomentum: true, physicalStiffness: true },
  substeps: 20,
  options,
  useFactory: (services, values) => new Xpbd(services, values),
});
