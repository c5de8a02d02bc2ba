import { atan2, cos, sin } from "@trunnion/core";
import { box, type ExactPose, type Example, turnZ } from "./parts.js";

const GRAVITY = 9.81;
const LENGTH = 2;
const WIDTH = 0.1;
const PIVOT = 2.5;
const RELEASE = (2 * Math.PI) / 3;
/** The arithmetic-geometric mean doubles its digits in each round. */
const ROUNDS = 8;

const asin = (x: number): number => atan2(x, Math.sqrt(1 - x * x));

/**
 * The angle of a pendulum that is let go at `release`, at any amplitude: `sin(θ/2) = k sn(K + ωt, k)`, with
 * `k = sin(release/2)`. `length` is that of the simple pendulum with the same period. Jacobi's `sn` and the quarter
 * period `K` come from the arithmetic-geometric mean.
 */
export function swingAngle(release: number, length: number, time: number): number {
  const ratios: number[] = [];
  let [a, b, doubling] = [1, cos(release / 2), 1];
  for (let round = 0; round < ROUNDS; round++) {
    ratios.unshift((a - b) / (a + b));
    [a, b, doubling] = [(a + b) / 2, Math.sqrt(a * b), 2 * doubling];
  }
  const phase = doubling * (Math.PI / 2 + a * Math.sqrt(GRAVITY / length) * time);
  const amplitude = ratios.reduce((angle, ratio) => (angle + asin(ratio * sin(angle))) / 2, phase);
  return 2 * asin(sin(release / 2) * sin(amplitude));
}

const poseAt = (angle: number): ExactPose => ({
  position: [(LENGTH / 2) * sin(angle), PIVOT - (LENGTH / 2) * cos(angle), 0],
  rotation: turnZ(angle),
});

/** Its moment of inertia about the hinge, over its mass and the arm of its weight. */
const EQUIVALENT_LENGTH = ((LENGTH * LENGTH) / 3 + (WIDTH * WIDTH) / 12) / (LENGTH / 2);

export const pendulum: Example = {
  name: "pendulum",
  description: "A hinged rod is let go at 120°. It should keep its energy, and the time of the elliptic solution.",
  scene: () => ({
    version: 1,
    bodies: [{ name: "rod", ...poseAt(RELEASE), colliders: [box([WIDTH / 2, LENGTH / 2, WIDTH / 2])] }],
    joints: [{ type: "revolute", b: "rod", anchor: [0, PIVOT, 0], axis: [0, 0, 1] }],
  }),
  camera: { position: [1.5, 2.5, 7], target: [0, 2, 0] },
  exact: (time) => ({ rod: poseAt(swingAngle(RELEASE, EQUIVALENT_LENGTH, time)) }),
};
