import type { Quat, Vec3 } from "@trunnion/core";
import { fields, LIMITS, parse, pathTo, readerSchema, readNumbers } from "@trunnion/core";
import { rangeSchema } from "@trunnion/joints";
import * as v from "valibot";
import type { PoseLike } from "./description.js";

export const MOST = { bones: 1024, bodies: 256, capsules: 8 } as const;

export const MODES = ["dynamic", "animated", "powered"] as const;

const place = fields.boundedVector(LIMITS.distance);
const offset = v.optional(fields.boundedVector(1000), [0, 0, 0]);
const mass = v.optional(fields.between(1e-9, 1e12));
const bits = fields.integer(-0x8000_0000, 0xffff_ffff);
export const strength = fields.between(0, 1000);
export const share = fields.between(0, 1);

const atMost = <S extends v.GenericSchema>(item: S, most: number) => fields.list(item, most, 1);

const angles = (least: number, greatest: number) => v.optional(rangeSchema, [least, greatest]);
const anyAxis = v.optional(fields.direction);
const bending = { axis: fields.direction, limits: angles(-0.8, 0.8), sideLimits: angles(-0.4, 0.4) };

const swing = v.optional(fields.between(0, Math.PI), 0.8);
const joint = v.variant("type", [
  v.strictObject({ type: v.literal("ball"), axis: anyAxis, swing, twist: angles(-0.5, 0.5) }),
  v.strictObject({ type: v.literal("hinge"), axis: fields.direction, limits: angles(0, 2.4) }),
  v.strictObject({ type: v.literal("pivot"), axis: anyAxis, limits: angles(-1.2, 1.2) }),
  v.strictObject({ type: v.literal("condyloid"), ...bending, twist: v.optional(rangeSchema) }),
  v.strictObject({ type: v.literal("saddle"), ...bending, twist: angles(-0.3, 0.3) }),
  v.strictObject({ type: v.literal("gliding"), axis: anyAxis, slide: v.optional(fields.between(0, 1000), 0.01) }),
]);

export type ParsedJoint = v.InferOutput<typeof joint>;

export const BALL: ParsedJoint = /* @__PURE__ */ parse(joint, { type: "ball" }, "");

const bone = v.strictObject({
  name: v.string(),
  parent: v.nullish(v.string()),
  position: v.optional(place, [0, 0, 0]),
  rotation: v.optional(fields.rotation, [0, 0, 0, 1]),
  body: v.optional(v.boolean()),
  capsules: v.optional(atMost(v.strictObject({ from: offset, to: offset, radius: fields.size }), MOST.capsules)),
  mass,
  joint: v.optional(joint),
  strength: v.optional(strength),
});

export type Bone = v.InferOutput<typeof bone>;

export const skeleton = atMost(bone, MOST.bones);

/** A bone's description will do as an entry, so that edited bones can be a pose. */
const entries = atMost(
  v.strictObject({ ...v.partial(bone).entries, position: v.optional(place), rotation: v.optional(fields.rotation) }),
  MOST.bones,
);

export type ParsedPose = Float64Array | readonly { name?: string; position?: Vec3; rotation?: Quat }[];

export const poseSchema = readerSchema<PoseLike, ParsedPose>(
  (value, path) => {
    if (Array.isArray(value) && typeof value[0] === "object") return parse(entries, value, path);
    const numbers = readNumbers(value, path, 7, 7 * MOST.bones);
    for (let at = 0; at < numbers.length; at += 7) {
      const here = pathTo(path, at);
      parse(place, numbers.subarray(at, at + 3), here);
      numbers.set(parse(fields.rotation, numbers.subarray(at + 3, at + 7), here), at + 3);
    }
    return numbers;
  },
  { type: "array", items: { type: ["object", "number"] } },
);

export const SETTINGS = {
  mode: v.optional(v.picklist(MODES), "dynamic"),
  blend: v.optional(share, 1),
  strength: v.optional(strength, 1),
  pin: v.optional(strength, 0),
  jointFriction: v.optional(fields.between(0, 1000), 0.05),
  friction: v.optional(fields.between(0, 1000), 0.6),
  group: v.optional(bits, 1),
  mask: v.optional(bits, 0xffff_ffff),
};

export const schema = v.strictObject({
  bones: v.optional(skeleton),
  mass,
  ...SETTINGS,
  pose: v.optional(poseSchema),
  target: v.optional(poseSchema),
  velocity: v.optional(fields.boundedVector(LIMITS.speed)),
  velocities: v.optional(fields.numbers(6, 6 * MOST.bodies)),
});

export type Parsed = v.InferOutput<typeof schema>;
