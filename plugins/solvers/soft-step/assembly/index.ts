// The soft step (Catto, Box2D 3 and Box3D). Constraints are damped springs, solved implicitly. A substep makes one
// pass over them with a bias that pushes errors out, moves the bodies, and makes one rigid pass that relaxes away the
// velocity that the bias added.
//
// A bundle holds four constraints of one colour, one in each lane, so no two share a dynamic body. A bundle with
// fewer repeats its last one: the spare lanes then work out the same numbers and write them to the same places, and
// no lane ever holds anything stale.
//
// `plan` deals the islands into blocks and the constraints into bundles. `sequence.ts` has the order of the passes.

import { splat } from "@trunnion/simd/lanes";
import { BLOCK_SIZE, blocks, contactConstraints, jointConstraints, LINE_BYTES, PUSH_OUT_SPEED } from "layout";
import { listMovers, makeBlocks } from "./blocks";
import { colourContacts, colourJoints, countGears, KEYS_PER_SLAB } from "./colouring";
import { Friction, RARITIES_BYTES } from "./contact";
import { gearBytes } from "./gears";
import { QUARTET_BYTES } from "./quartet";
import { makeSchedule } from "./schedule";
import { enter } from "./step";

export { bindTable } from "layout";
export { prepareImmovable, workspaceBytes } from "./bodies";
export { runPass } from "./passes";
export { listJobs, solveBlocks } from "./sequence";

/** The deepest that a contact of two dynamic bodies counts as at rest. A body may fall asleep this deep (m). */
const RESTING_DEPTH: f32 = 3e-3;

/** The threads share a block that would keep one of them busy for this many times its part of the step. */
const UNFAIR: f32 = 1.25;

/** Marks the blocks that the threads share. A small one among several has too little in each colour for that. */
function chooseShared(total: i32, threads: i32): void {
  for (let block = 0, count = blocks.count(); block < count; block++) {
    const size = <f32>blocks.size(block);
    const isLarge = blocks.size(block) > 2 * BLOCK_SIZE || size + size > UNFAIR * <f32>total;
    blocks.setShared(block, u8(isLarge && size * <f32>threads > UNFAIR * <f32>total));
  }
}

/** Puts the constraints in order. It is a job of one item, so that a worker can take it. */
export function plan(_begin: i32, _end: i32, thread: i32, constrained: i32, moving: i32, threads: i32): void {
  const step = enter(thread);
  const total = contactConstraints.count() + jointConstraints.count();
  step.constrained = constrained;
  step.moving = moving;
  step.firstGear = total - countGears();
  makeBlocks(step, step.firstGear < total);
  chooseShared(total, threads);
  colourJoints(step);
  listMovers(step);
  colourContacts(step);
  step.bundleLines = <i32>((makeSchedule(step) + gearBytes(step)) / LINE_BYTES) + 1;
  // The row that ends the others must move with them.
  blocks.setCount(blocks.count() + 1);
}

export function keysPerSlab(): i32 {
  return KEYS_PER_SLAB;
}

export function bundleLines(): i32 {
  return enter(0).bundleLines;
}

export function frictionBytes(): f64 {
  return <f64>enter(0).firstJoint * <f64>offsetof<Friction>();
}

export function rarityBytes(): f64 {
  return <f64>enter(0).firstJoint * <f64>RARITIES_BYTES;
}

export function quartetBytes(): f64 {
  return <f64>blocks.firstQuartet(blocks.count() - 1) * <f64>QUARTET_BYTES;
}

export function setSubsteps(substeps: i32, h: f32, isDelegated: bool, lead: f32): void {
  const step = enter(0);
  step.substeps = substeps;
  step.isDelegated = isDelegated;
  step.lead = lead;
  step.h = splat(h);
  step.rate = splat(1 / h);
  step.one = splat(1);
  step.fastestPush = splat(<f32>-PUSH_OUT_SPEED);
}

export function softenContacts(stiffness: f32, staticStiffness: f32, damping: f32, restingDamping: f32): void {
  const step = enter(0);
  step.pairSoftness.tuneBoth(step, stiffness, restingDamping, damping, RESTING_DEPTH);
  step.anchorSoftness.tuneBoth(step, staticStiffness, restingDamping, damping, 0);
}

export function tuneContacts(leanTolerance: f32, impactRounds: i32): void {
  const step = enter(0);
  step.leanTolerance = leanTolerance;
  step.impactRounds = impactRounds;
}

export function softenJoints(stiffness: f32, damping: f32): void {
  const step = enter(0);
  step.jointSoftness.tune(stiffness, damping, step.rate);
}
