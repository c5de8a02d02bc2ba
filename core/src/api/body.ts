import type * as v from "valibot";
import { TrunnionError } from "../errors.js";
import type { BodyType, ColliderDescription, Lock, QuatLike, Vec3Like } from "../input/descriptions.js";
import { bodyFields } from "../input/entries.js";
import { readRotation, readVector } from "../input/numbers.js";
import { parse } from "../input/schema.js";
import { type Tensor, tensor } from "../math/tensor.js";
import { type Quat, quat, type Vec3, vec3 } from "../math/vector.js";
import { collidersOf } from "../model/lookup.js";
import { BodyFlag } from "../state/bodies.js";
import type { State } from "../state/state.js";
import type { Collider } from "./collider.js";
import { velocityAt } from "./contact-report.js";
import { Entry, editable, labelOf, live, seatOf } from "./entry.js";
import type { AnyObject } from "./object.js";
import { addForce, addImpulse, steer } from "./pushes.js";

const columnsOf = (body: Body): State["bodies"]["columns"] => live(body).kernel.state.bodies.columns;
const rowOf = (body: Body): number => seatOf(body).row;
const has = (body: Body, flag: number): boolean => (columnsOf(body).flags[rowOf(body)] & flag) !== 0;

function checked<K extends keyof typeof bodyFields>(field: K, value: unknown): v.InferOutput<(typeof bodyFields)[K]> {
  return parse(bodyFields[field], value, field);
}

function setCoefficient(body: Body, column: "damping" | "gravityScale", index: number, value: number): void {
  const { kernel, row } = editable(body);
  kernel.state.bodies.columns[column][index] = value;
  kernel.activity.wake(row);
}

function give(body: Body, given: { mass?: number; centerOfMass?: Vec3; inertia?: Tensor }): void {
  const { kernel, row } = editable(body);
  kernel.bodyEditor.give(row, given);
  kernel.bodyEditor.reweigh(row);
}

const ZERO: Vec3 = [0, 0, 0];

/**
 * A rigid body. Each field of its description can be read and assigned, and vectors read are copies. Changing or
 * pushing it wakes whatever it touches or is jointed to.
 */
export class Body extends Entry {
  get type(): BodyType {
    if (has(this, BodyFlag.dynamic)) return "dynamic";
    return has(this, BodyFlag.static) ? "static" : "kinematic";
  }

  set type(value: BodyType) {
    editable(this).kernel.bodyEditor.setType(rowOf(this), checked("type", value));
  }

  /** Of the body's origin. */
  get position(): Vec3 {
    return vec3.read(columnsOf(this).position, 3 * rowOf(this));
  }

  set position(value: Vec3Like) {
    editable(this).kernel.bodyEditor.setPose(rowOf(this), readVector(value, "position"), this.rotation);
  }

  get rotation(): Quat {
    return quat.read(columnsOf(this).rotation, 4 * rowOf(this));
  }

  set rotation(value: QuatLike) {
    editable(this).kernel.bodyEditor.setPose(rowOf(this), this.position, readRotation(value, "rotation"));
  }

  /** Of the centre of mass. A static body's is always zero. */
  get velocity(): Vec3 {
    return vec3.read(columnsOf(this).velocity, 6 * rowOf(this));
  }

  set velocity(value: Vec3Like) {
    editable(this).kernel.bodyEditor.setVelocity(rowOf(this), 0, readVector(value, "velocity"));
  }

  /** In world axes. */
  get angularVelocity(): Vec3 {
    return vec3.read(columnsOf(this).velocity, 6 * rowOf(this) + 3);
  }

  set angularVelocity(value: Vec3Like) {
    editable(this).kernel.bodyEditor.setVelocity(rowOf(this), 3, readVector(value, "angularVelocity"));
  }

  get linearDamping(): number {
    return columnsOf(this).damping[2 * rowOf(this)];
  }

  set linearDamping(value: number) {
    setCoefficient(this, "damping", 2 * rowOf(this), checked("linearDamping", value));
  }

  get angularDamping(): number {
    return columnsOf(this).damping[2 * rowOf(this) + 1];
  }

  set angularDamping(value: number) {
    setCoefficient(this, "damping", 2 * rowOf(this) + 1, checked("angularDamping", value));
  }

  get gravityScale(): number {
    return columnsOf(this).gravityScale[rowOf(this)];
  }

  set gravityScale(value: number) {
    setCoefficient(this, "gravityScale", rowOf(this), checked("gravityScale", value));
  }

  /** As given or worked out. Inertia scales with an assigned mass. `undefined` leaves it to the colliders again. */
  get mass(): number {
    return columnsOf(this).mass[rowOf(this)];
  }

  set mass(value: number | undefined) {
    const mass = checked("mass", value);
    if (mass === undefined || !has(this, BodyFlag.givenInertia)) give(this, { mass });
    else
      give(this, {
        mass,
        inertia: checked(
          "inertia",
          this.inertia.map((entry) => (entry * mass) / this.mass),
        ),
      });
  }

  /** In the body's frame, as given or worked out. */
  get centerOfMass(): Vec3 {
    return vec3.read(columnsOf(this).localCenter, 3 * rowOf(this));
  }

