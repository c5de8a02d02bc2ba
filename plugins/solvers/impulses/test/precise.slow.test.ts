import { expect, test } from "vitest";
import { box, floor, make, near, range, run, solid, ZERO } from "./support.js";

const precise = (scene) => make("precise", scene);
const ROUGH = { friction: 1 };

test("a column of 40 does not move", () => {
  const world = precise({
    bodies: [floor(), ...range(40).map((i) => solid(box(0.5), [0.005 * (i % 3), 0.5 + i, 0.004 * (i % 2)]))],
  });
  run(world, 3);
  near(world.bodies[40].position, [0, 39.5, 0.004], 1e-3);
});

test.each([
  [0.112, true],
  [0.1, false],
])("an arch whose thickness is %f of its radius stands: %s", (share, stands) => {
  const corners = (i) =>
    [i, i + 1].flatMap((k) =>
      [-1, 1].flatMap((side) =>
        [-0.5, 0.5].map((z) => {
          const [radius, angle] = [5 * (1 + (side * share) / 2), (Math.PI * k) / 20];
          return [radius * Math.cos(angle), radius * Math.sin(angle), z];
        }),
      ),
    );
  const world = precise({
    bodies: [floor(ROUGH), ...range(20).map((i) => solid({ type: "hull", points: corners(i) }, ZERO, {}, ROUGH))],
  });
  run(world, 4);
  expect(Math.hypot(...world.bodies[10].position) < 0.01).toBe(stands);
});
