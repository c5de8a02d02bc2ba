import { NONE } from "../constants.js";
import type { Kernel } from "../kernel.js";
import { type Vec3, vec3 } from "../math/vector.js";
import { collidersOf, contactsOf } from "../model/lookup.js";
import { BodyFlag } from "../state/bodies.js";
import { ColliderFlag } from "../state/colliders.js";
import { ContactFlag, MANIFOLD_STRIDE } from "../state/contacts.js";
import type { State } from "../state/state.js";
import type { ColliderPair, ContactStart } from "./events.js";

/** Two colliders that touch, as the last step found them. */
export interface Contact extends ColliderPair {
  readonly points: Vec3[];
  /** From a to b, at the deepest point. */
  readonly normal: Vec3;
  /** The overlap at the deepest point, or 0 (m). */
  readonly depth: number;
  /** On b, friction included, the mean over the step. It is kept during sleep (N). */
  readonly force: Vec3;
}

/** Whether users see a contact's sides the other way round than its row has them. */
export function isFlipped(state: State, contact: number): boolean {
  const { id, flags } = state.colliders.columns;
  const a = state.contacts.columns.colliderA[contact];
  const b = state.contacts.columns.colliderB[contact];
  return (flags[a] ^ flags[b]) & ColliderFlag.trigger ? (flags[b] & ColliderFlag.trigger) !== 0 : id[b] < id[a];
}

export function pairOf(kernel: Kernel, contact: number): ColliderPair {
  const { colliderA, colliderB } = kernel.state.contacts.columns;
  const { body } = kernel.state.colliders.columns;
  const flipped = isFlipped(kernel.state, contact);
  const a = (flipped ? colliderB : colliderA)[contact];
  const b = (flipped ? colliderA : colliderB)[contact];
  const { bodies, colliders } = kernel;
  return { a: bodies.at(body[a]), b: bodies.at(body[b]), colliderA: colliders.at(a), colliderB: colliders.at(b) };
}

/** The points of a manifold. Arms are 32-bit, so they are taken from the dynamic body and not from a vast floor. */
export function pointsOf(state: State, manifold: number): Vec3[] {
  const { armA, armB, pointCount, contact } = state.manifolds.columns;
  const { bodyA, bodyB } = state.contacts.columns;
  const { center, flags } = state.bodies.columns;
  const at = manifold * MANIFOLD_STRIDE;
  const fromA = flags[bodyA[contact[at]]] & BodyFlag.dynamic;
  const origin = vec3.read(center, 3 * (fromA ? bodyA : bodyB)[contact[at]]);
  return Array.from({ length: pointCount[at] }, (_, k) => vec3.add(origin, vec3.read(fromA ? armA : armB, at + 3 * k)));
}

/** A contact's manifolds taken together, with sides as users see them. */
function survey(state: State, contact: number): { points: Vec3[]; gaps: number[]; normal: Vec3; impulse: Vec3 } {
  const manifolds = state.manifolds.columns;
  const sign = isFlipped(state, contact) ? -1 : 1;
  const points: Vec3[] = [];
  const gaps: number[] = [];
  let normal: Vec3 = [0, 0, 0];
  let impulse: Vec3 = [0, 0, 0];
  for (let manifold = state.contacts.columns.manifold[contact]; manifold !== NONE; ) {
    const at = manifold * MANIFOLD_STRIDE;
    const own = [...manifolds.separation.subarray(at, at + manifolds.pointCount[at])];
    if (Math.min(...own) < Math.min(...gaps)) normal = vec3.addScaled([0, 0, 0], vec3.read(manifolds.normal, at), sign);
    gaps.push(...own);
    points.push(...pointsOf(state, manifold));
    impulse = vec3.addScaled(impulse, vec3.read(manifolds.impulse, at), sign);
    manifold = manifolds.next[at];
  }
  return { points, gaps, normal, impulse };
}

export function velocityAt(state: State, body: number, point: Vec3): Vec3 {
  const { velocity, center } = state.bodies.columns;
  const arm = vec3.sub(point, vec3.read(center, 3 * body));
  return vec3.add(vec3.read(velocity, 6 * body), vec3.cross(vec3.read(velocity, 6 * body + 3), arm));
}

/** Points this near the deepest in gap are averaged with it, so that a flat landing is reported at its middle (m). */
const LEVEL_GAP = 1e-3;

/** Called while the bodies still have the velocities with which they met. */
export function startOf(kernel: Kernel, contact: number): ContactStart {
  const { state } = kernel;
  const { points, gaps, normal, impulse } = survey(state, contact);
  const deepest = points.filter((_, k) => gaps[k] <= Math.min(...gaps) + LEVEL_GAP);
  const point = vec3.scale(deepest.reduce(vec3.add, [0, 0, 0]), 1 / deepest.length);
  const { bodyA, bodyB } = state.contacts.columns;
  const closing = vec3.sub(velocityAt(state, bodyA[contact], point), velocityAt(state, bodyB[contact], point));
  const speed = Math.max(0, vec3.dot(closing, normal) * (isFlipped(state, contact) ? -1 : 1));
  return { ...pairOf(kernel, contact), point, normal, speed, impulse: Math.max(0, vec3.dot(impulse, normal)) };
}

/** The touching contacts of one body, or of all. */
export function reportContacts(kernel: Kernel, body: number | undefined): Contact[] {
  const { state } = kernel;
  const { flags, separation } = state.contacts.columns;
  const rows =
    body === undefined
      ? Array.from({ length: state.contacts.count }, (_, row) => row)
      : collidersOf(state, body).flatMap((collider) => contactsOf(state, collider));
  const touches = (contact: number): boolean =>
    (flags[contact] & (ContactFlag.touching | ContactFlag.trigger)) === ContactFlag.touching &&
    separation[contact] < Infinity;
  return rows.filter(touches).map((contact) => {
    const { points, normal, impulse } = survey(state, contact);
    const force = vec3.scale(impulse, 1 / state.clock.columns.lastDt[0]);
    return { ...pairOf(kernel, contact), points, normal, depth: Math.max(0, -separation[contact]), force };
  });
}
