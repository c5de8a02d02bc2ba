import { fields, quote } from "@trunnion/core";
import * as v from "valibot";
import { index, listOf } from "../file/format.js";
import type { Warn } from "../warnings.js";

// What the KHR and OMI extensions have in common. Unknown keys are kept, to warn of.

const COMMON_KEYS = ["extras", "name"];

const axis = fields.integer(0, 2);
const systems = v.optional(v.array(v.string()));

export const zeroVector = v.optional(fields.vector, [0, 0, 0]);
export const ofMesh = v.optional(v.object({ mesh: index }));

export const sphere = v.optional(v.looseObject({ radius: v.optional(fields.positive, 0.5) }), {});

export const box = v.optional(
  v.looseObject({
    size: v.optional(v.strictTuple([fields.nonNegative, fields.nonNegative, fields.nonNegative]), [1, 1, 1]),
  }),
  {},
);

export const limitSchema = v.looseObject({
  linearAxes: listOf(axis),
  angularAxes: listOf(axis),
  min: v.optional(fields.finite),
  max: v.optional(fields.finite),
  stiffness: v.optional(fields.finite),
  damping: v.optional(fields.nonNegative, 0),
});

export const driveSchema = v.looseObject({
  type: v.picklist(["linear", "angular"]),
  mode: v.picklist(["force", "acceleration"]),
  axis,
  maxForce: v.optional(fields.nonNegative),
  positionTarget: v.optional(fields.finite, 0),
  velocityTarget: v.optional(fields.finite, 0),
  stiffness: v.optional(fields.nonNegative, 0),
  damping: v.optional(fields.nonNegative, 0),
});

export const jointSchema = v.looseObject({ limits: listOf(limitSchema), drives: listOf(driveSchema) });

const combine = v.optional(v.picklist(["average", "minimum", "maximum", "multiply"]));

export const materialSchema = v.looseObject({
  staticFriction: v.optional(fields.nonNegative, 0.6),
  dynamicFriction: v.optional(fields.nonNegative, 0.6),
  restitution: v.optional(fields.nonNegative, 0),
  frictionCombine: combine,
  restitutionCombine: combine,
});

export const filterSchema = v.looseObject({
  collisionSystems: listOf(v.string()),
  collideWithSystems: systems,
  notCollideWithSystems: systems,
});

export const surfaceLists = { physicsMaterials: listOf(materialSchema), collisionFilters: listOf(filterSchema) };

export const attachmentSchema = v.looseObject({
  connectedNode: v.optional(index),
  joint: v.optional(index),
  enableCollision: v.optional(v.boolean(), false),
});

/** `schema` may be an optional one. */
export function warnOfUnknownKeys(
  value: object,
  schema: { entries: object } | { wrapped: { entries: object } },
  label: string,
  warn: Warn,
): void {
  const { entries } = "wrapped" in schema ? schema.wrapped : schema;
  for (const [key, inner] of Object.entries(value)) {
    if (key === "extensions") {
      for (const name of Object.keys(inner ?? {})) warn(`the extension ${quote(name)} of its ${label} is ignored`);
    } else if (!COMMON_KEYS.includes(key) && !Object.hasOwn(entries, key)) {
      warn(`the key ${quote(key)} of its ${label} is unknown, and is ignored`);
    }
  }
}
