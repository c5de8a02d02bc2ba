import { fields, LIMITS, type Vec3, type Vec3Like, type WorldObject } from "@trunnion/core";
import type { AttachmentDescription, AttachmentHandle, PointDescription, PointHandle } from "@trunnion/points";
import { attachmentFields, POINT_LIMITS, pointFields } from "@trunnion/points";
import * as v from "valibot";

/** A mass at which beams meet. */
export interface LatticeNode<Vector = Vec3Like> {
  /** At rest. */
  position: Vector;
  /** kg. */
  mass: number;
  /** [false] */
  pinned?: boolean;
}

/** A spring between two nodes. Its limits hold in tension and in compression alike. */
export interface LatticeBeam {
  /** Node numbers. */
  a: number;
  b: number;
  /** N/m. [rigid] */
  stiffness?: number;
  /** N s/m. [0] */
  damping?: number;
  /** At rest. [the distance between its nodes] */
  length?: number;
  /** The force past which its length at rest changes (N). [none] */
  yield?: number;
  /** The rise of `yield` for each metre of that change (N/m). [to `strength` within a fifth of its length, or else 0] */
  hardening?: number;
  /** The force past which it breaks (N). [none] */
  strength?: number;
  /** Whether it only pulls. [false] */
  rope?: boolean;
  /** Whether it collides all along its length, and not only at its nodes. [false] */
  solid?: boolean;
  /** [false] */
  broken?: boolean;
}

/** The settings of a whole lattice. */
export interface LatticeSettings {
  /** Of nodes and solid beams, for contact and drawing. [0.02] */
  radius: number;
  /** The area that each node turns to the wind, times its drag coefficient (m²). [0.01] */
  dragArea: number;
  /** Beams that need more are softened. [as many as the beams need, from 10 to 200] */
  substeps?: number;
}

/** Nodes, and the beams between them. */
export interface LatticeDescription extends PointDescription, AttachmentDescription, Partial<LatticeSettings> {
  nodes: readonly LatticeNode[];
  beams: readonly LatticeBeam[];
}

/** The event `beamBreak`. */
export interface BeamBreak {
  object: WorldObject;
  /** The number of the beam. */
  beam: number;
  /** The force at which it broke, tension positive (N). */
  force: number;
}

/** What the handle of a lattice has. */
export interface LatticeFields extends PointHandle, AttachmentHandle, LatticeSettings {
  get nodes(): LatticeNode<Vec3>[];
  set nodes(nodes: readonly LatticeNode[]);
  /** As they are now: one that has flowed has its new `length` and `yield`. */
  get beams(): LatticeBeam[];
  set beams(beams: readonly LatticeBeam[]);
  /** For each beam, the mean over the last step, tension positive (N). */
  readonly forces: Float64Array;
  /** The numbers of the beams that have broken. */
  readonly brokenBeams: number[];
  /** For each node, the least number among the nodes to which whole beams still join it. */
  readonly pieces: Int32Array;
  /** The substeps in which no beam would be softened. */
  readonly substepsNeeded: number;
  /** The triangles of `mesh`, over `meshPositions`. Those on the rim of a piece get copies of their vertices. */
  readonly meshIndices: Uint32Array | undefined;
  /** For each vertex of `meshPositions`, the one of `mesh` that it is or copies. */
  readonly meshSources: Uint32Array | undefined;
  /** Breaks a beam at once, with no event. */
  cut(beam: number): void;
}

/** The most nodes, beams, and balls along solid beams. */
export const MOST_PARTS = POINT_LIMITS.points;

/** The stiffness of a rigid beam, before it is softened (N/m). */
export const RIGID = 1e15;

/** Valibot looks at every item before the length, so a list that is too long goes to a schema that refuses it at once. */
function listOf<Item extends v.GenericSchema>(item: Item): v.ArraySchema<Item, undefined> {
  const list = v.array(item);
  const tooLong = fields.numbers(1, MOST_PARTS) as unknown as typeof list;
  const run: (typeof list)["~run"] = (dataset, config) =>
    (Array.isArray(dataset.value) && dataset.value.length > MOST_PARTS ? tooLong : list)["~run"](dataset, config);
  return { ...list, "~run": run };
}

const nodeNumber = fields.integer(0, MOST_PARTS - 1);
const force = v.optional(fields.between(1e-9, 1e30));
const flag = v.optional(v.boolean());

export const schema = v.strictObject({
  nodes: listOf(
    v.strictObject({ position: fields.boundedVector(LIMITS.distance), mass: fields.between(1e-9, 1e12), pinned: flag }),
  ),
  beams: listOf(
    v.strictObject({
      a: nodeNumber,
      b: nodeNumber,
      stiffness: v.optional(fields.between(1e-9, RIGID)),
      damping: v.optional(fields.between(0, 1e15)),
      length: v.optional(fields.between(0, 1e8)),
      yield: force,
      hardening: v.optional(fields.between(0, 1e30)),
      strength: force,
      rope: flag,
      solid: flag,
      broken: flag,
    }),
  ),
  radius: v.optional(fields.between(1e-4, 100), 0.02),
  dragArea: v.optional(fields.between(0, 1e6), 0.01),
  substeps: v.optional(fields.integer(1, POINT_LIMITS.substeps)),
  ...attachmentFields,
  ...pointFields,
});

/** A description that has passed the schema. */
export type Lattice = v.InferOutput<typeof schema>;
