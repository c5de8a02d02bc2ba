// The order of a block's passes. One thread makes them as they come. For a block that the threads share they are listed
// instead, as jobs that must each end before the next begins.
import { batches, blocks, jobs } from "layout";
import { gearBytes } from "./gears";
import { hasContacts, Pass, runPass, runsBackwards } from "./passes";
import { enter, Step } from "./step";

/** The least that is worth handing to another thread: a few microseconds of work. */
const BODY_GRAIN: i32 = 256;
const QUARTET_GRAIN: i32 = 32;
const BUNDLE_GRAIN: i32 = 6;

let block: i32 = 0;
let substep: i32 = 0;
let thread: i32 = 0;
let isListing = false;

function over(pass: Pass, begin: i32, end: i32, grain: i32): void {
  if (begin === end) return;
  if (!isListing) {
    runPass(begin, end, thread, pass, block, substep);
    return;
  }
  const job = jobs.count();
  jobs.setPass(job, pass);
  jobs.setBegin(job, begin);
  jobs.setEnd(job, end);
  jobs.setGrain(job, grain);
  jobs.setCount(job + 1);
}

function once(pass: Pass): void {
  over(pass, 0, 1, 1);
}

function overBodies(pass: Pass): void {
  over(pass, blocks.firstDynamic(block), blocks.firstMover(block + 1), BODY_GRAIN);
}

function overJointed(pass: Pass): void {
  over(pass, blocks.firstMover(block), blocks.firstUnjointed(block), BODY_GRAIN);
}

function overQuartets(pass: Pass): void {
  over(pass, blocks.firstQuartet(block), blocks.firstQuartet(block + 1), QUARTET_GRAIN);
}

/** Goes over the batches [begin, end), colour by colour. One thread needs no pause between colours. */
function overBatches(pass: Pass, begin: i32, end: i32, backwards: bool): void {
  if (!isListing) {
    over(pass, batches.first(begin), batches.first(end), 0);
    return;
  }
  for (let i = begin; i < end; i++) {
    const batch = backwards ? begin + end - 1 - i : i;
    const next = batches.first(batch + 1);
    over(pass, batches.first(batch), next, batches.serial(batch) ? next : BUNDLE_GRAIN);
  }
}

function overContacts(pass: Pass): void {
  overBatches(pass, blocks.contactBatch(block), blocks.contactBatch(block + 1), false);
}

function overJoints(step: Step, pass: Pass): void {
  overBatches(pass, blocks.jointBatch(block), blocks.jointBatch(block + 1), runsBackwards(step, pass, substep));
}

function settleJointed(): void {
  if (hasContacts(block)) overJointed(Pass.settleJointed);
}

function prepare(step: Step): void {
  overBodies(Pass.prepareBodies);
  if (step.isDelegated) overQuartets(Pass.prepareQuartets);
  const firstJoint = batches.first(blocks.jointBatch(block));
  over(Pass.prepareJoints, firstJoint, batches.first(blocks.jointBatch(block + 1)), BUNDLE_GRAIN);
  if (gearBytes(step) > 0) once(Pass.prepareGears);
  overContacts(Pass.prepareContacts);
}

/** Contacts come last in each half, so that they win over joints. */
function advance(step: Step): void {
  if (blocks.bouncy(block)) once(Pass.resolveImpacts);
  else overBodies(Pass.kickBodies);

  settleJointed();
  overJoints(step, Pass.warmJoints);
  if (gearBytes(step) > 0) once(Pass.pushGears);
  overJoints(step, Pass.pushJoints);
  settleJointed();
  overContacts(Pass.pushContacts);

  overBodies(Pass.advanceBodies);
  overJointed(Pass.turnJointed);

  settleJointed();
  if (gearBytes(step) > 0) once(Pass.relaxGears);
  overJoints(step, Pass.relaxJoints);
  settleJointed();
  overContacts(Pass.relaxContacts);

  if (step.isDelegated) overQuartets(Pass.turnQuartets);
  else overBodies(Pass.storeVelocities);
}

/** Takes the blocks that the threads do not share through the substeps [from, to). Substep -1 prepares them. */
export function solveBlocks(begin: i32, end: i32, own: i32, from: i32, to: i32): void {
  const step = enter(own);
  thread = own;
  isListing = false;
  for (block = begin; block < end; block++) {
    if (blocks.shared(block)) continue;
    for (substep = from; substep < to; substep++) {
      if (substep < 0) prepare(step);
      else advance(step);
    }
  }
}

/** Fills `jobs` with one substep of a block. Those before it must have been made. */
export function listJobs(shared: i32, index: i32): void {
  const step = enter(0);
  block = shared;
  substep = index;
  isListing = true;
  jobs.setCount(0);
  if (index < 0) prepare(step);
  else advance(step);
}
