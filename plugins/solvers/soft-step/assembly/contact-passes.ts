// The two passes over the contacts in a substep. Each is compiled twice, as half of the work falls away against a
// body at rest. The points of a manifold are solved in turn, and the sum of their impulses is applied once.
//
// Both passes sweep the points forwards and then backwards (symmetric Gauss-Seidel). A single sweep turns a lean about
// one axis into a push about the other, which stirs columns into a lasting whirl.

import { choose, max4 } from "@trunnion/simd/lanes";
import { zero4 } from "@trunnion/simd/wide-numbers";
import { Quat, quat, Vec3, vec3 } from "@trunnion/simd/wide-vectors";
import { Contact, Point, Trait } from "./contact";
import { reportContact } from "./contact-report";
import { resistRolling, resistSliding, resistTwisting } from "./friction";
import { VELOCITY } from "./side";
import { ContactSoftness, Step } from "./step";

/**
 * Solves a point again after those that follow it. From the way forwards, `wishes` has each impulse before its clamp, and
 * `gains` how much that falls with the point's speed.
 */
/* @inline */ function solveAgain(contact: Contact, k: i32, changes: Quat, wishes: Quat, gains: Quat): void {
  const point = contact.point(k);
  const impulse = max4(wishes.component(k) - gains.component(k) * contact.laterSpeedAt(k, changes), zero4());
  changes.setComponent(k, changes.component(k) + (impulse - point.impulse));
  point.impulse = impulse;
}

/* @inline */ function pushPoint(
  step: Step,
  contact: Contact,
  softness: ContactSoftness,
  k: i32,
  relative: Vec3,
  changes: Quat,
  wishes: Quat,
  gains: Quat,
): void {
  const point = contact.point(k);
  const gap = point.gap;
  const old = point.impulse;
  // An open gap may close within this substep, and no further. An overlap is a spring.
  const deep = point.mass * (softness.restingGap - gap) > old * contact.give;
  const pushOut = gap * choose(deep, softness.deep.bias, softness.bias);
  const bias = max4(max4(gap * step.rate, pushOut), step.fastestPush);
  const scale = choose(gap > zero4(), step.one, choose(deep, softness.deep.scale, softness.scale));
  const wish = scale * (old - point.mass * (bias + contact.speedAt(k, relative, changes)));
  const impulse = max4(wish, zero4());
  point.impulse = impulse;
  changes.setComponent(k, impulse - old);
  if (k > 2) return;
  wishes.setComponent(k, wish);
  gains.setComponent(k, scale * point.mass);
}

/* @inline */ function push(step: Step, contact: Contact, paired: bool): void {
  const softness = step.contactSoftness((contact.traits & Trait.anchored) !== 0);
  const b = contact.b.velocity();
  const a = paired ? contact.a.velocity() : b;
  const v = contact.v;
  const relative = contact.relative(a, b, v, paired);
  const changes = quat(zero4(), zero4(), zero4(), zero4());
  const count = contact.pointCount;
  const wishes = quat(zero4(), zero4(), zero4(), zero4());
  const gains = quat(zero4(), zero4(), zero4(), zero4());
  pushPoint(step, contact, softness, 0, relative, changes, wishes, gains);
  if (count > 1) {
    pushPoint(step, contact, softness, 1, relative, changes, wishes, gains);
    if (count > 2) {
      pushPoint(step, contact, softness, 2, relative, changes, wishes, gains);
      if (count > 3) {
        pushPoint(step, contact, softness, 3, relative, changes, wishes, gains);
        solveAgain(contact, 2, changes, wishes, gains);
      }
      solveAgain(contact, 1, changes, wishes, gains);
    }
    solveAgain(contact, 0, changes, wishes, gains);
  }
  contact.press(VELOCITY, a, b, contact.wrench(contact.sum(changes), zero4(), v, false), paired);
}

/* @inline */ function relaxPoint(
  step: Step,
  contact: Contact,
  k: i32,
  moved: Vec3,
  relative: Vec3,
  changes: Quat,
  wishes: Quat,
  gains: Quat,
): void {
  const point = contact.point(k);
  const several = k > 0 || contact.pointCount > 1;
  const gap = point.gap + (several ? point.speed(moved) : moved.z);
  const old = point.impulse;
  point.gap = gap;
  let mass = point.mass;
  // A point that may bounce in the next substep must not be slowed before it.
  if (contact.traits & Trait.bouncy) {
    mass = v128.andnot(mass, v128.and(contact.rarities.restitution * gap > zero4(), old <= zero4()));
  }
  const speed = max4(gap, zero4()) * step.rate + contact.speedAt(k, relative, changes);
  const wish = old - mass * speed;
  const impulse = max4(wish, zero4());
  point.impulse = impulse;
  changes.setComponent(k, impulse - old);
  if (k > 2) return;
  wishes.setComponent(k, wish);
  gains.setComponent(k, mass);
}

