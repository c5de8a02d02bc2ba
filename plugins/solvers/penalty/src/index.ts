/**
 * The penalty method: contacts and joints are damped springs, and the integrator does the rest.
 * @module penalty
 */
import { defineSolver, type SlotPlugin } from "@trunnion/core";
import { jointKit } from "@trunnion/joints";
import { options } from "./options.js";
import { Penalty } from "./penalty.js";

/** The `penalty` solver. */
export const penalty: SlotPlugin<"solver"> = defineSolver({
  name: "penalty",
  description: "Damped springs, with anchored tangential springs for friction (Cundall and Strack 1979).",
  kits: [jointKit],
  claims: { stackHeight: 6, massRatio: 100, jointMassRatio: 10, conservesMomentum: true, physicalStiffness: true },
  substeps: 32,
  options,
  useClass: Penalty,
});
