import type { Vec3 } from "@trunnion/core";
import { loadScene } from "trunnion";

export const moving = (shape, position: Vec3 = [0, 0, 0], body = {}, collider = {}) => ({
  position,
  ...body,
  colliders: [{ shape, ...collider }],
});

export const fixed = (shape, position: Vec3 = [0, 0, 0], body = {}, collider = {}) =>
  moving(shape, position, { type: "static", ...body }, collider);

export const worldOf = (bodies, config = {}) =>
  loadScene({ version: 1, bodies }, { preset: "reference", sleep: false, ...config });

export function run(world, steps: number, afterStep?: () => void): void {
  for (let i = 0; i < steps; i++) {
    world.step();
    afterStep?.();
  }
}
