import { parse, quote } from "@trunnion/core";
import type { InferOutput } from "valibot";
import { type Gltf, lookUp, nodePath } from "../file/format.js";
import type { Warn } from "../warnings.js";
import type { Attachment, Dialect, Motion, Shape, Volume } from "./model.js";
import * as format from "./omi-format.js";
import { readAttachment, readSurface } from "./shared.js";
import { warnOfUnknownKeys } from "./shared-format.js";

const DEFAULT_RADIUS = 0.5;
/** Godot's joints have unitless tuning values up to this, which it writes as stiffness. As N/m they hold nothing. */
const LARGEST_TUNING = 1;

interface Context {
  readonly json: Gltf;
  readonly root: InferOutput<typeof format.rootSchema>;
  readonly warn: Warn;
}

function readShape(place: number, path: string, { json, root, warn }: Context): Shape | undefined {
  const shape = lookUp(root.OMI_physics_shape.shapes, place, path);
  const { type } = shape;
  if (type === "sphere" || type === "box" || type === "capsule" || type === "cylinder") {
    warnOfUnknownKeys(shape, format.shapeSchema, "shape", warn);
    warnOfUnknownKeys(shape[type], format.shapeSchema.entries[type], type, warn);
    if (type === "sphere") return { type, radius: shape.sphere.radius };
    if (type === "box") return { type, size: shape.box.size };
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
  return { type: type === "convex" ? "hull" : "mesh", source: { mesh } };
}

function readVolume(volume: InferOutput<typeof format.volumeSchema>, path: string, context: Context): Volume {
  const { shape, nodes } = volume;
  warnOfUnknownKeys(volume, format.volumeSchema, "collider or trigger", context.warn);
  return {
    shape: shape < 0 ? undefined : readShape(shape, `${path}.shape`, context),
    ...readSurface(volume, context.root.OMI_physics_body, "average", path, context.warn),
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

function harden(joint: Attachment | undefined, warn: Warn): Attachment | undefined {
  if (!joint) return undefined;
  if (joint.limits.some(({ stiffness }) => stiffness > 0 && stiffness <= LARGEST_TUNING)) {
    warn(`a stiffness of ${LARGEST_TUNING} or less is taken for a tuning value of Godot's, so its limit is hard`);
  }
  const limits = joint.limits.map((limit) =>
    limit.stiffness > LARGEST_TUNING ? limit : { ...limit, stiffness: Infinity },
  );
  return { ...joint, limits };
}

/** The extensions of the Open Metaverse Interoperability Group, which Godot reads and writes. */
export const omi: Dialect = {
  extensions: Object.keys(format.rootSchema.entries),
  open(json) {
    const root = parse(format.rootSchema, json.extensions, "extensions");
    const { physicsJoints } = root.OMI_physics_joint;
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
        ...(joint && {
          joint: harden(readAttachment(joint, physicsJoints, json, `${path}.OMI_physics_joint`, warn), warn),
        }),
      };
    };
  },
};
