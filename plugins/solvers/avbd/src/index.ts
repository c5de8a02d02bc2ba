/**
 * Augmented vertex block descent: bodies are solved in turn, against forces and penalties that each row keeps.
 * @module avbd
 */
import { defineSolver, type SlotPlugin } from "@trunnion/core";
import { jointKit } from "@trunnion/joints";
import { options } from "./options.js";
import { Avbd } from "./solver.js";

/** The `avbd` solver. */
export const avbd: SlotPlugin<"solver"> = defineSolver({
  name: "avbd",
  description: "Augmented vertex block descent (Giles, Diaz and Yuksel 2025).",
  kits: [jointKit],
  claims: { stackHeight: 20, massRatio: 1000, jointMassRatio: 1000, physicalStiffness: true },
  substeps: 2,
  options,
  useFactory: (services, values) => new Avbd(services, values),
});
