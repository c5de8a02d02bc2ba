import { type BodyDescription, type ColliderDescription, cos, sin, type Vec3 } from "@trunnion/core";
import { box, type Example, ground, round, sphere, times, turnZ } from "./parts.js";

const GLASS = { color: "#cfe6f2", opacity: 0.14 };

/** Four walls of glass round the Y axis, from the ground up. The sizes are inside. */
function glassWalls(halfLength: number, height: number, halfWidth: number): BodyDescription {
  const [half, y] = [0.01, height / 2];
  const colliders = [-1, 1].flatMap((side) => [
    box([half, y, halfWidth], { position: [side * (halfLength + half), y, 0], friction: 0 }),
    box([halfLength + 2 * half, y, half], { position: [0, y, side * (halfWidth + half)], friction: 0 }),
  ]);
  return { name: "glass", type: "static", colliders, extras: GLASS };
}

export const fountain: Example = {
  name: "fountain",
  description: "A fountain's drops bounce off the ground, sparks fly from a wheel, and paint sticks to a ball.",
  camera: { position: [0, 2.6, 7], target: [0, 1.3, 0] },
  scene: () => ({
    version: 1,
    bodies: [
      ground(),
      { type: "static", position: [0, 0.2, 0], colliders: [round("cylinder", 0.2, 0.2)] },
      {
        ...{ name: "wheel", type: "kinematic", position: [-2.6, 1.8, 0], angularVelocity: [0, 0, 9] },
        colliders: [box([0.3, 0.04, 0.04])],
      },
      { name: "ball", type: "kinematic", position: [2.4, 1, 0], angularVelocity: [0, -1, 0], colliders: [sphere(0.5)] },
    ],
    objects: [
      {
        ...{ type: "emitter", name: "drops", position: [0, 0.45, 0], velocity: [0, 7, 0], spread: 0.13 },
        ...{ speedSpread: 0.08, rate: 1500, lifetime: 2.2, radius: 0.014, restitution: 0.25 },
        extras: { color: "#58aef0" },
      },
      ...[-1, 1].map((side) => ({
        ...{ type: "emitter", body: "wheel", position: [0.33 * side, 0, 0], velocity: [0, -5 * side, 0], seed: side },
        ...{ spread: 0.12, rate: 500, lifetime: 0.4, lifetimeSpread: 0.5, radius: 0.012, collision: "none" },
        extras: { color: "#ffa425" },
      })),
      {
        ...{ type: "emitter", name: "paint", position: [3.6, 1.6, 1], velocity: [-4, -0.6, -3.3], spread: 0.15 },
        ...{ rate: 300, lifetime: 5, radius: 0.018, collision: "stick" },
        extras: { color: "#d8384f" },
      },
    ],
  }),
};

export const damBreak: Example = {
  name: "dam-break",
  description: "A wall of water runs down a tank. A wooden crate rides on it, and a stone stays on the bottom.",
  camera: { position: [0.9, 1.5, 3], target: [0, 0.35, 0] },
  scene: () => ({
    version: 1,
    bodies: [
      ground(),
      glassWalls(1.2, 1.6, 0.35),
      {
        ...{ name: "crate", position: [-0.7, 1.12, 0.05], extras: { color: "#c98d48" } },
        colliders: [box([0.16, 0.1, 0.14], { density: 400 })],
      },
      {
        ...{ name: "stone", position: [0.7, 0.11, -0.15], extras: { color: "#77797d" } },
        colliders: [box([0.11, 0.11, 0.11], { density: 2600 })],
      },
    ],
    objects: [{ type: "liquid", name: "water", region: { min: [-1.2, 0, -0.35], max: [-0.4, 1, 0.35] } }],
  }),
};

const NECK = { height: 0.8, radius: 0.085 };
const BULB = { halfHeight: 0.8, radius: 0.42, taper: 0.5 };
const SIDES = 16;

/** Two cones that meet at a neck, and go on as tubes. */
function hourglassShape(): ColliderDescription {
  const heights = [-BULB.halfHeight, -BULB.taper, 0, BULB.taper, BULB.halfHeight];
  const vertices = heights.flatMap((y) =>
    times(SIDES, (side): Vec3 => {
      const [radius, angle] = [y === 0 ? NECK.radius : BULB.radius, (2 * Math.PI * side) / SIDES];
      return [radius * cos(angle) + 0, y, radius * sin(angle) + 0];
    }).flat(),
  );
  const indices = times((heights.length - 1) * SIDES, (a) => {
    const b = a - (a % SIDES) + ((a + 1) % SIDES);
    return [a, a + SIDES, b, b, a + SIDES, b + SIDES];
  }).flat();
  return { shape: { type: "mesh", vertices, indices }, friction: 0.1 };
}

export const hourglass: Example = {
  name: "hourglass",
  description: "Sand runs through a neck at a steady rate, and piles up at its angle of repose.",
  camera: { position: [0, 1.2, 3], target: [0, 0.7, 0] },
  scene: () => ({
    version: 1,
    bodies: [
      ground(),
      { name: "glass", type: "static", position: [0, NECK.height, 0], colliders: [hourglassShape()], extras: GLASS },
    ],
    objects: [
      { type: "sand", name: "sand", spacing: 0.03, region: { min: [-0.27, 1.27, -0.27], max: [0.27, 1.72, 0.27] } },
    ],
  }),
};

export const sandcastle: Example = {
  name: "sandcastle",
  description: "A tower of dry sand slumps to a heap. One of damp sand stands, until a ball knocks it down.",
  camera: { position: [0.2, 1.3, 2.8], target: [0, 0.2, 0] },
  scene: () => ({
    version: 1,
    bodies: [
      ground(),
      { type: "static", position: [2.9, 0.3, 0], rotation: turnZ(0.2), colliders: [box([1.6, 0.02, 0.2])] },
      { name: "ball", position: [4.3, 0.84, 0], colliders: [sphere(0.22, { density: 7800 })] },
    ],
    objects: [
      { type: "sand", name: "dry", spacing: 0.04, region: { min: [-1, 0, -0.2], max: [-0.6, 0.6, 0.2] } },
      {
        type: "sand",
        name: "damp",
        spacing: 0.04,
        cohesion: 3000,
        region: { min: [0.4, 0, -0.2], max: [0.8, 0.6, 0.2] },
      },
    ],
  }),
};
