import { labelOf, seatOf } from "../api/entry.js";
import { aboutBreak } from "../api/event-makers.js";
import { Joint } from "../api/joint.js";
import { NONE } from "../constants.js";
import { pathTo, TrunnionError } from "../errors.js";
import { checkRoom, jointFields } from "../input/entries.js";
import { split } from "../input/split.js";
import type { Kernel } from "../kernel.js";
import { RowPool } from "../memory/rows.js";
import { activate, deactivate } from "../model/activity.js";
import { linkEdge, unlinkEdge } from "../model/edges.js";
import { collidersOf, jointsOf, withFlag } from "../model/lookup.js";
import { JOINT_TYPES, type JointEnds, type JointTypes } from "../slots/joint-types.js";
import { BodyFlag, WORLD_BODY } from "../state/bodies.js";
import { ColliderFlag } from "../state/colliders.js";
import { JointFlag } from "../state/joints.js";

type References = Partial<Record<"a" | "b" | "jointA" | "jointB", unknown>>;

const exceeds = (vectors: Float64Array, at: number, limit: number): boolean =>
  vectors[at] * vectors[at] + vectors[at + 1] * vectors[at + 1] + vectors[at + 2] * vectors[at + 2] > limit * limit;

/** Owns the rows of `state.joints`: which bodies each joins, and when it comes and goes. */
export class JointEditor {
  readonly types: () => JointTypes;
  private readonly pool: RowPool;

  constructor(private readonly kernel: Kernel) {
    this.pool = new RowPool(kernel.tables, kernel.state.joints);
    this.types = kernel.wiring.lazy(JOINT_TYPES);
  }

  add(description: unknown, path: string, owner = 0): Joint {
    const { kernel } = this;
    const { own, rest } = split(jointFields, description, path);
    checkRoom(kernel.joints.size + 1, path, "joints");
    kernel.checkName(own.name, path);
    const ends = this.endsOf(own, (description as { type?: unknown }).type === "gear", path);
    const write = rest((terms) => this.types().prepare(terms, ends, path));

    const row = this.connect(ends, own.collide ? JointFlag.collide : 0, owner);
    const joints = kernel.state.joints.columns;
    joints.id[row] = kernel.takeId();
    joints.breakForce[row] = own.breakForce ?? Infinity;
    joints.breakTorque[row] = own.breakTorque ?? Infinity;
    write(row);
    this.reconsiderContacts(row);
    return kernel.joints.add(new Joint(joints.id[row], own.name), row, own.extras);
  }

  link(bodyA: number, bodyB: number, owner: number, collide: boolean): void {
    this.connect(
      bodyA === bodyB ? { bodyA: WORLD_BODY, bodyB } : { bodyA, bodyB },
      (collide ? JointFlag.collide : 0) | JointFlag.link,
      owner,
    );
  }

  /** Removes a joint because one of its bodies goes. The owner of a link goes with it. */
  removeWithOwner(row: number): void {
    const { flags, owner } = this.kernel.state.joints.columns;
    const dependant = flags[row] & JointFlag.link ? this.kernel.objects.withId(owner[row]) : undefined;
    this.remove(row);
    if (dependant) this.kernel.objectEditor.remove(dependant);
  }

  remove(row: number): void {
    const { kernel } = this;
    const { state } = kernel;
    const joints = state.joints.columns;
    const bodies = state.bodies.columns;
    for (const gear of this.gearsOn(row)) this.remove(gear);
    kernel.activity.disturbJoint(row);
    unlinkEdge(joints, bodies.firstJoint, bodies.jointCount, joints.bodyA[row], 2 * row);
    unlinkEdge(joints, bodies.firstJoint, bodies.jointCount, joints.bodyB[row], 2 * row + 1);
    deactivate(state.activeJoints, state.joints, row);
    kernel.objectEditor.disown(joints.owner[row], "joints", row);
    if (!(joints.flags[row] & JointFlag.link)) {
      if (!(joints.flags[row] & JointFlag.collide)) this.reconsiderContacts(row);
      this.types().release(row);
      kernel.joints.remove(row);
    }
    this.pool.release(row);
  }

  change(row: number, field: string, value: unknown): void {
    this.types().prepareChange(row, field, value)(row);
    this.revise(row);
    this.kernel.activity.disturbJoint(row);
  }

  setCollide(row: number, collide: boolean): void {
    const { flags } = this.kernel.state.joints.columns;
    flags[row] = withFlag(flags[row], JointFlag.collide, collide);
    this.reconsiderContacts(row);
    this.kernel.activity.disturbJoint(row);
  }

