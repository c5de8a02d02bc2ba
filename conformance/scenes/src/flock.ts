import { type BodyDescription, cos, sin, type Vec3 } from "@trunnion/core";
import { type Example, ground, round, sphere, times } from "./parts.js";

const ring = (index: number, count: number, radius: number, height: number): Vec3 => {
  const angle = (2 * Math.PI * index) / count;
  return [radius * cos(angle) + 0, height, radius * sin(angle) + 0];
};

const pillar = (index: number): BodyDescription => ({
  type: "static",
  position: ring(index + 0.5, 5, 8, 3),
  colliders: [round("cylinder", 0.6, 3)],
});

export const flock: Example = {
  name: "flock",
  description: "Boids follow a path among pillars, and scatter before a hawk.",
  camera: { position: [0, 13, 19], target: [0, 2, 0] },
  scene: () => ({
    version: 1,
    bodies: [
      ground(),
      ...times(5, pillar),
      { name: "hawk", type: "kinematic", position: [0, 3, 0], colliders: [sphere(0.4)], extras: { color: "#d04038" } },
    ],
    objects: [
      {
        type: "flock",
        name: "boids",
        vertices: times(200, (i) => [
          3 + 0.5 * (i % 5),
          2 + 0.5 * (Math.floor(i / 5) % 5),
          0.5 * Math.floor(i / 25),
        ]).flat(),
        maxSpeed: 5,
        maxForce: 12,
        behaviors: [
          { type: "separation", radius: 0.7 },
          { type: "alignment", radius: 1.5 },
          { type: "cohesion", radius: 1.5, weight: 0.3 },
          { type: "wander", weight: 0.3 },
          { type: "path", points: times(12, (i) => ring(i, 12, 8, 3 + (i % 4) / 3)), closed: true },
          { type: "evade", target: "hawk", radius: 3, weight: 4 },
          { type: "avoid", lookAhead: 2.5 },
        ],
        extras: { color: "#3f7fc0" },
      },
    ],
  }),
  controls: {
    help: "W A S D fly the hawk",
    apply(world, keys) {
      if (!world.has("hawk")) return;
      const axis = (more: string, less: string): number => 6 * (Number(keys.has(more)) - Number(keys.has(less)));
      const swoop: Vec3 = [-5 * cos(0.6 * world.time), 0, 0];
      world.body("hawk").velocity = keys.size > 0 ? [axis("KeyD", "KeyA"), 0, axis("KeyS", "KeyW")] : swoop;
    },
  },
};
