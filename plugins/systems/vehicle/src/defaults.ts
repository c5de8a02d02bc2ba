import { type Body, quat, type Vec3, vec3 } from "@trunnion/core";
import type { Complete, Parsed } from "./schema.js";

/** Shares of the rev limit, and of the greatest torque. */
const TORQUE_CURVE = [
  [0, 0.6],
  [0.25, 0.8],
  [0.6, 1],
  [0.85, 0.95],
  [1, 0.8],
];

/** Where there is no gravity, springs and brakes are sized for this (m/s²). */
const STANDARD_GRAVITY = 9.81;

export const mean = (values: readonly number[]): number => values.reduce((sum, x) => sum + x, 0) / values.length;

/** The unit vectors to the left and ahead, square to `up`. */
export function axesOf({ up, forward }: Pick<Parsed, "up" | "forward">): { left: Vec3; ahead: Vec3 } {
  const left = vec3.unit(vec3.cross(up, forward));
  return { left, ahead: vec3.cross(left, up) };
}

/**
 * The shares of the weight on wheels at `x` and `z` from the centre of mass. They are those of equal springs under a
 * rigid chassis: linear in position, with no moment. A wheel that this would lift gets a little.
 */
function sharesOf(x: readonly number[], z: readonly number[]): number[] {
  const [meanX, meanZ] = [mean(x), mean(z)];
  const [dx, dz] = [x.map((value) => value - meanX), z.map((value) => value - meanZ)];
  const [xx, zz, xz] = [mean(dx.map((d) => d * d)), mean(dz.map((d) => d * d)), mean(dx.map((d, i) => d * dz[i]))];
  // Wheels in a line can balance no moment about it.
  const slack = 1e-9 * (xx + zz) + 1e-18;
  const determinant = (xx + slack) * (zz + slack) - xz * xz;
  const a = (meanZ * xz - meanX * (zz + slack)) / determinant;
  const b = (meanX * xz - meanZ * (xx + slack)) / determinant;
  const shares = dx.map((d, i) => Math.max(1 + a * d + b * dz[i], 0.05));
  return shares.map((share) => share / (mean(shares) * shares.length));
}

/** Works out the defaults that follow the chassis's mass and balance and the wheels' size. */
export function complete(description: Parsed, chassis: Body, gravity: Vec3): Complete {
  const { mass, centerOfMass } = chassis;
  const { left, ahead } = axesOf(description);
  const g = vec3.length(gravity) * Math.abs(chassis.gravityScale) || STANDARD_GRAVITY;
  const arms = description.wheels.map(({ position }) => vec3.sub(position, centerOfMass));
  const leads = arms.map((arm) => vec3.dot(arm, ahead));
  const shares = sharesOf(
    arms.map((arm) => vec3.dot(arm, left)),
    leads,
  );
  const speed = vec3.dot(chassis.velocity, quat.rotate(chassis.rotation, ahead));
  const allSteer = description.wheels.every(({ steer }) => steer);

  const wheels = description.wheels.map((wheel, i) => {
    const { radius, steer, travel = 0.6 * radius } = wheel;
    const carried = shares[i] * mass;
    const { stiffness = (carried * g) / (0.6 * travel) } = wheel;
    const locking = carried * Math.max(g, STANDARD_GRAVITY) * radius;
    return {
      ...wheel,
      travel,
      stiffness,
      preload: wheel.preload ?? carried * g,
      damping: wheel.damping ?? 0.9 * Math.sqrt(stiffness * carried),
      antiRoll: wheel.antiRoll ?? stiffness / 2,
      // As on road cars, the steered tyres let go first.
      friction: wheel.friction ?? (steer ? 1.6 : 1.9),
      peakSlipAngle: wheel.peakSlipAngle ?? (steer ? 0.14 : 0.1),
      brakeTorque: wheel.brakeTorque ?? (leads[i] > 0 ? 1.8 : 0.9) * locking,
      handbrakeTorque: wheel.handbrakeTorque ?? (steer && !allSteer ? 0 : 2.5 * locking),
      inertia: wheel.inertia ?? (carried / 40) * radius * radius,
      spin: wheel.spin ?? speed / radius,
    };
  });
  const { revLimit } = description;
  return {
    ...description,
    wheels,
    torqueCurve: description.torqueCurve ?? TORQUE_CURVE.map(([x, y]) => [x * revLimit, y * 0.2 * mass]),
    finalDrive: description.finalDrive ?? (3.7 * mean(wheels.map(({ radius }) => radius))) / 0.3,
    drag: description.drag ?? 0.00035 * mass,
  };
}
