import type { Sample } from "@trunnion/core";

/** A ball falls on a solid beam of a bracket, whose stay yields and whose rope breaks under a weight. */
export const samples = (): Sample[] => [
  {
    bodies: [
      { position: [0.5, 0.16, 0], mass: 5, colliders: [{ shape: { type: "sphere", radius: 0.1 } }] },
      { name: "weight", position: [1, -0.5, 0], mass: 20 },
    ],
    objects: [
      {
        type: "lattice",
        radius: 0.05,
        nodes: [
          { position: [0, 0, 0], mass: 1, pinned: true },
          { position: [0, -1, 0], mass: 1, pinned: true },
          { position: [1, 0, 0], mass: 2 },
          { position: [1, -0.5, 0], mass: 1 },
        ],
        beams: [
          { a: 0, b: 2, stiffness: 1e5, solid: true },
          { a: 1, b: 2, stiffness: 1e5, damping: 10, yield: 200, strength: 2000 },
          { a: 2, b: 3, stiffness: 1e4, strength: 150, rope: true },
        ],
        ties: [{ body: "weight", points: [3] }],
        mesh: { vertices: [0, 0, 0.1, 1, 0, 0.1, 1, -0.5, 0.1], indices: [0, 2, 1] },
      },
    ],
  },
];
