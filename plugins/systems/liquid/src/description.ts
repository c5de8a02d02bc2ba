import { fields } from "@trunnion/core";
import { type BulkDescription, type BulkHandle, bulkFields } from "@trunnion/particles";
import * as v from "valibot";

/** The settings of a liquid. */
export interface LiquidSettings {
  /** Kinematic (m²/s). It also makes the liquid cling to walls. [1e-6, that of water] */
  viscosity: number;
  /** Adds a viscosity of this times `spacing √(9.81 spacing)` for the eddies that are too small to follow. [0.4] */
  eddyViscosity: number;
  /** N/m. That of water is 0.072. [0] */
  surfaceTension: number;
  /** How it is drawn. ["surface"] */
  look: "surface" | "points";
}

/** A liquid. Its `friction` [0.01] holds back only drops and films. */
export interface LiquidDescription extends BulkDescription, Partial<LiquidSettings> {}

/** A closed mesh, with its triangles anticlockwise as seen from outside. */
export interface LiquidSurface {
  vertices: Float64Array;
  indices: Uint32Array;
}

/** What the handle of a liquid has. */
export interface LiquidFields extends BulkHandle, LiquidSettings {
  /** The density at each point in the last substep (kg/m³). It is low at the surface, and 0 before a point's first. */
  readonly densities: Float64Array;
  /** The surface as it is now. */
  surfaceMesh(): LiquidSurface;
}

export const schema = v.strictObject({
  ...bulkFields,
  density: v.optional(fields.between(1e-3, 1e6), 1000),
  friction: v.optional(fields.between(0, 1e6), 0.01),
  viscosity: v.optional(fields.between(0, 1e6), 1e-6),
  eddyViscosity: v.optional(fields.between(0, 100), 0.4),
  surfaceTension: v.optional(fields.between(0, 1e6), 0),
  look: v.optional(v.picklist(["surface", "points"]), "surface"),
});

/** A description that has passed the schema. */
export type Liquid = v.InferOutput<typeof schema>;
