import type { Sample } from "@trunnion/core";

const square = (y: number) => ({
  type: "cloth",
  vertices: [0, y, 0, 0.2, y, 0, 0, y, 0.2, 0.2, y, 0.2],
  indices: [0, 2, 1, 1, 2, 3],
});

/** A ball rises into a pinned cloth, and a weight tears one that is worn. */
export const samples = (): Sample[] => [
  {
    bodies: [
      { position: [0.2, -0.12, 0.2], velocity: [0, 1, 0], colliders: [{ shape: { type: "sphere", radius: 0.1 } }] },
      { name: "weight", position: [0.2, 1, 0.2], mass: 20 },
    ],
    objects: [
      { ...square(0), pinned: [0], method: "mass-spring", substeps: 2, selfCollision: true },
      {
        ...square(1),
        substeps: 4,
        tearStrain: 0.01,
        ties: [{ body: "weight", points: [3] }],
        skin: { joints: Array(16).fill(0), weights: Array(16).fill(0.25), maxDistances: [0, 9, 9, 9] },
      },
    ],
  },
];
