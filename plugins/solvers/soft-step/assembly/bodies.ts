// The solver's copy of each mover, in f32, and the loops over them.
//
// Contacts need no pass to start warm. Their Jacobians are constant over the step, so applying their impulses again
// changes a body's velocity by just what they changed it in the last substep. A ledger keeps that sum.

import { loadDoubles, splat } from "@trunnion/simd/lanes";
import { TINY, where, zero4 } from "@trunnion/simd/wide-numbers";
import { bodies, KINEMATIC, LINE_BYTES, marks, movers, SPEED_LIMIT, workspace } from "layout";
import { measureLeans } from "./lean";
import { enter, HEADER_BYTES } from "./step";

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
}

const BODY_BYTES: usize = (offsetof<Body>() + LINE_BYTES - 1) & -LINE_BYTES;

/* @inline */ export function bodyOf(mover: i32): Body {
  return changetype<Body>(workspace.lineAt(0) + HEADER_BYTES + <usize>mover * BODY_BYTES);
}

/** Takes the writes to immovable bodies, which lanes may share. Nothing reads it. */
/* @inline */ export function sink(): Body {
  return bodyOf(movers.count());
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

/** Takes a mover's velocity. Speeds that have decayed to nothing are dropped, as denormal numbers are slow. */
/* @inline */ export function loadVelocity(body: Body, mover: i32): void {
  const linear = loadThree(movers.velocityAt(mover));
  const angular = loadThree(movers.velocityAt(mover) + SECOND_HALF);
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

export function prepareBodies(begin: i32, end: i32, thread: i32, leanTolerance: f32): void {
  const step = enter(thread);
  for (let mover = begin; mover < end; mover++) {
    const dynamic = mover < step.constrained;
    const moving = mover < step.moving;
    if (moving && !dynamic && !(bodies.flags(movers.body(mover)) & KINEMATIC)) continue;
    const body = bodyOf(mover);
    body.linear = zero4();
    body.angular = zero4();
    if (moving) loadVelocity(body, mover);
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
  if (step.firstJoint > 0) measureLeans(begin, min(end, step.constrained), leanTolerance);
}

/** Takes the velocities that the integrator gave, and starts the contacts warm. */
export function loadVelocities(begin: i32, end: i32): void {
  for (let mover = begin; mover < end; mover++) {
    const body = bodyOf(mover);
    loadVelocity(body, mover);
    body.startWarm();
  }
}

/** Comes before and after each run of passes over joints, whose impulses the ledgers must not count. */
export function settleJointed(begin: i32, end: i32): void {
  for (let i = begin; i < end; i++) bodyOf(marks.jointed(i)).settle();
}

export function advanceBodies(begin: i32, end: i32, thread: i32): void {
  const h = enter(thread).h;
  for (let mover = begin; mover < end; mover++) {
    const body = bodyOf(mover);
    const shift = body.linear * h;
    const turn = body.angular * h;
    body.shift = shift;
    body.turn = turn;
    addThree(movers.positionAt(mover), shift);
    addThree(movers.positionAt(mover) + SECOND_HALF, turn);
  }
}

/** With no contact in the step the ledgers are not kept, and are left empty. */
export function storeVelocities(begin: i32, end: i32, thread: i32): void {
  const kept = i32x4.splat(-i32(enter(thread).firstJoint > 0));
  for (let mover = begin; mover < end; mover++) {
    const body = bodyOf(mover);
    body.linearLedger = where(kept, body.linear - body.linearLedger);
    body.angularLedger = where(kept, body.angular - body.angularLedger);
    if (body.lost) continue;
    storeThree(movers.velocityAt(mover), body.linear);
    storeThree(movers.velocityAt(mover) + SECOND_HALF, body.angular);
  }
}
