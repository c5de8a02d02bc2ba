import { readVector, Scratch, type SystemHost, vec3 } from "@trunnion/core";
import type { PointFields } from "@trunnion/points";
import type { EmitterFlow } from "./description.js";

/** The classical Runge-Kutta method: the time of each stage, and its weight. */
const STAGES = [
  [0, 1 / 6],
  [1 / 2, 1 / 3],
  [1 / 2, 1 / 3],
  [1, 1 / 6],
];

/** Carries particles along a flow. That is a motion of the first order, which the world's integrator cannot take. */
export class Drift {
  private flow: "wind" | EmitterFlow | undefined;
  private readonly scratch = new Scratch();

  constructor(
    private readonly fields: PointFields,
    private readonly host: SystemHost,
  ) {}

  prepare(flow: "wind" | EmitterFlow): void {
    this.flow = flow;
  }

  /** Moves particles for `duration`, up to the world's time `now`, and leaves them the velocity of the flow. */
  advance(position: Float64Array, velocity: Float64Array, duration: number, now: number): void {
    const trial = this.scratch.float64("trial", position.length);
    const mean = this.scratch.float64("mean", position.length).fill(0);
    for (const [share, weight] of STAGES) {
      for (let i = 0; i < trial.length; i++) trial[i] = position[i] + share * duration * velocity[i];
      this.sample(trial, now - (1 - share) * duration, velocity);
      for (let i = 0; i < trial.length; i++) mean[i] += weight * velocity[i];
    }
    for (let i = 0; i < trial.length; i++) position[i] += duration * mean[i];
  }

  /** A function that throws is not called again in this step, and its particles stand still. */
  private sample(position: Float64Array, time: number, out: Float64Array): void {
    const { flow } = this;
    try {
      if (flow === "wind") out.set(this.fields.sample(position, out, 1).wind);
      else if (!flow) out.fill(0);
      else for (let i = 0; i < out.length; i += 3) out.set(readVector(flow(vec3.read(position, i), time), "flow()"), i);
    } catch (error) {
      this.flow = undefined;
      this.host.defer(error);
      out.fill(0);
    }
  }
}
