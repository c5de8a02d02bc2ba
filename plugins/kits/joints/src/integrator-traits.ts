import type { Integrator, Motion } from "@trunnion/core";

/** Small, so that only the leading term of an integrator's error shows. */
const FAINT = 1e-4;

/** The first-order errors of an integrator that a solver may have to allow for, measured on three small motions. */
export class IntegratorTraits {
  /** How far its velocities trail its positions, in substeps: 1/2 for semi-implicit Euler, 0 for an exact fall. */
  lag = 0;
  /** A substep multiplies a spring's energy by `1 + gain (ωh)²`: 1 for explicit Euler, and -1 for implicit. */
  gain = 0;
  /** When it feels a damper, as a share of the substep: 0 for explicit Euler, 1 for implicit, 1/2 for order 2. */
  lateness = 0;
  /** A fall, a spring from a stretch, the same from a speed, and a damper. */
  private readonly motion: Motion = {
    position: new Float64Array(4),
    velocity: new Float64Array(4),
    accelerate(out) {
      out[0] = 1;
      out[1] = -FAINT * this.position[1];
      out[2] = -FAINT * this.position[2];
      out[3] = -FAINT * this.velocity[3];
    },
  };

  /** `integrator` is the world's `INTEGRATOR`. */
  constructor(private readonly integrator: Integrator) {}

  /** Measures the integrator that the world has now. */
  measure(): void {
    const { position: x, velocity: v } = this.motion;
    x.fill(0)[1] = 1;
    v.fill(0).fill(1, 2);
    this.integrator.advance(this.motion, 1);
    this.lag = x[0] - 0.5;
    this.gain = (x[1] * v[2] - x[2] * v[1] - 1) / FAINT;
    this.lateness = Math.min(Math.max((v[3] - 1 + FAINT) / (FAINT * FAINT), 0), 1);
  }
}
