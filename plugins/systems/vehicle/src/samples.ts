import type { Sample } from "@trunnion/core";
import type { VehicleFields } from "./description.js";

/** A car that drives off a loose plank, steers and brakes. */
export const samples = (): Sample[] => [
  {
    bodies: [
      { type: "static", colliders: [{ shape: { type: "plane" } }] },
      { position: [0, 0.02, -1], mass: 60, colliders: [{ shape: { type: "box", halfExtents: [1, 0.02, 0.3] } }] },
      {
        name: "chassis",
        position: [0, 0.5, 0],
        mass: 800,
        colliders: [{ shape: { type: "box", halfExtents: [0.7, 0.2, 1.5] } }],
      },
    ],
    objects: [
      {
        type: "vehicle",
        name: "car",
        chassis: "chassis",
        throttle: 1,
        wheels: [0, 1, 2, 3].map((i) => ({
          position: [i & 1 ? -0.7 : 0.7, -0.2, i < 2 ? 1 : -1],
          radius: 0.3,
          steer: i < 2,
          drive: i >= 2,
        })),
      },
    ],
    act(world, step) {
      const car = world.object("car") as unknown as VehicleFields;
      car.steering = step < 8 ? 0 : 0.5;
      car.brake = step < 18 ? 0 : 1;
    },
  },
];
