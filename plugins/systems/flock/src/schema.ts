import type { BodyReference, Vec3 } from "@trunnion/core";
import { fields, LIMITS, parse, readerSchema } from "@trunnion/core";
import { type PointSettings, places, pointFields } from "@trunnion/points";
import * as v from "valibot";
import type { FlockBehavior } from "./behavior.js";
import type { FlockSettings, SteeringTarget } from "./description.js";

export const MOST = { behaviors: 64, bodies: 100_000, neighbors: 4096, pathPoints: 1000 } as const;

export const place = fields.boundedVector(LIMITS.distance);
export const distance = fields.between(1e-6, LIMITS.distance);

/** A body's handle has an id, and a vector has none. */
export const isBody = (value: unknown): value is BodyReference =>
  typeof value === "string" || (typeof value === "object" && value !== null && "removed" in value);

export const target = readerSchema<SteeringTarget, Vec3 | BodyReference>(
  (value, path) => (isBody(value) ? value : parse(place, value, path)),
  { type: ["array", "string"] },
);

/** A behaviour that has passed its schema. */
export interface Behavior {
  type: string;
  weight: number;
  target?: unknown;
}

/** A description that has passed the schema. */
export interface Flock extends PointSettings, FlockSettings {
  vertices?: Float64Array;
  bodies?: BodyReference[];
  behaviors: Behavior[];
  plane?: Vec3;
}

export type Behaviors = Readonly<Record<string, FlockBehavior>>;

export function schemaOf(behaviors: Behaviors): v.GenericSchema<unknown, Flock> {
  const weight = v.optional(fields.between(-1e6, 1e6), 1);
  const forms = Object.entries(behaviors).map(([type, behavior]) =>
    v.strictObject({ ...behavior.fields, type: v.literal(type), weight }),
  );
  return v.strictObject({
    vertices: v.optional(places),
    bodies: v.optional(fields.list(fields.body, MOST.bodies)),
    behaviors: v.optional(fields.list(v.variant("type", forms), MOST.behaviors), []),
    maxSpeed: v.optional(fields.between(0, 1e4), 2),
    maxForce: v.optional(fields.between(0, 1e12), 2),
    responseTime: v.optional(fields.between(0, 1e6), 0.25),
    maxNeighbors: v.optional(fields.integer(1, MOST.neighbors), 256),
    plane: v.optional(fields.direction),
    radius: v.optional(fields.between(1e-4, 1000), 0.1),
    mass: v.optional(fields.between(1e-9, 1e9), 0.1),
    age: v.optional(fields.between(0, 1e12), 0),
    ...pointFields,
    friction: v.optional(pointFields.friction.wrapped, 0),
    gravityScale: v.optional(pointFields.gravityScale.wrapped, 0),
  });
}
