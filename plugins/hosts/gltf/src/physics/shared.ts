import type { CombineRule } from "@trunnion/core";
import type { InferOutput } from "valibot";
import { type Gltf, lookUp } from "../file/format.js";
import type { Warn } from "../warnings.js";
import type { Attachment, Limit, Volume } from "./model.js";
import * as format from "./shared-format.js";

type Limits = InferOutput<typeof format.jointSchema>["limits"];

interface SurfaceLists {
  readonly physicsMaterials: readonly InferOutput<typeof format.materialSchema>[];
  readonly collisionFilters: readonly InferOutput<typeof format.filterSchema>[];
}

/** The material and the filter that a collider refers to. `rule` combines where the material names none. */
export function readSurface(
  { physicsMaterial = -1, collisionFilter = -1 }: { physicsMaterial?: number; collisionFilter?: number },
  { physicsMaterials, collisionFilters }: SurfaceLists,
  rule: CombineRule,
  path: string,
  warn: Warn,
): Volume {
  const material =
    physicsMaterial < 0 ? undefined : lookUp(physicsMaterials, physicsMaterial, `${path}.physicsMaterial`);
  const filter = collisionFilter < 0 ? undefined : lookUp(collisionFilters, collisionFilter, `${path}.collisionFilter`);
  if (filter) format.warnOfUnknownKeys(filter, format.filterSchema, "filter", warn);
  if (!material) return { filter };
  format.warnOfUnknownKeys(material, format.materialSchema, "material", warn);
  const { staticFriction, dynamicFriction, restitution, frictionCombine = rule, restitutionCombine = rule } = material;
  return { filter, material: { staticFriction, dynamicFriction, restitution, frictionCombine, restitutionCombine } };
}

/** One entry may list axes of both types. */
function readLimit(limit: Limits[number]): Limit[] {
  const { min = -Infinity, max = Infinity, stiffness = -1, damping } = limit;
  const bounds = { min, max, stiffness: stiffness < 0 ? Infinity : stiffness, damping };
  const limits: Limit[] = [
    { type: "linear", axes: [...new Set(limit.linearAxes)], ...bounds },
    { type: "angular", axes: [...new Set(limit.angularAxes)], ...bounds },
  ];
  return limits.filter(({ axes }) => axes.length > 0);
}

/** A node's joint, with its entry of `physicsJoints`. */
export function readAttachment(
  attachment: InferOutput<typeof format.attachmentSchema>,
  physicsJoints: readonly InferOutput<typeof format.jointSchema>[],
  json: Gltf,
  path: string,
  warn: Warn,
): Attachment | undefined {
  const { connectedNode, joint, enableCollision } = attachment;
  format.warnOfUnknownKeys(attachment, format.attachmentSchema, "joint", warn);
  if (connectedNode === undefined || joint === undefined) {
    warn('its joint lacks "connectedNode" or "joint", and is left out');
    return undefined;
  }
  lookUp(json.nodes, connectedNode, `${path}.connectedNode`);
  const entry = lookUp(physicsJoints, joint, `${path}.joint`);
  const { limits, drives } = entry;
  format.warnOfUnknownKeys(entry, format.jointSchema, "joint", warn);
  for (const limit of limits) format.warnOfUnknownKeys(limit, format.limitSchema, "joint's limit", warn);
  for (const drive of drives) format.warnOfUnknownKeys(drive, format.driveSchema, "joint's drive", warn);
  return { connectedNode, enableCollision, limits: limits.flatMap(readLimit), drives };
}
