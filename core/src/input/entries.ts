import * as v from "valibot";
import { LIMITS } from "../constants.js";
import { TrunnionError } from "../errors.js";
import { type Tensor, tensor } from "../math/tensor.js";
import type { Vec3 } from "../math/vector.js";
import { COMBINE_RULES, type Vec3Like } from "./descriptions.js";
import { readExtras } from "./extras.js";
import { readNumber, readNumbers, readVector } from "./numbers.js";
import { fields, readerSchema } from "./schema.js";

const optional = v.optional;

/** Far above any real coefficient, damping or scale, and low enough that products stay within 32-bit floats. */
const LARGEST_FACTOR = 1e9;

export const labelFields = {
  name: optional(v.string()),
  extras: optional(readerSchema<unknown, unknown>(readExtras, {})),
};

const offset = fields.boundedVector(LIMITS.largestSize);
const coefficient = fields.between(0, LARGEST_FACTOR);

/** Signed numbers are welcome, since JavaScript's bit operators give them. */
const bits = fields.integer(-0x8000_0000, 0xffff_ffff);

const scale = readerSchema<number | Vec3Like, Vec3>(
  (value, path) => {
    const factors = readVector(typeof value === "number" ? new Array(3).fill(readNumber(value, path)) : value, path);
    if (factors.includes(0)) throw new TrunnionError("invalid-value", path, "a scale of 0 leaves no shape");
    return factors;
  },
  { type: ["number", "array"], items: { type: "number" }, minItems: 3, maxItems: 3 },
);

const inertia = readerSchema<ArrayLike<number>, Tensor>(
  (value, path) => {
    const entries = readNumbers(value, path, 1, Infinity);
    const moderate = entries.every((entry, i) => Math.abs(entry) < 1e36 && (i > 2 || entry > 1e-36));
    if (entries.length === 6 && moderate && tensor.isPositiveDefinite(entries)) return tensor.read(entries);
    throw new TrunnionError("invalid-value", path, "expected [xx, yy, zz, xy, xz, yz] of a positive definite tensor");
  },
  { type: "array", items: { type: "number" }, minItems: 6, maxItems: 6 },
);

const threeBooleans = optional(v.pipe(v.array(v.boolean()), v.length(3, "expected three booleans")));

/** The fields of a material, for the schemas of kits. */
export const materialFields = {
  friction: coefficient,
  staticFriction: coefficient,
  rollingFriction: coefficient,
  restitution: fields.between(0, 1),
};

export const colliderFields = {
  ...labelFields,
  /** The shape kit checks it. */
  shape: v.unknown(),
  position: optional(offset, [0, 0, 0]),
  rotation: optional(fields.rotation, [0, 0, 0, 1]),
  scale: optional(scale, 1),
  density: optional(fields.between(0, LIMITS.largestMass), 1000),
  friction: optional(materialFields.friction, 0.5),
  staticFriction: optional(materialFields.staticFriction),
  rollingFriction: optional(materialFields.rollingFriction, 0),
  restitution: optional(materialFields.restitution, 0),
  frictionCombine: optional(v.picklist(COMBINE_RULES)),
  restitutionCombine: optional(v.picklist(COMBINE_RULES)),
  trigger: optional(v.boolean(), false),
  group: optional(bits, 1),
  mask: optional(bits, 0xffff_ffff),
};

export const colliderSchema = v.strictObject(colliderFields);
export type ParsedCollider = v.InferOutput<typeof colliderSchema>;

export const bodyFields = {
  ...labelFields,
  type: optional(v.picklist(["dynamic", "kinematic", "static"]), "dynamic"),
  position: optional(fields.vector, [0, 0, 0]),
  rotation: optional(fields.rotation, [0, 0, 0, 1]),
  velocity: optional(fields.vector, [0, 0, 0]),
  angularVelocity: optional(fields.vector, [0, 0, 0]),
  linearDamping: optional(coefficient, 0),
  angularDamping: optional(coefficient, 0),
  gravityScale: optional(fields.between(-LARGEST_FACTOR, LARGEST_FACTOR), 1),
  mass: optional(fields.between(LIMITS.smallestMass, LIMITS.largestMass)),
  centerOfMass: optional(offset),
  inertia: optional(inertia),
  lock: optional(v.strictObject({ translation: threeBooleans, rotation: threeBooleans })),
  enabled: optional(v.boolean(), true),
  ccd: optional(v.boolean(), false),
  colliders: optional(v.array(colliderSchema), []),
};

export const bodySchema = v.strictObject(bodyFields);
export type ParsedBody = v.InferOutput<typeof bodySchema>;

const breakLimit = optional(
  readerSchema<number, number>(
    (value, path) => {
      if (value === Infinity || readNumber(value, path) >= 0) return value as number;
      throw new TrunnionError("invalid-value", path, `expected a number of at least 0, got ${value}`);
    },
    { type: "number", minimum: 0 },
  ),
);

/** What the kernel reads of a joint. The rest is the joint kit's. */
export const jointFields = {
  ...labelFields,
  a: optional(fields.body),
  b: optional(fields.body),
  jointA: optional(fields.body),
  jointB: optional(fields.body),
  collide: optional(v.boolean(), false),
  breakForce: breakLimit,
  breakTorque: breakLimit,
};

export const objectFields = { ...labelFields, type: v.string() };

export const settingFields = {
  gravity: optional(fields.boundedVector(LARGEST_FACTOR)),
  dt: optional(fields.between(LIMITS.shortestStep, LIMITS.longestStep)),
  sleep: optional(v.boolean()),
};

export function checkRoom(count: number, path: string, kind: string): void {
  if (count <= LIMITS.entries) return;
  throw new TrunnionError("limit", path, `a world holds at most ${LIMITS.entries} ${kind}`);
}
