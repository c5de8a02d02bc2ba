import type { Integrator, Motion, Scratch, SlotPlugin } from "@trunnion/core";
import { addScaled, defineIntegrator, inject, injectable, SCRATCH } from "@trunnion/core";

@injectable()
class Leapfrog implements Integrator {
  readonly linear = Leapfrog.prototype.advance;

  constructor(@inject(SCRATCH) private readonly scratch: Scratch) {}

  advance(motion: Motion, h: number): void {
    const { position, velocity } = motion;
    const acceleration = this.scratch.float64("acceleration", position.length);
    addScaled(position, velocity, h / 2);
    motion.accelerate(acceleration);
    addScaled(velocity, acceleration, h);
    addScaled(position, velocity, h / 2);
  }
}

/** Drift, kick, drift. Its order falls to 1 on forces that depend on velocity. One evaluation a step. */
export const leapfrog: SlotPlugin<"integrator"> = defineIntegrator({
  name: "leapfrog",
  description: "Leapfrog: half a drift on each side of the kick (Hairer, Lubich and Wanner 2006).",
  claims: { order: 2, symplectic: true, reversible: true, stableUpTo: 2 },
  useClass: Leapfrog,
});
