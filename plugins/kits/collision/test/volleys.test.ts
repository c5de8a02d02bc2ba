// Fast bodies are searched in groups, and by themselves where a group has many static colliders round it.
import { createWorld } from "trunnion";
import { expect, test } from "vitest";

const BALLS = 72;

test.each([1, 2, 8, 9, 36])("of a volley, %d thin walls stop just the balls that fly at them", (walls) => {
  const world = createWorld({ gravity: [0, 0, 0] });
  for (let wall = 0; wall < walls; wall++) {
    const colliders = [{ shape: { type: "box", halfExtents: [0.01, 0.4, 0.4] } }];
    world.addBody({ type: "static", position: [7, 0, 2 * wall], colliders });
  }
  const balls = Array.from({ length: BALLS }, (_, lane) =>
    world.addBody({
      position: [0, 0, lane],
      velocity: [300, 0, 0],
      colliders: [{ shape: { type: "sphere", radius: 0.05 } }],
    }),
  );
  for (let step = 0; step < 4; step++) world.step();
  expect(balls.map(({ position }) => position[0] < 7)).toEqual(
    balls.map((_, lane) => lane % 2 === 0 && lane < 2 * walls),
  );
});
