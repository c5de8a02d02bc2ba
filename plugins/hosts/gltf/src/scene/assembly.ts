import type { PhysicsNode } from "../physics/model.js";
import type { Warnings } from "../warnings.js";
import type { Bodies } from "./bodies.js";
import type { Names } from "./names.js";
import type { Probe } from "./probe.js";

/** What the stages that build a scene share. */
export interface Assembly {
  readonly nodes: readonly PhysicsNode[];
  readonly bodies: Bodies;
  readonly names: Names;
  readonly probe: Probe;
  readonly warnings: Warnings;
}
