import { createWorld } from "trunnion";
import { expect, test } from "vitest";
import { along, grid, run, times } from "./support.js";

const WALLS = [
  { type: "box", halfExtents: [5, 0.0005, 5] },
  { type: "mesh", ...grid(4, 10) },
];
const SPEEDS = [10, 30, 100, 300];
const HEIGHTS = [0.06, 0.1, 0.3, 0.5, 1];

// The wall may come early or late in a point's path through the step.
test.each(WALLS.flatMap((shape) => ["cloth", "liquid", "sand"].map((type) => [type, shape.type, shape])))(
  "%s does not pass a thin %s, from any height at any speed",
  (type, _, shape) => {
    const world = createWorld();
    world.addBody({ type: "static", colliders: [{ shape }] });
    for (const substeps of [1, 4, undefined]) {
      for (const [speed, y] of SPEEDS.flatMap((speed) => HEIGHTS.map((y) => [speed, y]))) {
        const sheet = grid(2, 0.3, y);
        const object = world.addObject({
          ...(type === "cloth" ? sheet : { positions: sheet.vertices }),
          ...{ type, substeps, velocities: times(4, () => [0.1 * speed, -speed, 0]).flat() },
        });
        run(world, Math.ceil((60 * y) / speed) + 1);
        expect(Math.min(...along(object.positions, 1)), `${speed} m/s from ${y} m`).toBeGreaterThan(0);
        world.removeObject(object);
      }
    }
  },
);
