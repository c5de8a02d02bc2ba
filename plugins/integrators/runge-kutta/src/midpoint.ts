import type { Integrator, Motion, Scratch, SlotPlugin } from "@trunnion/core";
import { addScaled, defineIntegrator, inject, injectable, SCRATCH } from "@trunnion/core";

@injectable()
class Midpoint implements Integrator {
  readonly linear = Midpoint.prototype.advance;

  constructor(@inject(SCRATCH) private readonly scratch: Scratch) {}

  advance(motion: Motion, h: number): void {
    const { position, velocity } = motion;
    const x0 = this.scratch.float64("x0", position.length);
    const v0 = this.scratch.float64("v0", position.length);
    const acceleration = this.scratch.float64("acceleration", position.length);
    x0.set(position);
    v0.set(velocity);
    motion.accelerate(acceleration);
    addScaled(position, velocity, h / 2);
    addScaled(velocity, acceleration, h / 2);
    motion.accelerate(acceleration);
    for (let i = 0; i < position.length; i++) {
      position[i] = x0[i] + h * velocity[i];
      velocity[i] = v0[i] + h * acceleration[i];
    }
  }
}

/** The explicit midpoint method. It gains energy as Heun's does. Two evaluations a step. */
export const midpoint: SlotPlugin<"integrator"> = defineIntegrator({
  name: "midpoint",
  description: "The explicit midpoint method: a whole step at the rates found half an Euler step ahead.",
  claims: { order: 2, symplectic: false, reversible: false, stableUpTo: 0 },
  useClass: Midpoint,
});
