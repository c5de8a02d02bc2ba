// Coulomb's law for a whole manifold. Each routine takes the most that its impulse may be.
import { choose } from "@trunnion/simd/lanes";
import { clamp4, shrinkage } from "@trunnion/simd/wide-numbers";
import { Contact, Friction } from "./contact";
import { Motion } from "./side";

/* @inline */ export function resistSliding(
  contact: Contact,
  friction: Friction,
  a: Motion,
  b: Motion,
  limit: v128,
  paired: bool,
): void {
  const slip = contact.slip(a, b, paired);
  const slipU = slip.dot(friction.u) - friction.surfaceU;
  const slipV = slip.dot(friction.v) - friction.surfaceV;
  const oldU = friction.impulseU;
  const oldV = friction.impulseV;
  const stuckU = oldU - friction.massUU * slipU - friction.massUV * slipV;
  const stuckV = oldV - friction.massUV * slipU - friction.massVV * slipV;
  // Cutting that impulse down to the disc would turn it towards the heavier direction, and a slider would veer.
  const sticks = stuckU * stuckU + stuckV * stuckV <= limit * limit;
  const slidingU = oldU - friction.slidingMass * slipU;
  const slidingV = oldV - friction.slidingMass * slipV;
  const shrink = shrinkage(slidingU * slidingU + slidingV * slidingV, limit);
  const u = choose(sticks, stuckU, slidingU * shrink);
  const v = choose(sticks, stuckV, slidingV * shrink);
  friction.impulseU = u;
  friction.impulseV = v;
  friction.totalU = friction.totalU + u;
  friction.totalV = friction.totalV + v;
  const change = friction.u * (u - oldU);
  change.addScaled(friction.v, v - oldV);
  contact.rub(a, b, change, paired);
}

/* @inline */ export function resistTwisting(
  contact: Contact,
  friction: Friction,
  a: Motion,
  b: Motion,
  limit: v128,
  paired: bool,
): void {
  const ofB = b.angular.dot(contact.normal);
  const twisting = paired ? ofB - a.angular.dot(contact.normal) : ofB;
  const old = friction.twistImpulse;
  const impulse = clamp4(old - friction.twistMass * twisting, limit);
  friction.twistImpulse = impulse;
  contact.wring(a, b, contact.normal * (impulse - old), paired);
}

/** It resists a spin about the normal too, which nothing else would stop for a ball. */
/* @inline */ export function resistRolling(contact: Contact, a: Motion, b: Motion, limit: v128, paired: bool): void {
  const extras = contact.extras;
  const rolling = paired ? b.angular - a.angular : b.angular;
  const impulse = extras.rollingImpulse - rolling * extras.rollingMass;
  impulse.scale(shrinkage(impulse.dot(impulse), limit));
  contact.wring(a, b, impulse - extras.rollingImpulse, paired);
  extras.rollingImpulse.copy(impulse);
}
