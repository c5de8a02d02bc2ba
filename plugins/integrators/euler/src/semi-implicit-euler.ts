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
    let i = 0;
    // Each turn of a loop costs V8 as much as two coordinates do.
    for (const end = position.length - 2; i < end; i += 3) {
      const x = velocity[i] + h * acceleration[i];
      const y = velocity[i + 1] + h * acceleration[i + 1];
      const z = velocity[i + 2] + h * acceleration[i + 2];
      velocity[i] = x;
      velocity[i + 1] = y;
      velocity[i + 2] = z;
      position[i] += h * x;
      position[i + 1] += h * y;
      position[i + 2] += h * z;
    }
    for (; i < position.length; i++) {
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
