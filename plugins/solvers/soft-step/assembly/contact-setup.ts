// Fills the bundles of contacts from the manifolds, and writes the loads back.

import { choose, max4, min4, splat } from "@trunnion/simd/lanes";
import { temporary } from "@trunnion/simd/temporaries";
import { HUGE, inverseOrZero, where, zero4 } from "@trunnion/simd/wide-numbers";
import { Records } from "@trunnion/simd/wide-records";
import { Quat, quat, Vec3 } from "@trunnion/simd/wide-vectors";
import { contactConstraints, LINEAR_SLOP, manifolds, queue, STICKING_SPEED } from "layout";
import { Body } from "./bodies";
import { contactLanes } from "./colouring";
import { Contact, contactSize, Trait } from "./contact";
import { Side, weigh } from "./side";
import { Step } from "./step";

/** Added to the diagonal of friction's matrix, as a share of its trace, so that a locked axis leaves it invertible. */
const REGULARISATION: f32 = 1e-6;

/* @inline */ function pointsAt(place: i32): i32 {
  return manifolds.pointCount(contactConstraints.manifold(queue.sorted(place)));
}

export function contactBytes(): u64 {
  let bytes: u64 = 0;
  for (let place = 0, count = contactConstraints.count(); place < count; place += contactLanes(place)) {
    bytes += contactSize(pointsAt(place));
  }
  return bytes;
}

/** Finds each lane's manifold and bodies, and the addresses of its arms. */
/* @inline */ function attach(
  step: Step,
  contact: Contact,
  place: i32,
  lanes: i32,
  armsA: Records,
  armsB: Records,
): void {
  const extras = contact.extras;
  const signs = temporary<Vec3>();
  let traits: u32 = 0;
  for (let lane = 0; lane < 4; lane++) {
    const constraint = queue.sorted(place + min(lane, lanes - 1));
    const manifold = contactConstraints.manifold(constraint);
    const first = contactConstraints.moverA(constraint);
    const second = contactConstraints.moverB(constraint);
    const swap = second >= step.constrained;
    const a = select(second, first, swap);
    contact.a.attach(step, lane, a);
    contact.b.attach(step, lane, select(first, second, swap));
    armsA.setAt(lane, select(manifolds.armBAt(manifold), manifolds.armAAt(manifold), swap));
    armsB.setAt(lane, select(manifolds.armAAt(manifold), manifolds.armBAt(manifold), swap));
    extras.rows.setAt(lane, manifolds.normalAt(manifold) - manifolds.normalAt(0));
    signs.setAt(lane, 0, select<f32>(-1, 1, swap));
    if (a < step.moving) traits |= Trait.paired;
    if (a >= step.constrained) traits |= Trait.anchored;
  }
  extras.sign = signs.x;
  contact.traits = traits;
}

/** Also puts the centre of friction amid the deepest points, with weights that let it glide as points come and go. */
/* @inline */ function preparePoints(
  contact: Contact,
  armsA: Records,
  armsB: Records,
  toImpulse: v128,
  paired: bool,
): void {
  const a = contact.a;
  const b = contact.b;
  const rows = contact.extras.rows;
  const normal = contact.normal;
  const count = contact.pointCount;
  const counts = rows.gatherOne(manifolds.pointCountAt(0));
  let deepest = splat(HUGE);
  for (let k = 0; k < count; k++) {
    const point = contact.point(k);
    const present = i32x4.gt_s(counts, i32x4.splat(k));
    point.gap = choose(present, rows.gatherOne(manifolds.separationAt(0) + k * sizeof<f32>()), splat(1));
    point.impulse = where(present, rows.gatherOne(manifolds.normalLoadAt(0) + k * sizeof<f32>()) * toImpulse);
    deepest = min4(deepest, point.gap);
  }

  const mobility = paired ? a.inverseMass + b.inverseMass : b.inverseMass;
  contact.mobility = mobility.timesEach(normal).dot(normal);
  a.arm.clear();
  b.arm.clear();
  let weights = zero4();
  const arm = temporary<Vec3>();
  const onFace = i32x4.gt_s(counts, i32x4.splat(2));
  const leanA = temporary<Vec3>();
  const leanB = temporary<Vec3>();
  if (count > 2) {
    a.gather(offsetof<Body>("lean"), leanA);
    b.gather(offsetof<Body>("lean"), leanB);
    leanA.keep(onFace);
    leanB.keep(onFace);
  }
  for (let k = 0; k < count; k++) {
    const point = contact.point(k);
    const present = i32x4.gt_s(counts, i32x4.splat(k));
    const weight = where(present, max4(splat(1) - (point.gap - deepest) * splat(<f32>(1 / LINEAR_SLOP)), zero4()));
    weights = weights + weight;
    let inverseMass = contact.mobility;
    if (paired) {
      armsA.gather(3 * k * sizeof<f32>(), arm);
      arm.keep(present);
      if (count > 2) arm.subtract(leanA.cross(arm));
      a.arm.addScaled(arm, weight);
      point.torqueA.copy(arm.cross(normal));
      point.spinA.copy(a.inverseInertia * point.torqueA);
      inverseMass = inverseMass + point.spinA.dot(point.torqueA);
    }
    armsB.gather(3 * k * sizeof<f32>(), arm);
    arm.keep(present);
    if (count > 2) arm.subtract(leanB.cross(arm));
    b.arm.addScaled(arm, weight);
    point.torqueB.copy(arm.cross(normal));
    point.spinB.copy(b.inverseInertia * point.torqueB);
    point.mass = where(present, inverseOrZero(inverseMass + point.spinB.dot(point.torqueB)));
    point.impulse = where(point.mass > zero4(), point.impulse);
  }
  const share = splat(1) / weights;
  a.arm.scale(share);
  b.arm.scale(share);
  const centre = b.arm.cross(normal);
  for (let k = 0; k < count; k++) {
    contact.point(k).lever = where(i32x4.gt_s(counts, i32x4.splat(1)), (contact.point(k).torqueB - centre).length());
  }
}

