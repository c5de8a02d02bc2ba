// Coulomb's law for a whole manifold. Each routine takes the most that its impulse may be, and returns the change.
import { choose } from "@trunnion/simd/lanes";
import { clamp4, shrinkage } from "@trunnion/simd/wide-numbers";
import { Vec3 } from "@trunnion/simd/wide-vectors";
import { Contact, Friction, Trait } from "./contact";

/** The change is in world axes, and in kilograms. */
/* @inline */ export function resistSliding(
  contact: Contact,
  friction: Friction,
  tangent: Vec3,
  slip: Vec3,
  limit: v128,
): Vec3 {
  let slipU = slip.dot(contact.u);
  let slipV = slip.dot(tangent);
  if (contact.traits & Trait.conveying) {
    slipU = slipU - contact.rarities.surfaceU;
    slipV = slipV - contact.rarities.surfaceV;
  }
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
  return contact.u * ((u - oldU) * contact.unit) + tangent * ((v - oldV) * contact.unit);
}

/* @inline */ export function resistTwisting(friction: Friction, twisting: v128, limit: v128): v128 {
  const old = friction.twistImpulse;
  const impulse = clamp4(old - friction.twistMass * twisting, limit);
  friction.twistImpulse = impulse;
  return impulse - old;
}

/** It resists a spin about the normal too, which nothing else would stop for a ball. The change is in kilograms. */
/* @inline */ export function resistRolling(contact: Contact, spin: Vec3, load: v128): Vec3 {
  const rarities = contact.rarities;
  const impulse = rarities.rollingImpulse - spin * rarities.rollingMass;
  impulse.scale(shrinkage(impulse.dot(impulse), rarities.rollingArm * load));
  const change = (impulse - rarities.rollingImpulse) * contact.unit;
  rarities.rollingImpulse.copy(impulse);
  return change;
}
