// Known cases, for the tests and for the plots of the manual.
import { createWorld } from "trunnion";

/** Of long waves in the channel, √(gH). */
export const SPEED = Math.sqrt(9.81 * 0.5);

/** 20 m long and 0.5 m deep. */
export function channel(fields) {
  const world = createWorld();
  const region = { min: [0, -0.5, 0], max: [20, 0, 0.5] };
  return { world, water: world.addObject({ type: "water", region, resolution: 128, ...fields }) };
}

/** 1 cm high and 4 m wide, in the middle of the channel. */
export const hump = (x) => (Math.abs(x - 10) < 2 ? 0.005 * (1 + Math.cos((Math.PI * (x - 10)) / 2)) : 0);

/** The channel with its second half dry. */
export const dam = { resolution: 256, friction: 0, heights: (x) => (x < 10 ? 0 : -0.5) };

/** Ritter's depth, after that dam has gone. */
export function ritter(x, time) {
  const speed = Math.min(Math.max((2 * SPEED - (x - 10) / time) / 3, 0), SPEED);
  return (speed * speed) / 9.81;
}
