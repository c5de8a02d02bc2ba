import { loadScene } from "trunnion";
import { expect } from "vitest";

export const G = 9.81;
export const PRESETS = ["game", "reference", "precise"];
export const [X, Y, Z, ZERO] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
  [0, 0, 0],
];

/** A body of 2 kg that collides with nothing, with an inertia of 0.5 kg m² about every axis. */
export const weight = (name, position = ZERO, rest = {}) => ({
  name,
  position,
  mass: 2,
  inertia: [0.5, 0.5, 0.5, 0, 0, 0],
  ...rest,
});

export const make = (preset, scene) => loadScene({ version: 1, sleep: false, ...scene }, { preset });

export function run(world, seconds, each?) {
  for (let i = Math.round(seconds / world.config.dt); i > 0; i--) {
    world.step();
    each?.();
  }
}

/** Numbers, or vectors by distance. */
export function near(actual, expected, tolerance) {
  const [a, b] = [actual, expected].map((value) => (typeof value === "number" ? [value] : Array.from<number>(value)));
  expect(Math.hypot(...a.map((x, i) => x - b[i])), `${a} against ${b}`).toBeLessThanOrEqual(tolerance);
}
