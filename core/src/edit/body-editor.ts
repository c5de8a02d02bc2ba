import { Body } from "../api/body.js";
import { aboutBody } from "../api/event-makers.js";
import { NONE } from "../constants.js";
import { pathTo, TrunnionError } from "../errors.js";
import type { BodyType, Lock } from "../input/descriptions.js";
import { bodySchema, checkRoom, colliderSchema, type ParsedBody } from "../input/entries.js";
import { parse } from "../input/schema.js";
import type { Kernel } from "../kernel.js";
import type { Tensor } from "../math/tensor.js";
import { type Quat, quat, rotateInto, type Vec3, vec3 } from "../math/vector.js";
import { RowPool } from "../memory/rows.js";
import { collidersOf, jointsOf, withFlag } from "../model/lookup.js";
import { LOCKS, updateMass } from "../model/mass.js";
import { BodyFlag, WORLD_BODY } from "../state/bodies.js";
import { ColliderFlag } from "../state/colliders.js";
import { checkShapeFits } from "./collider-editor.js";

const TYPES = BodyFlag.dynamic | BodyFlag.kinematic | BodyFlag.static;

function lockBits({ translation = [], rotation = [] }: Lock = {}): number {
  let bits = 0;
  for (let axis = 0; axis < 3; axis++) {
    if (translation[axis]) bits |= BodyFlag.lockTranslation << axis;
    if (rotation[axis]) bits |= BodyFlag.lockRotation << axis;
  }
  return bits;
}

/** A finished move that is slower than this wakes nothing, so that a body can sleep with what it rests on (m/s). */
const TREMOR = 0.001;

function checkHasMass({ type, mass, colliders }: ParsedBody, path: string): void {
  const solid = colliders.filter((collider) => !collider.trigger);
  if (type !== "dynamic" || mass !== undefined || solid.length === 0 || solid.some(({ density }) => density > 0))
    return;
  const first = pathTo(pathTo(path, "colliders"), colliders.indexOf(solid[0]));
  throw new TrunnionError("invalid-value", pathTo(first, "density"), "leaves a dynamic body with a mass of 0");
}

/** Owns the rows of `state.bodies`. A call that takes a description checks all of it before it changes anything. */
export class BodyEditor {
  private readonly pool: RowPool;

  constructor(private readonly kernel: Kernel) {
    this.pool = new RowPool(kernel.tables, kernel.state.bodies);
    this.takeRow(BodyFlag.static);
    this.placeAt(WORLD_BODY, [0, 0, 0], [0, 0, 0, 1]);
  }

  add(description: unknown, path: string, owner = 0): Body {
    const { kernel } = this;
    const { colliderEditor } = kernel;
    const parsed = parse(bodySchema, description, path);
    const colliderPath = (index: number): string => pathTo(pathTo(path, "colliders"), index);
    checkRoom(kernel.bodies.size + 1, path, "bodies");
    checkRoom(kernel.colliders.size + parsed.colliders.length, path, "colliders");
    checkHasMass(parsed, path);
    const claimed = new Set<string>();
    kernel.checkName(parsed.name, path, claimed);
    const records = parsed.colliders.map((collider, index) => {
      kernel.checkName(collider.name, colliderPath(index), claimed);
      return colliderEditor.prepareShape(collider, parsed.type === "dynamic", colliderPath(index));
    });

    const row = this.takeRow(BodyFlag[parsed.type] | lockBits(parsed.lock));
    const bodies = kernel.state.bodies.columns;
    bodies.id[row] = kernel.takeId();
    bodies.owner[row] = owner;
    bodies.flags[row] |= (parsed.enabled ? 0 : BodyFlag.disabled) | (parsed.ccd ? BodyFlag.ccd : 0);
    bodies.damping[2 * row] = parsed.linearDamping;
    bodies.damping[2 * row + 1] = parsed.angularDamping;
    bodies.gravityScale[row] = parsed.gravityScale;
    bodies.velocity.set(parsed.velocity, 6 * row);
    bodies.velocity.set(parsed.angularVelocity, 6 * row + 3);
    this.restrain(row);
    this.give(row, parsed);
    const body = kernel.bodies.add(new Body(bodies.id[row], parsed.name), row, parsed.extras);
    let last = NONE;
    for (const [index, collider] of parsed.colliders.entries()) {
      last = colliderEditor.create(row, last, collider, records[index]);
    }
    updateMass(kernel.state, kernel.shapes, row);
    this.placeAt(row, parsed.position, parsed.rotation);
    this.renew(row);
    kernel.objectEditor.own(owner, "bodies", row);
    return body;
  }

  remove(row: number): void {
    const { kernel } = this;
    const { state } = kernel;
    const bodies = state.bodies.columns;
    const body = kernel.bodies.at(row);
    kernel.activity.wake(row);
    // Removing a link removes its owner, which may own this very body.
    while (!body.removed && bodies.firstJoint[row] !== NONE)
      kernel.jointEditor.removeWithOwner(bodies.firstJoint[row] >> 1);
    if (body.removed) return;
    for (const collider of collidersOf(state, row)) kernel.colliderEditor.destroy(collider);
    kernel.activity.delist(row);
    kernel.objectEditor.disown(bodies.owner[row], "bodies", row);
    kernel.bodies.remove(row);
    this.pool.release(row);
  }