/**
 * Ends a manifold of two points on its second again. The ends of a rod fight each other, and after one sweep a rod that
 * lands flat rebounds with a twentieth of its speed.
 */
/* @inline */ function relaxPair(contact: Contact, changes: Quat, wishes: Quat, gains: Quat): void {
  const second = contact.point(1);
  const before = changes.x;
  solveAgain(contact, 0, changes, wishes, gains);
  const impulse = max4(wishes.y - gains.y * second.coupling(0) * (changes.x - before), zero4());
  changes.y = changes.y + (impulse - second.impulse);
  second.impulse = impulse;
}

/** Adds a point's impulse, and its moment about the normal at unit friction, to the first two numbers of `loads`. */
/* @inline */ function addLoad(point: Point, loads: Vec3): void {
  loads.x = loads.x + point.impulse;
  loads.y = loads.y + point.impulse * f32x4.sqrt(point.u * point.u + point.v * point.v);
}

/** Friction acts in this pass only: acting on the velocity that pushes an overlap out, it would topple stacks. */
/* @inline */ function relax(step: Step, contact: Contact, paired: bool): void {
  const v = contact.v;
  const movedB = contact.b.displacement();
  const moved = contact.relative(paired ? contact.a.displacement() : movedB, movedB, v, paired);
  const b = contact.b.velocity();
  const a = paired ? contact.a.velocity() : b;
  const relative = contact.relative(a, b, v, paired);
  const changes = quat(zero4(), zero4(), zero4(), zero4());
  const loads = vec3(zero4(), zero4(), zero4());
  const wishes = quat(zero4(), zero4(), zero4(), zero4());
  const gains = quat(zero4(), zero4(), zero4(), zero4());
  const count = contact.pointCount;
  const friction = contact.friction;
  let twist = zero4();
  relaxPoint(step, contact, 0, moved, relative, changes, wishes, gains);
  if (count > 1) {
    relaxPoint(step, contact, 1, moved, relative, changes, wishes, gains);
    if (count > 2) {
      relaxPoint(step, contact, 2, moved, relative, changes, wishes, gains);
      if (count > 3) {
        relaxPoint(step, contact, 3, moved, relative, changes, wishes, gains);
        solveAgain(contact, 2, changes, wishes, gains);
      }
      solveAgain(contact, 1, changes, wishes, gains);
      solveAgain(contact, 0, changes, wishes, gains);
    } else relaxPair(contact, changes, wishes, gains);
    addLoad(contact.point(0), loads);
    addLoad(contact.point(1), loads);
    if (count > 2) addLoad(contact.point(2), loads);
    if (count > 3) addLoad(contact.point(3), loads);
    twist = resistTwisting(friction, b.spinAgainst(a, paired).dot(contact.normal), friction.coefficient * loads.y);
  } else {
    loads.x = contact.point(0).impulse;
  }
  friction.totalNormal = friction.totalNormal + loads.x;

  const wrench = contact.wrench(contact.sum(changes), twist, v, true);
  const ofB = contact.mobilityOf(contact.b);
  ofB.pushAndTurn(b, contact.armB, wrench);
  const ofA = paired ? contact.mobilityOf(contact.a) : ofB;
  if (paired) ofA.pullAndTurn(a, contact.armA, wrench);
  if (contact.traits & Trait.rolling) {
    const moment = resistRolling(contact, b.spinAgainst(a, paired), loads.x);
    b.angular.add(ofB.inverseInertia * moment);
    if (paired) a.angular.subtract(ofA.inverseInertia * moment);
  }
  const rub = resistSliding(contact, friction, v, contact.slip(a, b, paired), friction.coefficient * loads.x);
  ofB.push(b, contact.armB, rub);
  contact.b.setMotion(VELOCITY, b);
  if (!paired || contact.traits & Trait.anchored) return;
  ofA.pull(a, contact.armA, rub);
  contact.a.setMotion(VELOCITY, a);
}

export function pushContacts(step: Step, begin: i32, end: i32): void {
  for (let bundle = begin; bundle < end; bundle++) {
    const contact = changetype<Contact>(step.bundle(bundle));
    if (contact.traits & Trait.paired) push(step, contact, true);
    else push(step, contact, false);
  }
}

/** In the `last` substep it also writes the manifolds' loads, while their bundle is in the cache. */
export function relaxContacts(step: Step, begin: i32, end: i32, last: bool): void {
  for (let bundle = begin; bundle < end; bundle++) {
    const contact = changetype<Contact>(step.bundle(bundle));
    if (contact.traits & Trait.paired) relax(step, contact, true);
    else relax(step, contact, false);
    if (last) reportContact(step, contact);
  }
}
