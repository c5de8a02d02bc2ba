import { quote, suggest, TrunnionError } from "@trunnion/core";
import type { Warnings } from "../warnings.js";
import { hasPhysics, INSTANCES } from "./dialects.js";
import type { MeshShape, Motion, PhysicsNode } from "./model.js";

const AT_REST: Motion = { type: "dynamic", linearVelocity: [0, 0, 0], angularVelocity: [0, 0, 0], gravityFactor: 1 };

/** A keyboard and an exporter may compose an accent differently. */
const isSame = (a: string, b = ""): boolean => a.normalize() === b.normalize();

/** A name as it stands, or every name that begins as it does if it ends in `*`. */
const fits = (pattern: string, name = ""): boolean =>
  isSame(pattern, name) || (pattern.endsWith("*") && name.normalize().startsWith(pattern.slice(0, -1).normalize()));

/** Gives each mesh of a model without physics a collider, and makes bodies of the nodes that `dynamic` names. */
export function inventPhysics(
  nodes: readonly PhysicsNode[],
  colliders: "mesh" | "hull" | "box",
  dynamic: readonly string[],
  warnings: Warnings,
): readonly PhysicsNode[] {
  if (nodes.some(hasPhysics)) {
    warnings.aboutFile("it has physics of its own, so its meshes are given no colliders");
    return nodes;
  }
  const solid = new Set<number | undefined>();
  for (const { index, parent, mesh } of [...nodes].reverse()) {
    if (mesh !== undefined || solid.has(index)) solid.add(index).add(parent?.index);
  }
  const candidates = nodes.filter(({ index }) => solid.has(index));
  for (const pattern of dynamic) {
    if (candidates.some(({ name }) => fits(pattern, name))) continue;
    const names = candidates.flatMap(({ name }) => name ?? []);
    const reason = `no node with a mesh is called ${quote(pattern)}${suggest(pattern, names)}`;
    throw new TrunnionError("unknown-name", "dynamic", reason);
  }
  const type: MeshShape["type"] = colliders === "box" ? "bounds" : colliders;
  return nodes.map((node) => {
    const { index, name, mesh, extensions } = node;
    // A group that only a `*` takes in, such as a model's root, would make a body without colliders.
    const moves = dynamic.some((pattern) =>
      mesh === undefined ? solid.has(index) && isSame(pattern, name) : fits(pattern, name),
    );
    if ("EXT_mesh_gpu_instancing" in extensions) warnings.about(index)(INSTANCES);
    return {
      ...node,
      ...(moves && { motion: AT_REST }),
      ...(mesh !== undefined && { collider: { shape: { type, source: { node: index, deep: false } } } }),
    };
  });
}
