// The experiments that the tests judge and the manual plots.
import { block, centerOf, percentile, record, tank } from "../../../kits/particles/test/tank.js";

const G = 9.81;

/** Martin and Moyce (1952): the time t √(2g/a), and the front's distance from the wall over the column's length a. */
export const MARTIN_MOYCE = [
  [0.84, 1.22],
  [1.19, 1.44],
  [1.63, 1.89],
  [1.98, 2.33],
  [2.32, 2.78],
  [2.65, 3.22],
  [2.98, 3.67],
  [3.33, 4.11],
];

/** The front after each step, in the same terms. */
export function breakDam(spacing) {
  const a = 0.4;
  const world = tank(2.4, 0.2);
  const water = world.addObject({ type: "liquid", region: block(a, 2 * a, 0.2), spacing });
  const front = record(world, 0.5, () => percentile(water.positions, 0, 0.995) / a);
  return front.map(([time, distance]) => [time * Math.sqrt((2 * G) / a), distance]);
}

/** Lamb (1932), for a tank 1 long and filled 0.5 deep. */
export const SLOSHING_PERIOD = (2 * Math.PI) / Math.sqrt(G * Math.PI * Math.tanh(Math.PI / 2));

/** How far the centre of mass is from the middle of that tank, once gravity has been tilted for half a second. */
export function slosh(spacing, seconds) {
  const world = tank(1, 0.2);
  const water = world.addObject({ type: "liquid", region: block(1, 0.5, 0.2), spacing });
  const offset = () => centerOf(water.positions)[0] - 0.5;
  world.configure({ gravity: [G * Math.sin(0.05), -G * Math.cos(0.05), 0] });
  record(world, 0.5, offset);
  world.configure({ gravity: [0, -G, 0] });
  return record(world, seconds, offset);
}
