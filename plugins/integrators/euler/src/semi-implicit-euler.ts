import type { Integrator, Motion, Scratch, SlotPlugin } from "@trunnion/core";
import { defineIntegrator, inject, injectable, SCRATCH } from "@trunnion/core";

@injectable()
class SemiImplicitEuler implements Integrator {
  readonly linear = SemiImplicitEuler.prototype.advance;

  constructor(@inject(SCRATCH) private readonly scratch: Scratch) {}

  advance(motion: Motion, h: number): void {
    const { position, velocity } = motion;
    const acceleration = this.scratch.float64("acceleration", position.length);
    motion.accelerate(acceleration);
    for (let i = 0, end = position.length; i < end; i++) {
      const v = velocity[i] + h * acceleration[i];
      velocity[i] = v;
      position[i] += h * v;
    }
  }
}

/** Symplectic Euler: the velocity first, and then the position by the new velocity. One evaluation a step. */
export const semiImplicitEuler: SlotPlugin<"integrator"> = defineIntegrator({
  name: "semi-implicit-euler",
  description: "Symplectic Euler: a kick, then a drift at the new velocity (Hairer, Lubich and Wanner 2006).",
  claims: { order: 1, symplectic: true, reversible: false, stableUpTo: 2 },
  useClass: SemiImplicitEuler,
});
