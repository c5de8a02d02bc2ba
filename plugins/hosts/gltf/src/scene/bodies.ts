import { type BodyDescription, type ColliderDescription, quat } from "@trunnion/core";
import { applyBasis, type Placement } from "../file/placement.js";
import type { Motion, PhysicsNode } from "../physics/model.js";
import type { Warn, Warnings } from "../warnings.js";
import type { Names } from "./names.js";
import { supplementOf } from "./supplement.js";

/** A body while its colliders are being gathered. */
export interface Draft {
  readonly node: PhysicsNode;
  /** Whether the file's animation moves it. */
  readonly animated: boolean;
  readonly body: BodyDescription & { name: string; colliders: ColliderDescription[] };
}

/** What a node inherits: the nearest nodes, itself included, that are bodies, that group others or that are solid. */
interface Ancestry {
  readonly body?: PhysicsNode;
  readonly collider?: PhysicsNode;
  readonly trigger?: PhysicsNode;
  readonly solid?: PhysicsNode;
}

export const isMoving = (vector: readonly number[]): boolean => vector.some((component) => component !== 0);

/** All but the mass and the inertia, which may need the colliders. */
function describeMotion(motion: Motion, { rotation, stretch }: Placement, warn: Warn): BodyDescription {
  const { type, centerOfMass, linearVelocity, angularVelocity, gravityFactor } = motion;
  if (type === "static") {
    if (isMoving(linearVelocity) || isMoving(angularVelocity)) warn("it is static, so its velocity is ignored");
    return { type };
  }
  return {
    type,
    ...(isMoving(linearVelocity) && { velocity: quat.rotate(rotation, linearVelocity) }),
    ...(isMoving(angularVelocity) && { angularVelocity: quat.rotate(rotation, angularVelocity) }),
    ...(centerOfMass && { centerOfMass: applyBasis(stretch, centerOfMass) }),
    ...(gravityFactor !== 1 && { gravityScale: gravityFactor }),
  };
}

/** Decides which body each node belongs to, and makes those bodies. */
export class Bodies {
  private readonly ancestries = new Map<number | undefined, Ancestry>();
  private readonly drafts = new Map<PhysicsNode, Draft>();
  /** The compound trigger that lists a node. */
  private readonly compounds = new Map<number, PhysicsNode>();

  /** With `animate`, what the file's animation moves becomes kinematic. */
  constructor(
    nodes: readonly PhysicsNode[],
    private readonly animate: boolean,
    private readonly names: Names,
    private readonly warnings: Warnings,
  ) {
    for (const node of nodes) {
      const { motion, collider, trigger } = node;
      const isBody = motion !== undefined || supplementOf(node, "body") !== undefined;
      this.ancestries.set(node.index, {
        ...this.ancestries.get(node.parent?.index),
        ...(isBody && { body: node }),
        ...(collider && (collider.shape ? { solid: node } : { collider: node })),
        ...(trigger && !trigger.shape && !trigger.members && { trigger: node }),
      });
      for (const member of trigger?.members ?? []) this.compounds.set(member, this.compounds.get(node.index) ?? node);
      if (isBody) this.at(node);
    }
  }

  /** In the order of their nodes. */
  list(): Draft[] {
    return [...this.drafts.values()].sort((a, b) => a.node.index - b.node.index);
  }

  /** Whether a node is part of a dynamic body. */
  isDynamic(node: PhysicsNode): boolean {
    const owner = this.ancestries.get(node.index)?.body;
    return owner !== undefined && this.at(owner).body.type === "dynamic";
  }

  /** The node that makes a node's collider or trigger one with others. */
  groupOf(node: PhysicsNode, role: "collider" | "trigger"): PhysicsNode | undefined {
    const compound = role === "trigger" ? this.compounds.get(node.index) : undefined;
    return compound ?? this.ancestries.get(node.index)?.[role];
  }

  /** The body for a node's collider or trigger: the nearest above it, or else one of its own. */
  owning(node: PhysicsNode, role: "collider" | "trigger"): Draft {
    const owner = this.ancestries.get(node.index)?.body ?? this.groupOf(node, role) ?? node;
    if (!this.animate || owner.mover === node.mover) return this.at(owner);
    if (this.at(owner).body.type !== "dynamic") return this.at(node);
    this.warnings.about(node.index)("the animation that moves it within a dynamic body is ignored");
    return this.at(owner);
  }

  /**
   * The body that a joint's frame is fixed in, unless that is the world. A static collider above the frame counts, so
   * that the joint can keep it from colliding with the other side.
   */
  holding(node: PhysicsNode): Draft | undefined {
    const { body, solid } = this.ancestries.get(node.index) ?? {};
    if (body || (this.animate && node.mover !== solid?.mover)) return this.owning(node, "collider");
    return solid && this.owning(solid, "collider");
  }

  private at(node: PhysicsNode): Draft {
    const known = this.drafts.get(node);
    if (known) return known;
    const { index, motion, mover, placement } = node;
    // A dynamic body is independent of the nodes above it, and yields only to an animation of its own.
    const animated = this.animate && mover !== undefined && (mover === index || motion?.type !== "dynamic");
    const body: Draft["body"] = {
      ...this.names.labels(node, "body"),
      type: animated ? "kinematic" : "static",
      position: placement.position,
      rotation: placement.rotation,
      ...(motion && !animated && describeMotion(motion, placement, this.warnings.about(index))),
      colliders: [],
    };
    const draft = { node, animated, body };
    this.drafts.set(node, draft);
    return draft;
  }
}
