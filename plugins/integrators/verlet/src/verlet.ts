import type { Integrator, Motion, Scratch, SlotPlugin } from "@trunnion/core";
import { addScaled, defineIntegrator, inject, injectable, SCRATCH } from "@trunnion/core";

@injectable()
class Verlet implements Integrator {
  readonly linear = Verlet.prototype.advance;

  constructor(@inject(SCRATCH) private readonly scratch: Scratch) {}

  advance(motion: Motion, h: number): void {
    const { position, velocity } = motion;
    const acceleration = this.scratch.float64("acceleration", position.length);
    motion.accelerate(acceleration);
    for (let i = 0; i < position.length; i++) {
      const x = position[i];
      const push = h * h * acceleration[i];
      // An integrator keeps no history, so the previous position comes from the Taylor series.
      const previous = x - h * velocity[i] + push / 2;
      position[i] = 2 * x - previous + push;
      velocity[i] = (position[i] - x) / h;
    }
    // That is the velocity at mid-step. This makes it the central difference (x₊₊ - x) / 2h, in step with x₊.
    motion.accelerate(acceleration);
    addScaled(velocity, acceleration, h / 2);
  }
}

/**
 * Störmer's position form, `x₊ = 2x - x₋ + h²a`. It traces the path of velocity Verlet, but takes velocities from
 * differences of positions, so they lose digits far from the origin and at short steps. Two evaluations a step.
 */
export const verlet: SlotPlugin<"integrator"> = defineIntegrator({
  name: "verlet",
  description: "Störmer's position form: the next position from the last two (Verlet 1967).",
  claims: { order: 2, symplectic: true, reversible: true, stableUpTo: 2 },
  useClass: Verlet,
});
