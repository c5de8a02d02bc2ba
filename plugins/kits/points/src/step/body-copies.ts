import type { State, SystemHost } from "@trunnion/core";
import {
  BodyFlag,
  ContactFlag,
  JointFlag,
  MANIFOLD_STRIDE,
  NONE,
  Scratch,
  vec3,
  worldInverseInertia,
} from "@trunnion/core";
import type { Machine } from "./machine.js";

const ABSENT = BodyFlag.disabled | BodyFlag.diverged;

/** Points wake a sleeping body if they would give it this speed in one step (m/s). */
const WAKING_SPEED = 0.01;

/** A path bends by no more than this many times the body's weight would bend it. The rest was an impact. */
const MOST_BEND = 2;

/** A body counts as flying freely while other forces are below about this share of its weight. */
const FREE_FALL_MARGIN = 0.1;

/**
 * Copies of the bodies that points meet. The rigid step has already moved each body, so a copy follows that path and
 * departs from it as the points push. The departure is then handed back.
 */
export class BodyCopies {
  /** The greatest mean force that `handBack` has found on a body since `clear` (N). */
  burden = 0;
  private readonly known = new Map<number, number>();
  private readonly scratch = new Scratch();
  /** The bodies' velocities before the step. */
  private former: Float64Array = new Float64Array();
  private readonly tensor = new Float64Array(6);
  private readonly change = new Float64Array(6);

  constructor(
    private readonly machine: Machine,
    private readonly state: State,
    private readonly host: SystemHost,
  ) {}

  /** Call it before the bodies move. In one substep only its gain of speed tells a falling body from a gliding one. */
  remember(): void {
    if (this.host.substeps > 1) return;
    const { count, columns } = this.state.bodies;
    this.former = this.scratch.float64("former", 6 * count);
    this.former.set(columns.velocity.subarray(0, 6 * count));
  }

  clear(): void {
    this.known.clear();
    this.burden = 0;
    this.machine.bodies.count = 0;
    this.machine.supports.count = 0;
  }

  isDynamic(body: number): boolean {
    return (this.state.bodies.columns.flags[body] & (BodyFlag.dynamic | ABSENT)) === BodyFlag.dynamic;
  }

  /** How far any point of a body's surface went in this step. */
  travelOf(body: number): number {
    const { flags, center, previousCenter, rotation, previousRotation, reach } = this.state.bodies.columns;
    if (!(flags[body] & BodyFlag.awake)) return 0;
    let [shift, cosine] = [0, 0];
    for (let i = 3 * body; i < 3 * body + 3; i++) {
      shift += (center[i] - previousCenter[i]) * (center[i] - previousCenter[i]);
    }
    for (let i = 4 * body; i < 4 * body + 4; i++) cosine += rotation[i] * previousRotation[i];
    const chord = Math.sqrt(Math.max(0, 2 - 2 * Math.abs(cosine)));
    return Math.sqrt(shift) + (chord > 0 ? 2 * chord * reach[body] : 0);
  }

  /** No push at the end of an arm of this squared length meets a greater inverse mass. */
  greatestMobility(body: number, squaredArm: number): number {
    const { mass, inverseInertia: J } = this.state.bodies.columns;
    const [xx, yy, zz, xy, xz, yz] = J.subarray(6 * body, 6 * body + 6).map(Math.abs);
    return 1 / mass[body] + squaredArm * Math.max(xx + xy + xz, xy + yy + yz, xz + yz + zz);
  }

  /** The copy of a body, made if there is none. May move tables. */
  of(body: number): number {
    const known = this.known.get(body);
    if (known !== undefined) return known;
    const { bodies, job, module } = this.machine;
    const copy = bodies.push();
    this.known.set(body, copy);
    const at = bodies.layout.stride.row * copy;
    bodies.columns.row[at] = body;
    this.copyPath(body, at);
    if (this.isDynamic(body)) {
      this.copyMass(body, at);
      this.listSupports(body, copy);
    }
    if (job.columns.substep[0] > 0) module.calls.advanceBody(copy);
    return copy;
  }

