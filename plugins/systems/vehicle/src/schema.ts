import { fields, LIMITS, pathTo, TrunnionError, vec3 } from "@trunnion/core";
import * as v from "valibot";

/** The most gears, and points of a torque curve. */
export const MOST_ENTRIES = 16;
export const MOST_WHEELS = 64;

export const CASTS = ["ray", "sphere"] as const;
export const DIFFERENTIALS = ["open", "limited-slip", "locked"] as const;

const share = fields.between(0, 1);
const amount = fields.between(0, 1e30);
const ratio = fields.between(1e-6, 1e9);
const slip = fields.between(0.001, 1);

function listOf<Item extends v.GenericSchema>(item: Item, most: number) {
  const message = `expected from 1 to ${most} entries`;
  return v.pipe(v.array(item), v.minLength(1, message), v.maxLength(most, message));
}

/** What a driver sets at every step. */
export const CONTROLS = {
  throttle: fields.between(-1, 1),
  brake: share,
  handbrake: share,
  steering: fields.between(-1, 1),
};

export const wheelSchema = v.strictObject({
  position: fields.boundedVector(LIMITS.largestSize),
  radius: fields.between(1e-4, 1000),
  steer: v.optional(v.boolean(), false),
  drive: v.optional(v.boolean(), false),
  travel: v.optional(fields.between(1e-5, 1000)),
  preload: v.optional(amount),
  stiffness: v.optional(amount),
  damping: v.optional(amount),
  antiRoll: v.optional(amount),
  friction: v.optional(fields.between(0, 1000)),
  peakSlip: v.optional(slip, 0.1),
  peakSlipAngle: v.optional(slip),
  brakeTorque: v.optional(amount),
  handbrakeTorque: v.optional(amount),
  inertia: v.optional(fields.between(1e-30, 1e30)),
  spin: v.optional(fields.between(-1e12, 1e12)),
});

export const schema = v.strictObject({
  chassis: fields.body,
  wheels: listOf(wheelSchema, MOST_WHEELS),
  up: v.optional(fields.direction, [0, 1, 0]),
  forward: v.optional(fields.direction, [0, 0, 1]),
  throttle: v.optional(CONTROLS.throttle, 0),
  brake: v.optional(CONTROLS.brake, 0),
  handbrake: v.optional(CONTROLS.handbrake, 0),
  steering: v.optional(CONTROLS.steering, 0),
  gear: v.optional(fields.integer(-1, MOST_ENTRIES), 1),
  automatic: v.optional(v.boolean(), true),
  cast: v.optional(v.picklist(CASTS), "ray"),
  maxSteer: v.optional(fields.between(0, 1.5), 0.6),
  torqueCurve: v.optional(listOf(v.strictTuple([amount, amount]), MOST_ENTRIES)),
  revLimit: v.optional(ratio, 650),
  engineBraking: v.optional(share, 0.1),
  gears: v.optional(listOf(ratio, MOST_ENTRIES), [3.4, 2.1, 1.45, 1.1, 0.85]),
  reverseGear: v.optional(ratio, 3.2),
  finalDrive: v.optional(ratio),
  shiftTime: v.optional(fields.between(0, 60), 0.2),
  efficiency: v.optional(share, 0.9),
  differential: v.optional(v.picklist(DIFFERENTIALS), "open"),
  drag: v.optional(amount),
  rollingResistance: v.optional(share, 0.015),
  antiLock: v.optional(v.boolean(), true),
  tractionControl: v.optional(v.boolean(), true),
  steeringAssist: v.optional(v.boolean(), true),
});

export type Parsed = v.InferOutput<typeof schema>;
export type ParsedWheel = v.InferOutput<typeof wheelSchema>;

/** A description with every default worked out. */
export type Complete = Required<Omit<Parsed, "wheels">> & { wheels: Required<ParsedWheel>[] };

/** Refuses what the schema cannot see. `field` is the one that was assigned, if any was. */
export function check({ up, forward, gear, gears, torqueCurve = [] }: Parsed, path: string, field?: string): void {
  const refuse = (at: string, reason: string): never => {
    throw new TrunnionError("invalid-value", at, reason);
  };
  if (vec3.length(vec3.cross(up, forward)) < 0.01) {
    refuse(pathTo(path, field ?? "forward"), "up and forward must not be parallel");
  }
  if (gear > gears.length) refuse(pathTo(path, "gear"), `expected at most ${gears.length}, the number of gears`);
  const misplaced = gears.findIndex((value, i) => value >= gears[i - 1]);
  if (misplaced > 0) refuse(pathTo(pathTo(path, "gears"), misplaced), "must be less than the ratio before it");
  const early = torqueCurve.findIndex(([speed], i) => i > 0 && speed <= torqueCurve[i - 1][0]);
  if (early > 0)
    refuse(pathTo(pathTo(path, "torqueCurve"), early), "must have a greater speed than the point before it");
}
