import type { Sample } from "@trunnion/core";

export const samples = (): Sample[] => [
  {
    bodies: [{ position: [0, 0.9, 0], velocity: [0.5, 1, 0], colliders: [{ shape: { type: "sphere", radius: 0.2 } }] }],
    objects: [
      {
        type: "smoke",
        region: { min: [-0.5, 0, -0.3], max: [0.5, 1.2, 0.3] },
        resolution: 9,
        viscosity: 0.01,
        vorticity: 1,
        cooling: 0.5,
        walls: { minY: { velocity: [0.2, 0, 0] }, minZ: "slip" },
        sources: [{ position: [0, 0.3, 0], radius: 0.2, temperature: 100, velocity: [0, 1, 0] }],
      },
    ],
  },
];
