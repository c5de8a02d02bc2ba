import type { Sample } from "@trunnion/core";

const wedge = (x: number, y: number) => ({
  type: "soft-body",
  vertices: [x, y, x, x + 0.3, y, x, x, y, x + 0.3, x, y - 0.3, x, x + 0.2, y - 0.2, x + 0.2],
  tetrahedra: [0, 1, 2, 3, 1, 2, 3, 4],
  youngsModulus: 1e4,
});

/** A plastic wedge that bears a weight falls on one that stands on a ball. */
export const samples = (): Sample[] => [
  {
    bodies: [
      { type: "static", position: [0.2, -0.41, 0.2], colliders: [{ shape: { type: "sphere", radius: 0.2 } }] },
      { name: "weight", position: [0.05, 0.32, 0.05], mass: 2 },
    ],
    objects: [
      { ...wedge(0, 0), pinned: [0, 1, 2], viscosity: 20, poissonRatio: 0.4 },
      { ...wedge(0.05, 0.32), yieldStress: 1000, ties: [{ body: "weight", points: [0] }] },
    ],
  },
];
