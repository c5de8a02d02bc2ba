import { box, type Example, ground, round, sphere, turnZ } from "./parts.js";

export const drop: Example = {
  name: "drop",
  description: "A ball, a crate, a barrel and a pill fall to the ground, come to rest and fall asleep.",
  scene: () => ({
    version: 1,
    bodies: [
      ground(),
      { name: "ball", position: [-3, 3, 0], colliders: [sphere(0.5, { restitution: 0.5 })] },
      { name: "crate", position: [-1, 2, 0], rotation: turnZ(0.3), colliders: [box([0.5, 0.5, 0.5])] },
      { name: "barrel", position: [1, 2, 0], colliders: [round("cylinder", 0.4, 0.6)] },
      { name: "pill", position: [3, 2, 0], rotation: turnZ(1.2), colliders: [round("capsule", 0.25, 0.4)] },
    ],
  }),
};
