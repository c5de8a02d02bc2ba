// The passes by number, so that a list of jobs can name them.
import { blocks } from "layout";
import { advanceBodies, kickBodies, prepareBodies, settleJointed, storeVelocities } from "./bodies";
import { pushContacts, relaxContacts } from "./contact-passes";
import { prepareContacts } from "./contact-setup";
import { prepareGears, pushGears, relaxGears, reportGears } from "./gears";
import { resolveImpacts } from "./impacts";
import { pushJoints, relaxJoints, warmJoints } from "./joint-passes";
import { prepareJoints } from "./joint-setup";
import { prepareQuartets, turnQuartets } from "./quartet";
import { turnJointed } from "./rotations";
import { enter, Step } from "./step";

export enum Pass {
  prepareBodies,
  prepareQuartets,
  prepareJoints,
  prepareGears,
  prepareContacts,
  kickBodies,
  resolveImpacts,
  settleJointed,
  warmJoints,
  pushGears,
  pushJoints,
  pushContacts,
  advanceBodies,
  turnJointed,
  relaxGears,
  relaxJoints,
  relaxContacts,
  turnQuartets,
  storeVelocities,
}

/* @inline */ export function hasContacts(block: i32): bool {
  return blocks.contactBatch(block + 1) > blocks.contactBatch(block);
}

/**
 * Each two substeps go over the joints forwards, backwards, backwards and forwards. Sweeps in one direction feed a wave
 * that runs round the joints of a light hub. The warm start runs against the pass that follows, which then starts with what
 * is still in the cache.
 */
/* @inline */ export function runsBackwards(step: Step, pass: Pass, substep: i32): bool {
  if (pass === Pass.pushJoints) return substep % 2 === 1;
  return substep % 2 === 0 && (pass === Pass.warmJoints || (pass === Pass.relaxJoints && substep < step.substeps - 1));
}

/** Makes one pass over some of a block's listed movers, quartets or bundles. */
export function runPass(begin: i32, end: i32, thread: i32, pass: Pass, block: i32, substep: i32): void {
  const step = enter(thread);
  const last = substep === step.substeps - 1;
  const backwards = runsBackwards(step, pass, substep);
  switch (pass) {
    case Pass.prepareBodies:
      prepareBodies(step, begin, end, hasContacts(block));
      break;
    case Pass.prepareQuartets:
      prepareQuartets(begin, end, block);
      break;
    case Pass.prepareJoints:
      prepareJoints(step, begin, end);
      break;
    case Pass.prepareGears:
      prepareGears(step);
      break;
    case Pass.prepareContacts:
      prepareContacts(step, begin, end, block);
      break;
    case Pass.kickBodies:
      kickBodies(step, begin, end);
      break;
    case Pass.resolveImpacts:
      resolveImpacts(step, block);
      break;
    case Pass.settleJointed:
      settleJointed(begin, end);
      break;
    case Pass.warmJoints:
      warmJoints(step, begin, end, backwards, substep > 0);
      break;
    case Pass.pushGears:
      pushGears(step);
      break;
    case Pass.pushJoints:
      pushJoints(step, begin, end, backwards);
      break;
    case Pass.pushContacts:
      pushContacts(step, begin, end);
      break;
    case Pass.advanceBodies:
      advanceBodies(step, begin, end);
      break;
    case Pass.turnJointed:
      turnJointed(begin, end);
      break;
    case Pass.relaxGears:
      relaxGears(step);
      if (last) reportGears(step);
      break;
    case Pass.relaxJoints:
      relaxJoints(step, begin, end, backwards, last);
      break;
    case Pass.relaxContacts:
      relaxContacts(step, begin, end, last);
      break;
    case Pass.turnQuartets:
      turnQuartets(step, begin, end, block, hasContacts(block), last);
      break;
    default:
      storeVelocities(begin, end, hasContacts(block));
  }
}
