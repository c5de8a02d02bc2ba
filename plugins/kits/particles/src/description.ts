import type { Vec3, Vec3Like } from "@trunnion/core";
import { fields, LIMITS } from "@trunnion/core";
import type { PointDescription, PointHandle, PointSettings } from "@trunnion/points";
import { POINT_LIMITS, pointFields } from "@trunnion/points";
import * as v from "valibot";

/** What one liquid or one heap of sand may have. */
export const BULK_LIMITS = {
  points: 500_000,
  /** Of each: sources and drains. */
  openings: 1000,
  /** The radius of a source, in spacings. */
  nozzleRadius: 200,
  /** The substeps that it takes by itself, in a second. */
  substepRate: 6000,
} as const;

/** A box along the world's axes. */
export interface BulkRegion<Vector = Vec3Like> {
  min: Vector;
  max: Vector;
}

/** A disc that pours `π radius²` times its speed, in cubic metres a second. */
export interface Nozzle<Vector = Vec3Like> {
  position: Vector;
  /** At right angles to the disc. Zero shuts it. */
  velocity: Vector;
  radius: number;
}

/** The fields that the descriptions of liquid and of sand have. */
export interface BulkDescription extends PointDescription {
  /** It is filled at the start, but for what lies inside colliders, unless `positions` are given. [nothing] */
  region?: BulkRegion;
  /** Each point stands for a cube of this side (m). [0.05] */
  spacing?: number;
  /** In bulk (kg/m³). [1000 for liquid, 1600 for sand] */
  density?: number;
  sources?: readonly Nozzle[];
  /** A point that ends a step in one of these is removed. */
  drains?: readonly BulkRegion[];
  /** Sources pause at this number of points. [500,000] */
  maxPoints?: number;
  /** Fixes the substeps, and makes it as stiff as they allow. [as many as keep its volume] */
  substeps?: number;
  /** The time for which it has run (s), which sets the rhythm of its sources. [0] */
  elapsed?: number;
}

/** A description that has passed {@link bulkFields}. */
export interface BulkSettings extends PointSettings {
  region?: BulkRegion<Vec3>;
  spacing: number;
  density: number;
  sources: Nozzle<Vec3>[];
  drains: BulkRegion<Vec3>[];
  maxPoints: number;
  substeps?: number;
  elapsed: number;
}

/** What the handles of liquid and of sand have. Assigning `region` or `spacing` starts afresh. */
export interface BulkHandle extends PointHandle {
  get region(): BulkRegion<Vec3> | undefined;
  set region(region: BulkRegion | undefined);
  spacing: number;
  density: number;
  get sources(): Nozzle<Vec3>[];
  set sources(sources: readonly Nozzle[]);
  get drains(): BulkRegion<Vec3>[];
  set drains(drains: readonly BulkRegion[]);
  maxPoints: number;
  substeps: number | undefined;
  elapsed: number;
  /** The substeps of the last step. */
  readonly substepsTaken: number;
  /** The mean share by which it was squeezed in the last step: of a liquid's volume, or of a grain's diameter. */
  readonly strain: number;
}

const place = fields.boundedVector(LIMITS.distance);

const region = v.pipe(
  v.strictObject({ min: place, max: place }),
  v.check(({ min, max }) => min.every((low, axis) => low < max[axis]), "min must be below max along every axis"),
);

const nozzle = v.strictObject({ position: place, velocity: fields.boundedVector(1000), radius: fields.size });

/** The schemas of {@link BulkDescription}, but for `density`, to spread into a `strictObject`. */
export const bulkFields = {
  region: v.optional(region),
  spacing: v.optional(fields.between(1e-4, 1000), 0.05),
  sources: v.optional(fields.list(nozzle, BULK_LIMITS.openings), []),
  drains: v.optional(fields.list(region, BULK_LIMITS.openings), []),
  maxPoints: v.optional(fields.integer(0, BULK_LIMITS.points), BULK_LIMITS.points),
  substeps: v.optional(fields.integer(1, POINT_LIMITS.substeps)),
  elapsed: v.optional(fields.between(0, 1e12), 0),
  ...pointFields,
};
