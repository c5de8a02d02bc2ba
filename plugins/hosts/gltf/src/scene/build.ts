import type { Scene } from "@trunnion/core";
import type { Container } from "../file/container.js";
import type { PhysicsNode } from "../physics/model.js";
import type { Warnings } from "../warnings.js";
import { Bodies } from "./bodies.js";
import { addColliders } from "./colliders.js";
import { describeJoints } from "./joints.js";
import { Names } from "./names.js";
import { Probe } from "./probe.js";

/** The scene that some nodes amount to. A file holds no gravity or time step, so those are the engine's defaults. */
export async function buildScene(
  container: Container,
  nodes: readonly PhysicsNode[],
  warnings: Warnings,
): Promise<Scene> {
  const names = new Names();
  const assembly = { nodes, bodies: new Bodies(nodes, names, warnings), names, probe: new Probe(), warnings };
  await addColliders(container, assembly);
  const joints = describeJoints(assembly);
  const bodies = assembly.bodies.list();
  for (const { index, animated, motion, collider, trigger } of nodes) {
    if (animated && (motion || collider || trigger)) warnings.about(index)("the animation that moves it is ignored");
  }
  if (bodies.length === 0)
    warnings.aboutFile("its scene has no body, collider or trigger in the OMI physics extensions");
  return { version: 1, bodies, joints };
}
