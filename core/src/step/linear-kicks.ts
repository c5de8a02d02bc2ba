import type { Integrator, Motion } from "../slots/integrator.js";
import { Kick } from "../slots/solver.js";

/** Two coordinates under one rate of damping: the first starts at unit speed, and the second feels a unit acceleration. */
class Response implements Motion {
  readonly position = new Float64Array(2);
  readonly velocity = new Float64Array(2);
  rate = Number.NaN;

  accelerate(out: Float64Array): void {
    out[0] = -this.rate * this.velocity[0];
    out[1] = 1 - this.rate * this.velocity[1];
  }

  measure(integrator: Integrator, h: number): void {
    const { position, velocity } = this;
    position[0] = position[1] = velocity[1] = 0;
    velocity[0] = 1;
    integrator.advance(this, h);
  }
}

/** Finds what a linear integrator does to each velocity, by trying it once for each run of equal rates of damping. */
export class LinearKicks {
  private readonly linear = new Response();
  private readonly angular = new Response();

  /** `acceleration` has six numbers for each mover, and `rates` two if any is damped. */
  tabulate(
    integrator: Integrator,
    h: number,
    acceleration: Float64Array,
    rates: Float64Array | undefined,
    count: number,
    kicks: Float32Array,
  ): void {
    const { linear, angular } = this;
    linear.rate = angular.rate = Number.NaN;
    for (let mover = 0, at = 0; mover < count; mover++, at += Kick.stride) {
      const linearRate = rates ? rates[2 * mover] : 0;
      const angularRate = rates ? rates[2 * mover + 1] : 0;
      if (linearRate !== linear.rate) {
        linear.rate = linearRate;
        linear.measure(integrator, h);
      }
      if (angularRate !== angular.rate) {
        angular.rate = angularRate;
        angular.measure(integrator, h);
      }
      const time = linear.velocity[1];
      kicks[at + Kick.gain] = time * acceleration[6 * mover];
      kicks[at + Kick.gain + 1] = time * acceleration[6 * mover + 1];
      kicks[at + Kick.gain + 2] = time * acceleration[6 * mover + 2];
      kicks[at + Kick.linearLoss] = 1 - linear.velocity[0];
      kicks[at + Kick.angularLoss] = 1 - angular.velocity[0];
    }
  }
}