  set centerOfMass(value: Vec3Like | undefined) {
    give(this, { centerOfMass: checked("centerOfMass", value) });
  }

  /** xx, yy, zz, xy, xz, yz about the centre of mass, in the body's axes, as given or worked out. */
  get inertia(): Tensor {
    return tensor.read(columnsOf(this).inertia, 6 * rowOf(this));
  }

  set inertia(value: ArrayLike<number> | undefined) {
    give(this, { inertia: checked("inertia", value) });
  }

  get lock(): { translation: boolean[]; rotation: boolean[] } {
    const axes = (first: number): boolean[] => [0, 1, 2].map((axis) => has(this, first << axis));
    return { translation: axes(BodyFlag.lockTranslation), rotation: axes(BodyFlag.lockRotation) };
  }

  set lock(value: Lock | undefined) {
    editable(this).kernel.bodyEditor.setLock(rowOf(this), checked("lock", value));
  }

  /** A disabled body keeps its state, and neither moves, collides, holds its joints nor shows in queries. */
  get enabled(): boolean {
    return !has(this, BodyFlag.disabled);
  }

  set enabled(value: boolean) {
    editable(this).kernel.bodyEditor.setEnabled(rowOf(this), checked("enabled", value));
  }

  get ccd(): boolean {
    return has(this, BodyFlag.ccd);
  }

  set ccd(value: boolean) {
    editable(this).kernel.bodyEditor.setFlag(rowOf(this), BodyFlag.ccd, checked("ccd", value));
  }

  /** False for a static or a disabled body. */
  get sleeping(): boolean {
    return live(this).kernel.activity.isAsleep(rowOf(this));
  }

  /** Whether it is frozen for having left the world's bounds. Assigning its pose or velocity sets it going again. */
  get diverged(): boolean {
    return has(this, BodyFlag.diverged);
  }

  /** The object that made it, if any. */
  get owner(): AnyObject | undefined {
    return live(this).kernel.objects.withId(columnsOf(this).owner[rowOf(this)]) as AnyObject | undefined;
  }

  /** In order of creation. */
  get colliders(): readonly Collider[] {
    const { kernel, row } = live(this);
    return collidersOf(kernel.state, row).map((collider) => kernel.colliders.at(collider));
  }

  addCollider(description: ColliderDescription): Collider {
    const { kernel, row } = editable(this);
    return kernel.colliders.at(kernel.bodyEditor.addCollider(row, description));
  }

  /** Removing twice does nothing. */
  removeCollider(collider: Collider | string): void {
    const { kernel, row } = editable(this);
    const found = kernel.colliders.findUnlessRemoved(collider, "collider");
    if (!found) return;
    if (found.body !== this) throw new TrunnionError("invalid-value", "collider", `is not on ${labelOf(this)}`);
    kernel.colliderEditor.destroy(seatOf(found).row);
    kernel.bodyEditor.reweigh(row);
  }

  /** Wakes it and its island. */
  wake(): void {
    editable(this).kernel.activity.wake(rowOf(this));
  }

  /** The velocity of the body's material at a point in world space. */
  velocityAt(point: Vec3Like): Vec3 {
    return velocityAt(live(this).kernel.state, rowOf(this), readVector(point, "point"));
  }

  /** Acts for the next step, at a point in world space or else at the centre of mass. Only on a dynamic body. */
  applyForce(force: Vec3Like, point?: Vec3Like): void {
    const vector = readVector(force, "force");
    addForce(editable(this).kernel, rowOf(this), vector, momentOf(this, vector, point));
  }

  /** Acts for the next step. */
  applyTorque(torque: Vec3Like): void {
    addForce(editable(this).kernel, rowOf(this), ZERO, readVector(torque, "torque"));
  }

  /** Acts at once, at a point in world space or else at the centre of mass. Only on a dynamic body. */
  applyImpulse(impulse: Vec3Like, point?: Vec3Like): void {
    const vector = readVector(impulse, "impulse");
    addImpulse(editable(this).kernel, rowOf(this), vector, momentOf(this, vector, point));
  }

  /** Acts at once. */
  applyAngularImpulse(impulse: Vec3Like): void {
    addImpulse(editable(this).kernel, rowOf(this), ZERO, readVector(impulse, "impulse"));
  }

  /** Gives a kinematic body the velocity that takes it to a pose in one step. It keeps that velocity afterwards. */
  moveTo(position: Vec3Like, rotation: QuatLike = this.rotation): void {
    const { kernel, row } = editable(this);
    if (this.type !== "kinematic") {
      throw new TrunnionError("unsupported", "moveTo", `is for kinematic bodies, and ${labelOf(this)} is ${this.type}`);
    }
    steer(kernel, row, readVector(position, "position"), readRotation(rotation, "rotation"));
  }
}

function momentOf(body: Body, push: Vec3, point: Vec3Like | undefined): Vec3 {
  if (point === undefined) return ZERO;
  return vec3.cross(vec3.sub(readVector(point, "point"), vec3.read(columnsOf(body).center, 3 * rowOf(body))), push);
}
