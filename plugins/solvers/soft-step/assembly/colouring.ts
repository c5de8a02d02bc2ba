// Orders the constraints by colour. No two of a colour share a dynamic body, so they can be solved side by side.
// A constraint that finds no colour free overflows, and gets a bundle to itself.
import {
  blocks,
  bodyMovers,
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
  SLAB_SIZE,
} from "layout";
import { signatureOf } from "./signature";
import { sortByKey } from "./sort";
import { Step } from "./step";

/** The bits of `marks.taken`. The colour of this number is the overflow. */
export const OVERFLOW: i32 = 32;
export const PALETTE: i32 = OVERFLOW + 1;

/** A new pair starts its search at one of these colours, by a hash: stacks coloured in the scene's order drift. */
const SCATTERED: u32 = 8;

/** The joints of a colour are sorted into this many kinds, by a hash of their signatures. */
export const KINDS: i32 = 16;

const GOLDEN_RATIO: u32 = 0x9e3779b1;

/** A number below `range` that depends on every bit of `value` (Knuth's multiplicative hash). */
/* @inline */ function hash(value: u32, range: u32): u32 {
  return (((value * GOLDEN_RATIO) >>> 16) * range) >>> 16;
}

/**
 * A colour's contacts are sorted into regions by their movers, so that a thread meets the same bodies in every colour and
 * keeps them in its cache. There is a region for each `REGION_SIZE` contacts of a slab.
 */
const MOST_REGIONS: i32 = 4;
const REGION_SIZE: i32 = 512;
export const KEYS_PER_COLOUR: i32 = MOST_REGIONS * MANIFOLD_POINTS;
export const KEYS_PER_SLAB: i32 = PALETTE * KEYS_PER_COLOUR;

/** The numbers of points fall in one region and rise in the next, so a bundle's lanes have the same but for a few. */
/* @inline */ function rankOf(zone: i32, pointCount: i32): i32 {
  return zone + select(pointCount - 1, MANIFOLD_POINTS - pointCount, zone & MANIFOLD_POINTS);
}

/* @inline */ function contactKey(colour: i32, constraint: i32): i32 {
  return colour * KEYS_PER_COLOUR + queue.sorted(constraint);
}

/* @inline */ export function pointCountOf(key: u32): i32 {
  const place = key % MANIFOLD_POINTS;
  return select(place + 1, MANIFOLD_POINTS - place, (key / MANIFOLD_POINTS) & 1);
}

/* @inline */ function take(mover: i32, colour: i32): void {
  if (colour < OVERFLOW) marks.setTaken(mover, marks.taken(mover) | (1 << colour));
}

/**
 * Cuts a block that is too large for the cache into slabs, by the order of its movers. A pass goes through all colours of one
 * slab before the next. Each mover's `key` becomes the first key of its region in its slab.
 */
function cutSlabs(): void {
  let slab = 0;
  for (let block = 0, count = blocks.count(); block < count; block++) {
    const slabs = max(1, blocks.size(block) / SLAB_SIZE);
    const regions = max(1, min(blocks.size(block) / (slabs * REGION_SIZE), MOST_REGIONS));
    const first = blocks.firstDynamic(block);
    const length = <i64>(blocks.firstMover(block + 1) - first);
    for (let zone = 0, place = first, zones = slabs * regions; zone < zones; zone++) {
      const key = (slab + zone / regions) * KEYS_PER_SLAB + (zone % regions) * MANIFOLD_POINTS;
      for (const end = first + <i32>((length * (zone + 1)) / zones); place < end; place++) {
        marks.setKey(marks.listed(place), key);
      }
    }
    blocks.setFirstSlab(block, slab);
    slab += slabs + 1;
  }
  blocks.setFirstSlab(blocks.count(), slab);
}

/**
 * A block's contacts with an immovable body have a slab of their own. It comes last, so no pile is pressed through a floor.
 * The movers must be listed.
 */
