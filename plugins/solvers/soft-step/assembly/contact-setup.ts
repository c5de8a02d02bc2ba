// Fills the bundles of contacts from the manifolds.

import { choose, max4, min4, splat } from "@trunnion/simd/lanes";
import { temporary } from "@trunnion/simd/temporaries";
import { Sym3 } from "@trunnion/simd/wide-matrices";
import { inverseOrZero, where, zero4 } from "@trunnion/simd/wide-numbers";
import { Records } from "@trunnion/simd/wide-records";
import { Quat, quat, Vec3, vec3 } from "@trunnion/simd/wide-vectors";
import { blocks, contactConstraints, LINEAR_SLOP, manifolds, queue, STICKING_SPEED, schedule } from "layout";
import { Body, bodyOf } from "./bodies";
import { Contact, Trait } from "./contact";
import { Lanes, Mobility, unitOf } from "./side";
import { ContactSoftness, Step } from "./step";

/** Added to the diagonal of friction's matrix, as a share of its trace, so that a locked axis leaves it invertible. */
const REGULARISATION: f32 = 1e-6;

/* @inline */ const VECTOR_BYTES: usize = 3 * sizeof<f32>();

/** How the two bodies together yield at the centre of a manifold, in its axes: u, v and the normal. */
@unmanaged
class Response extends Sym3 {
  /** The rest of the matrix that takes a `Contact.sum` to a `Contact.relative`. */
  tiltUU: v128;
  tiltUV: v128;
  tiltVV: v128;
  tiltU: v128;
  tiltV: v128;
  twist: v128;

  @inline add(contact: Contact, v: Vec3, side: Mobility, worldArm: Vec3): void {
    const u = contact.u;
    const n = contact.normal;
    const arm = vec3(worldArm.dot(u), worldArm.dot(v), worldArm.dot(n));
    const alongU = side.inverseInertia * u;
    const alongV = side.inverseInertia * v;
    const turning = temporary<Sym3>();
    const uu = alongU.dot(u);
    const vv = alongV.dot(v);
    turning.set(uu, vv, (side.inverseInertia * n).dot(n), alongU.dot(v), alongU.dot(n), alongV.dot(n));
    const point = turning.atArm(arm);
    this.xx = this.xx + point.xx;
    this.xy = this.xy + point.xy;
    this.yy = this.yy + point.yy;
    this.zz = this.zz + point.zz;
    this.tiltUU = this.tiltUU + uu;
    this.tiltUV = this.tiltUV + turning.xy;
    this.tiltVV = this.tiltVV + vv;
    this.tiltU = this.tiltU + uu * arm.y - turning.xy * arm.x;
    this.tiltV = this.tiltV + turning.xy * arm.y - vv * arm.x;
    this.twist = this.twist + turning.zz;
  }
}

/** Finds one lane's manifold and bodies, and the addresses of its arms. Returns its traits. */
/* @inline */ function attach(
  step: Step,
  contact: Contact,
  lane: i32,
  place: i32,
  armsA: Records,
  armsB: Records,
): u32 {
  const constraint = queue.sorted(place);
  const manifold = contactConstraints.manifold(constraint);
  const first = contactConstraints.moverA(constraint);
  const second = contactConstraints.moverB(constraint);
  const swap = second >= step.constrained;
  const a = select(second, first, swap);
  const bodyA = bodyOf(a);
  const bodyB = bodyOf(select(first, second, swap));
  contact.a.setAt(lane, changetype<usize>(bodyA));
  contact.b.setAt(lane, changetype<usize>(bodyB));
  armsA.setAt(lane, select(manifolds.armBAt(manifold), manifolds.armAAt(manifold), swap));
  armsB.setAt(lane, select(manifolds.armAAt(manifold), manifolds.armBAt(manifold), swap));
  contact.rarities.rows.setAt(lane, manifolds.normalAt(manifold) - manifolds.normalAt(0));
  return (
    (u32(a < step.moving) * Trait.paired) |
    (u32(a >= step.constrained) * Trait.anchored) |
    (u32(bodyA.locked | bodyB.locked) * Trait.locked)
  );
}

/** Where the lanes have point `k`. */
/* @inline */ function having(counts: v128, k: i32): v128 {
  return i32x4.gt_s(counts, i32x4.splat(k));
}

