import type { BodyDescription, ColliderDescription, Vec3 } from "@trunnion/core";
import { box, type Example, ground, round, sphere, turnX, turnZ } from "./parts.js";

const LEVEL = 0.8;

/** A hull with a pointed bow, which starts on its side, and the lead keel that rights it. */
function boat(): BodyDescription {
  const deck = [
    [1, 0.2, 0],
    [0.3, 0.2, 0.36],
    [-0.8, 0.2, 0.3],
    [0.6, -0.15, 0],
    [0.2, -0.15, 0.22],
    [-0.7, -0.15, 0.2],
  ];
  const points = deck.flatMap(([x, y, z]) => (z > 0 ? [z, -z] : [0]).map((side): Vec3 => [x, y, side]));
  return {
    name: "boat",
    position: [-0.8, LEVEL + 0.5, 0.6],
    rotation: turnX(1.7),
    colliders: [
      { shape: { type: "hull", points }, density: 180 },
      box([0.25, 0.08, 0.02], { position: [-0.05, -0.26, 0], density: 11_000 }),
      round("cylinder", 0.02, 0.65, { position: [0.2, 0.85, 0], density: 100 }),
      {
        shape: {
          type: "hull",
          points: [
            [0.17, 1.45, 0],
            [0.17, 0.35, 0.01],
            [0.17, 0.35, -0.01],
            [-0.7, 0.35, 0],
          ],
        },
        density: 100,
      },
    ],
    extras: { color: "#f2ede4" },
  };
}

function dropped(name: string, position: Vec3, collider: ColliderDescription, color: string): BodyDescription {
  return { name, position, rotation: turnZ(1.2), colliders: [collider], extras: { color } };
}

function bank(name: string, position: Vec3, collider: ColliderDescription): BodyDescription {
  return { name, type: "static", position, colliders: [collider], extras: { color: "#cdbb94" } };
}

export const pond: Example = {
  name: "water",
  description: "A capsized boat rights itself in a pool, as things splash in and a stone sinks.",
  camera: { position: [3.5, 4.6, 7], target: [0, 0.4, 0] },
  scene: () => ({
    version: 1,
    bodies: [
      ground(),
      ...[-1, 1].flatMap((side) => [
        bank(`end-${side + 2}`, [4.1 * side, 0.5, 0], box([0.1, 0.5, 3.2])),
        bank(`side-${side + 2}`, [0, 0.5, 3.1 * side], box([4, 0.5, 0.1])),
      ]),
      bank("island", [-2.6, -0.5, -1.6], sphere(1.5)),
      boat(),
      dropped("crate", [1.8, 2, 1.2], box([0.3, 0.3, 0.3], { density: 450 }), "#c98a3d"),
      dropped("log", [0.6, 3.5, -1.7], round("cylinder", 0.16, 0.7, { density: 600 }), "#7a5230"),
      dropped("ball", [-2.6, 6, 1.8], sphere(0.28, { density: 80 }), "#e0483c"),
      dropped("stone", [2.4, 12, -0.8], sphere(0.3, { density: 2600 }), "#6b7078"),
    ],
    objects: [{ type: "water", name: "pool", region: { min: [-4, 0, -3], max: [4, LEVEL, 3] }, resolution: 96 }],
  }),
};
