// Restitution, by generalized reflections (Smith et al. 2012), before the soft passes can absorb the hit.
// A round takes only the points that are now closing fast, and solves them together for Newton's law. That may drive
// their bodies into others, which the next round takes. So a cradle passes its impulse on, and a break is symmetric.

import { choose, max4, splat } from "@trunnion/simd/lanes";
import { where, zero4 } from "@trunnion/simd/wide-numbers";
import { RESTITUTION_THRESHOLD } from "layout";
import { Body, bodyOf, loadVelocity } from "./bodies";
import { Contact, Trait } from "./contact";
import { resistSliding } from "./friction";
import { Step } from "./step";

/** A point bounces if it would close within this many substeps. The margin covers the part of the kick held back. */
const HORIZON: f32 = 1.25;

/** A round's sweeps end when no speed is off by more than this share of its rebound, or at the most. */
const TOLERANCE: f32 = 1e-4;
const MOST_SWEEPS: i32 = 16;

/** Loads the velocities that a bounce reflects. The rest of the kick waits in the bodies' displacements. */
function loadReflected(step: Step): void {
  const late = splat(1 - step.lead);
  for (let mover = 0, end = step.constrained; mover < end; mover++) {
    const body = bodyOf(mover);
    const linear = body.linear;
    const angular = body.angular;
    loadVelocity(body, mover);
    body.shift = (body.linear - linear) * late;
    body.turn = (body.angular - angular) * late;
    body.linear = body.linear - body.shift;
    body.angular = body.angular - body.turn;
    body.struck = 0;
  }
}

/** Adds the rest of the kick, and starts the contacts warm. */
function completeVelocities(step: Step): void {
  for (let mover = 0, end = step.constrained; mover < end; mover++) {
    const body = bodyOf(mover);
    body.linear = body.linear + body.shift + body.linearLedger;
    body.angular = body.angular + body.turn + body.angularLedger;
  }
}

/* @inline */ function wasStruck(contact: Contact, round: i32): bool {
  const field = offsetof<Body>("struck");
  return v128.any_true(
    i32x4.eq(i32x4.max_s(contact.a.gatherOne(field), contact.b.gatherOne(field)), i32x4.splat(round)),
  );
}

/** Sets the rebounds of a bundle's points, and returns whether any has one. */
function aim(step: Step, contact: Contact): bool {
  const paired = (contact.traits & Trait.paired) !== 0;
  const extras = contact.extras;
  const b = contact.b.velocity();
  const a = paired ? contact.a.velocity() : b;
  const parting = contact.parting(a, b, paired);
  let any = zero4();
  for (let k = 0; k < contact.pointCount; k++) {
    const point = contact.point(k);
    const approach = -(parting + point.turning(a, b, paired));
    const closes = v128.and(
      approach > splat(<f32>RESTITUTION_THRESHOLD),
      approach * step.h * splat(HORIZON) > point.gap,
    );
    const bounces = v128.and(closes, extras.restitution * point.mass > zero4());
    extras.rebounds.setComponent(k, choose(bounces, extras.restitution * approach, splat(-1)));
    extras.blows.setComponent(k, zero4());
    any = v128.or(any, bounces);
  }
  return v128.any_true(any);
}

/** One sweep of Gauss-Seidel over a bundle's impacts. Returns whether they were still off. */
function strike(contact: Contact): bool {
  const paired = (contact.traits & Trait.paired) !== 0;
  const extras = contact.extras;
  const b = contact.b.velocity();
  const a = paired ? contact.a.velocity() : b;
  const parting = contact.parting(a, b, paired);
  let total = zero4();
  let off = zero4();
  for (let k = 0; k < contact.pointCount; k++) {
    const point = contact.point(k);
    const rebound = extras.rebounds.component(k);
    const old = extras.blows.component(k);
    const speed = parting + contact.mobility * total + point.turning(a, b, paired);
    const blow = where(rebound > zero4(), max4(old + point.mass * (rebound - speed), zero4()));
    extras.blows.setComponent(k, blow);
    point.spin(a, b, blow - old, paired);
    total = total + (blow - old);
    off = v128.or(off, f32x4.abs(blow - old) > f32x4.abs(rebound) * point.mass * splat(TOLERANCE));
  }
  contact.part(a, b, total, paired);
  if (paired) contact.a.setVelocity(a);
  contact.b.setVelocity(b);
  return v128.any_true(off);
}

/** Applies the friction of a bundle's impacts, apart from the impulse that friction keeps, and marks the bodies. */
function conclude(contact: Contact, round: i32): void {
  const paired = (contact.traits & Trait.paired) !== 0;
  const friction = contact.friction;
  let blow = zero4();
  for (let k = 0; k < contact.pointCount; k++) blow = blow + contact.extras.blows.component(k);
  friction.totalNormal = friction.totalNormal + blow;

  const keptU = friction.impulseU;
  const keptV = friction.impulseV;
  friction.impulseU = zero4();
  friction.impulseV = zero4();
  const b = contact.b.velocity();
  const a = paired ? contact.a.velocity() : b;
  resistSliding(contact, friction, a, b, friction.coefficient * blow, paired);
  if (paired) contact.a.setVelocity(a);
  contact.b.setVelocity(b);
  friction.impulseU = keptU;
  friction.impulseV = keptV;

  const struck = i32x4.bitmask(blow > zero4());
  for (let lane = 0; lane < 4; lane++) {
    if (!(struck & (1 << lane))) continue;
    changetype<Body>(contact.a.targets.at(lane)).struck = round;
    changetype<Body>(contact.b.targets.at(lane)).struck = round;
  }
}

/** Links the bundles with an impact in this round, and returns the first. Only a body just struck can start one. */
function findImpacts(step: Step, round: i32): usize {
  let first: usize = 0;
  for (let at = step.contacts; at < step.joints; at += changetype<Contact>(at).size) {
    const contact = changetype<Contact>(at);
    step.reset();
    if (!(contact.traits & Trait.bouncy) || (round > 1 && !wasStruck(contact, round - 1)) || !aim(step, contact))
      continue;
    contact.nextImpact = first;
    first = at;
  }
  return first;
}

/** In place of `loadVelocities`, when some contact has restitution. */
export function resolveImpacts(step: Step): void {
  loadReflected(step);
  for (let round = 1; round <= step.impactRounds; round++) {
    const first = findImpacts(step, round);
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
  completeVelocities(step);
}