/* @inline */ function mostOf(counts: v128): i32 {
  const halves = i32x4.max_s(counts, v128.shuffle<i32>(counts, counts, 2, 3, 0, 1));
  return max(i32x4.extract_lane(halves, 0), i32x4.extract_lane(halves, 1));
}

/** Finds point `k` from the first one, along the tangents, and adds it with its weight to `centre`. */
/* @inline */ function locate(
  contact: Contact,
  k: i32,
  arms: Records,
  v: Vec3,
  present: v128,
  weight: v128,
  centre: Vec3,
): void {
  const offset = temporary<Vec3>();
  arms.gather(<usize>k * VECTOR_BYTES, offset);
  offset.subtract(contact.armB);
  offset.keep(present);
  contact.point(k).u = offset.dot(contact.u);
  contact.point(k).v = offset.dot(v);
  centre.addScaled(offset, weight);
}

/* @inline */ function recentre(contact: Contact, k: i32, present: v128, u: v128, v: v128): void {
  const point = contact.point(k);
  point.u = where(present, point.u - u);
  point.v = where(present, point.v - v);
}

/** Moves the arms from the first point to amid the deepest, with weights that let them glide as points come and go. */
/* @inline */ function centreArms(contact: Contact, arms: Records, v: Vec3, counts: v128, gaps: Quat): void {
  const count = contact.pointCount;
  const reach = min4(min4(gaps.x, gaps.y), min4(gaps.z, gaps.w)) + splat(<f32>LINEAR_SLOP);
  const weights = quat(
    max4(reach - gaps.x, zero4()),
    where(having(counts, 1), max4(reach - gaps.y, zero4())),
    where(having(counts, 2), max4(reach - gaps.z, zero4())),
    where(having(counts, 3), max4(reach - gaps.w, zero4())),
  );
  const centre = vec3(zero4(), zero4(), zero4());
  locate(contact, 1, arms, v, having(counts, 1), weights.y, centre);
  if (count > 2) locate(contact, 2, arms, v, having(counts, 2), weights.z, centre);
  if (count > 3) locate(contact, 3, arms, v, having(counts, 3), weights.w, centre);
  centre.scale(inverseOrZero(weights.x + weights.y + weights.z + weights.w));
  contact.armA.add(centre);
  contact.armB.add(centre);
  const centreU = centre.dot(contact.u);
  const centreV = centre.dot(v);
  contact.point(0).u = -centreU;
  contact.point(0).v = -centreV;
  recentre(contact, 1, having(counts, 1), centreU, centreV);
  if (count > 2) recentre(contact, 2, having(counts, 2), centreU, centreV);
  if (count > 3) recentre(contact, 3, having(counts, 3), centreU, centreV);
}

/** See `measureLeans`. */
/* @inline */ function unlean(side: Lanes, arm: Vec3, onFace: v128): void {
  const lean = temporary<Vec3>();
  side.gather(offsetof<Body>("lean"), lean);
  lean.keep(onFace);
  arm.subtract(lean.cross(arm));
}

/** Sets the mass and the couplings of point `k`, and starts it with its load. */
/* @inline */ function preparePoint(
  contact: Contact,
  k: i32,
  response: Response,
  counts: v128,
  gaps: Quat,
  impulses: Quat,
): void {
  const point = contact.point(k);
  let inverseMass = response.zz;
  if (k > 0 || contact.pointCount > 1) {
    const relative = vec3(
      response.tiltU + response.tiltUU * point.v - response.tiltUV * point.u,
      response.tiltV + response.tiltUV * point.v - response.tiltVV * point.u,
      response.zz + response.tiltU * point.v - response.tiltV * point.u,
    );
    inverseMass = point.speed(relative);
    if (k > 0) point.setCoupling(0, contact.point(0).speed(relative));
    if (k > 1) point.setCoupling(1, contact.point(1).speed(relative));
    if (k > 2) point.setCoupling(2, contact.point(2).speed(relative));
  }
  const mass = where(having(counts, k), inverseOrZero(inverseMass));
  impulses.setComponent(k, where(mass > zero4(), impulses.component(k)));
  point.gap = gaps.component(k);
  point.mass = mass;
  point.impulse = impulses.component(k);
}

