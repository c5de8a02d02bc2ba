// The two passes over the contacts in a substep. Each is compiled twice, as half of the work falls away against a
// body at rest. Within a manifold the linear speed is one number, and the linear impulse is applied once.

import { choose, max4, splat } from "@trunnion/simd/lanes";
import { zero4 } from "@trunnion/simd/wide-numbers";
import { PUSH_OUT_SPEED } from "layout";
import { Contact, Trait } from "./contact";
import { resistRolling, resistSliding, resistTwisting } from "./friction";
import { Step } from "./step";

/* @inline */ function push(step: Step, contact: Contact, paired: bool): void {
  const softness = contact.traits & Trait.anchored ? step.anchorSoftness : step.pairSoftness;
  const b = contact.b.velocity();
  const a = paired ? contact.a.velocity() : b;
  const parting = contact.parting(a, b, paired);
  let total = zero4();
  for (let k = 0, count = contact.pointCount; k < count; k++) {
    const point = contact.point(k);
    const gap = point.gap;
    // An open gap may close within this substep, and no further. An overlap is a spring.
    const bias = max4(max4(gap * step.rate, gap * softness.bias), splat(<f32>-PUSH_OUT_SPEED));
    const scale = choose(gap > zero4(), splat(1), softness.scale);
    const speed = parting + bias + contact.mobility * total + point.turning(a, b, paired);
    const impulse = max4(scale * (point.impulse - point.mass * speed), zero4());
    const change = impulse - point.impulse;
    point.impulse = impulse;
    point.spin(a, b, change, paired);
    total = total + change;
  }
  contact.part(a, b, total, paired);
  if (paired) contact.a.setVelocity(a);
  contact.b.setVelocity(b);
}

/** Friction acts in this pass only: acting on the velocity that pushes an overlap out, it would topple stacks. */
/* @inline */ function relax(step: Step, contact: Contact, paired: bool): void {
  const movedB = contact.b.displacement();
  const movedA = paired ? contact.a.displacement() : movedB;
  const opened = contact.parting(movedA, movedB, paired);
  const b = contact.b.velocity();
  const a = paired ? contact.a.velocity() : b;
  const parting = contact.parting(a, b, paired);
  const bouncy = contact.traits & Trait.bouncy ? contact.extras.restitution > zero4() : zero4();
  const count = contact.pointCount;
  let total = zero4();
  let load = zero4();
  let twistLoad = zero4();
  for (let k = 0; k < count; k++) {
    const point = contact.point(k);
    const gap = point.gap + opened + point.turning(movedA, movedB, paired);
    point.gap = gap;
    const speed = parting + max4(gap, zero4()) * step.rate + contact.mobility * total + point.turning(a, b, paired);
    // A point that may bounce in the next substep must not be slowed before it.
    const waiting = v128.and(bouncy, v128.and(gap > zero4(), point.impulse <= zero4()));
    const impulse = max4(point.impulse - v128.andnot(point.mass, waiting) * speed, zero4());
    const change = impulse - point.impulse;
    point.impulse = impulse;
    point.spin(a, b, change, paired);
    total = total + change;
    load = load + impulse;
    twistLoad = twistLoad + impulse * point.lever;
  }
  contact.part(a, b, total, paired);

  const friction = contact.friction;
  friction.totalNormal = friction.totalNormal + load;
  if (count > 1) resistTwisting(contact, friction, a, b, friction.coefficient * twistLoad, paired);
  if (contact.traits & Trait.rolling) resistRolling(contact, a, b, contact.extras.rollingArm * load, paired);
  resistSliding(contact, friction, a, b, friction.coefficient * load, paired);
  if (paired) contact.a.setVelocity(a);
  contact.b.setVelocity(b);
}

export function pushContacts(step: Step, begin: usize, end: usize): void {
  for (let at = begin; at < end; at += changetype<Contact>(at).size) {
    const contact = changetype<Contact>(at);
    step.reset();
    if (contact.traits & Trait.paired) push(step, contact, true);
    else push(step, contact, false);
  }
}

export function relaxContacts(step: Step, begin: usize, end: usize): void {
  for (let at = begin; at < end; at += changetype<Contact>(at).size) {
    const contact = changetype<Contact>(at);
    step.reset();
    if (contact.traits & Trait.paired) relax(step, contact, true);
    else relax(step, contact, false);
  }
}
