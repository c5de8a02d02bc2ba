import { type BodyDescription, LIMITS, quat, tensor, vec3 } from "@trunnion/core";
import { ROUNDING, UNIT_BASIS } from "../file/placement.js";
import type { Motion } from "../physics/model.js";
import { type Draft, isMoving } from "./bodies.js";
import type { Probe } from "./probe.js";

/**
 * Locks are in world axes and stop all motion. Where they cannot stand for an infinite mass or moment, one that is this
 * many times the finite ones does.
 */
const VAST = 1e6;
const ALL = [true, true, true];

type Inertia = NonNullable<Motion["inertia"]>;

const tensorOf = (moments: readonly number[], { orientation }: Inertia): number[] =>
  tensor.rotate([...moments, 0, 0, 0], orientation);

/** The world axes to lock, if that is all that the infinite moments come to. */
function rotationLocks({ moments, orientation }: Inertia, { node, body }: Draft): boolean[] | undefined {
  const free = [0, 1, 2].filter((axis) => moments[axis] < Infinity);
  // With two free axes, the third is carried away from where it was.
  if (free.length > 1) return undefined;
  const turn = quat.multiply(node.placement.rotation, orientation);
  const axle = free.length > 0 ? quat.rotate(turn, UNIT_BASIS[free[0]]) : [0, 0, 0];
  const locks = axle.map((part) => Math.abs(part) <= ROUNDING);
  const spin = vec3.read((body.angularVelocity ?? [0, 0, 0]) as number[]);
  const isSpinning = spin.some((rate, axis) => locks[axis] && Math.abs(rate) > ROUNDING * vec3.length(spin));
  return locks.filter((locked) => !locked).length === free.length && !isSpinning ? locks : undefined;
}

function describeInertia(inertia: Inertia, draft: Draft, probe: Probe): BodyDescription {
  const { moments } = inertia;
  const finite = moments.filter((moment) => moment < Infinity);
  if (finite.length === 3) return { inertia: tensorOf(moments, inertia) };
  const rotation = rotationLocks(inertia, draft);
  const greatest = Math.max(...(finite.length > 0 ? finite : probe.massOf(draft.body).inertia));
  const standIn = rotation ? greatest : VAST * greatest;
  const stated = moments.map((moment) => Math.min(moment, standIn));
  return { inertia: tensorOf(stated, inertia), ...(rotation && { lock: { rotation } }) };
}

/** Gives a body, which must have its colliders by now, the mass and the inertia that its node states. */
export function addMass(draft: Draft, probe: Probe): void {
  const { body, node } = draft;
  if (!node.motion || body.type === "static") return;
  const { mass, inertia, linearVelocity } = node.motion;
  const isDynamic = body.type === "dynamic";
  if (mass !== undefined && mass < Infinity) body.mass = mass;
  if (inertia && (isDynamic || !inertia.moments.includes(Infinity))) {
    Object.assign(body, describeInertia(inertia, draft, probe));
  }
  if (mass !== Infinity || !isDynamic) return;
  if (!isMoving(linearVelocity)) {
    body.lock = { ...body.lock, translation: ALL };
    return;
  }
  const own = probe.massOf({ ...body, rotation: undefined, lock: undefined });
  Object.assign(body, { mass: Math.min(VAST * own.mass, LIMITS.largestMass), inertia: own.inertia, gravityScale: 0 });
}
