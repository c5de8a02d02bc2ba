import { createWorld } from "trunnion";
import { expect } from "vitest";

export const G = 9.81;
export const DT = 1 / 60;
export const turn = (axis, angle) => [...axis.map((x) => x * Math.sin(angle / 2)), Math.cos(angle / 2)];
export const distance = (a, b) => Math.hypot(...a.map((x, k) => x - b[k]));
export const within = (value, expected, share) => expect(Math.abs(value / expected - 1)).toBeLessThan(share);
/** The cosine of the angle by which a body leans. */
export const uprightness = ({ rotation: [x, , z] }) => 1 - 2 * (x * x + z * z);

export function run(world, seconds, each?) {
  for (let step = Math.round(seconds / DT); step > 0; step--) {
    world.step();
    each?.();
  }
}

/** Gillespie's car: 1200 kg, wheelbase 2.6, track 1.6, and the centre of mass 1.1 behind the front axle and 0.5 high. */
export function track({
  config = {},
  ground = {},
  body = {},
  wheel = () => ({}),
  axles = [1.1, -1.5],
  scale = 1,
  ...rest
} = {}) {
  const world = createWorld(config);
  const road = world.addBody({ type: "static", colliders: [{ shape: { type: "plane" } }], ...ground });
  const chassis = world.addBody({
    name: "chassis",
    position: [0, 0.5 * scale, 0],
    mass: 1200,
    colliders: [{ shape: { type: "box", halfExtents: [0.8, 0.25, 2] }, scale }],
    ...body,
  });
  const wheels = axles.flatMap((z, axle) =>
    [0.8, -0.8].map((x) => ({
      position: [x, -0.2, z].map((length) => length * scale),
      radius: 0.3 * scale,
      steer: axle === 0,
      drive: axle > 0,
      ...wheel(axle),
    })),
  );
  const car = world.addObject({ type: "vehicle", name: "car", chassis, wheels, ...rest });
  const axleLoad = (axle) => car.wheels[2 * axle].load + car.wheels[2 * axle + 1].load;
  return { world, road, chassis, car, axleLoad };
}

export const IDEAL = { drag: 0, rollingResistance: 0, engineBraking: 0 };
export const cruise = (car, speed) => () => (car.throttle = Math.min(Math.max(speed - car.speed, 0), 1));
export const slab = (halfExtents, rest) => ({ colliders: [{ shape: { type: "box", halfExtents }, ...rest }] });
