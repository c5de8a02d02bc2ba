import { loadScene } from "trunnion";
import { expect, test } from "vitest";
import { along, centerOf, run } from "../../../plugins/kits/particles/test/support.js";
import { damBreak, fountain, hourglass, sandcastle } from "../src/particles.js";

test("the fountain rises to v² / 2g, and paint sticks to the ball", () => {
  const world = loadScene(fountain.scene());
  run(world, 60);
  expect(Math.max(...along(world.object("drops").positions, 1))).toBeCloseTo(0.45 + (1.08 * 7) ** 2 / 19.62, 1);
  expect(world.object("paint").stuck.map(({ body }) => body.name)).toContain("ball");
});

test("after the dam has broken the crate floats and the stone does not", () => {
  const world = loadScene(damBreak.scene());
  run(world, 180);
  expect(world.body("crate").position[1]).toBeGreaterThan(0.25);
  expect(world.body("stone").position[1]).toBeLessThan(0.2);
});

test("the hourglass runs, and keeps its sand", () => {
  const world = loadScene(hourglass.scene());
  run(world, 120);
  const [x, y, z] = [0, 1, 2].map((axis) => along(world.object("sand").positions, axis));
  expect(y.filter((height) => height < 0.8).length).toBeGreaterThan(300);
  expect(Math.max(...x.map((_, i) => Math.hypot(x[i], z[i])))).toBeLessThan(0.42);
});

test("of the towers of sand the damp one stands, until the ball comes", () => {
  const world = loadScene(sandcastle.scene());
  const height = (name: string) => centerOf(world.object(name).positions)[1];
  run(world, 90);
  expect(height("dry")).toBeLessThan(0.15);
  expect(height("damp")).toBeGreaterThan(0.25);
  run(world, 120);
  expect(height("damp")).toBeLessThan(0.2);
});
