// The experiments that the tests judge and the manual plots.
import { block, percentile, record, slopeOf, tank } from "../../../kits/particles/test/tank.js";

/** Lube et al. (2005): the run-out over the column's length. They give none between the two ranges. */
export const lubeRunOut = (aspect) => (aspect < 1.8 ? 1.2 * aspect : 1.9 * aspect ** (2 / 3));

/** A column 0.4 long against the end of a channel, two seconds after it was let go. */
export function collapse(aspect) {
  const width = 0.1;
  const world = tank(4, width, 1);
  const grains = world.addObject({ type: "sand", region: block(0.4, 0.4 * aspect, width), spacing: 0.02 });
  record(world, 2, () => 0);
  return { grains, runOut: percentile(grains.positions, 0, 0.995) / 0.4 - 1 };
}

const SPACING = 0.05;

/** The depth of a heap in a corner against the distance from it, from the volume of the grains in each ring. */
export function profileOf({ positions, velocities }) {
  const ring = 2 * SPACING;
  const counts = [];
  for (let at = 0; at < positions.length; at += 3) {
    // Those that are still falling are not yet part of it.
    if (velocities[at + 1] < -0.3) continue;
    const index = Math.floor(Math.hypot(positions[at], positions[at + 2]) / ring);
    counts[index] = (counts[index] ?? 0) + 1;
  }
  return Array.from(counts, (count = 0, index) => {
    const radius = (index + 0.5) * ring;
    return [radius, (count * SPACING ** 3) / ((Math.PI / 2) * radius * ring)];
  });
}

const heightOf = (grains) =>
  Math.max(
    0,
    ...profileOf(grains)
      .slice(1)
      .map(([, depth]) => depth),
  );

/** Pours a quarter of a cone into a smooth corner, from just above its top, until it is so many spacings high. */
export function pourHeap(frictionAngle, height = 20) {
  const world = tank(8, 8, 1);
  const grains = world.addObject({ type: "sand", spacing: SPACING, frictionAngle });
  for (let top = 0; top < height * SPACING && world.time < 90; top = heightOf(grains)) {
    grains.sources = [{ position: [0.16, top + 0.15, 0.16], velocity: [0, -0.6, 0], radius: 0.14 }];
    record(world, 0.25, () => 0);
  }
  grains.sources = [];
  record(world, 2, () => 0);
  return { world, grains };
}

/** The slope of a heap's flank, without its rounded top and its toe (degrees). */
export function reposeOf(grains) {
  const top = heightOf(grains);
  const flank = profileOf(grains).filter(([, depth], ring) => ring > 0 && depth > 0.2 * top && depth < 0.8 * top);
  return (Math.atan(-slopeOf(flank)) * 180) / Math.PI;
}

/** A bin 12 spacings wide and filled 60 high, with a square hole 8 wide in its floor: the grains left, over time. */
export function drainBin(seconds) {
  const world = tank(0.6, 0.6);
  const slab = (x, z, halfExtents) => ({ position: [x, 0.49, z], shape: { type: "box", halfExtents } });
  const colliders = [0.05, 0.55].flatMap((at) => [slab(at, 0.3, [0.05, 0.01, 0.3]), slab(0.3, at, [0.3, 0.01, 0.05])]);
  world.addBody({ type: "static", colliders });
  const grains = world.addObject({
    type: "sand",
    region: { min: [0, 0.5, 0], max: [0.6, 3.5, 0.6] },
    drains: [block(0.6, 0.35, 0.6)],
  });
  return record(world, seconds, () => grains.pointCount);
}
