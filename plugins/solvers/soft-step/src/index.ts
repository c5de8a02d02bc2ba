/**
 * The default solver: soft constraints with substeps and relaxation, four at a time in WebAssembly SIMD.
 * `assembly/index.ts` lays out the method.
 * @module soft-step
 */
import { defineSolver, type SlotPlugin } from "@trunnion/core";
import { jointKit } from "@trunnion/joints";
import { options } from "./options.js";
import { SoftStep } from "./soft-step.js";

/** The soft step of Catto's Box2D 3 and Box3D, with impacts that propagate and each joint solved as one block. */
export const softStep: SlotPlugin<"solver"> = defineSolver({
  name: "soft-step",
  description: "Soft constraints with substeps and relaxation (after Catto's Box2D 3 and Box3D), in SIMD lanes.",
  kits: [jointKit],
  substeps: 4,
  options,
  useClass: SoftStep,
});
