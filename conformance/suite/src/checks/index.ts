import type { Check, Kind } from "../check.js";
import { broadPhaseChecks } from "./boxes/broad-phase.js";
import { queryChecks } from "./boxes/query.js";
import { integratorChecks } from "./integrator/rules.js";
import { geometryChecks } from "./narrow-phase/geometry.js";
import { manifoldChecks } from "./narrow-phase/manifolds.js";
import { definitionChecks } from "./plugin/definition.js";
import { stateChecks } from "./plugin/state.js";
import { contactChecks } from "./solver/contacts.js";
import { driveChecks } from "./solver/drives.js";
import { frictionChecks } from "./solver/friction.js";
import { impactChecks } from "./solver/impacts.js";
import { jointChecks } from "./solver/joints.js";
import { smoothMotionChecks } from "./solver/smooth-motion.js";
import { systemChecks } from "./system/objects.js";

/** Every check. Those that bind come before those that a claim switches on. */
export const CHECKS: readonly Check[] = [
  ...definitionChecks,
  ...stateChecks,
  ...systemChecks,
  ...integratorChecks,
  ...broadPhaseChecks,
  ...queryChecks,
  ...geometryChecks,
  ...manifoldChecks,
  ...smoothMotionChecks,
  ...contactChecks,
  ...frictionChecks,
  ...impactChecks,
  ...jointChecks,
  ...driveChecks,
].sort((a, b) => Number(a.claim !== undefined) - Number(b.claim !== undefined));

/** A check as plain JSON. */
export interface CheckInfo {
  /** It keeps its meaning within a version of the suite. */
  readonly id: string;
  /** The kinds of plugin that it is for. */
  readonly kinds: readonly Kind[];
  readonly rule: string;
  /** The claim that switches it on. Without one it binds every plugin of its kinds. */
  readonly claim?: string;
  /** What its figure is, with the unit. */
  readonly measures: string;
  /** The greatest figure that passes. */
  readonly limit: number;
}

/** Every check, in the order in which they run. */
export function listChecks(): CheckInfo[] {
  return CHECKS.map(({ measure, kinds, ...facts }) => ({ ...facts, kinds: [...kinds] }));
}
