import type { Sample } from "@trunnion/core";
import type { DestructibleFields } from "./description.js";

/** A ball is shot through a pane, and a block of voxels is chipped and then blown up. */
export const samples = (): Sample[] => [
  {
    bodies: [
      { type: "static", colliders: [{ shape: { type: "plane" } }] },
      {
        name: "pane",
        type: "static",
        position: [0, 0.5, 0],
        colliders: [{ shape: { type: "box", halfExtents: [0.5, 0.5, 0.02] }, friction: 0.3 }],
      },
      { name: "block", position: [2, 0.2, 0], colliders: [{ shape: { type: "box", halfExtents: [0.3, 0.2, 0.2] } }] },
      { position: [0.1, 0.6, 0.8], velocity: [0, 0, -12], colliders: [{ shape: { type: "sphere", radius: 0.1 } }] },
    ],
    objects: [
      {
        type: "destructible",
        body: "pane",
        ...{ pieces: 10, pattern: "radial", seed: 1, levels: [3], strength: [1, 2], debris: { count: 6, age: 0.25 } },
        anchors: [{ min: [-1, -1, -1], max: [1, -0.49, 1] }],
      },
      { type: "destructible", name: "voxels", body: "block", voxels: { size: 0.2 }, hardness: 20, maxRadius: 0.3 },
    ],
    act(world, step) {
      if (step === 2) (world.object("voxels") as unknown as DestructibleFields).damage([2.3, 0.4, 0.2], 50);
      if (step === 14) world.applyRadialImpulse({ position: [1.7, 0.3, 0.3], radius: 1, impulse: 200 });
    },
  },
];
