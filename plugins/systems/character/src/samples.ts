import type { Sample } from "@trunnion/core";
import type { CharacterFields } from "./description.js";

/** One character on a platform that moves and turns, who pushes a crate, jumps and crouches. */
export const samples = (): Sample[] => [
  {
    bodies: [
      {
        type: "kinematic",
        velocity: [0.2, 0.1, 0],
        angularVelocity: [0, 0.3, 0],
        colliders: [{ shape: { type: "box", halfExtents: [4, 0.1, 4] } }],
      },
      { position: [0.65, 0.4, 0], mass: 30, colliders: [{ shape: { type: "box", halfExtents: [0.3, 0.3, 0.3] } }] },
    ],
    objects: [{ type: "character", name: "walker", position: [0, 0.1, 0], radius: 0.3, height: 1.7, walk: [1, 0, 0] }],
    act(world, step) {
      const walker = world.object("walker") as unknown as CharacterFields;
      if (step === 10) walker.jump(1);
      if (step === 16) walker.resize(1.2);
    },
  },
];
