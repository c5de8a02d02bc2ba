import { loadScene } from "trunnion";
import { expect, test } from "vitest";
import { examples } from "../../../../conformance/scenes/src/index.js";
import { centerOf, run } from "./support.js";

const load = (name: string) => loadScene(examples.find((example) => example.name === name).scene());

test.each([
  ["cannon-wall", 3],
  ["window", 1],
])("the shots of %s go through", (name, count) => {
  const world = load(name);
  const shots = world.bodies.filter(({ ccd }) => ccd);
  run(world, 150);
  expect(shots.map(({ position }) => position[2] < -1)).toEqual(Array(count).fill(true));
});

test("the tower falls", () => {
  const world = load("falling-tower");
  run(world, 260);
  expect(Math.max(...world.object("tower").bodies.map((body) => centerOf(body)[1]))).toBeLessThan(2);
});
