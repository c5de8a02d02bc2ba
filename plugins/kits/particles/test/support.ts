import { createWorld } from "trunnion";

export { along, error, mean, run, times } from "../../points/test/support.js";

/** A tank from the origin to `length` along X and `width` along Z, with frictionless walls 1 cm thick. */
export function tank(length: number, width: number, floorFriction = 0, config = {}) {
  const world = createWorld(config);
  const wall = (position: number[], halfExtents: number[]) => ({
    position,
    shape: { type: "box", halfExtents },
    friction: 0,
  });
  const colliders = [
    { shape: { type: "plane" }, friction: floorFriction },
    ...[-0.005, length + 0.005].map((x) => wall([x, 2, width / 2], [0.005, 2.1, width])),
    ...[-0.005, width + 0.005].map((z) => wall([length / 2, 2, z], [length, 2.1, 0.005])),
  ];
  world.addBody({ name: "tank", type: "static", colliders });
  return world;
}

export const block = (x: number, y: number, z: number) => ({ min: [0, 0, 0], max: [x, y, z] });

export const percentile = (numbers: number[], share: number) =>
  [...numbers].sort((a, b) => a - b)[Math.floor(share * (numbers.length - 1))];

export const speeds = (velocities): number[] =>
  Array.from({ length: velocities.length / 3 }, (_, i) => Math.hypot(...velocities.subarray(3 * i, 3 * i + 3)));