  addCollider(row: number, description: unknown): number {
    const { kernel } = this;
    const parsed = parse(colliderSchema, description, "");
    checkRoom(kernel.colliders.size + 1, "", "colliders");
    kernel.checkName(parsed.name, "");
    const record = kernel.colliderEditor.prepareShape(parsed, this.is(row, BodyFlag.dynamic), "");
    const collider = kernel.colliderEditor.create(row, collidersOf(kernel.state, row).at(-1) ?? NONE, parsed, record);
    kernel.colliderEditor.renew(collider);
    this.reweigh(row);
    return collider;
  }

  /** As `SystemHost.rebuildBody`. */
  rebuild(row: number, description: unknown): void {
    const { state, shapes, colliderEditor, activity } = this.kernel;
    const { colliders, position, mass, centerOfMass, inertia } = parse(bodySchema, description, "");
    const records = colliders.map((wanted) => colliderEditor.prepareShape(wanted, this.is(row, BodyFlag.dynamic), ""));
    const keys = colliders.map((wanted, index) => `${records[index].key} ${wanted.position},${wanted.rotation}`);
    const missing = new Set(keys);
    for (const collider of collidersOf(state, row)) {
      const { flags, localPose } = state.colliders.columns;
      const key = `${colliderEditor.recordOf(collider).key} ${localPose.subarray(7 * collider, 7 * collider + 7)}`;
      if (!(flags[collider] & ColliderFlag.trigger || missing.delete(key))) colliderEditor.destroy(collider);
    }
    const stayers = collidersOf(state, row);
    let last = stayers.at(-1) ?? NONE;
    for (const [index, key] of keys.entries()) {
      if (missing.has(key)) last = colliderEditor.create(row, last, colliders[index], records[index]);
    }
    const hasMoved = position.some((part, axis) => part !== state.bodies.columns.position[3 * row + axis]);
    this.give(row, { mass, centerOfMass, inertia });
    updateMass(state, shapes, row);
    this.placeAt(row, position, quat.read(state.bodies.columns.rotation, 4 * row));
    for (const collider of collidersOf(state, row).slice(hasMoved ? 0 : stayers.length)) colliderEditor.renew(collider);
    activity.disturb(row);
  }

  is(row: number, flag: number): boolean {
    return (this.kernel.state.bodies.columns.flags[row] & flag) !== 0;
  }

  setFlag(row: number, flag: number, on: boolean): void {
    const { flags } = this.kernel.state.bodies.columns;
    flags[row] = withFlag(flags[row], flag, on);
  }

  setPose(row: number, position: Vec3, rotation: Quat): void {
    const { state, placement, activity, jointEditor } = this.kernel;
    this.placeAt(row, position, rotation);
    for (const collider of collidersOf(state, row)) placement.place(collider);
    this.thaw(row);
    activity.disturb(row);
    jointEditor.track(jointsOf(state, row));
  }

  /** As `SystemHost.finishMove`. */
  finishMove(row: number, poses: Float64Array, at: number): void {
    const { state, placement, activity } = this.kernel;
    const { position, rotation, center, localCenter, reach } = state.bodies.columns;
    let shift = 0;
    let chord = 0;
    for (let i = 0; i < 3; i++) shift += Math.abs(poses[at + i] - position[3 * row + i]);
    for (let i = 0; i < 4; i++) chord += Math.abs(poses[at + 3 + i] - rotation[4 * row + i]);
    if (shift + chord === 0) return;
    for (let i = 0; i < 4; i++) rotation[4 * row + i] = poses[at + 3 + i];
    const [x, y, z] = [localCenter[3 * row], localCenter[3 * row + 1], localCenter[3 * row + 2]];
    rotateInto(rotation, 4 * row, x, y, z, center, 3 * row);
    for (let i = 0; i < 3; i++) {
      position[3 * row + i] = poses[at + i];
      center[3 * row + i] += poses[at + i];
    }
    const travel = shift + 2 * chord * (reach[row] + Math.abs(x) + Math.abs(y) + Math.abs(z));
    if (travel > TREMOR * state.settings.dt) activity.wake(row);
    placement.follow(row, travel);
  }

  /** `offset` is 0 for the linear velocity and 3 for the angular one. */
  setVelocity(row: number, offset: number, velocity: Vec3): void {
    this.kernel.state.bodies.columns.velocity.set(velocity, 6 * row + offset);
    this.restrain(row);
    this.thaw(row);
    // A platform that is told at every step to stay where it is must let its load sleep.
    if (this.is(row, BodyFlag.dynamic) || velocity.some((component) => component !== 0)) this.kernel.activity.wake(row);
  }

  setType(row: number, type: BodyType): void {
    const { state, colliderEditor } = this.kernel;
    if (this.is(row, BodyFlag[type])) return;
    for (const collider of collidersOf(state, row)) {
      checkShapeFits(colliderEditor.recordOf(collider).shape, type === "dynamic", "type");
    }
    this.switchFlags(row, TYPES, BodyFlag[type]);
    this.restrain(row);
  }

