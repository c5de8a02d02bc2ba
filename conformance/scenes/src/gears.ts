import { type Example, round, times, turnX } from "./parts.js";

const RADII = [0.25, 0.5, 0.75, 1];
const HEIGHT = 2;
const MOTOR = { velocity: 4, maxForce: 2000 };

/** Each wheel's rim meets the last one's. */
const axleX = (wheel: number): number => (wheel === 0 ? 0 : axleX(wheel - 1) + RADII[wheel - 1] + RADII[wheel]);

export const gears: Example = {
  name: "gears",
  description: "A motor turns a train of four gears. The last turns backwards at a quarter of its speed.",
  scene: () => ({
    version: 1,
    bodies: RADII.map((radius, wheel) => ({
      name: `wheel-${wheel}`,
      position: [axleX(wheel), HEIGHT, 0],
      colliders: [round("cylinder", radius, 0.05, { rotation: turnX(Math.PI / 2) })],
    })),
    joints: [
      ...times(RADII.length, (wheel) => ({
        type: "revolute" as const,
        name: `axle-${wheel}`,
        b: `wheel-${wheel}`,
        anchor: [axleX(wheel), HEIGHT, 0],
        axis: [0, 0, 1],
        ...(wheel === 0 && { motor: { ...MOTOR } }),
      })),
      ...times(RADII.length - 1, (wheel) => ({
        type: "gear" as const,
        jointA: `axle-${wheel}`,
        jointB: `axle-${wheel + 1}`,
        ratio: -RADII[wheel] / RADII[wheel + 1],
      })),
    ],
  }),
};
