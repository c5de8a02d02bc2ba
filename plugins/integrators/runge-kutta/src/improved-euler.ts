import type { Integrator, Motion, Scratch, SlotPlugin } from "@trunnion/core";
import { addScaled, defineIntegrator, inject, injectable, SCRATCH } from "@trunnion/core";

@injectable()
class ImprovedEuler implements Integrator {
  readonly linear = ImprovedEuler.prototype.advance;

  constructor(@inject(SCRATCH) private readonly scratch: Scratch) {}

  advance(motion: Motion, h: number): void {
    const { position, velocity } = motion;
    const first = this.scratch.float64("first", position.length);
    const second = this.scratch.float64("second", position.length);
    motion.accelerate(first);
    addScaled(position, velocity, h);
    addScaled(velocity, first, h);
    motion.accelerate(second);
    // From the end of the Euler step, add half of what the rates changed by along it.
    for (let i = 0; i < position.length; i++) {
      position[i] += (h / 2) * h * first[i];
      velocity[i] += (h / 2) * (second[i] - first[i]);
    }
  }
}

/** Heun's method. Each step multiplies an oscillator's energy by `1 + (ωh)⁴/4`. Two evaluations a step. */
export const improvedEuler: SlotPlugin<"integrator"> = defineIntegrator({
  name: "improved-euler",
  description: "Heun's method: the mean of the rates at the start and at the end of an Euler step.",
  claims: { order: 2, symplectic: false, reversible: false, stableUpTo: 0 },
  useClass: ImprovedEuler,
});
