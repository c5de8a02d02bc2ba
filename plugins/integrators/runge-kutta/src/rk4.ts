import type { Integrator, Motion, Scratch, SlotPlugin } from "@trunnion/core";
import { addScaled, defineIntegrator, inject, injectable, SCRATCH } from "@trunnion/core";

/** The weight of each stage's rates, in sixths. */
const WEIGHTS = [1, 2, 2, 1] as const;
/** How far ahead each stage after the first looks, in steps. */
const NODES = [0.5, 0.5, 1] as const;

@injectable()
class RungeKutta4 implements Integrator {
  readonly linear = RungeKutta4.prototype.advance;

  constructor(@inject(SCRATCH) private readonly scratch: Scratch) {}

  advance(motion: Motion, h: number): void {
    const { position, velocity } = motion;
    const x0 = this.scratch.float64("x0", position.length);
    const v0 = this.scratch.float64("v0", position.length);
    const acceleration = this.scratch.float64("acceleration", position.length);
    const dx = this.scratch.float64("dx", position.length).fill(0);
    const dv = this.scratch.float64("dv", position.length).fill(0);
    x0.set(position);
    v0.set(velocity);
    for (let stage = 0; stage < WEIGHTS.length; stage++) {
      motion.accelerate(acceleration);
      addScaled(dx, velocity, WEIGHTS[stage]);
      addScaled(dv, acceleration, WEIGHTS[stage]);
      if (stage === NODES.length) break;
      const ahead = h * NODES[stage];
      for (let i = 0; i < position.length; i++) {
        position[i] = x0[i] + ahead * velocity[i];
        velocity[i] = v0[i] + ahead * acceleration[i];
      }
    }
    for (let i = 0; i < position.length; i++) {
      position[i] = x0[i] + h * (dx[i] / 6);
      velocity[i] = v0[i] + h * (dv[i] / 6);
    }
  }
}

/** The classical Runge-Kutta method. It slowly loses an oscillator's energy. Four evaluations a step. */
export const rk4: SlotPlugin<"integrator"> = defineIntegrator({
  name: "rk4",
  description: "The classical fourth-order Runge-Kutta method (Kutta 1901).",
  claims: { order: 4, symplectic: false, reversible: false, stableUpTo: 2 * Math.SQRT2 },
  useClass: RungeKutta4,
});
