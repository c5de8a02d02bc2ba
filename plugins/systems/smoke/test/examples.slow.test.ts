import { loadScene } from "trunnion";
import { expect, test } from "vitest";
import { plume, windTunnel } from "../../../../conformance/scenes/src/smoke.js";
import { run } from "../../../kits/points/test/support.js";

test("the plume goes round the ball, with every solve within its tolerance", () => {
  const world = loadScene(plume.scene());
  const air = world.object("air");
  for (let step = 0; step < 240; step++) {
    world.step();
    expect(air.solve.residual).toBeLessThanOrEqual(1e-4);
  }
  expect(air.densityAt(world.body("ball").position)).toBe(0);
  expect(air.densityAt([0.06, 1.7, 0])).toBeGreaterThan(0.02);
});

test("the cylinder sheds vortices at a Strouhal number of about 0.2", () => {
  const world = loadScene(windTunnel.scene());
  const air = world.object("air");
  run(world, 600);
  const turns = [];
  for (let last = 1; world.time < 20; world.step()) {
    const across = air.velocityAt([-0.5, 1.02, 0])[1];
    if (last < 0 && across >= 0) turns.push(world.time);
    last = across;
  }
  const strouhal = (0.26 * (turns.length - 1)) / (turns.at(-1) - turns[0]);
  // Walls five diameters apart speed the stream past it by up to a quarter.
  expect(strouhal).toBeGreaterThan(0.18);
  expect(strouhal).toBeLessThan(0.25);
});
