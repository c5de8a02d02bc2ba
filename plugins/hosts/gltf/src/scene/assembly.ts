import type { Container } from "../file/container.js";
import type { Hierarchy } from "../file/hierarchy.js";
import type { PhysicsNode } from "../physics/model.js";
import type { Warnings } from "../warnings.js";
import type { Bodies } from "./bodies.js";
import type { Names } from "./names.js";
import type { Probe } from "./probe.js";

/** What the stages that build a scene share. */
export interface Assembly {
  readonly container: Container;
  readonly hierarchy: Hierarchy;
  readonly nodes: readonly PhysicsNode[];
  readonly bodies: Bodies;
  readonly names: Names;
  readonly probe: Probe;
  readonly warnings: Warnings;
}
