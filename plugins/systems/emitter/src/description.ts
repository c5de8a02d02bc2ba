import type { Body, BodyReference, Quat, QuatLike, ShapeDescription, Vec3, Vec3Like } from "@trunnion/core";
import { fields, LIMITS, quote, readerSchema, TrunnionError } from "@trunnion/core";
import { POINT_LIMITS, type PointDescription, type PointHandle, pointFields } from "@trunnion/points";
import { shapeTypes } from "@trunnion/shapes";
import * as v from "valibot";

const MOST_BURSTS = 10_000;

/** The velocity of a flow at a place and at the world's time. It must keep no state, and not change the world. */
export type EmitterFlow = (position: Vec3, time: number) => Vec3Like;

/** Some particles that are born at once. */
export interface EmitterBurst {
  /** Since the emitter began (s). [0] */
  time?: number;
  count: number;
}

/** Particles that have stuck to a body. */
export interface StuckPoints<Reference = BodyReference> {
  body: Reference;
  points: ArrayLike<number>;
}

/** The settings of an emitter. Those of birth act on the particles that are born later. */
export interface EmitterSettings {
  /** Births in a second. [0] */
  rate: number;
  /** s. [5] */
  lifetime: number;
  /** The half angle of the cone round `velocity` in which particles leave (rad). π is every way. [0] */
  spread: number;
  /** Speeds vary by up to this share, either way. [0] */
  speedSpread: number;
  /** Lifetimes vary by up to this share, either way. [0] */
  lifetimeSpread: number;
  /** [0] */
  seed: number;
  /**
   * Particles are born throughout a convex shape, or over the outside of a mesh or heightfield, about `position`. With
   * "body" they are born over the outside of `body`. [at a point]
   */
  shape?: ShapeDescription | "body";
  /** Of a particle (kg). [0.001] */
  mass: number;
  /** Of a particle (m). [0.01] */
  radius: number;
  /** In a wind. [0.47] */
  dragCoefficient: number;
  /** What a particle does on meeting a collider. ["bounce"] */
  collision: "bounce" | "stick" | "die" | "none";
  /** Combines with a collider's by maximum. [0] */
  restitution: number;
  /**
   * Carries the particles, in place of forces: "wind" is the air of wind fields and of smoke. A function is only for
   * the API, as neither a scene file nor a snapshot can hold one. [none]
   */
  flow?: "wind" | EmitterFlow;
  /** Births are dropped while it has so many particles. [2,000,000] */
  maxPoints: number;
  /** The time for which it has run (s). [0] */
  elapsed: number;
  /** The births so far, which number the random draws. [0] */
  born: number;
  /** The part of the next birth that `rate` has already earned. [0] */
  owed: number;
}

/** An emitter. `positions` and `velocities` are those of the live particles, oldest first. */
export interface EmitterDescription extends PointDescription, Partial<EmitterSettings> {
  /** [the origin] */
  position?: Vec3Like;
  /** Of `shape`. */
  rotation?: QuatLike;
  /** At birth. [0] */
  velocity?: Vec3Like;
  /** It rides on this body: `position`, `rotation` and `velocity` are in its frame, and particles get its motion. */
  body?: BodyReference;
  bursts?: readonly EmitterBurst[];
  /** Of the particles in `positions` (s). [0] */
  ages?: ArrayLike<number>;
  /** Likewise. [`lifetime`] */
  lifetimes?: ArrayLike<number>;
  stuck?: readonly StuckPoints[];
}

/** What the handle of an emitter has. */
export interface EmitterFields extends PointHandle, EmitterSettings {
  get position(): Vec3;
  set position(position: Vec3Like);
  get rotation(): Quat;
  set rotation(rotation: QuatLike);
  get velocity(): Vec3;
  set velocity(velocity: Vec3Like);
  get body(): Body | undefined;
  set body(body: BodyReference | undefined);
  get bursts(): Required<EmitterBurst>[];
  set bursts(bursts: readonly EmitterBurst[]);
  get ages(): Float64Array;
  set ages(ages: ArrayLike<number>);
  get lifetimes(): Float64Array;
  set lifetimes(lifetimes: ArrayLike<number>);
  get stuck(): StuckPoints<Body>[];
  set stuck(stuck: readonly StuckPoints[]);
  /** Gives birth to so many particles at once. */
  burst(count: number): void;
}

const shape = readerSchema<ShapeDescription | "body", ShapeDescription | "body">(
  (value, path) => {
    if (value === "body") return value;
    const source = shapeTypes.parse(value, path);
    if (source.type === "plane") throw new TrunnionError("unsupported", path, "a plane has no end to fill");
    return shapeTypes.describe(source);
  },
  { anyOf: [{ const: "body" }, { type: "object" }] },
);

const flow = readerSchema<"wind" | EmitterFlow, "wind" | EmitterFlow>(
  (value, path) => {
    if (value === "wind" || typeof value === "function") return value as "wind" | EmitterFlow;
    throw new TrunnionError("invalid-value", path, `expected "wind" or a function, got ${quote(value)}`);
  },
  { const: "wind" },
);

export const countSchema = fields.integer(0, POINT_LIMITS.points);
const perPoint = fields.numbers(1, POINT_LIMITS.points);
const seconds = fields.between(0, 1e12);

export const schema = v.strictObject({
  position: v.optional(fields.boundedVector(LIMITS.distance), [0, 0, 0]),
  rotation: v.optional(fields.rotation, [0, 0, 0, 1]),
  velocity: v.optional(fields.boundedVector(LIMITS.speed), [0, 0, 0]),
  body: v.optional(fields.body),
  shape: v.optional(shape),
  rate: v.optional(fields.between(0, 1e9), 0),
  bursts: v.optional(
    fields.list(v.strictObject({ time: v.optional(seconds, 0), count: countSchema }), MOST_BURSTS),
    [],
  ),
  lifetime: v.optional(fields.positive, 5),
  spread: v.optional(fields.between(0, Math.PI), 0),
  speedSpread: v.optional(fields.between(0, 1), 0),
  lifetimeSpread: v.optional(fields.between(0, 1), 0),
  seed: v.optional(fields.integer(-0x8000_0000, 0xffff_ffff), 0),
  mass: v.optional(fields.between(LIMITS.smallestMass, 1e9), 0.001),
  radius: v.optional(fields.between(LIMITS.smallestSize, 1000), 0.01),
  dragCoefficient: v.optional(fields.between(0, 1000), 0.47),
  collision: v.optional(v.picklist(["bounce", "stick", "die", "none"]), "bounce"),
  restitution: v.optional(fields.between(0, 1), 0),
  flow: v.optional(flow),
  maxPoints: v.optional(countSchema, POINT_LIMITS.points),
  elapsed: v.optional(seconds, 0),
  born: v.optional(fields.integer(0, Number.MAX_SAFE_INTEGER), 0),
  owed: v.optional(fields.between(0, 1), 0),
  ages: v.optional(perPoint),
  lifetimes: v.optional(perPoint),
  stuck: v.optional(fields.list(v.strictObject({ body: fields.body, points: perPoint }), LIMITS.entries)),
  ...pointFields,
});

/** A description that has passed the schema. In the state, the word "function" stands for one. */
export type Emitter = Omit<v.InferOutput<typeof schema>, "flow"> & { flow?: "wind" | "function" | EmitterFlow };
