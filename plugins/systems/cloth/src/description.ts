import { fields } from "@trunnion/core";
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
  /** [10 for `xpbd`, 2 for `pbd`, and for `mass-spring` as many as its springs need, up to 40] */
  substeps?: number;
  /** Passes over the constraints in each substep. [1 for `xpbd`, 5 for `pbd`] */
  iterations?: number;
  /** The coefficient of the pressure from the wind's speed along a triangle's normal. [1.2] */
  dragCoefficient: number;
  /** The coefficient of the pressure from that speed times the speed along the triangle. [0] */
  liftCoefficient: number;
  /** For `mass-spring`: the name of an integrator plugin. [`verlet`] */
  integrator: string;
  /** For `mass-spring`: each damper's constant over its spring's (s). [0.001] */
  springDamping: number;
  /** For `mass-spring`: whether springs and dampers are weakened to what the substep can carry. [true] */
  soften: boolean;
}

/** A sheet of triangles. Vertices at the same place are one point. */
export interface ClothDescription extends PointDescription, AttachmentDescription, Partial<ClothSettings> {
  /** x, y, z of each vertex at rest. */
  vertices: ArrayLike<number>;
  /** Three vertex numbers for each triangle. */
  indices: ArrayLike<number>;
  /** For each vertex, the number of the one that it is joined to, or its own. [the first at the same place] */
  welds?: ArrayLike<number>;
}

/** What the handle of a cloth has. */
export interface ClothFields extends PointHandle, AttachmentHandle, ClothSettings {
  get vertices(): Float64Array;
  set vertices(vertices: ArrayLike<number>);
  get indices(): Float64Array;
  set indices(indices: ArrayLike<number>);
  get welds(): Float64Array | undefined;
  set welds(welds: ArrayLike<number> | undefined);
}

const stiffness = v.optional(fields.between(0, 1e15));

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
  return { density, stretch, shear, bending, maxStretch: cloth.maxStretch ?? named.maxStretch };
}
