import { fields } from "@trunnion/core";
import { type BulkDescription, type BulkHandle, bulkFields } from "@trunnion/particles";
import * as v from "valibot";

/** The settings of sand. */
export interface SandSettings {
  /** The slope at which a heap stands (rad). [0.56] */
  frictionAngle: number;
  /** The shear that it bears under no load (Pa). Damp sand has about 1000. [0] */
  cohesion: number;
}

/** Sand. Its `friction` [0.7] is that against colliders. */
export interface SandDescription extends BulkDescription, Partial<SandSettings> {}

/** What the handle of sand has. */
export interface SandFields extends BulkHandle, SandSettings {}

export const schema = v.strictObject({
  ...bulkFields,
  density: v.optional(fields.between(1e-3, 1e6), 1600),
  friction: v.optional(fields.between(0, 1e6), 0.7),
  frictionAngle: v.optional(fields.between(0, 1.5), 0.56),
  cohesion: v.optional(fields.between(0, 1e9), 0),
});

/** A description that has passed the schema. */
export type Sand = v.InferOutput<typeof schema>;
