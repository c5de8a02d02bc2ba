import { LINEAR_SLOP, NONE } from "../constants.js";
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

/**
 * Marks which contacts touch, after the solver. Points exist before shapes meet, so a pair touches only once its gap
 * has closed or it has pushed. `announce` is called for each contact whose mark has changed.
 */
export function markTouches(state: State, announce: (contact: number) => void): void {
  const { row } = state.activeContacts.columns;
  const { flags, separation } = state.contacts.columns;
  for (let i = 0, end = state.activeContacts.count; i < end; i++) {
    const contact = row[i];
    const touched = (flags[contact] & ContactFlag.touching) !== 0;
    const gap = separation[contact];
    let touches: boolean;
    if (gap === Infinity) touches = false;
    else if (flags[contact] & UNSOLVED) touches = (flags[contact] & ContactFlag.trigger) !== 0 && gap <= 0;
    else touches = gap <= (touched ? LINEAR_SLOP : TOUCHING_GAP) || pushes(state, contact);
    if (touches === touched) continue;
    flags[contact] ^= ContactFlag.touching;
    announce(contact);
  }
}
