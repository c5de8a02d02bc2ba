import { loadScene, presets, TrunnionError } from "trunnion";
import { vec3 } from "trunnion/core";
import { expect } from "vitest";

export const G = 9.81;
export const ZERO = [0, 0, 0];
export const PRESETS = Object.keys(presets);

export const sphere = (radius) => ({ type: "sphere", radius });
export const box = (x, y = x, z = x) => ({ type: "box", halfExtents: [x, y, z] });
export const capsule = (radius, halfHeight) => ({ type: "capsule", radius, halfHeight });
export const cylinder = (radius, halfHeight) => ({ type: "cylinder", radius, halfHeight });
export const hullCube = (h) => ({
  type: "hull",
  points: [-h, h].flatMap((x) => [-h, h].flatMap((y) => [-h, h].map((z) => [x, y, z]))),
});

/** A flat square at y = 0, facing up. */
export function flatMesh(cells, size) {
  const vertices = [];
  const indices = [];
  for (let row = 0; row <= cells; row++) {
    for (let column = 0; column <= cells; column++) {
      vertices.push((column - cells / 2) * size, 0, (row - cells / 2) * size);
      const i = row * (cells + 1) + column;
      if (row < cells && column < cells) indices.push(i, i + cells + 1, i + 1, i + 1, i + cells + 1, i + cells + 2);
    }
  }
  return { type: "mesh", vertices, indices };
}

/** A body with one collider, on which `material` goes. */
export const solid = (name, shape, position, rest = {}, material = {}) => ({
  name,
  position,
  ...rest,
  colliders: [{ shape, ...material }],
});
export const fixed = (name, shape, position, material = {}) =>
  solid(name, shape, position, { type: "static" }, material);
/** A static slab whose top is y = 0. */
export const floor = (half = 30, material = {}) => fixed("floor", box(half, 0.5, half), [0, -0.5, 0], material);

/** Cubes of 1 m named "0" and up, a few millimetres off centre so that symmetry holds nothing up. */
export const column = (count) =>
  Array.from({ length: count }, (_, i) => solid(`${i}`, box(0.5), [0.004 * (i % 3), 0.5 + i, 0.003 * (i % 2)]));

export const worldOf = (bodies, rest = {}, config = {}) => loadScene({ version: 1, bodies, ...rest }, config);

export function run(world, seconds, afterStep = () => {}) {
  for (let i = Math.round(seconds * 60); i > 0; i--) {
    world.step();
    afterStep();
  }
}

/** Numbers, or vectors by their distance. NaN fails. */
export function near(actual, expected, tolerance) {
  const error = typeof expected === "number" ? Math.abs(actual - expected) : vec3.length(vec3.sub(actual, expected));
  if (!(error <= tolerance)) expect.fail(`got ${actual}, want ${expected} ± ${tolerance}`);
}

/** The `TrunnionError` that `action` must throw. */
export function refusal(action) {
  try {
    action();
  } catch (error) {
    if (error instanceof TrunnionError) return error;
    throw error;
  }
  return expect.fail("the call was accepted");
}

/** Collects events as "type a+b" or "type body". */
export function listen(world, ...types) {
  const log = [];
  for (const type of types) {
    world.on(type, ({ a, b, body }) => log.push(`${type} ${body ? body.name : `${a.name}+${b.name}`}`));
  }
  return log;
}
