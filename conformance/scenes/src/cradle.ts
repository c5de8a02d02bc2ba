import { cos, sin } from "@trunnion/core";
import { type Example, sphere, times, turnZ } from "./parts.js";

const BALLS = 5;
const RADIUS = 0.1;
const WIRE = 1;
/** How far the first ball is drawn back (rad). */
const RELEASE = -0.6;
const STEEL = { density: 7850, restitution: 1, friction: 0 };

const pivotX = (ball: number): number => (ball - (BALLS - 1) / 2) * 2 * RADIUS;

export const cradle: Example = {
  name: "cradle",
  description: "Newton's cradle: an impact should pass through the row and send off the last ball alone.",
  scene: () => ({
    version: 1,
    bodies: times(BALLS, (ball) => {
      const angle = ball === 0 ? RELEASE : 0;
      return {
        name: `ball-${ball}`,
        position: [pivotX(ball) + WIRE * sin(angle), 2 - WIRE * cos(angle), 0],
        rotation: turnZ(angle),
        colliders: [sphere(RADIUS, STEEL)],
      };
    }),
    joints: times(BALLS, (ball) => ({
      type: "revolute",
      b: `ball-${ball}`,
      anchor: [pivotX(ball), 2, 0],
      axis: [0, 0, 1],
    })),
  }),
};
