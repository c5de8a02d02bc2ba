import { createWorld } from "trunnion";
import { tetrahedralize } from "trunnion/kits";
import { describe, expect, test } from "vitest";
import { along, gap, grid, run, times } from "./support.js";

const corners = [-0.5, 0, -0.5, -0.5, 0.5, 0, 0.5, 0, 0, 0, 0, 0.5];
const OBJECTS = {
  xpbd: { type: "cloth", ...grid(4, 1) },
  pbd: { type: "cloth", method: "pbd", ...grid(4, 1) },
  "mass-spring": { type: "cloth", method: "mass-spring", ...grid(4, 1) },
  strand: { type: "strand", density: 1, vertices: times(11, (i) => [0.1 * i - 0.5, 0, -0.5]).flat() },
  lattice: {
    type: "lattice",
    nodes: times(4, (i) => ({ position: corners.slice(3 * i, 3 * i + 3), mass: 1 })),
    beams: times(4, (a) => times(a, (b) => ({ a, b, stiffness: 1e4 }))).flat(),
  },
  "soft-body": {
    type: "soft-body",
    ...tetrahedralize({ type: "box", halfExtents: [0.5, 0.5, 0.5] }, 2),
    ...{ density: 10, youngsModulus: 1e4 },
  },
};

describe.each(Object.keys(OBJECTS))("two ties of %s", (name) => {
  test.each([0.02, 1, 30])("to a ball of %f kg keep momentum and add no energy", (mass) => {
    const world = createWorld({ gravity: [0, 0, 0], sleep: false });
    const colliders = [{ shape: { type: "sphere", radius: 0.1 }, mask: 0 }];
    const body = world.addBody({ position: [-0.7, 0.05, -0.6], mass, velocity: [-2, 1, 0], colliders });
    const object = world.addObject({ ...OBJECTS[name], ties: [{ body, points: [0, 1] }] });
    run(world, 30);
    const { masses, velocities } = object;
    const taken = times(3, (axis) => along(velocities, axis).reduce((sum, v, i) => sum + masses[i] * v, 0));
    const given = times(3, (axis) => mass * ([-2, 1, 0][axis] - body.velocity[axis]));
    expect(gap(taken, given)).toBeLessThan(0.01 * Math.hypot(...given));
    const squares = velocities.reduce((sum, v, i) => sum + masses[Math.floor(i / 3)] * v * v, 0);
    const own = Math.hypot(...body.velocity) ** 2 + 0.004 * Math.hypot(...body.angularVelocity) ** 2;
    expect(squares + mass * own).toBeLessThan(5 * mass);
  });
});
