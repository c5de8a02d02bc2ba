import { loadScene } from "trunnion";
import { expect } from "vitest";

export const G = 9.81;
export const ZERO = [0, 0, 0];

export const sphere = (radius) => ({ type: "sphere", radius });
export const box = (x, y = x, z = x) => ({ type: "box", halfExtents: [x, y, z] });
export const solid = (name, shape, position, fields = {}, material = {}) => ({
  name,
  position,
  ...fields,
  colliders: [{ shape, ...material }],
});
export const floor = (material = {}, fields = {}) =>
  solid("floor", box(50, 1, 50), [0, -1, 0], { type: "static", ...fields }, material);

export const range = (count) => Array.from({ length: count }, (_, i) => i);
export const length = (v) => Math.hypot(...v);
export const distance = (a, b) => length(a.map((x, i) => x - b[i]));
export const aboutZ = (angle) => [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];
export const turnedAboutZ = (angle, [x, y, z]) => [
  x * Math.cos(angle) - y * Math.sin(angle),
  x * Math.sin(angle) + y * Math.cos(angle),
  z,
];
export const angleAboutZ = ({ rotation }) => 2 * Math.atan2(rotation[2], rotation[3]);

/** Gravity as a body on a slope feels it, with downhill along X. */
export const sloped = (degrees) => turnedAboutZ((degrees * Math.PI) / 180, [0, -G, 0]);

export const makeWorld = (scene, config = {}) =>
  loadScene({ version: 1, sleep: false, ...scene }, { solver: "soft-step", ...config });

export function run(world, seconds, eachStep = () => {}) {
  for (let steps = Math.round(seconds / world.config.dt); steps > 0; steps--) {
    world.step();
    eachStep();
  }
}

export function expectNear(actual, expected, tolerance) {
  expect(distance([actual].flat(), [expected].flat()), `${actual} against ${expected}`).toBeLessThanOrEqual(tolerance);
}
