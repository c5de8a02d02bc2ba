import { fields } from "@trunnion/core";
import * as v from "valibot";
import { index, listOf } from "../file/format.js";
import { attachmentSchema, box, jointSchema, ofMesh, sphere, surfaceLists, zeroVector } from "./shared-format.js";

// OMI_physics_shape, OMI_physics_body and OMI_physics_joint, with their defaults. Unknown keys are kept, to warn of.

const tapered = (height: number) =>
  v.optional(
    v.looseObject({
      height: v.optional(fields.nonNegative, height),
      radiusTop: v.optional(fields.nonNegative),
      radiusBottom: v.optional(fields.nonNegative),
      /** From before shapes could taper. A capsule's `height` is then from tip to tip. */
      radius: v.optional(fields.positive),
    }),
    {},
  );

export const shapeSchema = v.looseObject({
  type: v.string(),
  sphere,
  box,
  capsule: tapered(1),
  cylinder: tapered(2),
  convex: ofMesh,
  trimesh: ofMesh,
});

export const rootSchema = v.object({
  OMI_physics_shape: v.optional(v.object({ shapes: listOf(shapeSchema) }), {}),
  OMI_physics_body: v.optional(v.object(surfaceLists), {}),
  OMI_physics_joint: v.optional(v.object({ physicsJoints: listOf(jointSchema) }), {}),
});

export const motionSchema = v.looseObject({
  type: v.picklist(["static", "kinematic", "dynamic"]),
  mass: v.optional(fields.nonNegative, 1),
  centerOfMass: zeroVector,
  inertiaDiagonal: zeroVector,
  inertiaOrientation: v.optional(fields.rotation, [0, 0, 0, 1]),
  linearVelocity: zeroVector,
  angularVelocity: zeroVector,
  gravityFactor: v.optional(fields.finite, 1),
});

/** Godot writes -1 for none. */
const reference = v.optional(fields.integer(-1, 0xffff_ffff), -1);

export const volumeSchema = v.looseObject({
  shape: reference,
  physicsMaterial: reference,
  collisionFilter: reference,
  nodes: v.optional(v.array(index)),
});

export const bodySchema = v.looseObject({
  motion: v.optional(motionSchema),
  collider: v.optional(volumeSchema),
  trigger: v.optional(volumeSchema),
});

export const nodeSchema = v.object({
  OMI_physics_body: v.optional(bodySchema, {}),
  OMI_physics_joint: v.optional(attachmentSchema),
});
