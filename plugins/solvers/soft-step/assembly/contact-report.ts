// Writes a bundle's loads, and the impulses of the step, back to its manifolds.
import { zero4 } from "@trunnion/simd/wide-numbers";
import { quat } from "@trunnion/simd/wide-vectors";
import { manifolds } from "layout";
import { Contact, Trait } from "./contact";
import { Step } from "./step";

export function reportContact(step: Step, contact: Contact): void {
  const friction = contact.friction;
  const rarities = contact.rarities;
  const rows = rarities.rows.held();
  const toForce = contact.unit * step.rate;
  const count = contact.pointCount;
  const loads = quat(contact.point(0).impulse * toForce, zero4(), zero4(), zero4());
  if (count > 1) loads.y = contact.point(1).impulse * toForce;
  if (count > 2) loads.z = contact.point(2).impulse * toForce;
  if (count > 3) loads.w = contact.point(3).impulse * toForce;
  rows.scatterFour(manifolds.normalLoadAt(0), loads);

  if (contact.traits & Trait.rolling) {
    loads.copy(rarities.rollingImpulse * (toForce * rarities.sign));
    loads.w = zero4();
    rows.scatterFour(manifolds.rollingLoadAt(0), loads);
  }

  // In a manifold the twist follows the force of friction.
  const v = contact.v;
  loads.copy((contact.u * friction.impulseU + v * friction.impulseV) * (toForce * rarities.sign));
  loads.w = friction.twistImpulse * toForce;
  rows.scatterFour(manifolds.frictionLoadAt(0), loads);
  const impulse = contact.normal * friction.totalNormal + contact.u * friction.totalU + v * friction.totalV;
  rows.scatterThree(manifolds.impulseAt(0), impulse * (contact.unit * rarities.sign));
}
