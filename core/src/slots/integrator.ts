import { token } from "../di.js";

/** A second-order system `x'' = a(x, x')`. It may be bodies, particles or anything else. */
export interface Motion {
  readonly position: Float64Array;
  /** As long as `position`. */
  readonly velocity: Float64Array;
  /** Writes the acceleration at what `position` and `velocity` now hold into `out`, which is as long as they are. */
  accelerate(out: Float64Array): void;
}

/**
 * Moves a {@link Motion} forward in time. It may put trial states into the motion's arrays to evaluate accelerations.
 * It keeps no history, as one instance serves many motions, and it leaves velocities in step with positions.
 */
export interface Integrator {
  /** Leaves in `motion` the state `h` seconds later. */
  advance(motion: Motion, h: number): void;
  /**
   * Set to `advance` itself, it promises that under an acceleration `a - r v` the new velocity is `α v + β a`, where `α` and
   * `β` depend on `r` and `h` alone. The kernel may then measure the two, and let a solver apply them. A wrapper that has
   * another `advance` does not inherit the promise.
   */
  readonly linear?: Integrator["advance"];
}

/** The integrator that the world has at the time of each call. */
export const INTEGRATOR = token<Integrator>("integrator");

/** `target += scale * source`, over all of `target`. */
export function addScaled(target: Float64Array, source: Float64Array, scale: number): void {
  for (let i = 0; i < target.length; i++) target[i] += scale * source[i];
}
