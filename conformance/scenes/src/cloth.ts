import { cos, quat, sin, type World } from "@trunnion/core";
import { box, type Example, ground, round, sphere, times } from "./parts.js";

/** A mesh of `columns` by `rows` vertices, each placed by its shares of the way along both. */
function sheet(columns: number, rows: number, place: (u: number, v: number) => number[]) {
  const vertices = times(rows * columns, (i) =>
    place((i % columns) / (columns - 1), Math.floor(i / columns) / (rows - 1)),
  );
  const corners = times((rows - 1) * (columns - 1), (cell) => cell + Math.floor(cell / (columns - 1)));
  return {
    vertices: vertices.flat().map((x) => x + 0),
    indices: corners.flatMap((a) => [a, a + columns, a + 1, a + 1, a + columns, a + columns + 1]),
  };
}

export const drape: Example = {
  name: "cloth",
  description: "A sheet falls on a ball, and a flag flies. Try --set cloth.method=pbd or mass-spring.",
  camera: { position: [1, 2.2, 4.5], target: [0.6, 1, 0] },
  scene: () => ({
    version: 1,
    bodies: [
      ground(),
      { name: "ball", type: "static", position: [-0.5, 0.6, 0], colliders: [sphere(0.5)] },
      { name: "pole", type: "static", position: [1.2, 1.1, 0], colliders: [round("cylinder", 0.02, 1.1)] },
    ],
    objects: [
      { type: "field", kind: "wind", velocity: [7, 0, 1], region: { min: [1, 0, -2], max: [4, 4, 2] } },
      {
        type: "cloth",
        name: "sheet",
        ...sheet(25, 25, (u, v) => [1.8 * u - 1.4, 1.4, 1.8 * v - 0.9]),
        damping: 1,
        extras: { color: "#c8553d" },
      },
      {
        type: "cloth",
        name: "flag",
        ...sheet(17, 11, (u, v) => [1.24 + 1.2 * u, 2.15 - 0.75 * v, 0]),
        pinned: times(11, (row) => 17 * row),
        liftCoefficient: 1,
        extras: { color: "#2d6a9f" },
      },
    ],
  }),
};

export const tearing: Example = {
  name: "cloth-tear",
  description: "A hammock holds a light ball, until a heavy one tears through it.",
  camera: { position: [2, 2.4, 3], target: [0, 1, 0] },
  scene: () => ({
    version: 1,
    bodies: [
      ground(),
      { name: "light", mass: 0.5, position: [0, 1.6, 0.4], colliders: [sphere(0.15)] },
      { name: "heavy", mass: 60, position: [0, 8, -0.1], colliders: [sphere(0.25)] },
    ],
    objects: [
      {
        type: "cloth",
        name: "hammock",
        ...sheet(17, 17, (u, v) => [1.6 * u - 0.8, 1.3, 1.6 * v - 0.8]),
        pinned: times(17, (i) => [i, 16 * 17 + i]).flat(),
        material: "denim",
        tearStrain: 0.02,
        substeps: 20,
        damping: 1,
      },
    ],
  }),
};

const CAPE = { columns: 11, rows: 15 };

/** Turns the dancer, and the one bone on which the cape hangs. */
function dance(world: World): void {
  const angle = 1.5 * sin(2 * (world.time + world.config.dt));
  const [c, s] = [cos(angle), sin(angle)];
  world.body("dancer").moveTo([0, 0.9, 0], quat.fromAxisAngle([0, 1, 0], angle));
  world.object("cape").pose = [c, 0, -s, 0, 0, 1, 0, 0, s, 0, c, 0, 0, 0, 0, 1];
}

export const cape: Example = {
  name: "cloth-cape",
  description: "A cape follows a bone: exactly at the collar, and ever more loosely towards the hem.",
  camera: { position: [1.5, 1.6, -2.5], target: [0, 1, 0] },
  controls: { help: "The dancer turns to and fro", apply: dance },
  scene() {
    const count = CAPE.columns * CAPE.rows;
    const flared = (u: number, v: number): number[] => {
      const radius = 0.2 + 0.35 * v;
      return [radius * cos(Math.PI * u), 1.55 - 1.1 * v, -radius * sin(Math.PI * u)];
    };
    const torso = [round("capsule", 0.18, 0.7), box([0.05, 0.02, 0.05], { position: [0, 0.75, 0.18] })];
    return {
      version: 1,
      bodies: [ground(), { name: "dancer", type: "kinematic", position: [0, 0.9, 0], colliders: torso }],
      objects: [
        {
          type: "cloth",
          name: "cape",
          ...sheet(CAPE.columns, CAPE.rows, flared),
          mesh: sheet(3 * CAPE.columns, 3 * CAPE.rows, flared),
          skin: {
            joints: times(4 * count, () => 0),
            weights: times(4 * count, (i) => Number(i % 4 === 0)),
            maxDistances: times(count, (i) => 0.05 * Math.floor(i / CAPE.columns)),
          },
          damping: 1,
          extras: { color: "#7b2d8b" },
        },
      ],
    };
  },
};