  /** Gives the bodies what the points did to their copies. May move tables. */
  handBack(): void {
    const { bodies, module } = this.machine;
    for (const [body, copy] of this.known) {
      const at = bodies.layout.stride.row * copy;
      if (!bodies.columns.dynamic[at]) continue;
      module.calls.settleBody(copy);
      const speed = this.sizeOf(bodies.columns.velocity, bodies.columns.spin, at, body);
      const isAwake = this.state.bodies.columns.flags[body] & BodyFlag.awake;
      if (!(speed < Infinity) || (!isAwake && speed < WAKING_SPEED)) continue;
      if (!isAwake) this.host.wake(body);
      const impulse = this.state.bodies.columns.mass[body] * vec3.length(vec3.read(bodies.columns.velocity, at));
      this.burden = Math.max(this.burden, impulse / this.state.settings.dt);
      this.handMotion(body, at);
    }
  }

  private sizeOf(linear: Float32Array, angular: Float32Array, at: number, body: number): number {
    const turn = vec3.length(vec3.read(angular, at));
    return vec3.length(vec3.read(linear, at)) + turn * Math.min(this.state.bodies.columns.reach[body], 1e6);
  }

  private handMotion(body: number, at: number): void {
    const { job, bodies } = this.machine;
    const { velocity, spin, offset, twist, mend, borne, borneTorque } = bodies.columns;
    const real = this.state.bodies.columns;
    const { change } = this;
    const h = job.columns.h[0];
    const toForce = 1 / (h * h * job.columns.substeps[0]);
    const distance = this.sizeOf(offset, twist, at, body);
    // Nothing sweeps this move, so it must not take the body through a wall. It may take it back along its path.
    const share = Math.min(1, (real.thickness[body] / 2 + this.travelOf(body)) / distance);
    for (let axis = 0; axis < 3; axis++) {
      real.velocity[6 * body + axis] += velocity[at + axis];
      real.velocity[6 * body + 3 + axis] += spin[at + axis];
      // The rigid solver gets what the supports bore as a load for its next step.
      real.force[6 * body + axis] += toForce * borne[at + axis];
      real.force[6 * body + 3 + axis] += toForce * borneTorque[at + axis];
      change[axis] = share * offset[at + axis] + mend[at + axis];
      change[3 + axis] = share * twist[at + axis];
    }
    if (distance > 0) this.host.displace(body, change);
  }

  private copyPath(body: number, at: number): void {
    const { start, travel, bend, mend, startRotation, endRotation } = this.machine.bodies.columns;
    const { origin } = this.machine.job.columns;
    const real = this.state.bodies.columns;
    const { dt, gravity } = this.state.settings;
    const moves = real.flags[body] & BodyFlag.awake;
    const [center, rotation] = moves ? [real.previousCenter, real.previousRotation] : [real.center, real.rotation];
    const most = this.isDynamic(body) ? (MOST_BEND * vec3.length(gravity) * dt * dt) / 2 : 0;
    const overshoot = moves && this.isDynamic(body) ? this.overshootOf(body) : 0;
    for (let axis = 0; axis < 3; axis++) {
      const gone = real.center[3 * body + axis] - center[3 * body + axis] - overshoot * gravity[axis];
      mend[at + axis] = -overshoot * gravity[axis];
      start[at + axis] = center[3 * body + axis] - origin[axis];
      travel[at + axis] = gone;
      bend[at + axis] = Math.max(-most, Math.min(most, real.velocity[6 * body + axis] * dt - gone));
    }
    let cosine = 0;
    for (let i = 4 * body; i < 4 * body + 4; i++) cosine += rotation[i] * real.rotation[i];
    for (let k = 0; k < 4; k++) {
      startRotation[at + k] = (cosine < 0 ? -1 : 1) * rotation[4 * body + k];
      endRotation[at + k] = real.rotation[4 * body + k];
    }
  }

