import { fields } from "@trunnion/core";
import { elasticFields } from "@trunnion/elasticity";
import type { AttachmentDescription, AttachmentHandle, PointDescription, PointHandle } from "@trunnion/points";
import { attachmentFields, POINT_LIMITS, places, pointFields } from "@trunnion/points";
import * as v from "valibot";

const MOST_TETRAHEDRA = 1_000_000;

/** The material of a soft body. */
export interface SoftBodySettings {
  /** kg/m³. [1000] */
  density: number;
  /** Pa. [1e5] */
  youngsModulus: number;
  /** From 0 to 0.499. [0.3] */
  poissonRatio: number;
  /** Resists the rate of strain, and so damps wobbling but not flight or spin (Pa s). [0] */
  viscosity: number;
  /** The von Mises stress beyond which it flows, and keeps its new shape (Pa). [it is elastic] */
  yieldStress?: number;
  /** The distance that its points keep from colliders (m). [0.0001] */
  radius: number;
  /** In a wind. [1] */
  dragCoefficient: number;
  /** The most substeps that it may take. With fewer than it needs it stays stable, and acts softer. [1000] */
  maxSubsteps: number;
}

/** A solid of tetrahedra. */
export interface SoftBodyDescription extends PointDescription, AttachmentDescription, Partial<SoftBodySettings> {
  /** x, y, z of each point at rest. */
  vertices: ArrayLike<number>;
  /** Four point numbers for each tetrahedron, in any order. */
  tetrahedra: ArrayLike<number>;
  /** For each tetrahedron, xx, yy, zz, xy, xz, yz of the strain that it has kept, in the axes of `vertices`. [none] */
  plasticStrain?: ArrayLike<number>;
}

/** What the handle of a soft body has. */
export interface SoftBodyFields extends PointHandle, AttachmentHandle, SoftBodySettings {
  get vertices(): Float64Array;
  set vertices(vertices: ArrayLike<number>);
  get tetrahedra(): Float64Array;
  set tetrahedra(tetrahedra: ArrayLike<number>);
  /** Assigning `undefined` takes out all dents. */
  get plasticStrain(): Float64Array | undefined;
  set plasticStrain(strain: ArrayLike<number> | undefined);
  /** The space that it now fills (m³). */
  readonly volume: number;
  /** The number of substeps in its last step. */
  readonly substeps: number;
}

export const schema = v.strictObject({
  vertices: places,
  tetrahedra: fields.numbers(4, 4 * MOST_TETRAHEDRA),
  density: v.optional(elasticFields.density, 1000),
  youngsModulus: v.optional(elasticFields.youngsModulus, 1e5),
  poissonRatio: v.optional(elasticFields.poissonRatio, 0.3),
  viscosity: v.optional(fields.between(0, 1e9), 0),
  yieldStress: v.optional(fields.between(1e-3, 1e13)),
  plasticStrain: v.optional(fields.numbers(6, 6 * MOST_TETRAHEDRA)),
  radius: v.optional(fields.between(1e-4, 100), 1e-4),
  dragCoefficient: v.optional(fields.between(0, 1000), 1),
  maxSubsteps: v.optional(fields.integer(1, 10 * POINT_LIMITS.substeps), POINT_LIMITS.substeps),
  ...attachmentFields,
  ...pointFields,
});

/** A description that has passed the schema. */
export type SoftBody = v.InferOutput<typeof schema>;