export function colourContacts(step: Step): void {
  const count = contactConstraints.count();
  const dynamic = step.constrained;
  cutSlabs();
  memory.fill(marks.takenAt(0), 0, dynamic * sizeof<u32>());
  memory.fill(marks.anchorsAt(0), 0, dynamic * sizeof<i32>());
  // Until the sort, `sorted` holds the keys but for the colours. A loop with no branch can wait for many manifolds at once.
  for (let i = 0; i < count; i++) {
    const mover = min(contactConstraints.moverA(i), contactConstraints.moverB(i));
    queue.setSorted(i, rankOf(marks.key(mover), manifolds.pointCount(contactConstraints.manifold(i))));
  }

  for (let i = 0; i < count; i++) {
    const manifold = contactConstraints.manifold(i);
    const a = contactConstraints.moverA(i);
    const b = contactConstraints.moverB(i);
    if (max(a, b) >= dynamic) {
      const anchors = marks.anchors(min(a, b));
      marks.setAnchors(min(a, b), anchors + 1);
      const slab = blocks.firstSlab(marks.block(min(a, b)) + 1) - 1;
      queue.setKey(
        i,
        (slab * PALETTE + min(anchors, OVERFLOW)) * KEYS_PER_COLOUR + (<u32>queue.sorted(i) % KEYS_PER_COLOUR),
      );
      continue;
    }
    const colour = <i32>colours.colour(manifold) - 1;
    const kept = colour >= 0 && !((marks.taken(a) | marks.taken(b)) & (1 << colour));
    queue.setKey(i, kept ? contactKey(colour, i) : NONE);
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
    queue.setKey(i, contactKey(colour, i));
  }
  sortByKey(queue.keyAt(0), queue.sortedAt(0), count, blocks.firstSlab(blocks.count()) * KEYS_PER_SLAB);
}

/* @inline */ function isGear(constraint: i32): bool {
  return (joints.locked(jointConstraints.joint(constraint)) & (1 << JointAxis.gear)) !== 0;
}

export function countGears(): i32 {
  let gears = 0;
  for (let i = 0, count = jointConstraints.count(); i < count; i++) gears += i32(isGear(i));
  return gears;
}

/** Joints seldom come or go, so the first free colour is the same from step to step. Gears come last. */
export function colourJoints(step: Step): void {
  const first = contactConstraints.count();
  const count = jointConstraints.count();
  const dynamic = step.constrained;
  const gearKey = blocks.count() * PALETTE * KINDS;
  memory.fill(marks.jointedAt(0), 0, movers.count());
  if (count === 0) return;
  memory.fill(marks.takenAt(0), 0, dynamic * sizeof<u32>());
  for (let i = 0; i < count; i++) {
    const joint = jointConstraints.joint(i);
    if (isGear(i)) {
      queue.setKey(first + i, gearKey);
      for (let side = 0; side < 2; side++) {
        marks.setJointed(bodyMovers.mover(joints.bodyA(joints.geared(joint, side))), 1);
        marks.setJointed(bodyMovers.mover(joints.bodyB(joints.geared(joint, side))), 1);
      }
      continue;
    }
    const a = jointConstraints.moverA(i);
    const b = jointConstraints.moverB(i);
    const colour = <i32>ctz(~((a < dynamic ? marks.taken(a) : 0) | (b < dynamic ? marks.taken(b) : 0)));
    if (a < dynamic) take(a, colour);
    if (b < dynamic) take(b, colour);
    marks.setJointed(a, 1);
    marks.setJointed(b, 1);
    const signature = signatureOf(joint);
    queue.setSignature(i, signature);
    queue.setKey(first + i, (marks.block(min(a, b)) * PALETTE + colour) * KINDS + hash(signature, KINDS));
  }
  sortByKey(queue.keyAt(first), queue.sortedAt(first), count, gearKey + 1);
}
