import { fields } from "@trunnion/core";
import * as v from "valibot";
import { index, listOf } from "../file/format.js";

// OMI_physics_shape, OMI_physics_body and OMI_physics_joint, with their defaults. Unknown keys are kept, to warn of.

const axis = fields.integer(0, 2);
const combine = v.optional(v.picklist(["average", "minimum", "maximum", "multiply"]), "average");
const zeroVector = v.optional(fields.vector, [0, 0, 0]);
const systems = v.optional(v.array(v.string()));
const ofMesh = v.optional(v.object({ mesh: index }));

const tapered = (height: number) =>
  v.optional(
    v.object({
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
  sphere: v.optional(v.object({ radius: v.optional(fields.positive, 0.5) }), {}),
  box: v.optional(
    v.object({
      size: v.optional(v.strictTuple([fields.nonNegative, fields.nonNegative, fields.nonNegative]), [1, 1, 1]),
    }),
    {},
  ),
  capsule: tapered(1),
  cylinder: tapered(2),
  convex: ofMesh,
  trimesh: ofMesh,
});

export const limitSchema = v.object({
  linearAxes: listOf(axis),
  angularAxes: listOf(axis),
  min: v.optional(fields.finite),
  max: v.optional(fields.finite),
  stiffness: v.optional(fields.finite),
  damping: v.optional(fields.nonNegative, 0),
});

const drive = v.object({
  type: v.picklist(["linear", "angular"]),
  mode: v.picklist(["force", "acceleration"]),
  axis,
  maxForce: v.optional(fields.nonNegative),
  positionTarget: v.optional(fields.finite, 0),
  velocityTarget: v.optional(fields.finite, 0),
  stiffness: v.optional(fields.nonNegative, 0),
  damping: v.optional(fields.nonNegative, 0),
});

const material = v.object({
  staticFriction: v.optional(fields.nonNegative, 0.6),
  dynamicFriction: v.optional(fields.nonNegative, 0.6),
  restitution: v.optional(fields.nonNegative, 0),
  frictionCombine: combine,
  restitutionCombine: combine,
});

const filter = v.object({
  collisionSystems: listOf(v.string()),
  collideWithSystems: systems,
  notCollideWithSystems: systems,
});

export const rootSchema = v.object({
  OMI_physics_shape: v.optional(v.object({ shapes: listOf(shapeSchema) }), {}),
  OMI_physics_body: v.optional(v.object({ physicsMaterials: listOf(material), collisionFilters: listOf(filter) }), {}),
  OMI_physics_joint: v.optional(
    v.object({ physicsJoints: listOf(v.object({ limits: listOf(limitSchema), drives: listOf(drive) })) }),
    {},
  ),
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

export const attachmentSchema = v.looseObject({
  connectedNode: v.optional(index),
  joint: v.optional(index),
  enableCollision: v.optional(v.boolean(), false),
});

export const nodeSchema = v.object({
  OMI_physics_body: v.optional(bodySchema, {}),
  OMI_physics_joint: v.optional(attachmentSchema),
});
