import type { Vec3, Vec3Like } from "@trunnion/core";
import { fields, LIMITS, parse, readerSchema } from "@trunnion/core";
import { type GridDescription, type GridValues, gridFields, gridValues } from "@trunnion/grids";
import * as v from "valibot";

/** Still air lies beyond an `open` wall. Air sticks to one with a `velocity`, and blows through it at the normal part. */
export type SmokeWall = "open" | "slip" | { velocity: Vec3Like };

/** The sides of the region. [each open] */
export type SmokeWalls = { [Side in "minX" | "maxX" | "minY" | "maxY" | "minZ" | "maxZ"]?: SmokeWall };

/** A ball in which the air is held at the given values. It always covers at least one cell. */
export interface SmokeSource {
  position: Vec3Like;
  radius: number;
  /** [1] */
  density?: number;
  /** Above that of the air outside (K). [left alone] */
  temperature?: number;
  /** [left alone] */
  velocity?: Vec3Like;
}

/** A box of air. */
export interface SmokeDescription extends GridDescription {
  /** Kinematic (m²/s). [0] */
  viscosity?: number;
  walls?: SmokeWalls;
  sources?: readonly SmokeSource[];
  /** The share of its weight that air loses for each kelvin. [1/293] */
  expansion?: number;
  /** The share of its weight that air gains at a `density` of 1. [0] */
  weight?: number;
  /** The rate at which heat is lost (1/s). [0] */
  cooling?: number;
  /** The rate at which smoke vanishes (1/s). [0] */
  fading?: number;
  /** The strength of vorticity confinement (1/s). [0] */
  vorticity?: number;
  /** The greatest net outflow from a cell that the pressure may leave, as a share of the greatest speed. [1e-4] */
  tolerance?: number;
  /** Of the wind that points feel (kg/m³). At 0 they feel none. [1.2] */
  airDensity?: number;
  /** Through the faces across X, then Y, then Z. [at rest] */
  velocities?: GridValues<(point: Vec3) => Vec3Like>;
  /** Of smoke in each cell, with x running fastest and z slowest. [0] */
  densities?: GridValues<(point: Vec3) => number>;
  /** Likewise, above that of the air outside (K). [0] */
  temperatures?: GridValues<(point: Vec3) => number>;
}

/** What the handle of a smoke object has. */
export interface SmokeFields
  extends Required<Omit<SmokeDescription, "region" | "velocities" | "densities" | "temperatures">> {
  get region(): { min: Vec3; max: Vec3 };
  set region(region: GridDescription["region"]);
  get velocities(): Float64Array;
  set velocities(values: SmokeDescription["velocities"]);
  get densities(): Float64Array;
  set densities(values: SmokeDescription["densities"]);
  get temperatures(): Float64Array;
  set temperatures(values: SmokeDescription["temperatures"]);
  /** The number of cells along X, Y and Z. */
  readonly cells: Vec3;
  /** What the last step's pressure solve took, and what it left, in the measure of `tolerance`. */
  readonly solve: { iterations: number; residual: number };
  /** Zero outside the region. */
  velocityAt(point: Vec3Like): Vec3;
  /** Zero outside the region. */
  densityAt(point: Vec3Like): number;
  /** Zero outside the region. */
  temperatureAt(point: Vec3Like): number;
}

const MOST_SOURCES = 1000;
/** Rounding to 32 bits leaves up to a third of this. */
const LEAST_TOLERANCE = 1e-5;

const velocity = fields.boundedVector(LIMITS.speed);
const moving = v.strictObject({ velocity });
const named = v.picklist(["open", "slip"]);
/** A union would not say what is wrong within a `velocity`. */
const wall = v.optional(
  readerSchema<SmokeWall, v.InferOutput<typeof named | typeof moving>>(
    (value, path) => (typeof value === "object" ? parse(moving, value, path) : parse(named, value, path)),
    {
      anyOf: [
        { enum: named.options },
        {
          type: "object",
          properties: { velocity: { type: "array", items: { type: "number" }, minItems: 3, maxItems: 3 } },
          required: ["velocity"],
          additionalProperties: false,
        },
      ],
    },
  ),
  "open",
);
const rate = v.optional(fields.nonNegative, 0);

const source = v.strictObject({
  position: fields.boundedVector(LIMITS.distance),
  radius: fields.size,
  density: v.optional(fields.between(0, 1e5), 1),
  temperature: v.optional(fields.between(-1e5, 1e5)),
  velocity: v.optional(velocity),
});

export const schema = v.strictObject({
  ...gridFields,
  viscosity: rate,
  walls: v.optional(v.strictObject({ minX: wall, maxX: wall, minY: wall, maxY: wall, minZ: wall, maxZ: wall }), {}),
  sources: v.optional(v.pipe(v.array(source), v.maxLength(MOST_SOURCES, `the limit is ${MOST_SOURCES} sources`)), []),
  expansion: v.optional(fields.between(-1e3, 1e3), 1 / 293),
  weight: v.optional(fields.between(-1e3, 1e3), 0),
  cooling: rate,
  fading: rate,
  vorticity: v.optional(fields.between(0, 100), 0),
  tolerance: v.optional(fields.between(LEAST_TOLERANCE, 1), 1e-4),
  airDensity: v.optional(fields.nonNegative, 1.2),
  velocities: v.optional(gridValues<(point: Vec3) => Vec3Like>()),
  densities: v.optional(gridValues<(point: Vec3) => number>()),
  temperatures: v.optional(gridValues<(point: Vec3) => number>()),
});

/** A description that has passed the schema. */
export type Smoke = v.InferOutput<typeof schema>;
