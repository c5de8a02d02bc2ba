// Known cases, for the tests and for the plots of the manual.
import { createWorld } from "trunnion";

export const STILL = { velocity: [0, 0, 0] };
export const walled = (wall) => ({ minX: wall, maxX: wall, minY: wall, maxY: wall, minZ: wall, maxZ: wall });

/** Ghia, Ghia and Shin 1982, at Re 100: pairs of y and u on x = 0.5, and of x and v on y = 0.5. */
export const GHIA = {
  u: [
    [0.0547, -0.03717],
    [0.1719, -0.1015],
    [0.2813, -0.15662],
    [0.4531, -0.2109],
    [0.6172, -0.13641],
    [0.7344, 0.00332],
    [0.8516, 0.23151],
    [0.9531, 0.68717],
  ],
  v: [
    [0.0625, 0.09233],
    [0.1563, 0.16077],
    [0.2344, 0.17527],
    [0.5, 0.05454],
    [0.8047, -0.24533],
    [0.8594, -0.22445],
    [0.9063, -0.16914],
    [0.9531, -0.08864],
  ],
};

/** A unit square of 32 by 32 cells, one cell thick. */
export function square(fields, config = {}) {
  const world = createWorld(config);
  return { world, air: world.addObject({ type: "smoke", region: { min: [0, 0, 0], max: [1, 1, 1 / 32] }, ...fields }) };
}

/** The two profiles of the lid-driven cavity after 20 s. */
export function cavity() {
  const walls = { ...walled(STILL), maxY: { velocity: [1, 0, 0] }, minZ: "slip", maxZ: "slip" };
  const { world, air } = square({ viscosity: 0.01, walls });
  for (let step = 0; step < 1200; step++) world.step();
  return { u: (y) => air.velocityAt([0.5, y, 0.01])[0], v: (x) => air.velocityAt([x, 0.5, 0.01])[1] };
}

/** Pairs of the time, and the share of its speed that Taylor and Green's vortex has left. */
export function vortex(fields, steps) {
  const { sin, cos, PI } = Math;
  const velocities = ([x, y]) => [sin(PI * x) * cos(PI * y), -cos(PI * x) * sin(PI * y), 0];
  const { world, air } = square({ walls: walled("slip"), velocities, ...fields });
  const speed = () => air.velocityAt([0.5, 0.25, 0.01])[0];
  const first = speed();
  return Array.from({ length: steps }, () => {
    world.step();
    return [world.time, speed() / first];
  });
}