/** Adds how a side yields along the tangents, as uu, uv and vv, and about the normal. */
/* @inline */ function addMobility(contact: Contact, side: Side, sum: Quat): void {
  const u = contact.friction.u;
  const v = contact.friction.v;
  const torqueU = side.arm.cross(u);
  const torqueV = side.arm.cross(v);
  const spinU = side.inverseInertia * torqueU;
  const alongU = side.inverseMass.timesEach(u);
  sum.x = sum.x + alongU.dot(u) + spinU.dot(torqueU);
  sum.y = sum.y + alongU.dot(v) + spinU.dot(torqueV);
  sum.z = sum.z + side.inverseMass.timesEach(v).dot(v) + (side.inverseInertia * torqueV).dot(torqueV);
  if (contact.pointCount > 1) sum.w = sum.w + (side.inverseInertia * contact.normal).dot(contact.normal);
}

/* @inline */ function prepareFriction(contact: Contact, toImpulse: v128, paired: bool): void {
  const friction = contact.friction;
  const rows = contact.extras.rows;
  const sign = contact.extras.sign;
  friction.u.copy(contact.normal.perpendicular());
  friction.v.copy(contact.normal.cross(friction.u));

  const k = quat(zero4(), zero4(), zero4(), zero4());
  if (paired) addMobility(contact, contact.a, k);
  addMobility(contact, contact.b, k);
  const extra = (k.x + k.z) * splat(REGULARISATION);
  const inverseDeterminant = inverseOrZero((k.x + extra) * (k.z + extra) - k.y * k.y);
  friction.massUU = (k.z + extra) * inverseDeterminant;
  friction.massUV = -k.y * inverseDeterminant;
  friction.massVV = (k.x + extra) * inverseDeterminant;
  friction.slidingMass = inverseOrZero(max4(k.x, k.z) + f32x4.abs(k.y));
  friction.twistMass = inverseOrZero(k.w);

  const given = temporary<Vec3>();
  rows.gather(manifolds.frictionLoadAt(0), given);
  friction.impulseU = given.dot(friction.u) * toImpulse * sign;
  friction.impulseV = given.dot(friction.v) * toImpulse * sign;
  friction.twistImpulse = contact.pointCount > 1 ? rows.gatherOne(manifolds.twistLoadAt(0)) * toImpulse : zero4();
  friction.totalU = zero4();
  friction.totalV = zero4();
  friction.totalNormal = zero4();
  rows.gather(manifolds.surfaceVelocityAt(0), given);
  friction.surfaceU = given.dot(friction.u) * sign;
  friction.surfaceV = given.dot(friction.v) * sign;

  friction.coefficient = rows.gatherOne(manifolds.frictionAt(0));
  const holding = rows.gatherOne(manifolds.staticFrictionAt(0));
  if (v128.any_true(f32x4.ne(holding, friction.coefficient))) holdIfSlow(contact, holding, paired);
}

/** Takes the coefficient of static friction where the surfaces start the step without slip. */
function holdIfSlow(contact: Contact, coefficient: v128, paired: bool): void {
  const friction = contact.friction;
  const slip = contact.slip(contact.a.velocity(), contact.b.velocity(), paired);
  const u = slip.dot(friction.u) - friction.surfaceU;
  const v = slip.dot(friction.v) - friction.surfaceV;
  const slow = u * u + v * v < splat(<f32>(STICKING_SPEED * STICKING_SPEED));
  friction.coefficient = choose(slow, coefficient, friction.coefficient);
}

