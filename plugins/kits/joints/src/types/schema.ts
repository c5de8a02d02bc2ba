import {
  type AxisDescription,
  fields,
  type JointTerms,
  LIMITS,
  parse,
  pathTo,
  type Quat,
  quote,
  type Range,
  readerSchema,
  readNumber,
  readRotation,
  readVector,
  type Schema,
  suggest,
  TrunnionError,
  type Vec3,
} from "@trunnion/core";
import * as v from "valibot";

/** A checked motor. Only a ball's has a rotation for a target or a vector for a velocity. */
export interface MotorTerms<Target = number, Velocity = number> {
  target?: Target;
  velocity?: Velocity;
  stiffness?: number;
  damping?: number;
  maxForce?: number;
}

/** A checked axis of a `generic` joint. */
export type AxisTerms = "free" | "locked" | { limits?: [number, number]; motor?: MotorTerms };

const NUMBER = { type: "number" };
const listJson = (count: number) => ({ type: "array", items: NUMBER, minItems: count, maxItems: count });
const objectJson = (properties: object) => ({ type: "object", properties, additionalProperties: false });
const motorJson = (target: object, velocity: object) =>
  objectJson({ target, velocity, stiffness: NUMBER, damping: NUMBER, maxForce: NUMBER });

/** The schema of a least and a greatest value. */
export const range: Schema<Range, [number, number]> = readerSchema<Range, [number, number]>((value, path) => {
  const list = value as ArrayLike<unknown>;
  if (typeof value !== "object" || list?.length !== 2) {
    throw new TrunnionError("invalid-value", path, `expected a least and a greatest value, got ${quote(value)}`);
  }
  const [least, greatest] = [0, 1].map((end) => readNumber(list[end], pathTo(path, end)));
  if (least <= greatest) return [least, greatest];
  throw new TrunnionError("invalid-value", path, `the least value, ${least}, is above the greatest, ${greatest}`);
}, listJson(2));

function motorOf<Target, Velocity>(
  target: Schema<unknown, Target>,
  velocity: Schema<unknown, Velocity>,
  json: Record<string, unknown>,
): Schema<unknown, MotorTerms<Target, Velocity>> {
  const entries = v.strictObject({
    target: v.optional(target),
    velocity: v.optional(velocity),
    stiffness: v.optional(fields.nonNegative),
    damping: v.optional(fields.nonNegative),
    maxForce: v.optional(fields.nonNegative),
  });
  return readerSchema((value, path) => {
    const motor = parse(entries, value, path) as MotorTerms<Target, Velocity>;
    const refuse = (key: string, reason: string): never => {
      throw new TrunnionError("invalid-value", pathTo(path, key), reason);
    };
    if (motor.target !== undefined) {
      if (motor.stiffness === undefined) refuse("stiffness", "is required with a target");
      if (motor.velocity !== undefined && typeof motor.velocity !== typeof motor.target) {
        refuse("velocity", "must be a number with an angle for a target, and a vector with a rotation");
      }
    } else if (motor.stiffness !== undefined) refuse("target", "is required with a stiffness");
    else if (motor.velocity === undefined) refuse("", "expected a velocity, or a target and a stiffness");
    return motor;
  }, json);
}

const numberOr = <T>(read: (value: unknown, path: string) => T): Schema<unknown, number | T> =>
  readerSchema((value, path) => (typeof value === "object" ? read(value, path) : readNumber(value, path)), {});

const anyNumber = readerSchema<unknown, number>(readNumber, NUMBER);
const motor = motorOf(anyNumber, anyNumber, motorJson(NUMBER, NUMBER));
const ballMotor = motorOf<number | Quat, number | Vec3>(
  numberOr(readRotation),
  numberOr(readVector),
  motorJson({ anyOf: [NUMBER, listJson(4)] }, { anyOf: [NUMBER, listJson(3)] }),
);

const MODES = ["free", "locked"];
const movingAxis = v.strictObject({ limits: v.optional(range), motor: v.optional(motor) });
const axis = readerSchema<AxisDescription, AxisTerms>(
  (value, path) => {
    if (value === "free" || value === "locked") return value;
    if (typeof value === "object" && !Array.isArray(value)) return parse(movingAxis, value, path);
    const wanted = `expected "free", "locked" or limits and a motor, got ${quote(value)}`;
    throw new TrunnionError("invalid-value", path, wanted + suggest(value, MODES));
  },
  { anyOf: [{ enum: MODES }, objectJson({ limits: listJson(2), motor: motorJson(NUMBER, NUMBER) })] },
);
const axes = v.optional(v.pipe(v.array(axis), v.length(3, "expected three axes")));

const point = v.optional(fields.boundedVector(LIMITS.distance));
const frame = v.optional(v.strictObject({ position: point, rotation: v.optional(fields.rotation) }));
const frames = { frameA: frame, frameB: frame };
const place = { ...frames, anchor: point, axis: v.optional(fields.direction) };
const resistance = { damping: v.optional(fields.nonNegative), friction: v.optional(fields.nonNegative) };
const turning = { ...place, ...resistance, angle: v.optional(fields.finite) };
const line = { limits: v.optional(range), motor: v.optional(motor) };
const span = {
  ...frames,
  ...resistance,
  ...line,
  anchorA: point,
  anchorB: point,
  length: v.optional(fields.nonNegative),
};

const variants = v.variant("type", [
  v.strictObject({ type: v.literal("weld"), ...place }),
  v.strictObject({ type: v.literal("spherical"), ...turning, motor: v.optional(ballMotor) }),
  v.strictObject({ type: v.literal("revolute"), ...turning, ...line }),
  v.strictObject({ type: v.literal("prismatic"), ...place, ...resistance, ...line }),
  v.strictObject({
    type: v.literal("cone-twist"),
    ...turning,
    swing: fields.between(0, Math.PI),
    twist: range,
    motor: v.optional(ballMotor),
  }),
  v.strictObject({ type: v.literal("generic"), ...turning, linear: axes, angular: axes }),
  v.strictObject({ type: v.literal("distance"), ...span }),
  v.strictObject({ type: v.literal("rope"), ...span }),
  v.strictObject({
    type: v.literal("grab"),
    ...place,
    target: point,
    stiffness: v.optional(fields.nonNegative),
    damping: v.optional(fields.nonNegative),
    maxForce: v.optional(fields.nonNegative),
  }),
  v.strictObject({ type: v.literal("gear"), ratio: fields.finite, phase: v.optional(fields.finite) }),
]);

/** The terms of every type of joint: its description, less the fields that the kernel handles. A valibot `variant`. */
export const jointSchema: Schema<unknown, JointTerms> = variants as Schema<unknown, JointTerms>;

/** Checks the terms of a joint. */
export const parseTerms = (terms: JointTerms, path: string): Terms => parse(variants, terms, path);

/** The checked terms of a joint. */
export type Terms = v.InferOutput<typeof variants>;

/** The name of a type of joint. */
export type JointType = Terms["type"];

/** The types by their number in saved state. New ones go at the end. */
export const JOINT_TYPE_NAMES: readonly JointType[] = [
  "weld",
  "spherical",
  "revolute",
  "prismatic",
  "cone-twist",
  "generic",
  "distance",
  "rope",
  "grab",
  "gear",
];

/** The names of the terms that a type has. */
export function termsOf(type: JointType): string[] {
  return variants.options.flatMap(({ entries }) => (entries.type.literal === type ? Object.keys(entries) : []));
}
