import { loadScene } from "trunnion";

export const G = 9.81;
export const SOLVERS = ["pbd", "xpbd", "avbd"];

export const box = (halfExtents, material = {}) => [{ shape: { type: "box", halfExtents }, ...material }];
export const floor = { name: "floor", type: "static", position: [0, -0.5, 0], colliders: box([40, 0.5, 40]) };
export const distance = (a, b) => Math.hypot(...a.map((x, i) => x - b[i]));

export const makeWorld = (config, scene) => loadScene({ version: 1, sleep: false, ...scene }, config);

/** Steps for some seconds, and gives the greatest value of `watch`. */
export function run(world, seconds, watch = () => 0) {
  let greatest = -Infinity;
  for (let steps = Math.round(seconds / world.config.dt); steps > 0; steps--) {
    world.step();
    greatest = Math.max(greatest, watch());
  }
  return greatest;
}

/** Cubes of 1 m, each a little askew so that symmetry does not hold them up. */
export const column = (count) =>
  Array.from({ length: count }, (_, level) => ({
    name: `cube-${level}`,
    position: [level % 2 ? 0.01 : -0.01, level + 0.5, level % 3 ? 0.005 : -0.01],
    colliders: box([0.5, 0.5, 0.5]),
  }));
