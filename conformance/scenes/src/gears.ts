import { type Example, round, times, turnX, turnZ } from "./parts.js";

const RADII = [0.25, 0.5, 0.75, 1];
const HEIGHT = 2;
const HALF_WIDTH = 0.05;
const MOTOR = { velocity: 4, maxForce: 2000 };

/** Each wheel's rim meets the last one's. */
const axleX = (wheel: number): number => (wheel === 0 ? 0 : axleX(wheel - 1) + RADII[wheel - 1] + RADII[wheel]);

/** The first wheel's angle: the motor's full torque brings the train up to speed, and then holds it there. */
function drivenAngle(time: number): number {
  // A wheel's m r² / 2 is felt at the motor times the square of its ratio, which leaves m r₀² / 2.
  const mass = RADII.reduce((sum, radius) => sum + 1000 * Math.PI * radius * radius * 2 * HALF_WIDTH, 0);
  const acceleration = MOTOR.maxForce / ((mass * RADII[0] * RADII[0]) / 2);
  const rise = Math.min(time, MOTOR.velocity / acceleration);
  return (acceleration * rise * rise) / 2 + MOTOR.velocity * (time - rise);
}

export const gears: Example = {
  name: "gears",
  description: "A motor turns a train of four gears. The last turns backwards at a quarter of its speed.",
  scene: () => ({
    version: 1,
    bodies: RADII.map((radius, wheel) => ({
      name: `wheel-${wheel}`,
      position: [axleX(wheel), HEIGHT, 0],
      colliders: [round("cylinder", radius, HALF_WIDTH, { rotation: turnX(Math.PI / 2) })],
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
  exact: (time) =>
    Object.fromEntries(
      RADII.map((radius, wheel) => {
        const rotation = turnZ(((wheel % 2 ? -RADII[0] : RADII[0]) / radius) * drivenAngle(time));
        return [`wheel-${wheel}`, { position: [axleX(wheel), HEIGHT, 0], rotation }];
      }),
    ),
};
