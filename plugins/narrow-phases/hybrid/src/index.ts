/**
 * The default narrow phase, in WebAssembly with SIMD.
 *
 * | pair | method |
 * | --- | --- |
 * | spheres and capsules, with each other and with boxes | closed forms |
 * | spheres and capsules with hulls | GJK on the core, and separating axes once the core is inside |
 * | boxes and hulls | separating axes, cached and pruned; then clipping, and reduction to four points |
 * | spheres with cylinders and cones | closed forms |
 * | cylinders, cones and hulls of over 48 vertices with the rest | GJK towards a moving target, from the last axis; EPA checks a deep result |
 * | planes with any of these | closed forms |
 * | meshes and heightfields with any of these | the same methods, triangle by triangle |
 * | hulls with a face of over 256 corners, two surfaces, triggers on surfaces | the collision kit |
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
