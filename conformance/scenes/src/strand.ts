import { cos, sin } from "@trunnion/core";
import { box, type Example, ground, sphere, times } from "./parts.js";

export const rope: Example = {
  name: "rope",
  description: "A rope swings a ball of 100 times its mass into a stack, and does not stretch.",
  camera: { position: [0, 2, 6], target: [0, 1.5, 0] },
  scene: () => ({
    version: 1,
    bodies: [
      ground(),
      { name: "ball", mass: 50, position: [-2.75, 3.2, 0], colliders: [sphere(0.25)] },
      ...times(5, (i) => ({ mass: 3, position: [0.5, 0.15 + 0.3 * i, 0], colliders: [box([0.15, 0.15, 0.15])] })),
    ],
    objects: [
      {
        type: "strand",
        name: "rope",
        vertices: times(26, (i) => [0 - 0.1 * i, 3.2, 0]).flat(),
        density: 0.2,
        radius: 0.015,
        pinned: [0],
        ties: [{ body: "ball", points: [25] }],
      },
    ],
  }),
};

const HAIRS = 400;
const POINTS = 10;
const GOLDEN_ANGLE = 2.399963;

/** A hair that stands straight out of the upper half of the head. */
function hairAt(index: number): number[] {
  const up = (index + 0.5) / HAIRS;
  const out = Math.sqrt(1 - up * up);
  const [x, z] = [out * cos(GOLDEN_ANGLE * index), out * sin(GOLDEN_ANGLE * index)];
  return times(POINTS, (point) => 0.12 + 0.03 * point).flatMap((r) => [r * x + 0, 1.5 + r * up, r * z + 0]);
}

export const hair: Example = {
  name: "hair",
  description: "400 hairs ride on a turning head.",
  camera: { position: [0, 1.6, 1.1], target: [0, 1.45, 0] },
  scene: () => ({
    version: 1,
    bodies: [
      { name: "head", type: "kinematic", position: [0, 1.5, 0], angularVelocity: [0, 3, 0], colliders: [sphere(0.12)] },
    ],
    objects: [
      {
        type: "strand",
        name: "hair",
        vertices: times(HAIRS, hairAt).flat(),
        counts: times(HAIRS, () => POINTS),
        density: 1e-3,
        radius: 0.002,
        bending: 2e-6,
        damping: 3,
        ties: [{ body: "head", points: times(HAIRS, (i) => [POINTS * i, POINTS * i + 1]).flat() }],
        extras: { color: "#8a5a2b" },
      },
    ],
  }),
};
