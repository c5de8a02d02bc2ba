import { type BodyDescription, type ColliderDescription, quat, tensor } from "@trunnion/core";
import { applyBasis, type Placement } from "../file/placement.js";
import type { Motion, PhysicsNode } from "../physics/model.js";
import type { Warn, Warnings } from "../warnings.js";
import type { Names } from "./names.js";

/** A body while its colliders are being gathered. */
export interface Draft {
  readonly node: PhysicsNode;
  readonly body: BodyDescription & { name: string; colliders: ColliderDescription[] };
}

/** What a node inherits: the nearest nodes, itself included, that move or that group others. */
interface Ancestry {
  readonly motion?: PhysicsNode;
  readonly collider?: PhysicsNode;
  readonly trigger?: PhysicsNode;
}

const isMoving = (vector: readonly number[]): boolean => vector.some((component) => component !== 0);

function describeMotion(motion: Motion, { rotation, stretch }: Placement, warn: Warn): BodyDescription {
  const { type, mass, centerOfMass, inertia, linearVelocity, angularVelocity, gravityFactor } = motion;
  if (type === "static") {
    if (isMoving(linearVelocity) || isMoving(angularVelocity)) warn("it is static, so its velocity is ignored");
    return { type };
  }
  return {
    type,
    ...(isMoving(linearVelocity) && { velocity: quat.rotate(rotation, linearVelocity) }),
    ...(isMoving(angularVelocity) && { angularVelocity: quat.rotate(rotation, angularVelocity) }),
    ...(mass !== undefined && { mass }),
    ...(centerOfMass && { centerOfMass: applyBasis(stretch, centerOfMass) }),
    ...(inertia && { inertia: tensor.rotate([...inertia.moments, 0, 0, 0], inertia.orientation) }),
    ...(gravityFactor !== 1 && { gravityScale: gravityFactor }),
  };
}

/** Decides which body each node belongs to, and makes those bodies. */
export class Bodies {
  private readonly ancestries = new Map<number | undefined, Ancestry>();
  private readonly drafts = new Map<PhysicsNode, Draft>();
  /** The compound trigger that lists a node. */
  private readonly compounds = new Map<number, PhysicsNode>();

  constructor(
    nodes: readonly PhysicsNode[],
    private readonly names: Names,
    private readonly warnings: Warnings,
  ) {
    for (const node of nodes) {
      const { motion, collider, trigger } = node;
      this.ancestries.set(node.index, {
        ...this.ancestries.get(node.parent?.index),
        ...(motion && { motion: node }),
        ...(collider && !collider.shape && { collider: node }),
        ...(trigger && !trigger.shape && !trigger.members && { trigger: node }),
      });
      for (const member of trigger?.members ?? []) this.compounds.set(member, node);
      if (motion) this.at(node);
    }
  }

  /** In the order of their nodes. */
  list(): BodyDescription[] {
    return [...this.drafts.values()].sort((a, b) => a.node.index - b.node.index).map(({ body }) => body);
  }

  /** The body of the nearest node with a motion, if there is one. */
  carrying(node: PhysicsNode): Draft | undefined {
    const owner = this.ancestries.get(node.index)?.motion;
    return owner && this.at(owner);
  }

  /** The node that makes a node's collider or trigger one with others. */
  groupOf(node: PhysicsNode, role: "collider" | "trigger"): PhysicsNode | undefined {
    const compound = role === "trigger" ? this.compounds.get(node.index) : undefined;
    return compound ?? this.ancestries.get(node.index)?.[role];
  }

  /** The body for a node's collider or trigger: the one that carries it, or else a static one. */
  owning(node: PhysicsNode, role: "collider" | "trigger"): Draft {
    return this.carrying(node) ?? this.at(this.groupOf(node, role) ?? node);
  }

  private at(node: PhysicsNode): Draft {
    const known = this.drafts.get(node);
    if (known) return known;
    const { motion, placement } = node;
    const body: Draft["body"] = {
      ...this.names.labels(node, "body"),
      type: "static",
      position: placement.position,
      rotation: placement.rotation,
      ...(motion && describeMotion(motion, placement, this.warnings.about(node.index))),
      colliders: [],
    };
    const draft = { node, body };
    this.drafts.set(node, draft);
    return draft;
  }
}
