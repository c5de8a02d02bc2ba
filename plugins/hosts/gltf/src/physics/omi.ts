import { parse, quote } from "@trunnion/core";
import type { InferOutput } from "valibot";
import { type Gltf, lookUp, nodePath } from "../file/format.js";
import type { Warn } from "../warnings.js";
import type { Attachment, Dialect, Limit, Motion, Shape, Volume } from "./model.js";
import * as format from "./omi-format.js";

const DEFAULT_RADIUS = 0.5;
/** Godot's joints have unitless tuning values up to this, which it writes as stiffness. As N/m they hold nothing. */
const LARGEST_TUNING = 1;
const COMMON_KEYS = ["extensions", "extras", "name"];

interface Context {
  readonly json: Gltf;
  readonly root: InferOutput<typeof format.rootSchema>;
  readonly warn: Warn;
}

function warnOfUnknownKeys(value: object, schema: { entries: object }, label: string, warn: Warn): void {
  const known = [...COMMON_KEYS, ...Object.keys(schema.entries)];
  for (const key of Object.keys(value)) {
    if (!known.includes(key)) warn(`the key ${quote(key)} of its ${label} is unknown, and is ignored`);
  }
}

function readShape(place: number, path: string, { json, root, warn }: Context): Shape | undefined {
  const shape = lookUp(root.OMI_physics_shape.shapes, place, path);
  const { type } = shape;
  if (type === "sphere" || type === "box" || type === "capsule" || type === "cylinder") {
    warnOfUnknownKeys(shape, format.shapeSchema, "shape", warn);
    if (type === "sphere") return { type, ...shape.sphere };
    if (type === "box") return { type, ...shape.box };
    const {
      height,
      radius,
      radiusTop = radius ?? DEFAULT_RADIUS,
      radiusBottom = radius ?? DEFAULT_RADIUS,
    } = shape[type];
    const caps = type === "capsule" && shape[type].radiusTop === undefined ? 2 * (radius ?? 0) : 0;
    return { type, height: Math.max(height - caps, 0), radiusTop, radiusBottom };
  }
  if (type !== "convex" && type !== "trimesh") {
    warn(`its shape has the unknown type ${quote(type)}, and is left out`);
    return undefined;
  }
  const mesh = shape[type]?.mesh;
  if (mesh === undefined) {
    warn(`its ${type} shape names no mesh, and is left out`);
    return undefined;
  }
  lookUp(json.meshes, mesh, `extensions.OMI_physics_shape.shapes[${place}].${type}.mesh`);
  return { type: type === "convex" ? "hull" : "mesh", mesh };
}

function readVolume(volume: InferOutput<typeof format.volumeSchema>, path: string, context: Context): Volume {
  const { shape, physicsMaterial, collisionFilter, nodes } = volume;
  const { physicsMaterials, collisionFilters } = context.root.OMI_physics_body;
  warnOfUnknownKeys(volume, format.volumeSchema, "collider or trigger", context.warn);
  return {
    shape: shape < 0 ? undefined : readShape(shape, `${path}.shape`, context),
    material: physicsMaterial < 0 ? undefined : lookUp(physicsMaterials, physicsMaterial, `${path}.physicsMaterial`),
    filter: collisionFilter < 0 ? undefined : lookUp(collisionFilters, collisionFilter, `${path}.collisionFilter`),
    members: nodes,
  };
}

function readMotion(motion: InferOutput<typeof format.motionSchema>, { warn }: Context): Motion {
  const { type, mass, centerOfMass, inertiaDiagonal: moments, linearVelocity, angularVelocity, gravityFactor } = motion;
  warnOfUnknownKeys(motion, format.motionSchema, "motion", warn);
  const hasInertia = moments.every((moment) => moment > 0);
  if (type === "dynamic" && !hasInertia && moments.some((moment) => moment !== 0)) {
    warn("its inertia is not positive about every axis, so all of it is worked out from the colliders");
  }
  if (type === "dynamic" && mass === 0) warn("its mass is 0, so it is worked out from the colliders");
  const inertia = hasInertia ? { moments, orientation: motion.inertiaOrientation } : undefined;
  return { type, mass: mass || undefined, centerOfMass, inertia, linearVelocity, angularVelocity, gravityFactor };
}

/** One entry may list axes of both types. */
function readLimit(limit: InferOutput<typeof format.limitSchema>): Limit[] {
  const { min = -Infinity, max = Infinity, stiffness = 0, damping } = limit;
  const bounds = { min, max, stiffness: stiffness > LARGEST_TUNING ? stiffness : Infinity, damping };
  const limits: Limit[] = [
    { type: "linear", axes: [...new Set(limit.linearAxes)], ...bounds },
    { type: "angular", axes: [...new Set(limit.angularAxes)], ...bounds },
  ];
  return limits.filter(({ axes }) => axes.length > 0);
}

function readAttachment(
  attachment: InferOutput<typeof format.attachmentSchema>,
  path: string,
  { json, root, warn }: Context,
): Attachment | undefined {
  const { connectedNode, joint, enableCollision } = attachment;
  warnOfUnknownKeys(attachment, format.attachmentSchema, "joint", warn);
  if (connectedNode === undefined || joint === undefined) {
    warn('its joint lacks "connectedNode" or "joint", and is left out');
    return undefined;
  }
  lookUp(json.nodes, connectedNode, `${path}.connectedNode`);
  const { limits, drives } = lookUp(root.OMI_physics_joint.physicsJoints, joint, `${path}.joint`);
  if (limits.some(({ stiffness = 0 }) => stiffness > 0 && stiffness <= LARGEST_TUNING)) {
    warn(`a stiffness of ${LARGEST_TUNING} or less is taken for a tuning value of Godot's, so its limit is hard`);
  }
  return { connectedNode, enableCollision, limits: limits.flatMap(readLimit), drives };
}

/** The extensions of the Open Metaverse Interoperability Group, which Godot reads and writes. */
export const omi: Dialect = {
  extensions: Object.keys(format.rootSchema.entries),
  open(json) {
    const root = parse(format.rootSchema, json.extensions, "extensions");
    return (node, warn) => {
      const context = { json, root, warn };
      const path = nodePath(node.index, "extensions");
      const { OMI_physics_body: body, OMI_physics_joint: joint } = parse(format.nodeSchema, node.extensions, path);
      const { motion, collider, trigger } = body;
      warnOfUnknownKeys(body, format.bodySchema, "OMI_physics_body", warn);
      return {
        ...(motion && { motion: readMotion(motion, context) }),
        ...(collider && { collider: readVolume(collider, `${path}.OMI_physics_body.collider`, context) }),
        ...(trigger && { trigger: readVolume(trigger, `${path}.OMI_physics_body.trigger`, context) }),
        ...(joint && { joint: readAttachment(joint, `${path}.OMI_physics_joint`, context) }),
      };
    };
  },
};
