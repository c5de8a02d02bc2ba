import type { Vec3, Vec3Like } from "@trunnion/core";
import { fields } from "@trunnion/core";
import { type GridDescription, type GridValues, gridFields, gridValues } from "@trunnion/grids";
import * as v from "valibot";

/** Water that fills its region to the top. Below, x and z stand for the two axes other than `up`, in order. */
export interface WaterDescription extends GridDescription {
  /** Along one of the world's axes. [+Y] */
  up?: Vec3Like;
  /** kg/m³. [1000] */
  density?: number;
  /** Whether waves leave through the sides of the region, as at sea. Otherwise they reflect. [false] */
  open?: boolean;
  /** The coefficient of the bed's quadratic friction. [0.0025] */
  friction?: number;
  /** Damps waves that are few cells long: a viscosity, in cells times the speed of waves. [0.1] */
  smoothing?: number;
  /** Of a flat plate that moves face on. A ball has half of it. [1] */
  dragCoefficient?: number;
  /** The rate at which slow motion through the water dies (1/s). [0.2] */
  linearDrag?: number;
  /** The damping ratio of bobbing and rolling, for the waves that are too short for the grid. [0.25] */
  bobDamping?: number;
  /** Of the surface above the top of the region in each cell, with x running fastest. [0] */
  heights?: GridValues<(x: number, z: number) => number>;
  /** Through the faces across x, then those across z. [at rest] */
  velocities?: GridValues<(x: number, z: number) => Vec3Like>;
}

/** What the handle of a water object has. Places beyond the region count as its nearest edge. */
export interface WaterFields extends Required<Omit<WaterDescription, "region" | "up" | "heights" | "velocities">> {
  get region(): { min: Vec3; max: Vec3 };
  set region(region: GridDescription["region"]);
  get up(): Vec3;
  set up(up: Vec3Like);
  get heights(): Float64Array;
  set heights(values: WaterDescription["heights"]);
  get velocities(): Float64Array;
  set velocities(values: WaterDescription["velocities"]);
  /** The number of cells along x and z. */
  readonly cells: [x: number, z: number];
  /** Of the water alone, without what bodies displace (m³). */
  readonly volume: number;
  /** The world coordinate of the surface, or on dry land of the ground. Under a body, the level of its waterline. */
  heightAt(x: number, z: number): number;
  /** From the surface to the bed. */
  depthAt(x: number, z: number): number;
  /** Of the current, which is level and the same at all depths. */
  velocityAt(x: number, z: number): Vec3;
}

export const schema = v.strictObject({
  ...gridFields,
  up: v.optional(
    v.pipe(
      fields.direction,
      v.check(
        (up) => up.filter((part) => Math.abs(part) > 1e-9).length === 1,
        "must lie along one of the world's axes",
      ),
    ),
    [0, 1, 0],
  ),
  density: v.optional(fields.between(1e-3, 1e6), 1000),
  open: v.optional(v.boolean(), false),
  friction: v.optional(fields.between(0, 1e3), 0.0025),
  smoothing: v.optional(fields.between(0, 1), 0.1),
  dragCoefficient: v.optional(fields.between(0, 1e3), 1),
  linearDrag: v.optional(fields.between(0, 1e3), 0.2),
  bobDamping: v.optional(fields.between(0, 10), 0.25),
  heights: v.optional(gridValues<(x: number, z: number) => number>()),
  velocities: v.optional(gridValues<(x: number, z: number) => Vec3Like>()),
});

/** A description that has passed the schema. */
export type Water = v.InferOutput<typeof schema>;
