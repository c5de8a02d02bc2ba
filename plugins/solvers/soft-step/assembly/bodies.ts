// The solver's copy of each mover, in f32, and the loops over them.
//
// Contacts need no pass to start warm. Their Jacobians are constant over the step, so applying their impulses again
// changes a body's velocity by just what they changed it in the last substep. A ledger keeps that sum.

import { loadDoubles, splat } from "@trunnion/simd/lanes";
import { TINY, where, zero4 } from "@trunnion/simd/wide-numbers";
import { bodies, KINEMATIC, Kick, kicks, LINE_BYTES, marks, movers, RIGID, SPEED_LIMIT, workspace } from "layout";
import { measureLeans } from "./lean";
import { enter, HEADER_BYTES, Step } from "./step";

/** A vector is x, y, z and one number of no meaning. What the passes need of a body is in its first two lines. */
@unmanaged
export class Body {
  linear: v128;
  angular: v128;
  /** Of the inverse inertia: xx, yy, zz. Then the inverse mass, unless it is `locked`. */
  diagonal: v128;
  xy: f32;
  xz: f32;
  yz: f32;
  /** Its velocity is past the world's bounds. It is solved as if at rest, and left for the kernel to report. */
  lost: bool;
  /** Its inverse mass is not the same along every axis. */
  locked: bool;
  /** The translation of the last substep. */
  shift: v128;
  /** The rotation vector of the last substep. */
  turn: v128;
  /** The contacts' share of the velocity; but while contacts are being solved, all the rest of it. */
  linearLedger: v128;
  angularLedger: v128;
  /** A quaternion, kept up to date only for a body with joints. */
  rotation: v128;
  /** Along each world axis. */
  inverseMass: v128;
  /** The rotation vector from its stance. See `measureLeans`. */
  lean: v128;
  /** The last round of impacts that struck it. */
  struck: i32;

  /** Adds the contacts' share to the velocity, and leaves the ledger ready for solving them. */
  @inline startWarm(): void {
    const linear = this.linear;
    const angular = this.angular;
    this.linear = linear + this.linearLedger;
    this.angular = angular + this.angularLedger;
    this.linearLedger = linear;
    this.angularLedger = angular;
  }

  /** Switches the ledger from one part of the velocity to the other. */
  @inline settle(): void {
    this.linearLedger = this.linear - this.linearLedger;
    this.angularLedger = this.angular - this.angularLedger;
  }

  /** Ends a substep. In a block with no contact the ledgers are not kept, and are left empty. */
  @inline closeLedger(hasContacts: bool): void {
    const kept = i32x4.splat(-i32(hasContacts));
    this.linearLedger = where(kept, this.linear - this.linearLedger);
    this.angularLedger = where(kept, this.angular - this.angularLedger);
  }
}

const BODY_BYTES: usize = (offsetof<Body>() + LINE_BYTES - 1) & -LINE_BYTES;

/* @inline */ export function bodyOf(mover: i32): Body {
  return changetype<Body>(workspace.lineAt(0) + HEADER_BYTES + <usize>mover * BODY_BYTES);
}

/** Takes the writes to immovable bodies, which lanes may share. Nothing reads it. */
/* @inline */ export function sink(): Body {
  return bodyOf(movers.count());
}

/* @inline */ export function isGyroscopic(mover: i32): bool {
  return !(bodies.flags(movers.body(mover)) & RIGID);
}

export function workspaceBytes(moverCount: i32): usize {
  return HEADER_BYTES + <usize>(moverCount + 1) * BODY_BYTES;
}

/** The second three of six doubles. */
const SECOND_HALF: usize = 3 * sizeof<f64>();

/* @inline */ function loadThree(address: usize): v128 {
  return f32x4.replace_lane(loadDoubles(address), 3, 0);
}

/* @inline */ function storeThree(address: usize, value: v128): void {
  v128.store(address, f64x2.promote_low_f32x4(value));
  store<f64>(address, f32x4.extract_lane(value, 2), 2 * sizeof<f64>());
}

/* @inline */ function addThree(address: usize, value: v128): void {
  const third = address + 2 * sizeof<f64>();
  v128.store(address, f64x2.add(v128.load(address), f64x2.promote_low_f32x4(value)));
  store<f64>(third, load<f64>(third) + f32x4.extract_lane(value, 2));
}

/** Speeds that have decayed to nothing are dropped, as denormal numbers are slow. */
/* @inline */ function setVelocity(body: Body, linear: v128, angular: v128): void {
  const speed = f32x4.abs(linear);
  const spin = f32x4.abs(angular);
  const limit = splat(<f32>SPEED_LIMIT);
  const lost = !i32x4.all_true(v128.and(speed <= limit, spin <= limit));
  body.lost = lost;
  body.linear = where(speed > splat(TINY), linear);
  body.angular = where(spin > splat(TINY), angular);
  if (lost) {
    body.linear = zero4();
    body.angular = zero4();
  }
}