/* @inline */ function prepareFriction(contact: Contact, v: Vec3, response: Response, toImpulse: v128): void {
  const friction = contact.friction;
  const rarities = contact.rarities;
  const extra = (response.xx + response.yy) * splat(REGULARISATION);
  const inverseDeterminant = inverseOrZero((response.xx + extra) * (response.yy + extra) - response.xy * response.xy);
  friction.massUU = (response.yy + extra) * inverseDeterminant;
  friction.massUV = -response.xy * inverseDeterminant;
  friction.massVV = (response.xx + extra) * inverseDeterminant;
  friction.slidingMass = inverseOrZero(max4(response.xx, response.yy) + f32x4.abs(response.xy));
  friction.twistMass = inverseOrZero(response.twist);

  // In a manifold the twist follows the force of friction.
  const given = temporary<Quat>();
  rarities.rows.gatherFour(manifolds.frictionLoadAt(0), given);
  friction.impulseU = given.dot(contact.u) * toImpulse * rarities.sign;
  friction.impulseV = given.dot(v) * toImpulse * rarities.sign;
  friction.twistImpulse = contact.pointCount > 1 ? given.w * toImpulse : zero4();
  friction.totalU = zero4();
  friction.totalV = zero4();
  friction.totalNormal = zero4();

  rarities.rows.gather(manifolds.surfaceVelocityAt(0), given);
  if (v128.any_true(given.dot(given) > zero4())) {
    contact.traits |= Trait.conveying;
    rarities.surfaceU = given.dot(contact.u) * rarities.sign;
    rarities.surfaceV = given.dot(v) * rarities.sign;
  }

  // The four numbers of the material follow each other.
  rarities.rows.gatherFour(manifolds.frictionAt(0), given);
  friction.coefficient = given.x;
  if (v128.any_true(f32x4.ne(given.y, given.x))) holdIfSlow(contact, given.y);
  if (v128.any_true(given.z > zero4())) {
    contact.traits |= Trait.bouncy;
    rarities.restitution = given.z;
  }
  if (v128.any_true(given.w > zero4())) prepareRolling(contact, given.w, toImpulse);
}

/** Takes the coefficient of static friction where the surfaces start the step without slip. */
function holdIfSlow(contact: Contact, coefficient: v128): void {
  const slip = contact.slip(contact.a.velocity(), contact.b.velocity(), true);
  const conveying = contact.traits & Trait.conveying;
  const u = slip.dot(contact.u) - (conveying ? contact.rarities.surfaceU : zero4());
  const v = slip.dot(contact.v) - (conveying ? contact.rarities.surfaceV : zero4());
  const slow = u * u + v * v < splat(<f32>(STICKING_SPEED * STICKING_SPEED));
  contact.friction.coefficient = choose(slow, coefficient, contact.friction.coefficient);
}

function prepareRolling(contact: Contact, arm: v128, toImpulse: v128): void {
  const rarities = contact.rarities;
  const mobility = contact.a.mobility(false).inverseInertia + contact.b.mobility(false).inverseInertia;
  contact.traits |= Trait.rolling;
  rarities.rollingArm = arm;
  // One mass for every axis keeps the torque opposite to the spin.
  rarities.rollingMass = inverseOrZero(mobility.eigenvalueBound() * contact.unit);
  rarities.rows.gather(manifolds.rollingLoadAt(0), rarities.rollingImpulse);
  rarities.rollingImpulse.scale(where(arm > zero4(), toImpulse * rarities.sign));
}

/** Enters the impulses of the last step's end in the bodies' ledgers. */
/* @inline */ function startWarm(contact: Contact, v: Vec3, impulses: Quat): void {
  const ledger = offsetof<Body>("linearLedger");
  const friction = contact.friction;
  const wrench = contact.wrench(contact.sum(impulses), friction.twistImpulse, v, true);
  wrench.linear.addScaled(contact.u, friction.impulseU * contact.unit);
  wrench.linear.addScaled(v, friction.impulseV * contact.unit);
  if (contact.traits & Trait.rolling) wrench.angular.addScaled(contact.rarities.rollingImpulse, contact.unit);
  contact.press(ledger, contact.a.motion(ledger), contact.b.motion(ledger), wrench, true);
}

/**
 * The sweeps take long to carry a load from a heavy body through a light one, and a push that comes sooner rocks both for
 * good. So between unlike masses, an overlap is at rest up to twice what its load explains. Between like ones that would
 * let tall columns sway further.
 */
