import { box, type Example, ground, round, sphere } from "./parts.js";

export const plume: Example = {
  name: "smoke",
  description: "Hot smoke rises from a brazier, parts round a ball and is stirred by a paddle.",
  camera: { position: [2.4, 2.1, 4.8], target: [0, 1.35, 0] },
  scene: () => ({
    version: 1,
    bodies: [
      ground(),
      {
        name: "brazier",
        type: "static",
        position: [0, 0.1, 0],
        colliders: [round("cylinder", 0.28, 0.1)],
        extras: { color: "#b5482a" },
      },
      { name: "ball", type: "static", position: [0.06, 1.2, 0], colliders: [sphere(0.2)] },
      {
        name: "paddle",
        type: "kinematic",
        position: [-0.3, 2.2, 0],
        angularVelocity: [0, 0, 1.5],
        colliders: [box([0.35, 0.02, 0.25])],
      },
    ],
    objects: [
      {
        type: "smoke",
        name: "air",
        region: { min: [-0.9, 0, -0.9], max: [0.9, 3, 0.9] },
        resolution: 48,
        walls: { minY: "slip" },
        sources: [{ position: [0, 0.25, 0], radius: 0.2, temperature: 120 }],
        cooling: 0.6,
        fading: 0.2,
        vorticity: 3,
      },
    ],
  }),
};

export const windTunnel: Example = {
  name: "wind-tunnel",
  description: "Streaks of smoke show the vortices that a cylinder sheds at Re 200.",
  camera: { position: [0.2, 1.3, 3.2], target: [0, 1, 0] },
  scene: () => ({
    version: 1,
    bodies: [
      ground(),
      {
        name: "backdrop",
        type: "static",
        position: [0, 1, -0.2],
        colliders: [box([2.2, 1, 0.05])],
        extras: { color: "#10141c" },
      },
      {
        name: "cylinder",
        type: "static",
        position: [-1.3, 1.02, 0],
        rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2],
        colliders: [round("cylinder", 0.13, 0.15)],
      },
    ],
    objects: [
      {
        type: "smoke",
        name: "air",
        region: { min: [-2, 0.3, -0.016], max: [2, 1.7, 0.016] },
        resolution: 128,
        viscosity: 0.0013,
        walls: { minX: { velocity: [1, 0, 0] }, minY: "slip", maxY: "slip", minZ: "slip", maxZ: "slip" },
        sources: [0.5, 0.92, 1.12, 1.5].map((y) => ({ position: [-1.9, y, 0], radius: 0.025, density: 3 })),
      },
    ],
  }),
};
