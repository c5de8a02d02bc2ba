import type { JointDescription, Shape, ShapeLibrary, ShapeTests } from "@trunnion/core";
import { NONE, quat, WORLD_BODY } from "@trunnion/core";
import { colliderOf } from "./flesh.js";
import { poseIn } from "./poses.js";
import type { Store } from "./storage.js";

/**
 * The share of its mean moment of inertia that a body gets on top, about every axis. A thin limb that spins freely
 * about itself makes iterative solvers jitter.
 */
const ROUNDING = 0.25;

/** Flesh does not roll like a pipe. */
const ROLLING_FRICTION = 0.1;

const EARTH_GRAVITY = 9.81;

/** Makes the bodies and joints of ragdolls. */
export class Assembly {
  constructor(
    private readonly store: Store,
    private readonly library: ShapeLibrary,
    private readonly tests: ShapeTests,
  ) {}

  /** Leaves the ragdoll at rest, and dynamic. */
  build(row: number, path: string): void {
    const { store } = this;
    const { host } = store;
    const { limbs, rest } = store.rigOf(row);
    const id = store.dolls.columns.id[row];
    const first = store.limbs.reset(row, limbs.length);
    const rows: number[] = [];
    for (const { bone, parent, capsules, mass, socket } of limbs) {
      const colliders = capsules.map((capsule) => ({ ...colliderOf(capsule), rollingFriction: ROLLING_FRICTION }));
      const body = host.addBody({ ...rest[bone], mass, colliders }, id, path);
      const { inertia } = body;
      const extra = (ROUNDING * (inertia[0] + inertia[1] + inertia[2])) / 3;
      body.inertia = inertia.map((entry, k) => (k < 3 ? entry + extra : entry));
      const own = host.bodyRow(body, path);
      store.limbs.columns.body[first + rows.length] = own;
      host.link(WORLD_BODY, own, id);
      for (const [limb, other] of rows.entries()) {
        if (limb !== parent && this.overlap(other, own)) host.link(other, own, id, false);
      }
      if (parent !== NONE) {
        const { position, rotation } = poseIn(rest[limbs[parent].bone], rest[bone]);
        const frameA = { position, rotation: quat.multiply(rotation, socket.outer) };
        const joint = {
          ...socket.terms,
          a: host.body(rows[parent]),
          b: body,
          frameA,
          frameB: { rotation: socket.inner },
        };
        store.setJoint(first + rows.length, host.addJoint(joint as unknown as JointDescription, id, path));
      }
      rows.push(own);
    }
  }

  /** Gives the colliders the ragdoll's surface. */
  coat(row: number): void {
    const { friction, group, mask } = this.store.dolls.columns;
    const surface = { friction: friction[row], group: group[row], mask: mask[row] };
    for (const body of this.store.bodiesOf(row))
      for (const collider of body.colliders) Object.assign(collider, surface);
  }

  /** Gives the joints their friction. */
  tighten(row: number): void {
    const { store } = this;
    for (const [limb, { parent, moment, load, socket }] of store.rigOf(row).limbs.entries()) {
      const joint = parent === NONE ? undefined : store.host.joint(store.jointRow(store.limbs.start(row) + limb));
      const weight = EARTH_GRAVITY * (socket.terms.linear ? load : moment);
      if (joint) joint.friction = store.dolls.columns.jointFriction[row] * weight;
    }
  }

  private overlap(bodyA: number, bodyB: number): boolean {
    const { firstCollider } = this.store.state.bodies.columns;
    const { next, shape, pose } = this.store.state.colliders.columns;
    const shapeOf = (collider: number): Shape => this.library.rows[shape[collider]] as Shape;
    for (let a = firstCollider[bodyA]; a !== NONE; a = next[a]) {
      for (let b = firstCollider[bodyB]; b !== NONE; b = next[b]) {
        if (this.tests.overlap(shapeOf(a), pose, 7 * a, shapeOf(b), pose.slice(7 * b, 7 * b + 7))) return true;
      }
    }
    return false;
  }
}
