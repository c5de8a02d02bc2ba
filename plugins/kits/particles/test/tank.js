// Plain JavaScript, since the manual's plots run it too.
import { createWorld } from "../../../../.dist/index.js";

/** A tank from the origin to `length` along X and `width` along Z, with frictionless walls 1 cm thick. */
export function tank(length, width, floorFriction = 0, config = {}) {
  const world = createWorld(config);
  const wall = (position, halfExtents) => ({ position, shape: { type: "box", halfExtents }, friction: 0 });
  const colliders = [
    { shape: { type: "plane" }, friction: floorFriction },
    ...[-0.005, length + 0.005].map((x) => wall([x, 2, width / 2], [0.005, 2.1, width])),
    ...[-0.005, width + 0.005].map((z) => wall([length / 2, 2, z], [length, 2.1, 0.005])),
  ];
  world.addBody({ name: "tank", type: "static", colliders });
  return world;
}

export const block = (x, y, z) => ({ min: [0, 0, 0], max: [x, y, z] });

/** The coordinate along an axis that a share of the points stay below. */
export function percentile(positions, axis, share) {
  const sorted = positions.filter((_, i) => i % 3 === axis).sort();
  return sorted[Math.floor(share * (sorted.length - 1))];
}

export const centerOf = (vectors) =>
  [0, 1, 2].map((axis) => vectors.reduce((sum, x, i) => (i % 3 === axis ? sum + x : sum), 0) / (vectors.length / 3));

export const lengthsOf = (vectors) =>
  Array.from({ length: vectors.length / 3 }, (_, i) => Math.hypot(...vectors.subarray(3 * i, 3 * i + 3)));

/** Steps for some seconds, and gives the time and what `read` returns after each step. */
export const record = (world, seconds, read) =>
  Array.from({ length: Math.round(seconds * 60) }, () => {
    world.step();
    return [world.time, read()];
  });

/** The period of a record, from the times at which it passes its mean. */
export function periodOf(series) {
  const level = series.reduce((sum, [, y]) => sum + y, 0) / series.length;
  const crossings = series.slice(1).flatMap(([t, y], i) => {
    const [before, was] = series[i];
    return was < level === y < level ? [] : [before + ((t - before) * (level - was)) / (y - was)];
  });
  const cycles = Math.floor((crossings.length - 1) / 2);
  return (crossings[2 * cycles] - crossings[0]) / cycles;
}

/** The slope of the line that fits some pairs of x and y best. */
export function slopeOf(pairs) {
  const [x0, y0] = [0, 1].map((k) => pairs.reduce((sum, pair) => sum + pair[k], 0) / pairs.length);
  const sum = (term) => pairs.reduce((total, [x, y]) => total + term(x - x0, y - y0), 0);
  return sum((x, y) => x * y) / sum((x) => x * x);
}
