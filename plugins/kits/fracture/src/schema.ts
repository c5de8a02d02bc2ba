import type { Quat, Schema, ShapeDescription, Vec3 } from "@trunnion/core";
import { fields, LIMITS, parse, readerSchema, TrunnionError } from "@trunnion/core";
import { shapeTypes } from "@trunnion/shapes";
import * as v from "valibot";
import type { FractureOptions, FractureSolid, FractureVoxels } from "./types.js";

/** Cells, or voxels of a grid. */
export const MOST_PIECES = 32_768;
/** Parts of a compound, given pieces, and groups of one level. */
export const MOST_PARTS = 4096;
/** Of all the meshes of a solid, or of its given pieces. */
export const MOST_TRIANGLES = 500_000;
export const MOST_LEVELS = 8;

const optional = v.optional;
const offset = fields.boundedVector(LIMITS.largestSize);
const PER_VERTEX = 3 * MOST_TRIANGLES;

/** A checked part. It is JSON, but for its bulk numbers. */
export interface Part {
  shape: ShapeDescription;
  position: Vec3;
  rotation: Quat;
  scale: Vec3;
  density: number;
  uvs?: Float64Array;
  normals?: Float64Array;
  inner?: Float64Array;
}

function readScale(value: unknown, path: string): Vec3 {
  const factors = parse(fields.vector, typeof value === "number" ? [value, value, value] : value, path);
  if (factors.includes(0)) throw new TrunnionError("invalid-value", path, "a scale of 0 leaves no shape");
  return factors;
}

const part = v.strictObject({
  shape: readerSchema((value, path) => shapeTypes.describe(shapeTypes.parse(value, path)), { type: "object" }),
  position: optional(offset, [0, 0, 0]),
  rotation: optional(fields.rotation, [0, 0, 0, 1]),
  scale: optional(readerSchema(readScale, { type: ["number", "array"] }), 1),
  density: optional(fields.between(0, LIMITS.largestMass), 1000),
  uvs: optional(fields.numbers(2, 2 * PER_VERTEX)),
  normals: optional(fields.numbers(3, 3 * PER_VERTEX)),
  inner: optional(fields.numbers(1, MOST_TRIANGLES)),
});

function readList<T>(item: v.GenericSchema<unknown, T>, list: readonly unknown[], path: string): T[] {
  if (list.length <= MOST_PARTS) return parse(v.array(item), list, path);
  throw new TrunnionError("limit", path, `has ${list.length} items; the limit is ${MOST_PARTS}`);
}

export const solidSchema = readerSchema<FractureSolid, Part[]>(
  (value, path) => (Array.isArray(value) ? readList(part as never, value, path) : [parse(part, value, path)]),
  { type: ["object", "array"] },
);

/** The schema of a {@link FractureSolid}, for a system that takes one. It gives a list of parts. */
export const fractureSolidSchema: Schema<FractureSolid> = solidSchema;

const pieces = readerSchema<number | readonly FractureSolid[], number | Part[][]>(
  (value, path) => {
    if (!Array.isArray(value)) return parse(fields.integer(1, MOST_PIECES), value, path);
    const given = readList<Part[]>(solidSchema as never, value, path);
    if (given.length > 0 && given.every((parts) => parts.length > 0)) return given;
    throw new TrunnionError("invalid-value", path, "expected at least one piece, each with at least one part");
  },
  { type: ["integer", "array"], minimum: 1, maximum: MOST_PIECES },
);

const entries = {
  pieces: optional(pieces, 20),
  pattern: optional(v.picklist(["uniform", "clustered", "radial"]), "uniform"),
  seed: optional(fields.integer(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER), 0),
  center: optional(offset),
  dimensions: optional(fields.integer(2, 3)),
  normal: optional(offset),
  sites: optional(fields.numbers(3, 3 * MOST_PIECES)),
  voxels: optional(
    v.strictObject({
      size: fields.size,
      counts: optional(v.pipe(v.array(fields.integer(1, MOST_PIECES)), v.length(3, "expected three counts"))),
      filled: optional(fields.numbers(1, MOST_PIECES)),
    }),
  ),
  levels: optional(v.pipe(v.array(fields.integer(1, MOST_PARTS)), v.maxLength(MOST_LEVELS)), []),
  gap: optional(fields.size, 0.001),
};

/** The schemas of the fields of {@link FractureOptions}, for a system that takes them. */
export const fractureFields: Readonly<Record<keyof FractureOptions, v.GenericSchema>> = entries;

export const optionsSchema = v.strictObject(entries);

export type Options = Omit<v.InferOutput<typeof optionsSchema>, "voxels"> & { voxels?: FractureVoxels };
