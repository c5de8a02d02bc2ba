import { LINEAR_SLOP, NONE } from "../constants.js";
import type { Scratch } from "../memory/scratch.js";
import { ContactFlag, MANIFOLD_STRIDE } from "../state/contacts.js";
import type { State } from "../state/state.js";
import { UNSOLVED } from "./constraints.js";

/** A touch begins at this gap and ends at `LINEAR_SLOP`, so that a resting contact does not flicker. */
const TOUCHING_GAP = 1e-4;

function pushes(state: State, contact: number): boolean {
  const { impulse, next } = state.manifolds.columns;
  for (let manifold = state.contacts.columns.manifold[contact]; manifold !== NONE; ) {
    const at = manifold * MANIFOLD_STRIDE;
    if (impulse[at] !== 0 || impulse[at + 1] !== 0 || impulse[at + 2] !== 0) return true;
    manifold = next[at];
  }
  return false;
}

/** Lists the active contacts whose mark their gap alone does not confirm. No branch, as none could be predicted. */
function listDoubtful(state: State, doubtful: Int32Array): number {
  const { row } = state.activeContacts.columns;
  const { flags, separation } = state.contacts.columns;
  let count = 0;
  for (let i = 0, end = state.activeContacts.count; i < end; i++) {
    const contact = row[i];
    const bits = flags[contact];
    const gap = separation[contact];
    const touched = +((bits & ContactFlag.touching) !== 0);
    const holds = +(gap <= LINEAR_SLOP) & +((bits & UNSOLVED) === 0);
    doubtful[count] = contact;
    count += (touched & ~holds) | (~touched & +(gap < Infinity));
  }
  return count;
}

/**
 * Marks which contacts touch, after the solver. Points exist before shapes meet, so a pair touches only once its gap
 * has closed or it has pushed. `announce` is called for each contact whose mark has changed.
 */
export function markTouches(state: State, scratch: Scratch, announce: (contact: number) => void): void {
  const { flags, separation } = state.contacts.columns;
  const doubtful = scratch.int32("doubtful", state.activeContacts.capacity);
  for (let i = 0, end = listDoubtful(state, doubtful); i < end; i++) {
    const contact = doubtful[i];
    const touched = (flags[contact] & ContactFlag.touching) !== 0;
    const gap = separation[contact];
    let touches: boolean;
    if (gap === Infinity) touches = false;
    else if (flags[contact] & UNSOLVED) touches = (flags[contact] & ContactFlag.trigger) !== 0 && gap <= 0;
    else touches = gap <= TOUCHING_GAP || pushes(state, contact);
    if (touches === touched) continue;
    flags[contact] ^= ContactFlag.touching;
    announce(contact);
  }
}
