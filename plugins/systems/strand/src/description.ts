import { fields } from "@trunnion/core";
import type { AttachmentDescription, AttachmentHandle, PointDescription, PointHandle } from "@trunnion/points";
import { attachmentFields, POINT_LIMITS, places, pointFields } from "@trunnion/points";
import * as v from "valibot";

/** The settings of a rope or of hair. */
export interface StrandSettings {
  /** kg/m. [0.1] */
  density: number;
  /** [0.005] */
  radius: number;
  /** The tension at a strain of 1, EA (N). [it does not stretch] */
  stretch?: number;
  /** The moment at a curvature of 1/m beyond that at rest, EI (N m²). [0] */
  bending: number;
  /** [1.2] */
  dragCoefficient: number;
  /** [4, and more for many links or a heavy load, up to 64] */
  substeps?: number;
  /** How each point is drawn to `pose`: the square of the angular frequency at which it would swing (1/s²). [100] */
  poseStiffness: number;
}

/** One polyline, or many. */
export interface StrandDescription extends PointDescription, AttachmentDescription, Partial<StrandSettings> {
  /** x, y, z of each point at rest. */
  vertices: ArrayLike<number>;
  /** The number of points in each strand, one strand after another. [all in one] */
  counts?: ArrayLike<number>;
  /** For each strand, the rotation (x, y, z, w) that its shape at rest now has at its first link. [none] */
  frames?: ArrayLike<number>;
  /** Where an animation has each point. It makes a chain of bones, whose pinned points follow it exactly. */
  pose?: ArrayLike<number>;
}

/** What the handle of a strand has. */
export interface StrandFields extends PointHandle, AttachmentHandle, StrandSettings {
  get vertices(): Float64Array;
  set vertices(vertices: ArrayLike<number>);
  get counts(): Float64Array | undefined;
  set counts(counts: ArrayLike<number> | undefined);
  get frames(): Float64Array | undefined;
  set frames(frames: ArrayLike<number> | undefined);
  /** Assign it before each step: the points' targets move there during that step. */
  get pose(): Float64Array | undefined;
  set pose(pose: ArrayLike<number> | undefined);
  /** The tension in the link from each point to the next, as a mean over the step, and 0 at a strand's end (N). */
  readonly tensions: Float64Array;
  /**
   * For each point, the rotation (x, y, z, w) in world space that turns the bone from it to the next, as `pose` or else
   * `vertices` has it, to where it now points. The last point of a strand turns with the bone before it.
   */
  readonly swings: Float64Array;
}

export const poseSchema = v.optional(places);

export const schema = v.strictObject({
  vertices: places,
  counts: v.optional(fields.numbers(1, POINT_LIMITS.points)),
  density: v.optional(fields.between(1e-9, 1e6), 0.1),
  radius: v.optional(fields.between(1e-6, 100), 0.005),
  stretch: v.optional(fields.between(1e-9, 1e15)),
  bending: v.optional(fields.between(0, 1e15), 0),
  dragCoefficient: v.optional(fields.between(0, 1000), 1.2),
  substeps: v.optional(fields.integer(1, POINT_LIMITS.substeps)),
  frames: v.optional(fields.numbers(4, 4 * POINT_LIMITS.points)),
  pose: poseSchema,
  poseStiffness: v.optional(fields.between(0, 1e12), 100),
  ...attachmentFields,
  ...pointFields,
});

/** A description that has passed the schema. */
export type Strand = v.InferOutput<typeof schema>;
