import type { Schema, Vec3, Vec3Like } from "@trunnion/core";
import { fields, LIMITS, readerSchema, readNumbers, vec3 } from "@trunnion/core";
import * as v from "valibot";

/** What every description of an object on a grid has. */
export interface GridDescription {
  /** A box along the world's axes. */
  region: { min: Vec3Like; max: Vec3Like };
  /** The number of cells along the longest side. [32] */
  resolution?: number;
  /** With `mask`, filters colliders as a collider's does. [1] */
  group?: number;
  /** [all] */
  mask?: number;
}

/** A {@link GridDescription} that has passed the schema. */
export interface GridSettings {
  region: { min: Vec3; max: Vec3 };
  resolution: number;
  group: number;
  mask: number;
}

/** A quantity all over a grid: its numbers or, in the API, a function that is called once for each of their places. */
export type GridValues<Rule> = ArrayLike<number> | Rule;

const MOST_NUMBERS = 16_000_000;
const corner = fields.boundedVector(LIMITS.distance);
const bits = fields.integer(0, 0xffff_ffff);

/** The schemas of the fields of a {@link GridDescription}. */
export const gridFields = {
  region: v.pipe(
    v.strictObject({ min: corner, max: corner }),
    v.check(
      ({ min, max }) => vec3.sub(max, min).every((side) => side >= LIMITS.smallestSize),
      "max must exceed min along every axis",
    ),
  ),
  resolution: v.optional(fields.integer(1, 8192), 32),
  group: v.optional(bits, 1),
  mask: v.optional(bits, 0xffff_ffff),
};

/** The schema of {@link GridValues}. */
export const gridValues = <Rule>(): Schema<GridValues<Rule>, Float64Array | Rule> =>
  readerSchema(
    (value, path) => (typeof value === "function" ? (value as Rule) : readNumbers(value, path, 1, MOST_NUMBERS)),
    { type: "array", items: { type: "number" } },
  );

/** The number of cells along each of some sides, such that the longest has `resolution` and cells are nearly square. */
export function cellsAlong(sides: readonly number[], resolution: number): number[] {
  return sides.map((side) => Math.max(1, Math.round((resolution * side) / Math.max(...sides))));
}
