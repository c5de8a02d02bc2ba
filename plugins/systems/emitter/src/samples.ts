import type { Sample } from "@trunnion/core";

/** A spray bounces off the floor, and a spinning crate throws paint. */
export const samples = (): Sample[] => [
  {
    bodies: [
      { name: "floor", type: "static", colliders: [{ shape: { type: "plane" } }] },
      {
        name: "crate",
        position: [2, 0.3, 0],
        angularVelocity: [0, 3, 0],
        colliders: [{ shape: { type: "box", halfExtents: [0.1, 0.1, 0.1] } }],
      },
    ],
    objects: [
      {
        type: "emitter",
        position: [0, 0.2, 0],
        velocity: [0, -2, 0],
        shape: { type: "sphere", radius: 0.1 },
        ...{ rate: 50, lifetime: 0.4, spread: 0.5, seed: 3, restitution: 0.5, lifetimeSpread: 0.3 },
        bursts: [{ time: 0.1, count: 5 }],
      },
      { type: "emitter", body: "crate", position: [0.2, 0, 0], velocity: [1, -3, 0], rate: 20, collision: "stick" },
    ],
  },
];