function prepareRolling(contact: Contact, toImpulse: v128, paired: bool): void {
  const extras = contact.extras;
  const mobility = paired ? contact.a.inverseInertia + contact.b.inverseInertia : contact.b.inverseInertia;
  contact.traits |= Trait.rolling;
  // One mass for every axis keeps the torque opposite to the spin.
  extras.rollingMass = inverseOrZero(mobility.eigenvalueBound());
  extras.rows.gather(manifolds.rollingLoadAt(0), extras.rollingImpulse);
  extras.rollingImpulse.scale(where(extras.rollingArm > zero4(), toImpulse * extras.sign));
}

/** Enters the impulses of the last step's end in the bodies' ledgers. */
/* @inline */ function startWarm(contact: Contact, paired: bool): void {
  const ledger = offsetof<Body>("linearLedger");
  const friction = contact.friction;
  const b = contact.b.motion(ledger);
  const a = paired ? contact.a.motion(ledger) : b;
  let total = zero4();
  for (let k = 0; k < contact.pointCount; k++) {
    const point = contact.point(k);
    point.spin(a, b, point.impulse, paired);
    total = total + point.impulse;
  }
  contact.part(a, b, total, paired);
  contact.rub(a, b, friction.u * friction.impulseU + friction.v * friction.impulseV, paired);
  if (contact.pointCount > 1) contact.wring(a, b, contact.normal * friction.twistImpulse, paired);
  if (contact.traits & Trait.rolling) contact.wring(a, b, contact.extras.rollingImpulse, paired);
  if (paired) contact.a.setMotion(ledger, a);
  contact.b.setMotion(ledger, b);
}

/** Returns where the bundles end. */
export function prepareContacts(step: Step, begin: usize): usize {
  let at = begin;
  step.bouncyCount = 0;
  for (let place = 0, count = contactConstraints.count(); place < count; ) {
    const lanes = contactLanes(place);
    const contact = changetype<Contact>(at);
    step.reset();
    const armsA = temporary<Records>();
    const armsB = temporary<Records>();
    contact.pointCount = pointsAt(place);
    attach(step, contact, place, lanes, armsA, armsB);

    const extras = contact.extras;
    const paired = (contact.traits & Trait.paired) !== 0;
    extras.unit = weigh(contact.a, contact.b, paired);
    const toImpulse = step.h / extras.unit;
    extras.rows.gather(manifolds.normalAt(0), contact.normal);
    contact.normal.scale(extras.sign);
    preparePoints(contact, armsA, armsB, toImpulse, paired);
    prepareFriction(contact, toImpulse, paired);
    extras.rollingArm = extras.rows.gatherOne(manifolds.rollingArmAt(0));
    if (v128.any_true(extras.rollingArm > zero4())) prepareRolling(contact, toImpulse, paired);
    extras.restitution = extras.rows.gatherOne(manifolds.restitutionAt(0));
    if (v128.any_true(extras.restitution > zero4())) {
      contact.traits |= Trait.bouncy;
      step.bouncyCount++;
    }
    startWarm(contact, paired);
    place += lanes;
    at += contact.size;
  }
  return at;
}

export function reportContacts(step: Step, begin: usize, end: usize): void {
  for (let at = begin; at < end; at += changetype<Contact>(at).size) {
    const contact = changetype<Contact>(at);
    const friction = contact.friction;
    const extras = contact.extras;
    const rows = extras.rows;
    const toForce = extras.unit * step.rate;
    step.reset();

    const loads = quat(zero4(), zero4(), zero4(), zero4());
    for (let k = 0; k < contact.pointCount; k++) loads.setComponent(k, contact.point(k).impulse * toForce);
    rows.scatterFour(manifolds.normalLoadAt(0), loads);

    loads.clear();
    loads.w = zero4();
    if (contact.traits & Trait.rolling) loads.addScaled(extras.rollingImpulse, toForce * extras.sign);
    rows.scatterFour(manifolds.rollingLoadAt(0), loads);

    rows.scatterThree(
      manifolds.frictionLoadAt(0),
      (friction.u * friction.impulseU + friction.v * friction.impulseV) * (toForce * extras.sign),
    );
    rows.scatterOne(manifolds.twistLoadAt(0), friction.twistImpulse * toForce);
    const impulse = contact.normal * friction.totalNormal;
    impulse.addScaled(friction.u, friction.totalU);
    impulse.addScaled(friction.v, friction.totalV);
    rows.scatterThree(manifolds.impulseAt(0), impulse * (extras.unit * extras.sign));
  }
}
