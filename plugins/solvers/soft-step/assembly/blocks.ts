// Deals the islands into blocks, which share no body that a constraint can move. A block goes through all its passes
// while it is in the processor's cache, and threads that take whole blocks never wait for each other.
// The blocks do not depend on the number of threads, since which constraints share a bundle shows in the last bits.
import { BLOCK_SIZE, blocks, buckets, contactConstraints, jointConstraints, marks } from "layout";
import { isGyroscopic } from "./bodies";
import { sortByKey } from "./sort";
import { Step } from "./step";

/** Within a block the movers are listed in this order. Only a kinematic one with a joint is listed at all. */
namespace Rank {
  export const kinematic: i32 = 0;
  export const jointed: i32 = 1;
  export const unjointed: i32 = 2;
  export const count: i32 = 3;
}

/** Rem's union-find with splicing. Until the islands are dealt, `block` holds a mover's parent, which is never above it. */
/* @inline */ function join(a: i32, b: i32): void {
  let parentA = marks.block(a);
  let parentB = marks.block(b);
  while (parentA !== parentB) {
    const climber = select(a, b, parentA > parentB);
    const above = max(parentA, parentB);
    b = select(b, a, parentA > parentB);
    parentB = min(parentA, parentB);
    marks.setBlock(climber, parentB);
    if (above === climber) break;
    a = above;
    parentA = marks.block(a);
  }
}

/** Counts a constraint, and joins its movers if both are below `end`. */
/* @inline */ function link(a: i32, b: i32, end: i32): void {
  const lower = min(a, b);
  marks.setKey(lower, marks.key(lower) + 1);
  join(lower, select(max(a, b), lower, max(a, b) < end));
}

/** Leaves each mover's root in `block`, and the number of an island's constraints in its root's `key`. */
function findIslands(step: Step, moverCount: i32): void {
  for (let mover = 0; mover < moverCount; mover++) marks.setBlock(mover, mover);
  memory.fill(marks.keyAt(0), 0, moverCount * sizeof<i32>());
  for (let i = 0, end = contactConstraints.count(), dynamic = step.constrained; i < end; i++) {
    link(contactConstraints.moverA(i), contactConstraints.moverB(i), dynamic);
  }
  // The solver turns its copy of a kinematic body that has joints, so only one block may hold them.
  for (let i = 0, end = jointConstraints.count(); i < end; i++) {
    link(jointConstraints.moverA(i), jointConstraints.moverB(i), moverCount);
  }
  for (let mover = 0; mover < moverCount; mover++) {
    const root = marks.block(marks.block(mover));
    marks.setBlock(mover, root);
    if (root !== mover) marks.setKey(root, marks.key(root) + marks.key(mover));
  }
}

/* @inline */ function addBlock(size: i32): void {
  const block = blocks.count();
  blocks.setSize(block, size);
  blocks.setBouncy(block, 0);
  blocks.setCount(block + 1);
}

/** Cuts the row of all constraints into `shares` equal parts, and gives each island to the part that holds its middle. */
function dealIslands(moverCount: i32, total: i32, shares: i32): void {
  const sharesPerHalf = <f64>shares / <f64>(2 * total);
  for (let mover = 0, dealt = 0, open = -1; mover < moverCount; mover++) {
    const root = marks.block(mover);
    if (root !== mover) {
      marks.setBlock(mover, marks.block(root));
      continue;
    }
    const size = marks.key(mover);
    const share = <i32>(<f64>(2 * dealt + size) * sharesPerHalf);
    if (open < 0 || (share > open && size > 0)) {
      addBlock(0);
      open = share;
    }
    const block = blocks.count() - 1;
    blocks.setSize(block, blocks.size(block) + size);
    marks.setBlock(mover, block);
    dealt += size;
  }
}

/** The movers that may be in a block are those below this. */
/* @inline */ function endOfMovers(step: Step): i32 {
  return jointConstraints.count() > 0 ? step.moving : step.constrained;
}

/** Makes the blocks, and writes that of each mover. Gears, which have four bodies, need everything to be in one. */
export function makeBlocks(step: Step, hasGears: bool): void {
  const moverCount = endOfMovers(step);
  const total = contactConstraints.count() + jointConstraints.count();
  // An even number, for two threads.
  const shares = ((total + BLOCK_SIZE / 2) / BLOCK_SIZE) & ~1;
  blocks.setCount(0);
  if (shares > 0 && !hasGears) {
    findIslands(step, moverCount);
    dealIslands(moverCount, total, shares);
    return;
  }
  addBlock(total);
  memory.fill(marks.blockAt(0), 0, moverCount * sizeof<i32>());
}

/** Within each run of this many listed movers, those with gyroscopic torque come first, so that few quartets have any. */
const RUN: i32 = 64;

function groupGyroscopic(begin: i32, end: i32): void {
  for (let first = begin; first < end; first += RUN) {
    for (let place = first, cut = first, last = min(first + RUN, end); place < last; place++) {
      const mover = marks.listed(place);
      marks.setListed(place, marks.listed(cut));
      marks.setListed(cut, mover);
      cut += i32(isGyroscopic(mover));
    }
  }
}

/** Lists the movers block by block, once `jointed` is known. A last row of `blocks` says where the others end. */
export function listMovers(step: Step): void {
  const moverCount = endOfMovers(step);
  const count = blocks.count();
  for (let mover = 0, dynamic = step.constrained; mover < moverCount; mover++) {
    const first = marks.block(mover) * Rank.count;
    const ofDynamic = first + Rank.unjointed - marks.jointed(mover);
    const ofOther = select(first + Rank.kinematic, count * Rank.count, marks.jointed(mover));
    marks.setKey(mover, select(ofDynamic, ofOther, mover < dynamic));
  }
  sortByKey(marks.keyAt(0), marks.listedAt(0), moverCount, count * Rank.count + 1);
  blocks.setFirstMover(0, 0);
  blocks.setFirstQuartet(0, 0);
  for (let block = 0; block < count; block++) {
    const firstDynamic = buckets.end(block * Rank.count + Rank.kinematic);
    const end = buckets.end(block * Rank.count + Rank.unjointed);
    blocks.setFirstDynamic(block, firstDynamic);
    blocks.setFirstUnjointed(block, buckets.end(block * Rank.count + Rank.jointed));
    blocks.setFirstMover(block + 1, end);
    groupGyroscopic(blocks.firstUnjointed(block), end);
    blocks.setFirstQuartet(block + 1, blocks.firstQuartet(block) + ((end - firstDynamic + 3) >> 2));
  }
}