/* @inline */ function loadVelocity(body: Body, mover: i32): void {
  setVelocity(body, loadThree(movers.velocityAt(mover)), loadThree(movers.velocityAt(mover) + SECOND_HALF));
}

/* @inline */ function writeVelocity(mover: i32, linear: v128, angular: v128): void {
  storeThree(movers.velocityAt(mover), linear);
  storeThree(movers.velocityAt(mover) + SECOND_HALF, angular);
}

/** The mover of a lost body keeps the velocity that was out of bounds. */
/* @inline */ export function storeVelocity(body: Body, mover: i32): void {
  if (!body.lost) writeVelocity(mover, body.linear, body.angular);
}

/** Gives a body the velocity that the integrator makes of its own. */
/* @inline */ export function kick(step: Step, body: Body, mover: i32): void {
  if (!step.isDelegated || body.lost) {
    loadVelocity(body, mover);
    return;
  }
  const gain = v128.load(kicks.numbersAt(mover), Kick.gain * sizeof<f32>());
  const change = gain - body.linear * splat(kicks.numbers(mover, Kick.linearLoss));
  const linear = f32x4.replace_lane(body.linear + change, 3, 0);
  const angular = f32x4.replace_lane(body.angular - body.angular * splat(kicks.numbers(mover, Kick.angularLoss)), 3, 0);
  setVelocity(body, linear, angular);
  if (body.lost) writeVelocity(mover, linear, angular);
}

/* @inline */ function prepareBody(step: Step, mover: i32): void {
  const body = bodyOf(mover);
  body.linear = zero4();
  body.angular = zero4();
  if (mover < step.moving) loadVelocity(body, mover);
  body.shift = body.linear * step.h;
  body.turn = body.angular * step.h;
  body.linearLedger = zero4();
  body.angularLedger = zero4();
  body.rotation = loadDoubles(movers.rotationAt(mover));
  body.struck = 0;
  body.lean = zero4();
  const inverseMass = loadThree(movers.inverseMassAt(mover));
  const mass = f32x4.extract_lane(inverseMass, 0);
  body.inverseMass = inverseMass;
  body.locked = f32x4.extract_lane(inverseMass, 1) !== mass || f32x4.extract_lane(inverseMass, 2) !== mass;
  body.diagonal = f32x4.replace_lane(loadDoubles(movers.inverseInertiaAt(mover)), 3, mass);
  body.xy = <f32>movers.inverseInertia(mover, 3);
  body.xz = <f32>movers.inverseInertia(mover, 4);
  body.yz = <f32>movers.inverseInertia(mover, 5);
}

/** Prepares the kinematic and the resting movers, which any block may read. */
export function prepareImmovable(): void {
  const step = enter(0);
  for (let mover = step.constrained, end = movers.count(); mover < end; mover++) {
    if (mover >= step.moving || bodies.flags(movers.body(mover)) & KINEMATIC) prepareBody(step, mover);
  }
}

// The passes below go over places in `marks.listed`.

export function prepareBodies(step: Step, begin: i32, end: i32, hasContacts: bool): void {
  for (let place = begin; place < end; place++) prepareBody(step, marks.listed(place));
  if (hasContacts) measureLeans(begin, end, step.leanTolerance);
}

/** Also starts the contacts warm. */
export function kickBodies(step: Step, begin: i32, end: i32): void {
  for (let place = begin; place < end; place++) {
    const mover = marks.listed(place);
    const body = bodyOf(mover);
    kick(step, body, mover);
    body.startWarm();
  }
}

/** Comes before and after each run of passes over joints, whose impulses the ledgers must not count. */
export function settleJointed(begin: i32, end: i32): void {
  for (let place = begin; place < end; place++) bodyOf(marks.listed(place)).settle();
}

export function advanceBodies(step: Step, begin: i32, end: i32): void {
  const h = step.h;
  const isDelegated = step.isDelegated;
  for (let place = begin; place < end; place++) {
    const mover = marks.listed(place);
    const body = bodyOf(mover);
    const shift = body.linear * h;
    const turn = body.angular * h;
    body.shift = shift;
    body.turn = turn;
    addThree(movers.positionAt(mover), shift);
    if (!isDelegated) addThree(movers.positionAt(mover) + SECOND_HALF, turn);
  }
}

/** Ends a substep after which the kernel turns the bodies. */
export function storeVelocities(begin: i32, end: i32, hasContacts: bool): void {
  for (let place = begin; place < end; place++) {
    const mover = marks.listed(place);
    const body = bodyOf(mover);
    body.closeLedger(hasContacts);
    storeVelocity(body, mover);
  }
}
