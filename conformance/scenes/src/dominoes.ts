import { box, type Example, ground, times } from "./parts.js";

const COUNT = 20;
const SPACING = 0.6;
const HALF_HEIGHT = 0.5;
/** Tips the first one over its front edge (rad/s). */
const PUSH = 2;

export const dominoes: Example = {
  name: "dominoes",
  description: "Twenty dominoes fall in turn: each sleeper is woken by the one before it.",
  scene: () => ({
    version: 1,
    bodies: [
      ground(),
      ...times(COUNT, (index) => ({
        name: `domino-${index}`,
        position: [(index - COUNT / 2) * SPACING, HALF_HEIGHT, 0],
        ...(index === 0 && { velocity: [PUSH * HALF_HEIGHT, 0, 0], angularVelocity: [0, 0, -PUSH] }),
        colliders: [box([0.06, HALF_HEIGHT, 0.25], { friction: 0.3 })],
      })),
    ],
  }),
};
