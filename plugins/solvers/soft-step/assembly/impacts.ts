// Restitution, by generalized reflections (Smith et al. 2012), before the soft passes can absorb the hit.
// A round takes only the points that are now closing fast, and solves them together for Newton's law. That may drive
// their bodies into others, which the next round takes. So a cradle passes its impulse on, and a break is symmetric.

import { choose, max4, splat } from "@trunnion/simd/lanes";
import { temporary } from "@trunnion/simd/temporaries";
import { where, zero4 } from "@trunnion/simd/wide-numbers";
import { quat, Vec3 } from "@trunnion/simd/wide-vectors";
import { batches, blocks, marks, RESTITUTION_THRESHOLD } from "layout";
import { Body, bodyOf, kick } from "./bodies";
import { Contact, Trait } from "./contact";
import { resistSliding } from "./friction";
import { Motion, VELOCITY } from "./side";
import { Step } from "./step";

/** A point bounces if it would close within this many substeps. The margin covers the part of the kick held back. */
const HORIZON: f32 = 1.25;

/** A round's sweeps end when no speed is off by more than this share of its rebound, or at the most. */
const TOLERANCE: f32 = 1e-4;
const MOST_SWEEPS: i32 = 16;

/** Loads the velocities that a bounce reflects. The rest of the kick waits in the bodies' displacements. */
function loadReflected(step: Step, block: i32): void {
  const late = splat(1 - step.lead);
  for (let place = blocks.firstDynamic(block), end = blocks.firstMover(block + 1); place < end; place++) {
    const mover = marks.listed(place);
    const body = bodyOf(mover);
    const linear = body.linear;
    const angular = body.angular;
    kick(step, body, mover);
    body.shift = (body.linear - linear) * late;
    body.turn = (body.angular - angular) * late;
    body.linear = body.linear - body.shift;
    body.angular = body.angular - body.turn;
    body.struck = 0;
  }
}

/** Adds the rest of the kick, and starts the contacts warm. */
function completeVelocities(block: i32): void {
  for (let place = blocks.firstDynamic(block), end = blocks.firstMover(block + 1); place < end; place++) {
    const body = bodyOf(marks.listed(place));
    body.linear = body.linear + body.shift;
    body.angular = body.angular + body.turn;
    body.startWarm();
  }
}

/* @inline */ function wasStruck(contact: Contact, round: i32): bool {
  const field = offsetof<Body>("struck");
  return v128.any_true(
    i32x4.eq(i32x4.max_s(contact.a.gatherOne(field), contact.b.gatherOne(field)), i32x4.splat(round)),
  );
}

function measure(contact: Contact): Vec3 {
  return contact.relative(contact.a.velocity(), contact.b.velocity(), contact.v, true);
}

function apply(contact: Contact, wrench: Motion): void {
  contact.press(VELOCITY, contact.a.velocity(), contact.b.velocity(), wrench, true);
}

/** Sets the rebounds of a bundle's points, and returns whether any has one. */
function aim(step: Step, contact: Contact): bool {
  const rarities = contact.rarities;
  const relative = measure(contact);
  let any = zero4();
  for (let k = 0; k < contact.pointCount; k++) {
    const point = contact.point(k);
    const approach = -(contact.pointCount > 1 ? point.speed(relative) : relative.z);
    const closes = v128.and(
      approach > splat(<f32>RESTITUTION_THRESHOLD),
      approach * step.h * splat(HORIZON) > point.gap,
    );
    const bounces = v128.and(closes, rarities.restitution * point.mass > zero4());
    rarities.rebounds.setComponent(k, choose(bounces, rarities.restitution * approach, splat(-1)));
    rarities.blows.setComponent(k, zero4());
    any = v128.or(any, bounces);
  }
  return v128.any_true(any);
}

/** One sweep of Gauss-Seidel over a bundle's impacts. Returns whether they were still off. */
function strike(contact: Contact): bool {
  const rarities = contact.rarities;
  const relative = measure(contact);
  const changes = quat(zero4(), zero4(), zero4(), zero4());
  let off = zero4();
  for (let k = 0; k < contact.pointCount; k++) {
    const mass = contact.point(k).mass;
    const rebound = rarities.rebounds.component(k);
    const old = rarities.blows.component(k);
    const speed = contact.speedAt(k, relative, changes);
    const blow = where(rebound > zero4(), max4(old + mass * (rebound - speed), zero4()));
    rarities.blows.setComponent(k, blow);
    changes.setComponent(k, blow - old);
    off = v128.or(off, f32x4.abs(blow - old) > f32x4.abs(rebound) * mass * splat(TOLERANCE));
  }
  apply(contact, contact.wrench(contact.sum(changes), zero4(), contact.v, false));
  return v128.any_true(off);
}

/** Applies the friction of a bundle's impacts, apart from the impulse that friction keeps, and marks the bodies. */
function conclude(contact: Contact, round: i32): void {
  const friction = contact.friction;
  let blow = zero4();
  for (let k = 0; k < contact.pointCount; k++) blow = blow + contact.rarities.blows.component(k);
  friction.totalNormal = friction.totalNormal + blow;

  const keptU = friction.impulseU;
  const keptV = friction.impulseV;
  friction.impulseU = zero4();
  friction.impulseV = zero4();
  const slip = contact.slip(contact.a.velocity(), contact.b.velocity(), true);
  const rub = temporary<Motion>();
  rub.linear.copy(resistSliding(contact, friction, contact.v, slip, friction.coefficient * blow));
  rub.angular.clear();
  apply(contact, rub);
  friction.impulseU = keptU;
  friction.impulseV = keptV;

  const struck = i32x4.bitmask(blow > zero4());
  for (let lane = 0; lane < 4; lane++) {
    if (!(struck & (1 << lane))) continue;
    if (!(contact.traits & Trait.anchored)) changetype<Body>(contact.a.at(lane)).struck = round;
    changetype<Body>(contact.b.at(lane)).struck = round;
  }
}

/** Links the bundles with an impact in this round, and returns the first. Only a body just struck can start one. */
function findImpacts(step: Step, block: i32, round: i32): usize {
  let first: usize = 0;
  const end = batches.first(blocks.contactBatch(block + 1));
  for (let bundle = batches.first(blocks.contactBatch(block)); bundle < end; bundle++) {
    const contact = changetype<Contact>(step.bundle(bundle));
    step.reset();
    if (!(contact.traits & Trait.bouncy) || (round > 1 && !wasStruck(contact, round - 1)) || !aim(step, contact))
      continue;
    contact.nextImpact = first;
    first = changetype<usize>(contact);
  }
  return first;
}

/** In place of `kickBodies`, when some contact of the block has restitution. */
export function resolveImpacts(step: Step, block: i32): void {
  loadReflected(step, block);
  for (let round = 1; round <= step.impactRounds; round++) {
    const first = findImpacts(step, block, round);
    if (first === 0) break;
    for (let sweep = 0, off = true; off && sweep < MOST_SWEEPS; sweep++) {
      off = false;
      for (let at = first; at !== 0; at = changetype<Contact>(at).nextImpact) {
        step.reset();
        if (strike(changetype<Contact>(at))) off = true;
      }
    }
    for (let at = first; at !== 0; at = changetype<Contact>(at).nextImpact) {
      step.reset();
      conclude(changetype<Contact>(at), round);
    }
  }
  completeVelocities(block);
}
