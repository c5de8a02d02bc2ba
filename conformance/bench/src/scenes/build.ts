import type { Quat, Vec3 } from "@trunnion/core";
import type { Simulation } from "../engines/simulation.js";
import type { Check } from "./checks.js";

// These types are the part of the scene format that every peer can build, but for cylinders in PhysX.

export type Shape =
  | { type: "sphere"; radius: number }
  | { type: "box"; halfExtents: Vec3 }
  | { type: "capsule"; radius: number; halfHeight: number }
  | { type: "cylinder"; radius: number; halfHeight: number }
  | { type: "hull"; points: Vec3[] }
  | { type: "mesh"; vertices: number[]; indices: number[] };

export interface BenchBody {
  name?: string;
  type?: "static";
  position: Vec3;
  rotation?: Quat;
  velocity?: Vec3;
  angularVelocity?: Vec3;
  colliders: [{ shape: Shape }];
}

export type JointKind =
  | { type: "spherical" }
  | { type: "revolute"; limits: [number, number] }
  | { type: "cone-twist"; swing: number; twist: [number, number] };

export type BenchJoint = JointKind & { a: string; b: string; anchor: Vec3; axis?: Vec3 };

export interface BenchScene {
  version: 1;
  sleep: boolean;
  bodies: BenchBody[];
  joints: BenchJoint[];
}

/** A scene to race on. */
export interface Course {
  /** `scale` multiplies the number of bodies. */
  generate(scale: number): BenchScene;
  /** Steps before the clock starts. [60] */
  readonly warmup?: number;
  /** Steps that are timed. [120] */
  readonly steps?: number;
  /** Gives more work that is timed with each step. */
  eachStep?(simulation: Simulation, scene: BenchScene): () => void;
  /** Whether the result is physically right. */
  check(simulation: Simulation, scene: BenchScene): Check[];
}

type Fields = Partial<BenchBody>;
export type Height = (x: number, z: number) => number;

export const sphere = (radius: number): Shape => ({ type: "sphere", radius });
export const box = (x: number, y = x, z = x): Shape => ({ type: "box", halfExtents: [x, y, z] });
export const capsule = (radius: number, halfHeight: number): Shape => ({ type: "capsule", radius, halfHeight });
export const cylinder = (radius: number, halfHeight: number): Shape => ({ type: "cylinder", radius, halfHeight });

export const body = (shape: Shape, position: Vec3, fields?: Fields): BenchBody => ({
  position,
  ...fields,
  colliders: [{ shape }],
});

export const fixed = (shape: Shape, position: Vec3, fields?: Fields): BenchBody =>
  body(shape, position, { type: "static", ...fields });

/** A slab whose top is at y = 0. */
export const ground = (half: number): BenchBody => fixed(box(half, 1, half), [0, -1, 0]);

/** A square of triangles about the origin, facing up. */
export function gridMesh(cells: number, cellSize: number, height: Height): BenchBody {
  const vertices: number[] = [];
  const indices: number[] = [];
  for (let row = 0; row <= cells; row++) {
    for (let column = 0; column <= cells; column++) {
      const x = (column - cells / 2) * cellSize;
      const z = (row - cells / 2) * cellSize;
      vertices.push(x, height(x, z), z);
      const here = row * (cells + 1) + column;
      const below = here + cells + 1;
      if (row < cells && column < cells) indices.push(here, below, here + 1, here + 1, below, below + 1);
    }
  }
  return fixed({ type: "mesh", vertices, indices }, [0, 0, 0]);
}

/** The x and z of a cell in a `side` by `side` grid about the origin. Further cells wrap around. */
export function gridCell(index: number, side: number, spacing: number): [number, number] {
  const centred = (k: number): number => ((k % side) - (side - 1) / 2) * spacing;
  return [centred(index), centred(Math.floor(index / side))];
}

/** At 60 Hz under Earth's gravity, with sleep off. */
export const scene = (bodies: BenchBody[], fields?: Partial<BenchScene>): BenchScene => ({
  version: 1,
  sleep: false,
  bodies,
  joints: [],
  ...fields,
});
