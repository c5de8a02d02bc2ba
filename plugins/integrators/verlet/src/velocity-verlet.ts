import type { Integrator, Motion, Scratch, SlotPlugin } from "@trunnion/core";
import { addScaled, defineIntegrator, inject, injectable, SCRATCH } from "@trunnion/core";

@injectable()
class VelocityVerlet implements Integrator {
  readonly linear = VelocityVerlet.prototype.advance;

  constructor(@inject(SCRATCH) private readonly scratch: Scratch) {}

  advance(motion: Motion, h: number): void {
    const { position, velocity } = motion;
    const acceleration = this.scratch.float64("acceleration", position.length);
    motion.accelerate(acceleration);
    addScaled(velocity, acceleration, h / 2);
    addScaled(position, velocity, h);
    motion.accelerate(acceleration);
    addScaled(velocity, acceleration, h / 2);
  }
}

/** Kick, drift, kick. Its order falls to 1 on forces that depend on velocity. Two evaluations a step. */
export const velocityVerlet: SlotPlugin<"integrator"> = defineIntegrator({
  name: "velocity-verlet",
  description: "Velocity Verlet: half a kick on each side of the drift (Swope et al. 1982).",
  claims: { order: 2, symplectic: true, reversible: true, stableUpTo: 2 },
  useClass: VelocityVerlet,
});
