import { type Example, round, turnZ } from "./parts.js";

export const tHandle: Example = {
  name: "t-handle",
  description: "A weightless T-handle, spun about its axis of middle inertia, flips over again and again.",
  scene: () => ({
    version: 1,
    gravity: [0, 0, 0],
    bodies: [
      {
        name: "handle",
        position: [0, 2, 0],
        // The spin about the stem is unstable, and the small one beside it starts the first flip.
        angularVelocity: [0.01, 10, 0],
        colliders: [
          round("cylinder", 0.08, 0.5, { rotation: turnZ(Math.PI / 2) }),
          round("cylinder", 0.08, 0.25, { position: [0, -0.33, 0] }),
        ],
      },
    ],
  }),
};
