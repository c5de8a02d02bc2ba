import { loadScene } from "trunnion";
import { expect } from "vitest";

export const G = 9.81;
export const ZERO = [0, 0, 0];

export const sphere = (radius) => ({ type: "sphere", radius });
export const box = (x, y = x, z = x) => ({ type: "box", halfExtents: [x, y, z] });
export const solid = (shape, position, rest = {}, material = {}) => ({
  position,
  ...rest,
  colliders: [{ shape, ...material }],
});
export const floor = (material = {}) => solid(box(50, 1, 50), [0, -1, 0], { type: "static" }, material);
export const aboutZ = (angle) => [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];
export const range = (count) => Array.from({ length: count }, (_, i) => i);

/** Gravity as on a slope that falls towards +X. */
export const slope = (degrees) => [
  G * Math.sin((degrees * Math.PI) / 180),
  -G * Math.cos((degrees * Math.PI) / 180),
  0,
];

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
