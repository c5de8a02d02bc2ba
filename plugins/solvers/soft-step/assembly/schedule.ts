// Cuts the queue into bundles, and the bundles into batches that threads may share out: one for each colour of a block.
import { batches, blocks, contactConstraints, queue, schedule } from "layout";
import { KEYS_PER_COLOUR, KINDS, OVERFLOW, PALETTE, pointCountOf } from "./colouring";
import { contactSize } from "./contact";
import { jointSize } from "./joint";
import { Step } from "./step";

/** The size of the bundles so far. */
let bytes: u64 = 0;

/* @inline */ function addBundle(place: i32, size: usize): void {
  const bundle = schedule.count();
  schedule.setPlace(bundle, place);
  schedule.setOffset(bundle, <u32>bytes);
  schedule.setCount(bundle + 1);
  bytes += size;
}

/** The bundles of the overflow share bodies, so one thread must take them all. */
function startBatch(colour: i32): void {
  const batch = batches.count();
  batches.setFirst(batch, schedule.count());
  batches.setSerial(batch, u8(colour % PALETTE === OVERFLOW));
  batches.setCount(batch + 1);
}

/* @inline */ function contactColour(place: i32): i32 {
  return <u32>queue.key(queue.sorted(place)) / KEYS_PER_COLOUR;
}

function scheduleContacts(): void {
  let block = 0;
  for (let place = 0, count = contactConstraints.count(), open = -1; place < count; ) {
    const colour = contactColour(place);
    if (colour !== open) {
      while (blocks.firstSlab(block) <= colour / PALETTE) blocks.setContactBatch(block++, batches.count());
      startBatch(colour);
    }
    open = colour;
    let lanes = colour % PALETTE === OVERFLOW ? 1 : min(4, count - place);
    while (contactColour(place + lanes - 1) !== colour) lanes--;
    let points = 0;
    for (let lane = 0; lane < lanes; lane++) points = max(points, pointCountOf(queue.key(queue.sorted(place + lane))));
    addBundle(place, contactSize(points));
    place += lanes;
  }
  while (block <= blocks.count()) blocks.setContactBatch(block++, batches.count());
}

/** The joints of a bundle all have one signature. */
function scheduleJoints(step: Step): void {
  const first = contactConstraints.count();
  let block = 0;
  for (let place = first, open = -1; place < step.firstGear; ) {
    const key = queue.key(first + queue.sorted(place));
    const signature = queue.signature(queue.sorted(place));
    if (key / KINDS !== open) {
      while (block <= key / (PALETTE * KINDS)) blocks.setJointBatch(block++, batches.count());
      startBatch(key / KINDS);
    }
    open = key / KINDS;
    addBundle(place, jointSize(signature));
    const end = open % PALETTE === OVERFLOW ? place + 1 : min(place + 4, step.firstGear);
    do place++;
    while (
      place < end &&
      queue.key(first + queue.sorted(place)) === key &&
      queue.signature(queue.sorted(place)) === signature
    );
  }
  while (block <= blocks.count()) blocks.setJointBatch(block++, batches.count());
}

/** Returns the bytes that the bundles need. A last row of `schedule` and of `batches` says where the others end. */
export function makeSchedule(step: Step): u64 {
  bytes = 0;
  schedule.setCount(0);
  batches.setCount(0);
  scheduleContacts();
  step.firstJoint = schedule.count();
  scheduleJoints(step);
  startBatch(0);
  addBundle(step.firstGear, 0);
  return bytes;
}
