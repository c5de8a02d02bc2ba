import { fields } from "@trunnion/core";
import * as v from "valibot";
import { index, listOf } from "../file/format.js";
import { attachmentSchema, box, jointSchema, ofMesh, sphere, surfaceLists, zeroVector } from "./shared-format.js";

// KHR_implicit_shapes and KHR_physics_rigid_bodies, with their defaults. Unknown keys are kept, to warn of.

const tapered = (height: number, radius: number) =>
  v.optional(
    v.looseObject({
      height: v.optional(fields.nonNegative, height),
      radiusTop: v.optional(fields.nonNegative, radius),
      radiusBottom: v.optional(fields.nonNegative, radius),
    }),
    {},
  );

export const shapeSchema = v.looseObject({
  type: v.string(),
  sphere,
  box,
  capsule: tapered(0.5, 0.25),
  cylinder: tapered(0.5, 0.25),
  plane: v.optional(
    v.looseObject({
      sizeX: v.optional(fields.positive),
      sizeZ: v.optional(fields.positive),
      doubleSided: v.optional(v.boolean(), false),
    }),
    {},
  ),
  /** These two are from KHR_collision_shapes, which had meshes for shapes. */
  convex: ofMesh,
  trimesh: ofMesh,
});

/** The draft of glTF 2.1 has other defaults. */
export const draftShapesSchema = listOf(
  v.looseObject({ ...shapeSchema.entries, capsule: tapered(1, 0.5), cylinder: tapered(2, 0.5) }),
);

const shapeList = v.optional(v.object({ shapes: listOf(shapeSchema) }));

export const rootSchema = v.object({
  KHR_implicit_shapes: shapeList,
  KHR_collision_shapes: shapeList,
  KHR_physics_rigid_bodies: v.optional(v.object({ ...surfaceLists, physicsJoints: listOf(jointSchema) }), {}),
});

const moment = fields.nonNegative;

export const motionSchema = v.looseObject({
  isKinematic: v.optional(v.boolean(), false),
  mass: v.optional(fields.nonNegative),
  centerOfMass: v.optional(fields.vector),
  inertiaDiagonal: v.optional(v.strictTuple([moment, moment, moment])),
  inertiaOrientation: v.optional(fields.rotation, [0, 0, 0, 1]),
  linearVelocity: zeroVector,
  angularVelocity: zeroVector,
  gravityFactor: v.optional(fields.finite, 1),
});

export const geometrySchema = v.looseObject({
  shape: v.optional(index),
  node: v.optional(index),
  mesh: v.optional(index),
  convexHull: v.optional(v.boolean(), false),
});

export const volumeSchema = v.looseObject({
  geometry: v.optional(geometrySchema),
  /** From before there was `geometry`. */
  shape: v.optional(index),
  physicsMaterial: v.optional(index),
  collisionFilter: v.optional(index),
  nodes: v.optional(v.array(index)),
});

export const nodeSchema = v.looseObject({
  motion: v.optional(motionSchema),
  collider: v.optional(volumeSchema),
  trigger: v.optional(volumeSchema),
  joint: v.optional(attachmentSchema),
});
