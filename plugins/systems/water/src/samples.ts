import type { Sample } from "@trunnion/core";

export const samples = (): Sample[] => [
  {
    bodies: [
      { type: "static", position: [1.5, -0.5, 0], colliders: [{ shape: { type: "sphere", radius: 0.7 } }] },
      {
        position: [-0.5, 0.1, 0],
        velocity: [0.5, -1, 0],
        rotation: [0.1, 0, 0.2, 1],
        colliders: [{ shape: { type: "box", halfExtents: [0.4, 0.2, 0.3] }, density: 500 }],
      },
    ],
    objects: [
      { type: "water", region: { min: [-2, -1, -1], max: [2, 0, 1] }, resolution: 14, density: 1025, smoothing: 0.2 },
    ],
  },
];
