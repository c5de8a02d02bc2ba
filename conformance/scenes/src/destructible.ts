import type { BodyDescription, Vec3, World } from "@trunnion/core";
import { box, type Example, ground, sphere } from "./parts.js";

const IRON = { color: "#3b4048" };
const GRAVITY = 9.81;

/** An iron ball that is thrown from one point so as to be at another after some seconds. */
function shot(from: Vec3, to: Vec3, seconds: number, radius: number): BodyDescription {
  const velocity = from.map((start, axis) => (to[axis] - start) / seconds + (axis === 1 ? (GRAVITY * seconds) / 2 : 0));
  return { position: from, velocity, ccd: true, extras: IRON, colliders: [sphere(radius, { density: 7800 })] };
}

export const cannonWall: Example = {
  name: "cannon-wall",
  description: "Three cannonballs knock holes in a wall, and what loses its hold on the ground falls.",
  camera: { position: [5, 3, 7], target: [0, 1.2, 0] },
  scene: () => ({
    version: 1,
    bodies: [
      ground(),
      {
        name: "stonework",
        type: "static",
        position: [0, 1.5, 0],
        colliders: [box([3, 1.5, 0.06], { density: 2000, friction: 0.7 })],
        extras: { color: "#c9a57c" },
      },
      shot([-1.5, 1, 20], [-1.5, 1.8, 0], 0.5, 0.2),
      shot([3, 1, 52], [1.4, 1.1, 0], 1.3, 0.2),
      shot([0, 1, 84], [0, 2.1, 0], 2.1, 0.2),
    ],
    objects: [
      {
        type: "destructible",
        name: "wall",
        body: "stonework",
        ...{ pieces: 160, seed: 2, hardness: 300, minRadius: 0.2, maxRadius: 1.1, minSpeed: 6 },
      },
    ],
  }),
};

export const shotWindow: Example = {
  name: "window",
  description: "A stone goes through a pane, which cracks along rays and rings.",
  camera: { position: [1.2, 1.6, 2.6], target: [0, 1.2, 0] },
  scene: () => ({
    version: 1,
    bodies: [
      ground(),
      {
        name: "frame",
        type: "static",
        position: [0, 1.3, 0],
        colliders: [-1, 1].flatMap((side) => [
          box([0.04, 1, 0.04], { position: [0.84 * side, -0.32, 0] }),
          box([0.8, 0.04, 0.04], { position: [0, 0.64 * side, 0] }),
        ]),
        extras: { color: "#f3e9d2" },
      },
      {
        name: "glass",
        type: "static",
        position: [0, 1.3, 0],
        colliders: [box([0.8, 0.6, 0.006], { density: 2500, friction: 0.3 })],
        extras: { color: "#a8dcf0", opacity: 0.55 },
      },
      shot([0.1, 1.2, 6], [0.15, 1.4, 0], 0.5, 0.04),
    ],
    objects: [
      {
        type: "destructible",
        name: "pane",
        body: "glass",
        ...{ pieces: 110, pattern: "radial", center: [0.15, 0.1, 0], hardness: 4, maxRadius: 0.75, minSpeed: 5 },
        anchors: [-1, 1].flatMap((side) => [
          { min: [0.8 * side, -1, -1], max: [0.8 * side, 1, 1] },
          { min: [-1, 0.6 * side, -1], max: [1, 0.6 * side, 1] },
        ]),
      },
    ],
  }),
};

export const fallingTower: Example = {
  name: "falling-tower",
  description: "A tower's base is shot out. It falls as one body, and breaks again when it lands.",
  camera: { position: [7, 4, 10], target: [0, 2.5, 0] },
  scene: () => ({
    version: 1,
    bodies: [
      ground(),
      {
        name: "masonry",
        type: "static",
        position: [0, 3.5, 0],
        colliders: [box([0.5, 3.5, 0.5], { density: 2000, friction: 0.7 })],
        extras: { color: "#b8664a" },
      },
      shot([0.35, 0.6, 24], [0.35, 0.5, 0], 0.5, 0.25),
    ],
    objects: [
      {
        type: "destructible",
        name: "tower",
        body: "masonry",
        ...{ pieces: 120, levels: [6], strength: [1, 4], hardness: 800, minRadius: 0.4, maxRadius: 1.4, minSpeed: 4 },
      },
    ],
  }),
};

/** A drill works its way across the block, one blow in every few steps. */
function dig(world: World): void {
  const step = Math.round(world.time * 60);
  if (step % 6 !== 0) return;
  const blow = step / 6;
  const origin = [0.9 - 0.15 * (blow % 8), 1.9 - 0.3 * (Math.floor(blow / 8) % 5), 3];
  const block = world.object("block") as unknown as { damage(point: Vec3, amount: number): void };
  const hit = world.raycast({
    origin,
    direction: [0, 0, -1],
    maxDistance: 6,
    filter: (_, body) => body.name === "earth",
  });
  if (hit) block.damage(hit.point, 1);
}

export const voxelDig: Example = {
  name: "voxel-dig",
  description: "A block of 1,000 voxels is dug away, and a budget clears the spoil.",
  camera: { position: [2.8, 2.8, 4.2], target: [0, 0.9, 0] },
  controls: { help: "It digs by itself", apply: dig },
  scene: () => ({
    version: 1,
    bodies: [
      ground(),
      { name: "earth", type: "static", position: [0, 1, 0], colliders: [box([1, 1, 1])], extras: { color: "#9a7b4f" } },
    ],
    objects: [
      {
        type: "destructible",
        name: "block",
        body: "earth",
        ...{ voxels: { size: 0.2 }, minRadius: 0.33, maxRadius: 0.33, minSpeed: 20, debris: { count: 40, age: 0.5 } },
      },
    ],
  }),
};
