// Orders the constraints by colour. No two of a colour share a dynamic body, so they can be solved side by side.
// A constraint that finds no colour free overflows, and gets a bundle to itself.
import {
  colours,
  contactConstraints,
  JointAxis,
  jointConstraints,
  joints,
  MANIFOLD_POINTS,
  manifolds,
  marks,
  movers,
  NONE,
  queue,
} from "layout";
import { signatureOf } from "./signature";
import { Step } from "./step";

/** The bits of `marks.taken`. The colour of this number is the overflow. */
const OVERFLOW: i32 = 32;
const PALETTE: i32 = OVERFLOW + 1;

/** A new pair starts its search at one of these colours, by a hash: stacks coloured in the scene's order drift. */
const SCATTERED: u32 = 8;

/** The joints of a colour are sorted into this many kinds, by a hash of their signatures. */
const KINDS: i32 = 16;
const GEAR_KEY: i32 = PALETTE * KINDS;

const GOLDEN_RATIO: u32 = 0x9e3779b1;

/** A number below `range` that depends on every bit of `value` (Knuth's multiplicative hash). */
/* @inline */ function hash(value: u32, range: u32): u32 {
  return (((value * GOLDEN_RATIO) >>> 16) * range) >>> 16;
}

/** Within a colour, those with most points come first, so a bundle's lanes have the same number but for a few. */
/* @inline */ function contactKey(colour: i32, manifold: i32): i32 {
  return (colour + 1) * MANIFOLD_POINTS - manifolds.pointCount(manifold);
}

/* @inline */ function take(mover: i32, colour: i32): void {
  if (colour < OVERFLOW) marks.setTaken(mover, marks.taken(mover) | (1 << colour));
}

/** A counting sort of `queue` from `first` on, which keeps the order of equal keys. */
function sortByKey(step: Step, first: i32, count: i32, keys: i32): void {
  const starts = step.temporaries;
  memory.fill(starts, 0, (keys + 1) * sizeof<i32>());
  for (let i = 0; i < count; i++) {
    const next = starts + (queue.key(first + i) + 1) * sizeof<i32>();
    store<i32>(next, load<i32>(next) + 1);
  }
  for (let at = starts, end = starts + keys * sizeof<i32>(); at < end; at += sizeof<i32>()) {
    store<i32>(at, load<i32>(at) + load<i32>(at, sizeof<i32>()), sizeof<i32>());
  }
  for (let i = 0; i < count; i++) {
    const start = starts + queue.key(first + i) * sizeof<i32>();
    const place = load<i32>(start);
    queue.setSorted(first + place, i);
    store<i32>(start, place + 1);
  }
}

/** Contacts with an immovable body have a palette of their own. It comes last, so no pile is pressed through a floor. */
export function colourContacts(step: Step): void {
  const count = contactConstraints.count();
  const dynamic = step.constrained;
  memory.fill(marks.takenAt(0), 0, dynamic * sizeof<u32>());
  memory.fill(marks.anchorsAt(0), 0, dynamic * sizeof<i32>());

  for (let i = 0; i < count; i++) {
    const manifold = contactConstraints.manifold(i);
    const a = contactConstraints.moverA(i);
    const b = contactConstraints.moverB(i);
    if (max(a, b) >= dynamic) {
      const anchors = marks.anchors(min(a, b));
      marks.setAnchors(min(a, b), anchors + 1);
      queue.setKey(i, contactKey(PALETTE + min(anchors, OVERFLOW), manifold));
      continue;
    }
    const colour = <i32>colours.colour(manifold) - 1;
    const kept = colour >= 0 && !((marks.taken(a) | marks.taken(b)) & (1 << colour));
    queue.setKey(i, kept ? contactKey(colour, manifold) : NONE);
    if (!kept) continue;
    take(a, colour);
    take(b, colour);
  }

  for (let i = 0; i < count; i++) {
    if (queue.key(i) !== NONE) continue;
    const manifold = contactConstraints.manifold(i);
    const a = contactConstraints.moverA(i);
    const b = contactConstraints.moverB(i);
    const free = ~(marks.taken(a) | marks.taken(b));
    const pair = <u32>movers.body(a) * GOLDEN_RATIO + <u32>movers.body(b);
    const preferred = free & ((1 << SCATTERED) - (1 << hash(pair ^ (pair >>> 15), SCATTERED)));
    const colour = <i32>ctz(preferred ? preferred : free);
    take(a, colour);
    take(b, colour);
    colours.setColour(manifold, <u8>(colour < OVERFLOW ? colour + 1 : 0));
    queue.setKey(i, contactKey(colour, manifold));
  }
  sortByKey(step, 0, count, 2 * PALETTE * MANIFOLD_POINTS);
}

/** The lanes of the bundle of contacts that starts at a place in `queue`. */
export function contactLanes(place: i32): i32 {
  const colour = <u32>queue.key(queue.sorted(place)) / MANIFOLD_POINTS;
  if (colour % PALETTE === OVERFLOW) return 1;
  let lanes = min(4, contactConstraints.count() - place);
  while (<u32>queue.key(queue.sorted(place + lanes - 1)) / MANIFOLD_POINTS !== colour) lanes--;
  return lanes;
}

/** Lists a mover as one whose rotation joints need, unless it is at rest or listed already. */
export function listJointed(step: Step, mover: i32): void {
  if (mover >= step.moving || marks.anchors(mover) === NONE) return;
  marks.setAnchors(mover, NONE);
  marks.setJointed(step.jointedCount++, mover);
}

/** Joints seldom come or go, so the first free colour is the same from step to step. Gears come last. */
export function colourJoints(step: Step): void {
  const first = contactConstraints.count();
  const count = jointConstraints.count();
  const dynamic = step.constrained;
  step.jointedCount = 0;
  step.firstGear = first + count;
  if (count === 0) return;
  memory.fill(marks.takenAt(0), 0, dynamic * sizeof<u32>());
  memory.fill(marks.anchorsAt(0), 0, step.moving * sizeof<i32>());
  for (let i = 0; i < count; i++) {
    const joint = jointConstraints.joint(i);
    if (joints.locked(joint) & (1 << JointAxis.gear)) {
      queue.setKey(first + i, GEAR_KEY);
      step.firstGear--;
      continue;
    }
    const a = jointConstraints.moverA(i);
    const b = jointConstraints.moverB(i);
    const colour = <i32>ctz(~((a < dynamic ? marks.taken(a) : 0) | (b < dynamic ? marks.taken(b) : 0)));
    if (a < dynamic) take(a, colour);
    if (b < dynamic) take(b, colour);
    queue.setKey(first + i, colour * KINDS + hash(signatureOf(joint), KINDS));
  }
  sortByKey(step, first, count, GEAR_KEY + 1);
}

/* @inline */ export function jointAt(place: i32): i32 {
  return jointConstraints.joint(queue.sorted(place));
}

/** The lanes of the bundle of joints that starts at a place in `queue`. They all have one signature. */
export function jointLanes(step: Step, place: i32): i32 {
  const first = contactConstraints.count();
  const key = queue.key(first + queue.sorted(place));
  if (key / KINDS === OVERFLOW) return 1;
  const signature = signatureOf(jointAt(place));
  const most = min(4, step.firstGear - place);
  let lanes = 1;
  while (
    lanes < most &&
    queue.key(first + queue.sorted(place + lanes)) === key &&
    signatureOf(jointAt(place + lanes)) === signature
  )
    lanes++;
  return lanes;
}
