import { cos, sin } from "@trunnion/core";
import { type ExactPose, type Example, sphere, times, turnZ } from "./parts.js";
import { swingAngle } from "./pendulum.js";

const BALLS = 5;
const RADIUS = 0.1;
const WIRE = 1;
/** How far the first ball is drawn back (rad). */
const RELEASE = -0.6;
const STEEL = { density: 7850, restitution: 1, friction: 0 };

const pivotX = (ball: number): number => (ball - (BALLS - 1) / 2) * 2 * RADIUS;

const poseOf = (ball: number, angle: number): ExactPose => ({
  position: [pivotX(ball) + WIRE * sin(angle), 2 - WIRE * cos(angle), 0],
  rotation: turnZ(angle),
});

export const cradle: Example = {
  name: "cradle",
  description: "Newton's cradle: an impact should pass through the row and send off the last ball alone.",
  scene: () => ({
    version: 1,
    bodies: times(BALLS, (ball) => ({
      name: `ball-${ball}`,
      ...poseOf(ball, ball === 0 ? RELEASE : 0),
      colliders: [sphere(RADIUS, STEEL)],
    })),
    joints: times(BALLS, (ball) => ({
      type: "revolute",
      b: `ball-${ball}`,
      anchor: [pivotX(ball), 2, 0],
      axis: [0, 0, 1],
    })),
  }),
  // The outer balls share the swing of one pendulum.
  exact(time) {
    const angle = swingAngle(RELEASE, WIRE + (0.4 * RADIUS * RADIUS) / WIRE, time);
    const swinging = angle < 0 ? 0 : BALLS - 1;
    return Object.fromEntries(times(BALLS, (ball) => [`ball-${ball}`, poseOf(ball, ball === swinging ? angle : 0)]));
  },
};