  /**
   * A body that flies freely under semi-implicit Euler falls g dt² / 2 n too far in n substeps. A path to there would
   * begin with a jolt, which a stiff object would feel at every step. Gives that distance over g, or 0 for another body.
   */
  private overshootOf(body: number): number {
    const { center, previousCenter, velocity, gravityScale, firstJoint } = this.state.bodies.columns;
    const { dt, gravity } = this.state.settings;
    const { substeps } = this.host;
    const joints = this.state.joints.columns;
    for (let edge = firstJoint[body]; edge !== NONE; edge = joints.next[edge]) {
      if (!(joints.flags[edge >> 1] & JointFlag.link)) return 0;
    }
    let beyond = 0;
    for (let axis = 0; axis < 3; axis++) {
      const gone = center[3 * body + axis] - previousCenter[3 * body + axis];
      beyond += (gone - velocity[6 * body + axis] * dt) * gravity[axis];
    }
    const fall = (gravityScale[body] * dt * dt) / 2;
    const share = 1 + beyond / (fall * vec3.dot(gravity, gravity));
    const isFree = Math.abs(share - 1 / substeps) < FREE_FALL_MARGIN && (substeps > 1 || this.gainedByGravity(body));
    return isFree ? share * fall : 0;
  }

  private gainedByGravity(body: number): boolean {
    const { velocity, gravityScale } = this.state.bodies.columns;
    const { dt, gravity } = this.state.settings;
    const gain = vec3.sub(vec3.read(velocity, 6 * body), vec3.read(this.former, 6 * body));
    const share = vec3.dot(gain, gravity) / (gravityScale[body] * dt * vec3.dot(gravity, gravity));
    return Math.abs(share - 1) < FREE_FALL_MARGIN;
  }

  private copyMass(body: number, at: number): void {
    const { inverseMass, inverseInertia, dynamic, keep } = this.machine.bodies.columns;
    const real = this.state.bodies.columns;
    const { tensor: J } = this;
    dynamic[at] = 1;
    for (let k = 0; k < 2; k++) keep[at + k] = 1 / (1 + real.damping[2 * body + k] * this.machine.job.columns.h[0]);
    for (let axis = 0; axis < 3; axis++) {
      inverseMass[at + axis] = real.flags[body] & (BodyFlag.lockTranslation << axis) ? 0 : 1 / real.mass[body];
    }
    worldInverseInertia(real, body, real.rotation, 4 * body, J, 0);
    inverseInertia.set([J[0], J[3], J[4], 0, J[3], J[1], J[5], 0, J[4], J[5], J[2], 0], at);
  }

  private listSupports(body: number, copy: number): void {
    const contacts = this.state.contacts.columns;
    const colliders = this.state.colliders.columns;
    for (let row = this.state.bodies.columns.firstCollider[body]; row !== NONE; row = colliders.next[row]) {
      for (let edge = colliders.firstContact[row]; edge !== NONE; edge = contacts.next[edge]) {
        const [contact, isB] = [edge >> 1, (edge & 1) === 1];
        const isSolid =
          (contacts.flags[contact] & (ContactFlag.touching | ContactFlag.trigger)) === ContactFlag.touching;
        if (!isSolid || this.isDynamic((isB ? contacts.bodyA : contacts.bodyB)[contact])) continue;
        for (
          let m = contacts.manifold[contact];
          m !== NONE;
          m = this.state.manifolds.columns.next[MANIFOLD_STRIDE * m]
        ) {
          this.addSupports(copy, MANIFOLD_STRIDE * m, isB);
        }
      }
    }
  }

  private addSupports(copy: number, from: number, isB: boolean): void {
    const { supports } = this.machine;
    const manifolds = this.state.manifolds.columns;
    for (let point = 0; point < manifolds.pointCount[from]; point++) {
      if (!(manifolds.normalLoad[from + point] > 0)) continue;
      const at = supports.layout.stride.arm * supports.push();
      const { arm, normal, body, friction, weight } = supports.columns;
      for (let axis = 0; axis < 3; axis++) {
        arm[at + axis] = (isB ? manifolds.armB : manifolds.armA)[from + 3 * point + axis];
        normal[at + axis] = (isB ? 1 : -1) * manifolds.normal[from + axis];
      }
      body[at] = copy;
      friction[at] = manifolds.friction[from];
      weight[at] = manifolds.normalLoad[from + point];
    }
  }
}
