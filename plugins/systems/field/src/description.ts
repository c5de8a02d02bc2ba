import type { Body, Vec3, Vec3Like } from "@trunnion/core";
import { fields, quote, readerSchema, TrunnionError } from "@trunnion/core";
import * as v from "valibot";

/**
 * Gives the acceleration of a body whose centre of mass is at `position` and moves at `velocity`. These are the
 * integrator's trial states, several in a step, so it should keep no state, and it must not change the world. For
 * a point of an object, such as a cloth, there is no `body`.
 */
export type FieldFunction = (position: Vec3, velocity: Vec3, body: Body | undefined) => Vec3Like;

/** A box along the world's axes. */
export interface FieldRegion<Vector = Vec3Like> {
  min: Vector;
  max: Vector;
}

/** A field. It acts on the centres of mass of dynamic bodies, and on the points of objects, that are in `region`. */
export type FieldDescription = {
  /** [everywhere] */
  region?: FieldRegion;
} & (
  | {
      /** A force of `density dragCoefficient A u² / 2` on a body of cross-section `A` in a relative wind `u`. */
      kind: "wind";
      velocity: Vec3Like;
      /** Of the air (kg/m³). [1.2] */
      density?: number;
      /** [1] */
      dragCoefficient?: number;
    }
  | {
      /** An acceleration of `strength / r²` towards `position`. */
      kind: "attractor";
      position: Vec3Like;
      /** m³/s². A negative one repels. */
      strength: number;
      /** Within this distance the acceleration falls in a straight line to 0. [0.01] */
      radius?: number;
    }
  | {
      /** An acceleration of `strength / r` round the line through `position` along `axis`, right-handed. */
      kind: "vortex";
      position: Vec3Like;
      axis: Vec3Like;
      /** m²/s². */
      strength: number;
      /** Within this distance the acceleration falls in a straight line to 0. [0.01] */
      radius?: number;
    }
  | {
      /** A force of `linear v + quadratic v²` against the velocity. */
      kind: "drag";
      /** N s/m. [0] */
      linear?: number;
      /** N s²/m². [0] */
      quadratic?: number;
    }
  | {
      /** Only for the API: neither a scene file nor a snapshot can hold a function. */
      kind: "function";
      acceleration: FieldFunction;
    }
);

/** What the handle of a field has. Each kind has only the fields of its description. */
export interface FieldFields {
  readonly kind: FieldDescription["kind"];
  get region(): FieldRegion<Vec3> | undefined;
  set region(region: FieldRegion | undefined);
  get velocity(): Vec3;
  set velocity(velocity: Vec3Like);
  get position(): Vec3;
  set position(position: Vec3Like);
  get axis(): Vec3;
  set axis(axis: Vec3Like);
  density: number;
  dragCoefficient: number;
  strength: number;
  radius: number;
  linear: number;
  quadratic: number;
  acceleration: FieldFunction;
}

const region = v.optional(
  v.pipe(
    v.strictObject({ min: fields.vector, max: fields.vector }),
    v.check(({ min, max }) => min.every((low, axis) => low <= max[axis]), "min must not exceed max along any axis"),
  ),
);

const radius = v.optional(fields.size, 0.01);

const callback = readerSchema<FieldFunction, FieldFunction>(
  (value, path) => {
    if (typeof value === "function") return value as FieldFunction;
    const reason = `expected a function, which only the API can give, got ${quote(value)}`;
    throw new TrunnionError("invalid-value", path, reason);
  },
  { not: {} },
);

export const schema = v.variant("kind", [
  v.strictObject({
    kind: v.literal("wind"),
    velocity: fields.vector,
    density: v.optional(fields.nonNegative, 1.2),
    dragCoefficient: v.optional(fields.nonNegative, 1),
    region,
  }),
  v.strictObject({ kind: v.literal("attractor"), position: fields.vector, strength: fields.finite, radius, region }),
  v.strictObject({
    kind: v.literal("vortex"),
    position: fields.vector,
    axis: fields.direction,
    strength: fields.finite,
    radius,
    region,
  }),
  v.strictObject({
    kind: v.literal("drag"),
    linear: v.optional(fields.nonNegative, 0),
    quadratic: v.optional(fields.nonNegative, 0),
    region,
  }),
  v.strictObject({ kind: v.literal("function"), acceleration: callback, region }),
]);

/** A description that has passed the schema. */
export type Field = v.InferOutput<typeof schema>;