  setEnabled(row: number, enabled: boolean): void {
    if (enabled === this.is(row, BodyFlag.disabled))
      this.switchFlags(row, BodyFlag.disabled, enabled ? 0 : BodyFlag.disabled);
  }

  setLock(row: number, lock: Lock | undefined): void {
    const { flags } = this.kernel.state.bodies.columns;
    flags[row] = (flags[row] & ~LOCKS) | lockBits(lock);
    this.restrain(row);
    this.kernel.activity.wake(row);
  }

  /** Records those of mass, centre and inertia that are keys of `given`. An `undefined` is worked out again. */
  give(row: number, given: { mass?: number; centerOfMass?: Vec3; inertia?: Tensor }): void {
    const bodies = this.kernel.state.bodies.columns;
    if ("mass" in given) this.setFlag(row, BodyFlag.givenMass, given.mass !== undefined);
    if ("centerOfMass" in given) this.setFlag(row, BodyFlag.givenCenter, given.centerOfMass !== undefined);
    if ("inertia" in given) this.setFlag(row, BodyFlag.givenInertia, given.inertia !== undefined);
    if (given.mass !== undefined) bodies.mass[row] = given.mass;
    if (given.centerOfMass) bodies.localCenter.set(given.centerOfMass, 3 * row);
    if (given.inertia) bodies.inertia.set(given.inertia, 6 * row);
  }

  /** After a change to what the mass depends on. The body's points keep their places and their velocities. */
  reweigh(row: number): void {
    const { state, shapes, activity } = this.kernel;
    const bodies = state.bodies.columns;
    const before = vec3.read(bodies.center, 3 * row);
    updateMass(state, shapes, row);
    this.placeAt(row, vec3.read(bodies.position, 3 * row), quat.read(bodies.rotation, 4 * row));
    const shift = vec3.sub(vec3.read(bodies.center, 3 * row), before);
    const gained = vec3.cross(vec3.read(bodies.velocity, 6 * row + 3), shift);
    bodies.velocity.set(vec3.add(vec3.read(bodies.velocity, 6 * row), gained), 6 * row);
    // A pending torque is about the centre of mass too.
    const lost = vec3.cross(shift, vec3.read(bodies.force, 6 * row));
    bodies.force.set(vec3.sub(vec3.read(bodies.force, 6 * row + 3), lost), 6 * row + 3);
    this.restrain(row);
    activity.disturb(row);
  }

  /** Takes a body that has left the world's bounds out of the simulation. */
  freeze(row: number): void {
    const { kernel } = this;
    this.switchFlags(row, BodyFlag.diverged, BodyFlag.diverged);
    kernel.state.bodies.columns.velocity.fill(0, 6 * row, 6 * row + 6);
    for (const joint of jointsOf(kernel.state, row)) kernel.jointEditor.forgetLoads(joint);
    kernel.announce("diverged", row, aboutBody);
  }

  /** Zeroes what a body's type and locks forbid of its velocity. */
  restrain(row: number): void {
    const { flags, velocity } = this.kernel.state.bodies.columns;
    const locks = flags[row] & BodyFlag.dynamic ? flags[row] & LOCKS : flags[row] & BodyFlag.static ? LOCKS : 0;
    for (let axis = 0; axis < 6; axis++) if (locks & (BodyFlag.lockTranslation << axis)) velocity[6 * row + axis] = 0;
  }

  private thaw(row: number): void {
    if (this.is(row, BodyFlag.diverged)) this.switchFlags(row, BodyFlag.diverged, 0);
  }

  /** Changes flags that decide whether a body moves and what it meets. */
  private switchFlags(row: number, cleared: number, set: number): void {
    const { state, activity } = this.kernel;
    activity.disturb(row);
    activity.delist(row);
    state.bodies.columns.flags[row] = (state.bodies.columns.flags[row] & ~cleared) | set;
    this.renew(row);
  }

  private renew(row: number): void {
    for (const collider of collidersOf(this.kernel.state, row)) this.kernel.colliderEditor.renew(collider);
    this.kernel.activity.enlist(row);
  }

  private takeRow(flags: number): number {
    const row = this.pool.take();
    const bodies = this.kernel.state.bodies.columns;
    bodies.flags[row] = flags;
    bodies.firstCollider[row] = NONE;
    bodies.firstJoint[row] = NONE;
    bodies.nextSleeper[row] = NONE;
    bodies.awakeIndex[row] = NONE;
    return row;
  }

  /** The pose is also made the previous one, so that it is not interpolated. */
  private placeAt(row: number, position: Vec3, rotation: Quat): void {
    const bodies = this.kernel.state.bodies.columns;
    const center = vec3.add(position, quat.rotate(rotation, vec3.read(bodies.localCenter, 3 * row)));
    bodies.position.set(position, 3 * row);
    bodies.rotation.set(rotation, 4 * row);
    bodies.center.set(center, 3 * row);
    bodies.previousCenter.set(center, 3 * row);
    bodies.previousRotation.set(rotation, 4 * row);
  }
}
