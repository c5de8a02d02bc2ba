import { type Frame, type JointDescription, type Quat, quat, tensor, vec3 } from "@trunnion/core";
import { ORIGIN, type Pose, poseIn, UNIT_BASIS } from "../file/placement.js";
import type { Attachment, Drive, PhysicsNode } from "../physics/model.js";
import type { Assembly } from "./assembly.js";
import type { Draft } from "./bodies.js";
import { mergeFreedoms } from "./freedoms.js";
import { jointPartsOf } from "./joint-types.js";
import type { MassProperties } from "./probe.js";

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
  return 1 / inverses.reduce((sum, inverse) => sum + inverse);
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
  const [a, carrierB] = [bodies.carrying(node), bodies.carrying(connected)];
  const dynamic = [a, carrierB].flatMap((draft) => (draft?.body.type === "dynamic" ? draft.body : []));
  if (dynamic.length === 0 || a === carrierB) {
    warn(`its joint ${dynamic.length === 0 ? "holds no dynamic body" : "has both ends in one body"}, and is left out`);
    return [];
  }
  // Only side a of a joint can be the world, so a static body stands for it on side b.
  const b = bodies.owning(connected, "collider");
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

/** The joints of all the nodes, whose bodies must have their colliders by now. */
export function describeJoints(assembly: Assembly): JointDescription[] {
  const byIndex = new Map(assembly.nodes.map((node) => [node.index, node]));
  return assembly.nodes.flatMap((node) =>
    node.joint ? describeJoint(node, byIndex.get(node.joint.connectedNode), node.joint, assembly) : [],
  );
}
