import { parse, quote, suggest, TrunnionError, vec3 } from "@trunnion/core";
import type { InferOutput } from "valibot";
import { type Gltf, lookUp, nodePath } from "../file/format.js";
import type { Warn } from "../warnings.js";
import * as format from "./khr-format.js";
import type { Dialect, Motion, Shape, Volume } from "./model.js";
import { readAttachment, readSurface } from "./shared.js";
import { warnOfUnknownKeys } from "./shared-format.js";

const SHAPE_TYPES = ["sphere", "box", "capsule", "cylinder", "plane"];

type Geometry = InferOutput<typeof format.geometrySchema>;

interface Context {
  readonly json: Gltf;
  readonly shapes: readonly InferOutput<typeof format.shapeSchema>[];
  readonly lists: InferOutput<typeof format.rootSchema>["KHR_physics_rigid_bodies"];
  readonly warn: Warn;
}

function readShape(place: number, path: string, { json, shapes, warn }: Context): Shape | undefined {
  const shape = lookUp(shapes, place, path);
  const { type } = shape;
  if (type === "sphere" || type === "box" || type === "capsule" || type === "cylinder" || type === "plane") {
    warnOfUnknownKeys(shape, format.shapeSchema, "shape", warn);
    warnOfUnknownKeys(shape[type], format.shapeSchema.entries[type], type, warn);
    return { ...shape[type], type } as Shape;
  }
  const mesh = type === "convex" || type === "trimesh" ? shape[type]?.mesh : undefined;
  if (mesh === undefined) {
    warn(`its shape has the unknown type ${quote(type)}, and is left out${suggest(type, SHAPE_TYPES)}`);
    return undefined;
  }
  lookUp(json.meshes, mesh, path);
  return { type: type === "convex" ? "hull" : "mesh", source: { mesh } };
}

function readGeometry(geometry: Geometry, path: string, context: Context): Shape | undefined {
  const { shape, node, mesh, convexHull } = geometry;
  warnOfUnknownKeys(geometry, format.geometrySchema, "geometry", context.warn);
  if ([shape, node, mesh].filter((place) => place !== undefined).length !== 1) {
    throw new TrunnionError("invalid-file", path, 'expected exactly one of "shape", "mesh" and "node"');
  }
  if (shape !== undefined) return readShape(shape, `${path}.shape`, context);
  const type = convexHull ? "hull" : "mesh";
  if (mesh !== undefined) {
    lookUp(context.json.meshes, mesh, `${path}.mesh`);
    return { type, source: { mesh } };
  }
  lookUp(context.json.nodes, node as number, `${path}.node`);
  return { type, source: { node: node as number, deep: true } };
}

/** `undefined` if it has no shape that can be read, and groups no others. */
function readVolume(
  volume: InferOutput<typeof format.volumeSchema>,
  path: string,
  context: Context,
): Volume | undefined {
  const { geometry, nodes } = volume;
  const { lists, warn } = context;
  warnOfUnknownKeys(volume, format.volumeSchema, "collider or trigger", warn);
  const surface = readSurface(volume, lists, "weak-average", path, warn);
  if (!geometry && volume.shape === undefined) {
    if (!nodes) warn('its collider or trigger has no "geometry", and is left out');
    return nodes && { ...surface, members: nodes };
  }
  const shape = geometry
    ? readGeometry(geometry, `${path}.geometry`, context)
    : readShape(volume.shape as number, `${path}.shape`, context);
  return shape && { ...surface, shape };
}

const orInfinite = (amount: number): number => amount || Infinity;

function readMotion(motion: InferOutput<typeof format.motionSchema>, warn: Warn): Motion {
  const { isKinematic, mass, centerOfMass, inertiaDiagonal, linearVelocity, angularVelocity, gravityFactor } = motion;
  warnOfUnknownKeys(motion, format.motionSchema, "motion", warn);
  return {
    type: isKinematic ? "kinematic" : "dynamic",
    mass: mass === undefined ? undefined : orInfinite(mass),
    inertia: inertiaDiagonal && {
      moments: vec3.read(inertiaDiagonal.map(orInfinite)),
      orientation: motion.inertiaOrientation,
    },
    ...{ centerOfMass, linearVelocity, angularVelocity, gravityFactor },
  };
}

/** The extensions of the Khronos Group, which Blender's physics exporter and Babylon.js use. */
export const khr: Dialect = {
  extensions: Object.keys(format.rootSchema.entries),
  open(json) {
    const root = parse(format.rootSchema, json.extensions, "extensions");
    const lists = root.KHR_physics_rigid_bodies;
    const shapes =
      (root.KHR_implicit_shapes ?? root.KHR_collision_shapes)?.shapes ??
      parse(format.draftShapesSchema, json.shapes, "shapes");
    return (node, warn) => {
      const stated = node.extensions.KHR_physics_rigid_bodies;
      if (stated === undefined) return {};
      const context = { json, shapes, lists, warn };
      const path = nodePath(node.index, "extensions.KHR_physics_rigid_bodies");
      const physics = parse(format.nodeSchema, stated, path);
      const { motion, collider, trigger, joint } = physics;
      warnOfUnknownKeys(physics, format.nodeSchema, "KHR_physics_rigid_bodies", warn);
      return {
        ...(motion && { motion: readMotion(motion, warn) }),
        ...(collider && { collider: readVolume(collider, `${path}.collider`, context) }),
        ...(trigger && { trigger: readVolume(trigger, `${path}.trigger`, context) }),
        ...(joint && { joint: readAttachment(joint, lists.physicsJoints, json, `${path}.joint`, warn) }),
      };
    };
  },
};
