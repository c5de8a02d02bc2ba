import { createWorld } from "trunnion";
import { testConformance } from "trunnion/conformance";
import { expect, test } from "vitest";
import plugins, { magnet } from "../src/index.js";

testConformance(plugins, test);

test("a body hangs where the magnet's pull is its weight", () => {
  const world = createWorld({ gravity: [0, -10, 0], sleep: false });
  const nail = world.addBody({ position: [0, -0.5, 0], mass: 1 });
  const lodestone = world.addObject(magnet, { position: [0, 0, 0], strength: 20, radius: 1 });
  for (let step = 0; step < 30; step++) world.step();
  expect(nail.position[1]).toBeCloseTo(-0.5, 9);
  lodestone.strength = 40;
  world.step();
  expect(nail.velocity[1]).toBeGreaterThan(0);
});
