// The soft step (Catto, Box2D 3 and Box3D). Constraints are damped springs, solved implicitly. A substep makes one
// pass over them with a bias that pushes errors out, moves the bodies, and makes one rigid pass that relaxes away the
// velocity that the bias added.
//
// A bundle holds four constraints of one colour, one in each lane, so no two share a dynamic body. A bundle with
// fewer repeats its last one: the spare lanes then work out the same numbers and write them to the same places, and
// no lane ever holds anything stale.

import { splat } from "@trunnion/simd/lanes";
import { bundles, LINE_BYTES } from "layout";
import { advanceBodies, loadVelocities, prepareBodies, settleAll, settleJointed, storeVelocities } from "./bodies";
import { colourContacts, colourJoints } from "./colouring";
import { pushContacts, relaxContacts } from "./contact-passes";
import { contactBytes, prepareContacts, reportContacts } from "./contact-setup";
import { gearBytes, prepareGears, pushGears, relaxGears, reportGears, warmGears } from "./gears";
import { resolveImpacts } from "./impacts";
import { pushJoints, relaxJoints, warmJoints } from "./joint-passes";
import { jointBytes, prepareJoints, reportJoints } from "./joint-setup";
import { measureLeans } from "./lean";
import { turnJointed } from "./rotations";
import { currentStep } from "./step";

export { bindTable } from "layout";
export { workspaceBytes } from "./bodies";

/** Puts the constraints in order, and returns the rows of `bundles` that they need. No address outlasts it. */
export function plan(h: f32, constrained: i32, moving: i32): i32 {
  const step = currentStep();
  step.h = splat(h);
  step.rate = splat(1 / h);
  step.constrained = constrained;
  step.moving = moving;
  colourContacts(step);
  colourJoints(step);
  return <i32>((contactBytes() + jointBytes(step) + gearBytes(step)) / LINE_BYTES) + 1;
}

export function softenContacts(stiffness: f32, staticStiffness: f32, damping: f32): void {
  const step = currentStep();
  step.pairSoftness.tune(stiffness, damping, step.rate);
  step.anchorSoftness.tune(staticStiffness, damping, step.rate);
}

export function softenJoints(stiffness: f32, damping: f32): void {
  const step = currentStep();
  step.jointSoftness.tune(stiffness, damping, step.rate);
}

/** Fills the bundles, and returns how many can bounce. No table may move from here to `report`. */
export function prepare(leanTolerance: f32): i32 {
  const step = currentStep();
  prepareBodies(step);
  measureLeans(step, leanTolerance);
  step.contacts = bundles.lineAt(0);
  step.joints = prepareContacts(step, step.contacts);
  step.gears = prepareJoints(step, step.joints);
  step.end = prepareGears(step, step.gears);
  return step.bouncyCount;
}

export function configureImpacts(rounds: i32, lead: f32): void {
  const step = currentStep();
  step.impactRounds = rounds;
  step.lead = lead;
}

/** Runs between the integrator's kick and turn. Contacts come last in each pass, so that they win over joints. */
export function substep(index: i32, substeps: i32): void {
  const step = currentStep();
  // Each two substeps go over the joints forwards, backwards, backwards and forwards. Sweeps in one direction feed a
  // wave that runs round the joints of a light hub.
  const second = (index & 1) === 1;
  if (step.bouncyCount > 0) resolveImpacts(step);
  else loadVelocities(step);

  warmJoints(step, step.joints, step.gears);
  warmGears(step, step.gears, step.end);
  pushGears(step, step.gears, step.end);
  pushJoints(step, second);
  settleAll(step);
  pushContacts(step, step.contacts, step.joints);

  advanceBodies(step);
  turnJointed(step);

  settleJointed(step);
  relaxGears(step, step.gears, step.end);
  relaxJoints(step, !second && index + 1 < substeps);
  settleJointed(step);
  relaxContacts(step, step.contacts, step.joints);
  storeVelocities(step);
}

/** Writes the loads and the impulses of the step. */
export function report(substeps: f32): void {
  const step = currentStep();
  reportContacts(step, step.contacts, step.joints);
  reportJoints(step, step.joints, step.gears, substeps);
  reportGears(step, step.gears, step.end, substeps);
}
