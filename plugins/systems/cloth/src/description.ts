import { fields, type WorldObject } from "@trunnion/core";
import type { AttachmentDescription, AttachmentHandle, PointDescription, PointHandle } from "@trunnion/points";
import { attachmentFields, POINT_LIMITS, places, pointFields } from "@trunnion/points";
import * as v from "valibot";

/** What a fabric is like. */
export interface Fabric {
  /** kg/m². */
  density: number;
  /** The tension in each metre of width at a strain of 1 (N/m). */
  stretch: number;
  /** The same for a shear of one radian (N/m). */
  shear: number;
  /** The moment in each metre of width at a curvature of 1/m (N m). */
  bending: number;
  /** No point gets further from the nearest pin or tie than this strain allows. */
  maxStretch: number;
}

/** The names of the built-in fabrics. */
export type FabricName = "silk" | "cotton" | "denim" | "leather" | "rubber";

/** Round figures for typical fabrics, with bending from their bending lengths. */
export const FABRICS: Readonly<Record<FabricName, Readonly<Fabric>>> = {
  silk: { density: 0.05, stretch: 2000, shear: 5, bending: 1e-6, maxStretch: 0.01 },
  cotton: { density: 0.2, stretch: 5000, shear: 50, bending: 2e-5, maxStretch: 0.01 },
  denim: { density: 0.45, stretch: 20_000, shear: 300, bending: 3e-4, maxStretch: 0.01 },
  leather: { density: 1, stretch: 50_000, shear: 15_000, bending: 5e-3, maxStretch: 0.01 },
  rubber: { density: 0.5, stretch: 500, shear: 170, bending: 2e-5, maxStretch: 4 },
};

/** How a cloth is stepped. */
export type ClothMethod = "xpbd" | "pbd" | "mass-spring";

/** The settings of a cloth. Those of {@link Fabric} override its `material`. */
export interface ClothSettings extends Partial<Fabric> {
  /** [`xpbd`] */
  method: ClothMethod;
  /** [`cotton`] */
  material: FabricName;
  /** Its middle keeps half of this from colliders, and all of it from itself (m). [0.01] */
  thickness: number;
  /** [10 for `xpbd` and 2 for `pbd`, more while it bears a body; for `mass-spring` as many as its springs need, up to 40] */
  substeps?: number;
  /** Passes over the constraints in each substep. [1 for `xpbd`, 5 for `pbd`] */
  iterations?: number;
  /** The coefficient of the pressure from the wind's speed along a triangle's normal. [1.2] */
  dragCoefficient: number;
  /** The coefficient of the pressure from that speed times the speed along the triangle. [0] */
  liftCoefficient: number;
  /** Whether it keeps its thickness from itself. [false] */
  selfCollision: boolean;
  /** The strain at which a thread tears. With it, `maxStretch` holds only if it is given. [never] */
  tearStrain?: number;
  /** For `mass-spring`: the name of an integrator plugin. [`verlet`] */
  integrator: string;
  /** For `mass-spring`: each damper's constant over its spring's (s). [0.001] */
  springDamping: number;
  /** For `mass-spring`: whether springs and dampers are weakened to what the substep can carry. [true] */
  soften: boolean;
}

/** How clothing hangs on a skeleton. */
export interface ClothSkin<Numbers = ArrayLike<number>> {
  /** Four bone numbers for each vertex, as in glTF. */
  joints: Numbers;
  /** The four weights of those bones. They are scaled to add up to 1. */
  weights: Numbers;
  /** How far each vertex may go from where the bones put it (m). At 0 it follows them exactly. */
  maxDistances: Numbers;
}

/** The event `tear`: a point has split in two. */
export interface ClothTear {
  object: WorldObject;
  /** The number of the point. */
  point: number;
  /** For each vertex that was added to the end of `vertices`, the one of which it is a copy. */
  copies: number[];
}

/** A sheet of triangles. Vertices at the same place are one point. */
export interface ClothDescription extends PointDescription, AttachmentDescription, Partial<ClothSettings> {
  /** x, y, z of each vertex at rest. */
  vertices: ArrayLike<number>;
  /** Three vertex numbers for each triangle. */
  indices: ArrayLike<number>;
  /** For each vertex, the number of the one that it is joined to, or its own. [the first at the same place] */
  welds?: ArrayLike<number>;
  skin?: ClothSkin;
  /** For each bone of `skin`, the 4 by 4 matrix, column by column, that takes `vertices` to the world. [no change] */
  pose?: ArrayLike<number>;
}

/** What the handle of a cloth has. */
export interface ClothFields extends PointHandle, AttachmentHandle, ClothSettings {
  get vertices(): Float64Array;
  set vertices(vertices: ArrayLike<number>);
  get indices(): Float64Array;
  set indices(indices: ArrayLike<number>);
  get welds(): Float64Array | undefined;
  set welds(welds: ArrayLike<number> | undefined);
  get skin(): ClothSkin<Float64Array> | undefined;
  set skin(skin: ClothSkin | undefined);
  /** Assign it before each step: the points' targets move there during that step. */
  get pose(): Float64Array | undefined;
  set pose(pose: ArrayLike<number> | undefined);
}

const stiffness = v.optional(fields.between(0, 1e15));

export const MOST_BONES = 65_536;
export const poseSchema = v.optional(fields.numbers(16, 16 * MOST_BONES));
const perVertex = (group: number) => fields.numbers(group, group * POINT_LIMITS.points);

export const schema = v.strictObject({
  vertices: places,
  indices: fields.numbers(3, 3 * POINT_LIMITS.triangles),
  welds: v.optional(fields.numbers(1, POINT_LIMITS.points)),
  method: v.optional(v.picklist(["xpbd", "pbd", "mass-spring"]), "xpbd"),
  material: v.optional(v.picklist(["silk", "cotton", "denim", "leather", "rubber"]), "cotton"),
  density: v.optional(fields.between(1e-6, 1e6)),
  stretch: stiffness,
  shear: stiffness,
  bending: stiffness,
  maxStretch: v.optional(fields.between(0, 1e6)),
  thickness: v.optional(fields.between(1e-4, 100), 0.01),
  substeps: v.optional(fields.integer(1, POINT_LIMITS.substeps)),
  iterations: v.optional(fields.integer(1, 1000)),
  dragCoefficient: v.optional(fields.between(0, 1000), 1.2),
  liftCoefficient: v.optional(fields.between(0, 1000), 0),
  selfCollision: v.optional(v.boolean(), false),
  tearStrain: v.optional(fields.between(1e-3, 1e6)),
  skin: v.optional(v.strictObject({ joints: perVertex(4), weights: perVertex(4), maxDistances: perVertex(1) })),
  pose: poseSchema,
  integrator: v.optional(v.string(), "verlet"),
  springDamping: v.optional(fields.between(0, 1000), 0.001),
  soften: v.optional(v.boolean(), true),
  ...attachmentFields,
  ...pointFields,
});

/** A description that has passed the schema. */
export type Cloth = v.InferOutput<typeof schema>;

export function fabricOf(cloth: Cloth): Fabric {
  const named = FABRICS[cloth.material];
  const { density = named.density, stretch = named.stretch, shear = named.shear, bending = named.bending } = cloth;
  const { maxStretch = cloth.tearStrain === undefined ? named.maxStretch : Infinity } = cloth;
  return { density, stretch, shear, bending, maxStretch };
}
