import type { Collider, CombineRule } from "@trunnion/core";
import type { Geometry } from "@trunnion/shapes";
import { NO_GROUP, systemOfBit } from "../scene/filters.js";
import type { KhrLists } from "./khr-lists.js";

const ALL_BITS = 0xffff_ffff;

export const isFiltered = ({ group, mask }: Collider): boolean => group !== 1 || mask >>> 0 !== ALL_BITS;

/** `undefined` for a shape that only a mesh can give. */
function implicitShape(shape: Geometry): object | undefined {
  const { type } = shape;
  if (type === "sphere") return { type, sphere: { radius: shape.radius } };
  if (type === "box") return { type, box: { size: shape.halfExtents.map((half) => 2 * half) } };
  if (type === "plane") return { type, plane: {} };
  if (type !== "capsule" && type !== "cylinder" && type !== "cone") return undefined;
  const size = {
    height: 2 * shape.halfHeight,
    radiusTop: type === "cone" ? 0 : shape.radius,
    radiusBottom: shape.radius,
  };
  return type === "capsule" ? { type, capsule: size } : { type: "cylinder", cylinder: size };
}

/** glTF has no geometric mean. With a coefficient of 0 it is the minimum, and otherwise the average is nearest. */
function ruleOf(rule: CombineRule, coefficient: number): string | undefined {
  if (rule === "geometric") return coefficient === 0 ? "minimum" : undefined;
  return rule === "weak-average" ? undefined : rule;
}

function materialOf(collider: Collider): object {
  const { friction, staticFriction, restitution, frictionCombine = "geometric", restitutionCombine } = collider;
  return {
    staticFriction,
    dynamicFriction: friction,
    restitution,
    frictionCombine: ruleOf(frictionCombine, friction),
    // The engine's maximum yields to a named rule. A restitution of 0 has no need to insist on it.
    restitutionCombine: ruleOf(restitutionCombine ?? (restitution > 0 ? "maximum" : "weak-average"), restitution),
  };
}

function filterOf({ group, mask }: Collider): object {
  const systemsOf = (bits: number): string[] =>
    [...Array(32).keys()].filter((bit) => (bits >>> bit) & 1).map(systemOfBit);
  if (group === 0 || mask === 0) {
    return { collisionSystems: group === 0 ? [NO_GROUP[0]] : systemsOf(group), collideWithSystems: [NO_GROUP[1]] };
  }
  return {
    collisionSystems: systemsOf(group),
    ...(mask >>> 0 !== ALL_BITS && { collideWithSystems: systemsOf(mask) }),
  };
}

/** What KHR_physics_rigid_bodies says of a collider's node. `mesh` adds the mesh of its shape, if that is needed. */
export function describeCollider(
  collider: Collider,
  shape: Geometry,
  mesh: () => number,
  hasFilters: boolean,
  lists: KhrLists,
): object {
  const implicit = implicitShape(shape);
  const volume = {
    geometry: implicit ? { shape: lists.add("shapes", implicit) } : { mesh: mesh(), convexHull: shape.type === "hull" },
    ...(hasFilters && { collisionFilter: lists.add("collisionFilters", filterOf(collider)) }),
  };
  if (collider.trigger) return { trigger: volume };
  return { collider: { ...volume, physicsMaterial: lists.add("physicsMaterials", materialOf(collider)) } };
}
