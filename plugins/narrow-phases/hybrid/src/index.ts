/**
 * The default narrow phase, in WebAssembly with SIMD.
 *
 * It finds axes by closed forms, by separating axes, or by GJK towards a moving target, as `docs/collision.md` lists.
 * It also finds the time of impact of a convex shape on anything at rest, by the rules of the collision kit.
 *
 * A contact whose shapes have barely shifted against each other is recycled: its points follow the shapes, and the
 * pair is not collided. See the options `recycle` and `recycleDistance`.
 * @module hybrid
 */
import { collisionKits } from "@trunnion/collision";
import { defineNarrowPhase, type SlotPlugin } from "@trunnion/core";
import { Hybrid, options } from "./hybrid.js";

/** The `hybrid` narrow phase. */
export const hybrid: SlotPlugin<"narrowPhase"> = defineNarrowPhase({
  name: "hybrid",
  description: "Closed forms, GJK and cached separating axes in SIMD, with contact recycling after Box3D.",
  kits: collisionKits,
  options,
  useClass: Hybrid,
});
