import type { BodyDescription, ColliderDescription, Vec3 } from "@trunnion/core";
import { box, type Example, sphere, times } from "./parts.js";

// The sizes of a nine-foot pool table.
const RADIUS = 0.028575;
const [HALF_LENGTH, HALF_WIDTH] = [1.27, 0.635];
const RAIL = 0.05;
/** Between the middles of neighbours in the rack, which leaves a tenth of a millimetre. */
const PITCH = 2 * RADIUS + 0.0001;
const BALL = { restitution: 0.95, restitutionCombine: "minimum", friction: 0.06, rollingFriction: 0.01 } as const;
const COLORS = ["#f2c200", "#1c56b8", "#d42a20", "#5b2d8e", "#f07818", "#8c1d2b", "#15151a"];

function ball(name: string, x: number, z: number, color: string): BodyDescription {
  return { name, position: [x, RADIUS, z], mass: 0.17, colliders: [sphere(RADIUS, BALL)], extras: { color } };
}

function rackRow(row: number): BodyDescription[] {
  return times(row + 1, (place) => {
    const number = (row * (row + 1)) / 2 + place + 1;
    const x = HALF_LENGTH / 2 + (row * PITCH * Math.sqrt(3)) / 2;
    return ball(`ball-${number}`, x, (place - row / 2) * PITCH, COLORS[number % COLORS.length]);
  });
}

function table(): BodyDescription {
  const cushion = (halfExtents: Vec3, position: Vec3): ColliderDescription =>
    box(halfExtents, { position, restitution: 0.75, extras: { color: "#5d3a1e" } });
  const cushions = [-1, 1].flatMap((side) => [
    cushion([RAIL, RAIL, HALF_WIDTH + 2 * RAIL], [side * (HALF_LENGTH + RAIL), 0, 0]),
    cushion([HALF_LENGTH, RAIL, RAIL], [0, 0, side * (HALF_WIDTH + RAIL)]),
  ]);
  // With a ball's, this makes a friction of 0.2.
  const cloth = { position: [0, -RAIL, 0], friction: 2 / 3, extras: { color: "#1f7a4d" } };
  return { name: "table", type: "static", colliders: [box([HALF_LENGTH, RAIL, HALF_WIDTH], cloth), ...cushions] };
}

export const billiards: Example = {
  name: "billiards",
  description: "A break at 6 m/s: one impact must spread through a rack of fifteen balls that all but touch.",
  scene: () => ({
    version: 1,
    // Small balls roll on at speeds at which a crate would count as still.
    sleep: false,
    bodies: [
      table(),
      { ...ball("cue", -HALF_LENGTH / 2, 0.002, "#f5f2e8"), velocity: [6, 0, 0], ccd: true },
      ...times(5, rackRow).flat(),
    ],
  }),
  camera: { position: [-1.3, 1.7, 2], target: [0, -0.1, 0] },
};
