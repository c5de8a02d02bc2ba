import { type Frame, type JointDescription, type Quat, quat, tensor, vec3 } from "@trunnion/core";
import { ORIGIN, type Pose, poseIn, UNIT_BASIS } from "../file/placement.js";
import type { Attachment, Drive, PhysicsNode } from "../physics/model.js";
import type { Assembly } from "./assembly.js";
import type { Draft } from "./bodies.js";
import { mergeFreedoms } from "./freedoms.js";
import { jointPartsOf } from "./joint-types.js";
import type { MassProperties } from "./probe.js";
import { supplemented, supplementOf } from "./supplement.js";

/** The turns that take X to X, Y and Z, and keep the axes in cyclic order. */
const FROM_X: readonly Quat[] = [
  [0, 0, 0, 1],
  [0.5, 0.5, 0.5, 0.5],
  [-0.5, -0.5, -0.5, 0.5],
];

function frameOf(node: PhysicsNode, owner: Draft | undefined, axis: number): Frame {
  const { position, rotation } = poseIn(owner?.node.placement ?? ORIGIN, node.placement);
  return { position, rotation: quat.multiply(rotation, FROM_X[axis]) };
}

/** The reduced mass of the bodies along an axis of `frame`, or their reduced moment of inertia about it. */
function effectiveMass(masses: readonly MassProperties[], frame: Pose, { type, axis }: Drive): number {
  const direction = quat.rotate(frame.rotation, UNIT_BASIS[axis]);
  const inverses = masses.map(({ mass, center, inertia }) => {
    const aboutFrame = tensor.addScaled(inertia, tensor.ofPoint(vec3.sub(center, frame.position)), mass);
    return 1 / (type === "linear" ? mass : vec3.dot(direction, tensor.apply(aboutFrame, direction)));
  });
  return 1 / (inverses.reduce((sum, inverse) => sum + inverse, 0) || 1);
}

function describeJoint(
  node: PhysicsNode,
  connected: PhysicsNode | undefined,
  { limits, drives, enableCollision }: Attachment,
  { bodies, names, probe, warnings }: Assembly,
): JointDescription[] {
  const warn = warnings.about(node.index);
  if (!connected) {
    warn("its joint is connected to a node outside the scene, and is left out");
    return [];
  }
  // Only side a of a joint can be the world, so a static body stands for it on side b.
  const [a, b] = [bodies.holding(node), bodies.holding(connected) ?? bodies.owning(connected, "collider")];
  if (a === b) {
    warn("its joint has both ends in one body, and is left out");
    return [];
  }
  const dynamic = [a, b].flatMap((draft) => (draft?.body.type === "dynamic" ? draft.body : []));
  if (dynamic.length === 0) warn("its joint holds no dynamic body, so it moves nothing");
  const massOf = (drive: Drive): number =>
    effectiveMass(
      dynamic.map((body) => probe.massOf(body)),
      node.placement,
      drive,
    );
  return jointPartsOf(mergeFreedoms(limits, drives, massOf, warn), warn).map(({ axis, terms }) => ({
    ...names.labels(node, "joint"),
    ...terms,
    ...(a && { a: a.body.name }),
    b: b.body.name,
    frameA: frameOf(node, a, axis),
    frameB: frameOf(connected, b, axis),
    ...(enableCollision && { collide: true }),
  }));
}

/** The joints of all the nodes, whose bodies must have their colliders by now, each with the place that it states. */
export function describeJoints(assembly: Assembly): (JointDescription & { place?: number })[] {
  const byIndex = new Map(assembly.nodes.map((node) => [node.index, node]));
  return assembly.nodes.flatMap((node) => {
    if (!node.joint) return [];
    const supplement = supplementOf(node, "joint");
    const stale = (): void =>
      assembly.warnings.about(node.index)(
        "its joint has changed or moved since it was written, so its exact terms are ignored",
      );
    const parts = describeJoint(node, byIndex.get(node.joint.connectedNode), node.joint, assembly);
    const frames = [node.placement, assembly.hierarchy.at(node.joint.connectedNode).placement];
    return supplemented(parts, supplement, frames, stale).map((part) => ({ ...part, place: supplement?.place }));
  });
}
