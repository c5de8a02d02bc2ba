import { type BodyDescription, cos, sin, type Vec3 } from "@trunnion/core";
import { box, type Example, ground, sphere, times } from "./parts.js";

/** A pentatonic scale, as ratios of frequency. A bar's pitch goes as one over the square of its length. */
const SCALE = [1, 9 / 8, 5 / 4, 3 / 2, 5 / 3];
const LONGEST = 0.5;
const SIDE = 0.02;
const SPACING = 0.16;
const TOP = 1.3;
/** The bars hang this far below the beam, and the clappers swing on strings of this length. */
const CORD = 0.1;
const STRING = 0.35;
/** rad. */
const SWING = 0.8;

const placeOf = (bar: number): number => SPACING * (bar - 2);
const lengthOf = (bar: number): number => LONGEST / Math.sqrt(SCALE[bar]);

/** Each is an eighth of a second further back in its swing than the last. */
function placeAndSpeed(bar: number): { position: Vec3; velocity: Vec3 } {
  const rate = Math.sqrt(9.81 / STRING);
  const phase = rate * (0.07 + 0.125 * bar);
  const [angle, speed] = [SWING * sin(phase), -SWING * rate * STRING * cos(phase)];
  return {
    position: [placeOf(bar), TOP - STRING * cos(angle), 0.045 + STRING * sin(angle)],
    velocity: [0, speed * sin(angle), speed * cos(angle)],
  };
}

const clapper = (bar: number): BodyDescription => ({
  name: `clapper${bar}`,
  ...placeAndSpeed(bar),
  colliders: [sphere(0.03, { density: 700, restitution: 0.7 })],
  extras: { color: "#b07a45" },
});

export const chimes: Example = {
  name: "chimes",
  description: "Five steel bars ring a scale as wooden balls swing into them.",
  camera: { position: [0.7, 1.3, 1.3], target: [0, 1, 0] },
  scene: () => ({
    version: 1,
    bodies: [
      ground(),
      { type: "static", position: [0, TOP + 0.02, 0], colliders: [box([0.42, 0.02, 0.06])] },
      ...times(SCALE.length, (bar) => [
        {
          name: `bar${bar}`,
          position: [placeOf(bar), TOP - CORD - lengthOf(bar) / 2, 0] as const,
          angularDamping: 0.5,
          colliders: [box([SIDE, lengthOf(bar) / 2, SIDE / 2], { density: 7850, restitution: 0.7 })],
          extras: { color: "#b8c0c8" },
        },
        clapper(bar),
      ]).flat(),
    ],
    joints: times(SCALE.length, (bar) => [
      {
        type: "rope" as const,
        b: `bar${bar}`,
        anchorA: [placeOf(bar), TOP, 0] as const,
        anchorB: [placeOf(bar), TOP - CORD, 0] as const,
      },
      {
        type: "distance" as const,
        b: `clapper${bar}`,
        anchorA: [placeOf(bar), TOP, 0.045] as const,
        anchorB: placeAndSpeed(bar).position,
      },
    ]).flat(),
    objects: times(SCALE.length, (bar) => ({
      type: "sound",
      name: `note${bar}`,
      body: `bar${bar}`,
      material: "steel",
      modes: 12,
      resolution: 10,
      gain: 20,
    })),
  }),
};