  /** After a pose was assigned. */
  track(rows: readonly number[]): void {
    if (rows.length > 0) this.kernel.wiring.optional(JOINT_TYPES)?.track(Int32Array.from(rows), rows.length, 0);
  }

  forgetLoads(row: number): void {
    const { force, torque } = this.kernel.state.joints.columns;
    force.fill(0, 3 * row, 3 * row + 3);
    torque.fill(0, 3 * row, 3 * row + 3);
    this.revise(row);
  }

  /** After the bodies have moved: follows the joints' angles, and breaks those that bore too much. */
  afterSolve(dt: number): void {
    const { kernel } = this;
    const { count, columns } = kernel.state.jointConstraints;
    if (count === 0) return;
    this.types().track(columns.joint, count, dt);
    const joints = kernel.state.joints.columns;
    for (let i = 0; i < count; i++) {
      const row = columns.joint[i];
      const overloaded =
        exceeds(joints.force, 3 * row, joints.breakForce[row]) ||
        exceeds(joints.torque, 3 * row, joints.breakTorque[row]);
      if (!overloaded) continue;
      kernel.announce("jointBreak", row, aboutBreak);
      this.remove(row);
    }
  }

  private endsOf(references: References, isGear: boolean, path: string): JointEnds {
    const { bodies, joints, state } = this.kernel;
    for (const key of isGear ? (["a", "b"] as const) : (["jointA", "jointB"] as const)) {
      if (references[key] === undefined) continue;
      const reason = isGear ? "a gear takes its bodies from jointA and jointB" : "only a gear couples joints";
      throw new TrunnionError("unknown-key", pathTo(path, key), reason);
    }
    const rowOf = (key: keyof References): number => {
      if (references[key] === undefined) throw new TrunnionError("invalid-value", pathTo(path, key), "is required");
      return seatOf((isGear ? joints : bodies).find(references[key], pathTo(path, key))).row;
    };
    const geared = isGear ? ([rowOf("jointA"), rowOf("jointB")] as const) : undefined;
    const ends = geared
      ? { bodyA: state.joints.columns.bodyB[geared[0]], bodyB: state.joints.columns.bodyB[geared[1]], geared }
      : { bodyA: references.a === undefined ? WORLD_BODY : rowOf("a"), bodyB: rowOf("b") };
    if (ends.bodyA !== ends.bodyB) return ends;
    const reason = `would join ${labelOf(bodies.at(ends.bodyB))} to itself`;
    throw new TrunnionError("invalid-value", pathTo(path, isGear ? "jointB" : "b"), reason);
  }

  private connect({ bodyA, bodyB, geared }: JointEnds, flags: number, owner: number): number {
    const { state, activity, objectEditor } = this.kernel;
    activity.wake(bodyA);
    activity.wake(bodyB);
    const row = this.pool.take();
    const joints = state.joints.columns;
    const bodies = state.bodies.columns;
    joints.flags[row] = JointFlag.alive | flags;
    joints.bodyA[row] = bodyA;
    joints.bodyB[row] = bodyB;
    joints.owner[row] = owner;
    joints.activeIndex[row] = NONE;
    joints.geared.set(geared ?? [NONE, NONE], 2 * row);
    linkEdge(joints, bodies.firstJoint, bodies.jointCount, bodyA, 2 * row);
    linkEdge(joints, bodies.firstJoint, bodies.jointCount, bodyB, 2 * row + 1);
    this.revise(row);
    if ((bodies.flags[bodyA] | bodies.flags[bodyB]) & BodyFlag.awake) activate(state.activeJoints, state.joints, row);
    objectEditor.own(owner, "joints", row);
    return row;
  }

  private gearsOn(row: number): number[] {
    const { state } = this.kernel;
    const { bodyB, geared, flags } = state.joints.columns;
    if (flags[row] & JointFlag.link) return [];
    return jointsOf(state, bodyB[row]).filter((other) => geared[2 * other] === row || geared[2 * other + 1] === row);
  }

  private revise(row: number): void {
    const { state } = this.kernel;
    state.joints.columns.revision[row] = ++state.clock.columns.lastRevision[0];
  }

  /** Whether two bodies may touch has changed. Either one's pairs include theirs, so a static one is spared. */
  private reconsiderContacts(row: number): void {
    const { state, contacts, placement } = this.kernel;
    const { bodyA, bodyB } = state.joints.columns;
    if (bodyA[row] === WORLD_BODY) return;
    const body = state.bodies.columns.flags[bodyB[row]] & BodyFlag.static ? bodyA[row] : bodyB[row];
    for (const collider of collidersOf(state, body)) {
      contacts.review(collider);
      state.colliders.columns.flags[collider] |= ColliderFlag.renewed;
      placement.report(collider);
    }
  }
}