/* @inline */ function giveOf(softness: ContactSoftness, a: Mobility, b: Mobility): v128 {
  const ofA = a.x + a.y + a.z;
  const ofB = b.x + b.y + b.z;
  return (softness.sag + softness.sag) * f32x4.abs(ofA - ofB) * inverseOrZero(ofA + ofB);
}

/** Also sets the bundle's `unit` and `give`. */
/* @inline */ function responseOf(step: Step, contact: Contact, v: Vec3): Response {
  const a = contact.mobilityOf(contact.a);
  const b = contact.mobilityOf(contact.b);
  const unit = unitOf(a, b);
  contact.unit = unit;
  contact.give = giveOf(step.contactSoftness((contact.traits & Trait.anchored) !== 0), a, b);
  const response = temporary<Response>();
  const linear = (a.inverseMass + b.inverseMass) * unit;
  const alongU = linear.timesEach(contact.u);
  response.xx = alongU.dot(contact.u);
  response.xy = alongU.dot(v);
  response.yy = linear.timesEach(v).dot(v);
  response.zz = linear.timesEach(contact.normal).dot(contact.normal);
  response.tiltUU = response.tiltUV = response.tiltVV = response.tiltU = response.tiltV = response.twist = zero4();
  b.inverseInertia.scale(unit);
  response.add(contact, v, b, contact.armB);
  if (!(contact.traits & Trait.anchored)) {
    a.inverseInertia.scale(unit);
    response.add(contact, v, a, contact.armA);
  }
  return response;
}

/** Fills bundles of one colour, and starts them warm. */
export function prepareContacts(step: Step, begin: i32, end: i32, block: i32): void {
  for (let bundle = begin; bundle < end; bundle++) {
    const contact = changetype<Contact>(step.bundle(bundle));
    const first = schedule.place(bundle);
    const last = schedule.place(bundle + 1) - 1;
    const armsA = temporary<Records>();
    const armsB = temporary<Records>();
    contact.index = bundle;
    contact.traits =
      attach(step, contact, 0, first, armsA, armsB) |
      attach(step, contact, 1, min(first + 1, last), armsA, armsB) |
      attach(step, contact, 2, min(first + 2, last), armsA, armsB) |
      attach(step, contact, 3, last, armsA, armsB);
    const rows = contact.rarities.rows;
    // In a manifold the arms of a come first.
    const swapped = i32x4.gt_u(armsA.addresses, armsB.addresses);
    contact.rarities.sign = choose(swapped, splat(-1), splat(1));

    // In a manifold the number of points follows the normal.
    const given = temporary<Quat>();
    rows.gatherFour(manifolds.normalAt(0), given);
    // These lie in its other lines of the cache. Asked for together, they all arrive in the time of one.
    const gaps = temporary<Quat>();
    rows.gatherFour(manifolds.separationAt(0), gaps);
    armsA.gather(0, contact.armA);
    armsB.gather(0, contact.armB);
    const counts = given.w;
    const count = mostOf(counts);
    contact.pointCount = count;
    contact.normal.copy(given * contact.rarities.sign);
    contact.u.copy(contact.normal.perpendicular());
    const v = contact.v;

    gaps.y = choose(having(counts, 1), gaps.y, splat(1));
    gaps.z = choose(having(counts, 2), gaps.z, splat(1));
    gaps.w = choose(having(counts, 3), gaps.w, splat(1));
    if (count > 1) centreArms(contact, armsB, v, counts, gaps);
    if (count > 2) {
      unlean(contact.a, contact.armA, having(counts, 2));
      unlean(contact.b, contact.armB, having(counts, 2));
    }

    const response = responseOf(step, contact, v);
    const toImpulse = step.h / contact.unit;
    const impulses = temporary<Quat>();
    rows.gatherFour(manifolds.normalLoadAt(0), impulses);
    impulses.scale(toImpulse);
    impulses.w = impulses.w * toImpulse;
    preparePoint(contact, 0, response, counts, gaps, impulses);
    if (count > 1) preparePoint(contact, 1, response, counts, gaps, impulses);
    if (count > 2) preparePoint(contact, 2, response, counts, gaps, impulses);
    if (count > 3) preparePoint(contact, 3, response, counts, gaps, impulses);
    prepareFriction(contact, v, response, toImpulse);
    if (contact.traits & Trait.bouncy) blocks.setBouncy(block, 1);
    startWarm(contact, v, impulses);
  }
}
