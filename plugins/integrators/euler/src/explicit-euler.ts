import type { Integrator, Motion, Scratch, SlotPlugin } from "@trunnion/core";
import { addScaled, defineIntegrator, inject, injectable, SCRATCH } from "@trunnion/core";

@injectable()
class ExplicitEuler implements Integrator {
  readonly linear = ExplicitEuler.prototype.advance;

  constructor(@inject(SCRATCH) private readonly scratch: Scratch) {}

  advance(motion: Motion, h: number): void {
    const { position, velocity } = motion;
    const acceleration = this.scratch.float64("acceleration", position.length);
    motion.accelerate(acceleration);
    addScaled(position, velocity, h);
    addScaled(velocity, acceleration, h);
  }
}

/** Forward Euler. Each step multiplies an oscillator's energy by `1 + (ωh)²`. One evaluation a step. */
export const explicitEuler: SlotPlugin<"integrator"> = defineIntegrator({
  name: "explicit-euler",
  description: "Forward Euler: both position and velocity follow their rates at the start of the step.",
  claims: { order: 1, symplectic: false, reversible: false, stableUpTo: 0 },
  useClass: ExplicitEuler,
});
