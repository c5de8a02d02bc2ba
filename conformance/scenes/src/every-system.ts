import type { BodyDescription, ObjectDescription, Vec3 } from "@trunnion/core";
import { tetrahedralize } from "@trunnion/elasticity";
import { box, type Example, ground, sphere, times } from "./parts.js";

// Each object is as small as its kind allows, as the scene is run for many thousands of steps. Motors, a chimney and
// controls that are held keep most of them from coming to rest.

const around = ([x, y, z]: Vec3, half: number, height: number): object => ({
  min: [x - half, y, z - half],
  max: [x + half, y + height, z + half],
});

/** Four walls round a square of the ground. */
function pen(name: string, position: Vec3, half: number, height: number): BodyDescription {
  const colliders = [-1, 1].flatMap((side) => [
    box([0.02, height / 2, half], { position: [side * (half + 0.02), height / 2, 0] }),
    box([half, height / 2, 0.02], { position: [0, height / 2, side * (half + 0.02)] }),
  ]);
  return { name, type: "static", position, colliders };
}

const BASIN: Vec3 = [-2, 0, 2];
const SANDPIT: Vec3 = [-1, 0, 2];
const POND: Vec3 = [2, 0, 2];
const CHIMNEY: Vec3 = [0, 0, -2];

const bodies = (): BodyDescription[] => [
  ground(),
  pen("basin", BASIN, 0.15, 0.4),
  pen("sandpit", SANDPIT, 0.15, 0.2),
  pen("bank", POND, 0.8, 0.7),
  { name: "cork", position: [-2, 0.4, 2], colliders: [box([0.06, 0.03, 0.06], { density: 400 })] },
  { name: "raft", position: [2, 0.7, 2], colliders: [box([0.3, 0.1, 0.2], { density: 500 })] },
  { name: "arm", position: [0, 0.6, 0], colliders: [box([0.8, 0.04, 0.04])] },
  { name: "bell", position: [0.7, 0.65, 0.5], colliders: [box([0.02, 0.2, 0.01], { density: 7850 })] },
  { name: "bob", position: [-2, 0.8, 0], mass: 2, colliders: [sphere(0.08)] },
  { name: "car", position: [0, 0.6, 8], mass: 800, colliders: [box([0.7, 0.2, 1.5])] },
  { name: "slab", position: [3, 0.4, -1], colliders: [box([0.05, 0.4, 0.4])] },
  { name: "shot", position: [1.5, 0.6, -1], velocity: [12, 0, 0], mass: 8, colliders: [sphere(0.08)] },
];

function flag(): ObjectDescription {
  const cells = times(9, (cell) => cell + Math.floor(cell / 3));
  return {
    type: "cloth",
    vertices: times(16, (point) => [0.15 * (point % 4) - 0.2, 1.2, 0.15 * Math.floor(point / 4) - 2.2]).flat(),
    indices: cells.flatMap((point) => [point, point + 4, point + 1, point + 1, point + 4, point + 5]),
    pinned: [0, 3],
    material: "silk",
  };
}

function jelly(): ObjectDescription {
  const { vertices, tetrahedra } = tetrahedralize({ type: "box", halfExtents: [0.15, 0.15, 0.15] }, 2);
  const place = [-2, 0.6, -1.5];
  return { type: "soft-body", vertices: vertices.map((x, i) => x + place[i % 3]), tetrahedra, youngsModulus: 2e4 };
}

const tripod = (): ObjectDescription => ({
  type: "lattice",
  nodes: [
    { position: [-2, 1.6, 0], mass: 1 },
    ...times(3, (foot) => ({ position: [-2.5 + (foot % 2), 0.05, 0.5 * foot - 0.5], mass: 1, pinned: true })),
  ],
  beams: times(3, (foot) => ({ a: 0, b: foot + 1, stiffness: 2e4 })),
});

const objects = (): ObjectDescription[] => [
  { type: "spring", b: "bob", anchorA: [-2, 1.6, 0], anchorB: [-2, 0.8, 0], stiffness: 100 },
  { type: "field", kind: "wind", velocity: [1, 0, 0], region: around([0, 1, -2], 1, 1) },
  { type: "character", position: [-4, 0, -4], walk: [0.05, 0, 0] },
  {
    type: "vehicle",
    chassis: "car",
    wheels: times(4, (i) => ({
      position: [i % 2 ? -0.7 : 0.7, -0.3, i < 2 ? 1 : -1],
      radius: 0.3,
      steer: i < 2,
      drive: i > 1,
    })),
    throttle: 0.05,
    steering: 0.9,
    drag: 30,
  },
  {
    type: "ragdoll",
    mode: "dynamic",
    mass: 5,
    bones: [
      { name: "upper", position: [-0.3, 1.2, 0.1] },
      { name: "lower", parent: "upper", position: [0.3, 0, 0], joint: { type: "hinge", axis: [0, 0, 1] } },
      { name: "hand", parent: "lower", position: [0.3, 0, 0] },
    ],
  },
  {
    type: "flock",
    vertices: times(6, (bird) => [0.3 * bird, 2.5, 0.2 * (bird % 2)]).flat(),
    behaviors: [{ type: "wander" }, { type: "seek", target: [0, 2.5, 0] }, { type: "separation" }],
    maxSpeed: 1.5,
    maxForce: 3,
  },
  flag(),
  {
    type: "strand",
    vertices: times(5, (point) => [-0.8 - 0.1 * point, 0.6, 0]).flat(),
    ties: [{ body: "arm", points: [0] }],
  },
  tripod(),
  jelly(),
  { type: "destructible", body: "slab", pieces: 4, seed: 1 },
  { type: "emitter", position: [1, 1.5, -2], velocity: [0, 2, 0], rate: 20, lifetime: 1.5, spread: 0.4, seed: 2 },
  { type: "liquid", region: around(BASIN, 0.15, 0.15), spacing: 0.075 },
  { type: "sand", region: around([-1, 0.1, 2], 0.075, 0.225), spacing: 0.075 },
  {
    type: "smoke",
    region: around(CHIMNEY, 0.5, 1.5),
    resolution: 6,
    cooling: 0.5,
    sources: [{ position: [0, 0.3, -2], radius: 0.25, temperature: 40 }],
  },
  { type: "water", region: around(POND, 0.8, 0.5), resolution: 8 },
  { type: "sound", body: "bell", material: "steel", modes: 4, resolution: 4 },
];

export const everySystem: Example = {
  name: "every-system",
  description: "One small object of every kind, in one world.",
  camera: { position: [3, 4, 7], target: [0, 0.5, 0] },
  scene: () => ({
    version: 1,
    bodies: bodies(),
    joints: [
      { type: "revolute", b: "arm", anchor: [0, 0.6, 0], axis: [0, 1, 0], motor: { velocity: 1, maxForce: 200 } },
      { type: "rope", b: "bell", anchorA: [0.7, 1.5, 0.5], anchorB: [0.7, 0.85, 0.5] },
    ],
    objects: objects().map((object) => ({ name: object.type, ...object })),
  }),
};
