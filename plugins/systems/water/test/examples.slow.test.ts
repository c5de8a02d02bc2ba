import { loadScene } from "trunnion";
import { quat } from "trunnion/core";
import { expect, test } from "vitest";
import { pond } from "../../../../conformance/scenes/src/water.js";
import { error, run } from "../../../kits/points/test/support.js";

test.each(["game", "precise", "reference"])("under %s the boat rights itself, and only the stone sinks", (preset) => {
  const world = loadScene(pond.scene(), { preset });
  const pool = world.object("pool");
  world.step();
  const { volume } = pool;
  run(world, 600);
  expect(quat.rotate(world.body("boat").rotation, [0, 1, 0])[1]).toBeGreaterThan(0.98);
  for (const name of ["crate", "log", "ball"]) expect(world.body(name).position[1]).toBeGreaterThan(0.7);
  expect(world.body("stone").position[1]).toBeCloseTo(0.3, 2);
  expect(error(pool.volume, volume)).toBeLessThan(1e-6);
});
