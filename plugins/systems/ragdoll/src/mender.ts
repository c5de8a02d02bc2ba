import { Vector } from "@trunnion/collision";
import { BodyFlag, JointAxis, LINEAR_SLOP, NONE, Scratch, worldInverseInertia } from "@trunnion/core";
import { JointCoordinates } from "@trunnion/joints";
import type { Store } from "./storage.js";

const PASSES = 16;

/** A ragdoll whose bodies all go less far than this in a step is left to the solver (m). */
const FAR = 4 * LINEAR_SLOP;

/** Angles are left this far beyond their limits (rad). */
const ANGULAR_SLOP = 0.03;

/** How readily a body that was stopped is shifted and turned, against one that was not. */
const STOPPED_MOBILITY = 0.01;
const STOPPED_TURNING = 0.3;

const MOVING = BodyFlag.dynamic | BodyFlag.awake;

/**
 * Continuous collision stops each fast body by itself, which would leave a foot on a stair while its leg goes on, and
 * the blow that follows bends joints past their limits. This projects the joints of a fast ragdoll (Müller et al. 2020),
 * so that the rest gives way to what was stopped. It changes no velocity.
 */
export class Mender {
  private readonly coordinates: JointCoordinates;
  private readonly scratch = new Scratch();
  private readonly went = new Vector();
  private readonly velocity = new Vector();
  private readonly inverseInertia = new Float64Array(6);
  /** What a unit impulse does to bodies a and b. */
  private readonly changes = [new Float64Array(6), new Float64Array(6)];

  constructor(private readonly store: Store) {
    this.coordinates = new JointCoordinates(store.state);
  }

  mend(row: number, dt: number): void {
    const { store } = this;
    const first = store.limbs.start(row);
    const count = store.limbs.count(row);
    const mobility = this.scratch.float64("mobility", count);
    let fast = false;
    for (let limb = 0; limb < count; limb++) {
      const body = store.limbs.columns.body[first + limb];
      const moves = (store.state.bodies.columns.flags[body] & MOVING) === MOVING;
      mobility[limb] = !moves ? 0 : this.wasStopped(body, dt) ? STOPPED_MOBILITY : 1;
      fast ||= moves && this.velocity.length() * dt > FAR;
    }
    for (let pass = 0; fast && pass < PASSES; pass++) {
      const { limbs } = store.rigOf(row);
      let moved = false;
      for (let i = 0; i < count; i++) {
        const limb = pass & 1 ? i : count - 1 - i;
        const joint = store.jointRow(first + limb);
        const { parent } = limbs[limb];
        if (parent !== NONE && joint !== NONE && this.project(joint, mobility[parent], mobility[limb])) moved = true;
      }
      if (!moved) break;
    }
  }

  /** Whether a body went markedly less far than its velocity, which is left in `velocity`, says. */
  private wasStopped(body: number, dt: number): boolean {
    const { center, previousCenter, velocity } = this.store.state.bodies.columns;
    this.went.difference(this.went.read(center, 3 * body), this.velocity.read(previousCenter, 3 * body));
    const speed = this.velocity.read(velocity, 6 * body).length();
    return speed * speed * dt - this.went.dot(this.velocity) > 2 * LINEAR_SLOP * speed;
  }

  /** Brings each of a joint's coordinates within its bounds, angles first. Tells whether any was outside. */
  private project(joint: number, mobilityA: number, mobilityB: number): boolean {
    const { coordinates, changes } = this;
    const { host, state } = this.store;
    const { locked, limited, bodyA, bodyB } = state.joints.columns;
    const [a, b] = [bodyA[joint], bodyB[joint]];
    const bounded = locked[joint] | limited[joint];
    let moved = false;
    coordinates.atBodies(joint);
    for (let axis = JointAxis.swing; axis >= 0; axis--) {
      if (!((bounded >> axis) & 1)) continue;
      coordinates.measure(axis);
      const value = coordinates.value[0];
      const at = 2 * (JointAxis.count * joint + axis);
      const error =
        value - Math.min(Math.max(value, state.joints.columns.limits[at]), state.joints.columns.limits[at + 1]);
      if (Math.abs(error) < (axis < JointAxis.angular ? LINEAR_SLOP / 2 : ANGULAR_SLOP)) continue;
      const response = this.respond(a, mobilityA, 0) + this.respond(b, mobilityB, 1);
      if (!(response > 0)) continue;
      for (const change of changes) for (let k = 0; k < 6; k++) change[k] *= -error / response;
      if (mobilityA > 0) host.displace(a, changes[0]);
      if (mobilityB > 0) host.displace(b, changes[1]);
      coordinates.atBodies(joint);
      moved = true;
    }
    return moved;
  }

  /** Writes what a unit impulse along the last measured coordinate does to one side, and gives its rate. */
  private respond(body: number, mobility: number, side: number): number {
    const bodies = this.store.state.bodies.columns;
    const { inverseInertia: J } = this;
    const { gradient } = this.coordinates;
    const change = this.changes[side];
    const { x, y, z } = this.went.read(gradient, 6 * side + 3);
    worldInverseInertia(bodies, body, bodies.rotation, 4 * body, J, 0);
    this.went.set(J[0] * x + J[3] * y + J[4] * z, J[3] * x + J[1] * y + J[5] * z, J[4] * x + J[5] * y + J[2] * z);
    this.went.scaled(this.went, mobility === STOPPED_MOBILITY ? STOPPED_TURNING : mobility).write(change, 3);
    let rate = 0;
    for (let k = 0; k < 3; k++) change[k] = (mobility * gradient[6 * side + k]) / bodies.mass[body];
    for (let k = 0; k < 6; k++) rate += change[k] * gradient[6 * side + k];
    return rate;
  }
}
