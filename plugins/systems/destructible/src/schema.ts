import type { Schema, Vec3 } from "@trunnion/core";
import { COMBINE_RULES, fields, LIMITS, materialFields, parse, readerSchema } from "@trunnion/core";
import { type FractureOptions, type FractureSolid, fractureFields, fractureSolidSchema } from "@trunnion/fracture";
import * as v from "valibot";
import type { ChunkMaterial, DebrisBudget, DestructibleDescription } from "./description.js";

const optional = v.optional;
const MOST_ANCHORS = 1024;
/** Above the chunks and the edges of any cut. */
const MOST_NUMBERS = 1_000_000;
const offset = fields.boundedVector(LIMITS.largestSize);

const byLevel = (one: Schema<number>): Schema<number | readonly number[]> =>
  readerSchema((value, path) => parse(Array.isArray(value) ? v.array(one) : one, value, path), {
    type: ["number", "array"],
    items: { type: "number" },
  });

const region = v.pipe(
  v.strictObject({ min: offset, max: offset }),
  v.check(({ min, max }) => min.every((least, axis) => least <= max[axis]), "min must not be above max"),
);

const material = v.strictObject({
  ...v.partial(v.strictObject(materialFields)).entries,
  frictionCombine: optional(v.picklist(COMBINE_RULES)),
  restitutionCombine: optional(v.picklist(COMBINE_RULES)),
  group: optional(fields.integer(0, 0xffff_ffff)),
  mask: optional(fields.integer(0, 0xffff_ffff)),
});

const piece = v.strictObject({
  chunks: fields.numbers(1, MOST_NUMBERS),
  origin: offset,
  age: fields.nonNegative,
  /** The kernel checks the rest when the body is made. */
  body: optional(v.looseObject({ mass: fields.between(LIMITS.smallestMass, LIMITS.largestMass) })),
});

export const SETTING_FIELDS = {
  hardness: optional(fields.positive),
  strength: optional(byLevel(fields.positive), 1),
  threshold: optional(byLevel(fields.nonNegative), 0),
  minRadius: optional(fields.nonNegative, 0),
  maxRadius: optional(fields.nonNegative),
  falloff: optional(fields.between(0, 64), 2),
  minSpeed: optional(fields.nonNegative, 2),
  anchors: optional(v.pipe(v.array(region), v.maxLength(MOST_ANCHORS))),
  debris: optional(
    v.strictObject({
      count: optional(fields.integer(0, LIMITS.entries)),
      size: optional(fields.nonNegative),
      age: optional(fields.nonNegative),
    }),
  ),
};

export const schema = v.strictObject({
  body: fields.body,
  solid: optional(fractureSolidSchema),
  ...fractureFields,
  ...SETTING_FIELDS,
  state: optional(
    v.strictObject({
      solid: optional(fractureSolidSchema),
      materials: optional(v.pipe(v.array(material), v.minLength(1))),
      damage: fields.numbers(1, MOST_NUMBERS),
      pieces: v.array(piece),
    }),
  ),
}) as unknown as Schema<DestructibleDescription, Parsed>;

export type Parsed = DestructibleDescription;

/** All that decides the chunks. It is plain JSON. */
export interface Recipe {
  readonly solid: FractureSolid;
  readonly options: FractureOptions;
  /** Whether `solid` is the body's colliders, so that each part has the material of one. */
  readonly isOfColliders: boolean;
}

export interface Settings {
  hardness?: number;
  strength: number | number[];
  threshold: number | number[];
  minRadius: number;
  maxRadius?: number;
  falloff: number;
  minSpeed: number;
  anchors?: { min: Vec3; max: Vec3 }[];
  debris?: DebrisBudget;
  /** Kept from the time that the body gives up its own colliders. */
  materials?: readonly ChunkMaterial[];
}

/** The fields of `from` that `names` has too. */
export const pick = (from: object, names: object): Record<string, unknown> =>
  Object.fromEntries(Object.keys(names).map((name) => [name, Reflect.get(from, name)]));

/** As JSON, with typed arrays as plain ones. */
export const textOf = (value: unknown): string =>
  JSON.stringify(value, (_, item) => (ArrayBuffer.isView(item) ? Array.from(item as Float64Array) : item));
