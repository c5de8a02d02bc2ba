import { type BodyDescription, cos, sin } from "@trunnion/core";
import { box, type Example, round, times, turnX, turnZ } from "./parts.js";

const cone = (index: number): BodyDescription => ({
  position: [15 + 9 * cos((index * Math.PI) / 6), 0.3, 20 + 9 * sin((index * Math.PI) / 6)],
  mass: 2,
  colliders: [round("cone", 0.2, 0.3)],
  extras: { color: "#f07020" },
});

const bump = (index: number): BodyDescription => ({
  type: "static",
  position: [0, -0.2, -8 + 2 * index],
  rotation: turnZ(Math.PI / 2),
  colliders: [round("cylinder", 0.28, 2)],
});

export const vehicle: Example = {
  name: "vehicle",
  description: "A car with the default settings, among bumps, a ramp, cones and crates.",
  camera: { position: [4, 4.5, -25], target: [0, 0.5, -15] },
  follow: "chassis",
  scene: () => ({
    version: 1,
    bodies: [
      { name: "ground", type: "static", position: [0, -0.5, 0], colliders: [box([300, 0.5, 300])] },
      ...times(3, bump),
      { type: "static", position: [0, 0.25, 6], rotation: turnX(-0.12), colliders: [box([2, 0.1, 3])] },
      ...times(12, cone),
      ...times(
        6,
        (i): BodyDescription => ({
          position: [29 + (i % 3), 0.4 + 0.8 * Math.floor(i / 3), 12],
          mass: 20,
          colliders: [box([0.4, 0.4, 0.4])],
        }),
      ),
      {
        name: "chassis",
        position: [0, 0.6, -15],
        mass: 1200,
        centerOfMass: [0, -0.1, 0.1],
        colliders: [box([0.75, 0.25, 2]), box([0.68, 0.22, 0.95], { position: [0, 0.47, -0.3] })],
        extras: { color: "#d04038" },
      },
    ],
    objects: [
      {
        type: "vehicle",
        name: "car",
        chassis: "chassis",
        throttle: 0.6,
        wheels: times(4, (i) => ({
          position: [i & 1 ? -0.8 : 0.8, -0.27, i < 2 ? 1.3 : -1.3],
          radius: 0.33,
          steer: i < 2,
          drive: i >= 2,
        })),
      },
    ],
  }),
  controls: {
    help: "W drives, S brakes and reverses, A and D steer, Space is the handbrake",
    apply(world, keys) {
      if (!world.has("car")) return;
      const car = world.object("car");
      const axis = (more: string, less: string): number => Number(keys.has(more)) - Number(keys.has(less));
      const driven = keys.size > 0;
      const [steering, speed] = [car.steering as number, car.speed as number];
      const wanted = driven ? axis("KeyA", "KeyD") : world.time > 5 ? 0.85 : 0;
      // A key is all or nothing, so the wheel takes a fifth of a second to follow it.
      car.steering = steering + Math.min(Math.max(wanted - steering, -0.08), 0.08);
      car.throttle = driven ? axis("KeyW", "KeyS") : speed < 11 ? 0.6 : 0;
      car.handbrake = Number(keys.has("Space"));
    },
  },
};
