import { atan2, type Body, type BodyDescription, type Quat, quat, type Tensor, tensor } from "@trunnion/core";
import { UNIT_BASIS } from "../file/placement.js";
import { isMoving } from "../scene/bodies.js";

/** Jacobi's method converges quadratically, so this many sweeps leave only rounding. */
const SWEEPS = 8;

/** The principal moments of a tensor and the turn to their axes, by Jacobi rotations. */
function principalAxes(inertia: Tensor): { inertiaDiagonal: number[]; inertiaOrientation: Quat } {
  let turn: Quat = [0, 0, 0, 1];
  let seen = inertia;
  for (let step = 0; step < 3 * SWEEPS; step++) {
    const axis = step % 3;
    // The product of inertia of the other two axes.
    const product = seen[5 - axis];
    if (product === 0) continue;
    const gap = seen[(axis + 1) % 3] - seen[(axis + 2) % 3];
    const angle = atan2(gap < 0 ? -2 * product : 2 * product, Math.abs(gap)) / 2;
    turn = quat.unit(quat.multiply(turn, quat.fromAxisAngle(UNIT_BASIS[axis], angle)));
    seen = tensor.rotate(inertia, quat.inverse(turn));
  }
  return { inertiaDiagonal: seen.slice(0, 3), inertiaOrientation: turn };
}

/** The `motion` of a body that is not static. A file has no densities, so it states what they would have given. */
export function describeMotion(body: Body, stated: BodyDescription): object {
  const { type, rotation, velocity, angularVelocity, gravityScale, lock, colliders } = body;
  const moving = {
    ...(isMoving(velocity) && { linearVelocity: quat.unrotate(rotation, velocity) }),
    ...(isMoving(angularVelocity) && { angularVelocity: quat.unrotate(rotation, angularVelocity) }),
  };
  if (type === "kinematic") return { isKinematic: true, ...moving };
  const isFixed = lock.translation.every(Boolean);
  const isMixed = new Set(colliders.flatMap(({ trigger, density }) => (trigger ? [] : density))).size > 1;
  return {
    mass: isFixed ? 0 : body.mass,
    ...((isMixed || stated.centerOfMass) && { centerOfMass: body.centerOfMass }),
    ...(lock.rotation.every(Boolean)
      ? { inertiaDiagonal: [0, 0, 0] }
      : (isMixed || isFixed || stated.inertia) && principalAxes(body.inertia)),
    ...moving,
    ...(gravityScale !== 1 && { gravityFactor: gravityScale }),
  };
}
