import { NONE } from "../constants.js";
import { defineRowList, type RowList } from "../memory/rows.js";
import { Scratch } from "../memory/scratch.js";
import type { Tables } from "../memory/table.js";
import type { ContactRecord } from "../model/contact-record.js";
import { type BroadPhase, PAIRS, type Pairs } from "../slots/broad-phase.js";
import { Box, ColliderFlag } from "../state/colliders.js";
import type { State } from "../state/state.js";

/** Above any row, and small enough that two rows fit exactly in a float. */
const ROW_RANGE = 0x400_0000;

/** The active contacts are sorted again once this share of them is out of order. */
const DISORDER = 1 / 16;

/**
 * Room is kept for the contacts of a pile of all the awake bodies, up to a limit. Untouched it costs nothing, whereas to
 * move a full table to new pages takes a fifth of a step, just when a pile lands and steps are at their slowest.
 */
const CONTACTS_PER_BODY = 8;
const MOST_CONTACTS_AHEAD = 1 << 18;

function boxesOverlap(box: Float32Array, colliderA: number, colliderB: number): boolean {
  const a = Box.stride * colliderA;
  const b = Box.stride * colliderB;
  const { min, max } = Box;
  // No branch, since which axis parts two boxes cannot be predicted.
  const x = +(box[a + min] > box[b + max]) | +(box[b + min] > box[a + max]);
  const y = +(box[a + min + 1] > box[b + max + 1]) | +(box[b + min + 1] > box[a + max + 1]);
  return (x | y | +(box[a + min + 2] > box[b + max + 2]) | +(box[b + min + 2] > box[a + max + 2])) === 0;
}

function countDescents(values: Int32Array, count: number): number {
  let descents = 0;
  for (let i = 1; i < count; i++) descents += +(values[i] < values[i - 1]);
  return descents;
}

/** Makes the contacts exactly the allowed pairs whose fat boxes overlap, in an order that no broad phase affects. */
export class PairStage {
  private readonly pairs: Pairs;
  private readonly everything: RowList;
  private readonly scratch = new Scratch();
  private parted: Int32Array = new Int32Array(0);
  private partedCount = 0;
  private informed: BroadPhase | undefined;

  constructor(
    private readonly state: State,
    private readonly contacts: ContactRecord,
    tables: Tables,
  ) {
    this.pairs = tables.create(PAIRS);
    this.everything = tables.create(defineRowList("everything", "scratch"));
  }

  /** Only adds contacts, so workers may meanwhile collide those that there were. */
  begin(broadPhase: BroadPhase): void {
    const { moved, awake, contacts, manifolds } = this.state;
    const room = Math.min(CONTACTS_PER_BODY * awake.count, MOST_CONTACTS_AHEAD);
    contacts.reserve(room);
    manifolds.reserve(room);
    this.pairs.count = 0;
    broadPhase.update(broadPhase === this.informed ? moved : this.listEverything(), this.pairs);
    this.informed = broadPhase;
    this.listParted();
    this.beginNew();
  }

  /** Ends the contacts that `begin` found to have parted. */
  end(): void {
    for (let i = 0; i < this.partedCount; i++) this.contacts.destroy(this.parted[i]);
    this.tidyActive();
    this.clearMoved();
  }

  private clearMoved(): void {
    const { moved, colliders } = this.state;
    const { flags } = colliders.columns;
    const { row } = moved.columns;
    const { count } = moved;
    moved.count = 0;
    for (let i = 0; i < count; i++) flags[row[i]] &= ~(ColliderFlag.moved | ColliderFlag.renewed);
  }

  /** Later stages then go through the contacts and manifolds in order, which the processor can read ahead of. */
  private tidyActive(): void {
    const { count, columns } = this.state.activeContacts;
    const { row } = columns;
    if (countDescents(row, count) <= DISORDER * count) return;
    const { activeIndex } = this.state.contacts.columns;
    row.subarray(0, count).sort();
    for (let i = 0; i < count; i++) activeIndex[row[i]] = i;
  }

  private listEverything(): RowList {
    const { everything } = this;
    const { count } = this.state.colliders;
    everything.resize(count);
    for (let collider = 0; collider < count; collider++) everything.columns.row[collider] = collider;
    return everything;
  }

  private listParted(): void {
    const { state } = this;
    const { row } = state.activeContacts.columns;
    const { colliderA, colliderB } = state.contacts.columns;
    const { flags, box } = state.colliders.columns;
    const parted = this.scratch.int32("parted", state.activeContacts.capacity);
    let stirred = 0;
    for (let i = 0, end = state.activeContacts.count; i < end; i++) {
      const contact = row[i];
      parted[stirred] = contact;
      stirred += +(((flags[colliderA[contact]] | flags[colliderB[contact]]) & ColliderFlag.moved) !== 0);
    }
    let count = 0;
    for (let i = 0; i < stirred; i++) {
      const contact = parted[i];
      if (!boxesOverlap(box, colliderA[contact], colliderB[contact])) parted[count++] = contact;
    }
    this.parted = parted;
    this.partedCount = count;
  }

  private beginNew(): void {
    const { contacts, pairs } = this;
    const { a, b } = pairs.columns;
    const { box, flags } = this.state.colliders.columns;
    const keys = this.scratch.float64("keys", pairs.capacity);
    let count = 0;
    for (let i = 0, end = pairs.count; i < end; i++) {
      // A broad phase that starts anew, as after a restore, reports every pair. Those that did not change have their contact.
      if (!((flags[a[i]] | flags[b[i]]) & ColliderFlag.moved)) continue;
      if (!boxesOverlap(box, a[i], b[i]) || !contacts.allowed(a[i], b[i]) || contacts.find(a[i], b[i]) !== NONE)
        continue;
      keys[count++] = Math.min(a[i], b[i]) * ROW_RANGE + Math.max(a[i], b[i]);
    }
    if (count > 1) keys.subarray(0, count).sort();
    for (let i = 0; i < count; i++) {
      if (i > 0 && keys[i] === keys[i - 1]) continue;
      const low = Math.floor(keys[i] / ROW_RANGE);
      contacts.create(low, (keys[i] - low * ROW_RANGE) | 0);
    }
  }
}
