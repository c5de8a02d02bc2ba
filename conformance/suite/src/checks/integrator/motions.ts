import type { Integrator, Motion } from "@trunnion/core";
import type { Trial } from "../../check.js";

type Law = (out: Float64Array, position: Float64Array, velocity: Float64Array) => void;

export function motionOf(position: ArrayLike<number>, velocity: ArrayLike<number>, law: Law): Motion {
  const [x, v] = [Float64Array.from(position), Float64Array.from(velocity)];
  return { position: x, velocity: v, accelerate: (out) => law(out, x, v) };
}

/** Each coordinate on its own has the acceleration `law(x, v)`. */
export const each =
  (law: (x: number, v: number) => number): Law =>
  (out, x, v) => {
    for (let i = 0; i < x.length; i++) out[i] = law(x[i], v[i]);
  };

export const PENDULUM = each((x) => -Math.sin(x));

/** An orbit of eccentricity 1/2 and period 2π, from its nearest point. */
export const kepler = (): Motion =>
  motionOf([0.5, 0], [0, Math.sqrt(3)], (out, x) => {
    const squared = x[0] * x[0] + x[1] * x[1];
    out[0] = -x[0] / (squared * Math.sqrt(squared));
    out[1] = -x[1] / (squared * Math.sqrt(squared));
  });

/** The positions and then the velocities of that orbit, by Kepler's equation. */
export function keplerAt(time: number): number[] {
  let anomaly = time;
  for (let i = 0; i < 60; i++) anomaly = time + 0.5 * Math.sin(anomaly);
  const [cos, sin, minor] = [Math.cos(anomaly), Math.sin(anomaly), Math.sqrt(0.75)];
  const rate = 1 / (1 - 0.5 * cos);
  return [cos - 0.5, minor * sin, -sin * rate, minor * cos * rate];
}

export const stateOf = ({ position, velocity }: Motion): number[] => [...position, ...velocity];

export const furthest = (a: readonly number[], b: readonly number[]): number =>
  a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);

/** The plugin, to be driven directly. These checks have no scene to print. */
export function integratorOf(trial: Trial): Integrator {
  const integrator = trial.load({ version: 1 }).plugin("integrator");
  trial.case = undefined;
  return integrator;
}

export function advanced(integrator: Integrator, motion: Motion, h: number, steps: number): Motion {
  for (let step = 0; step < steps; step++) integrator.advance(motion, h);
  return motion;
}

/** Below this, rounding and the tolerances of implicit methods hide the order. */
const LEAST_ERROR = 1e-8;

/** By what power of two the error after 1 s falls when the step is halved, at the shortest steps that show it. */
export function orderOf(integrator: Integrator, start: () => Motion, exact: readonly number[]): number {
  const errorAt = (steps: number): number => furthest(stateOf(advanced(integrator, start(), 1 / steps, steps)), exact);
  let [coarse, fine] = [errorAt(8), errorAt(16)];
  for (let steps = 32; steps <= 512 && fine > LEAST_ERROR; steps *= 2) [coarse, fine] = [fine, errorAt(steps)];
  return Math.log2(coarse / fine);
}

/** The factor by which an undamped spring's amplitude grows in a step, in the long run, at `z` = ωh. */
export function growthAt(integrator: Integrator, z: number): number {
  const spring = each((x) => -x);
  const [a, c] = stateOf(advanced(integrator, motionOf([1], [0], spring), z, 1));
  const [b, d] = stateOf(advanced(integrator, motionOf([0], [1], spring), z, 1));
  const [half, determinant] = [(a + d) / 2, a * d - b * c];
  const discriminant = half * half - determinant;
  return discriminant < 0 ? Math.sqrt(determinant) : Math.abs(half) + Math.sqrt(discriminant);
}
