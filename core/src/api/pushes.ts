import { TrunnionError } from "../errors.js";
import { LARGEST_NUMBER } from "../input/numbers.js";
import type { Kernel } from "../kernel.js";
import { atan2 } from "../math/functions.js";
import { tensor } from "../math/tensor.js";
import { type Quat, quat, type Vec3, vec3 } from "../math/vector.js";
import { ABSENT } from "../model/activity.js";
import { worldInverseInertia } from "../model/mass.js";
import { BodyFlag } from "../state/bodies.js";

const responds = (kernel: Kernel, body: number): boolean =>
  (kernel.state.bodies.columns.flags[body] & (BodyFlag.dynamic | ABSENT)) === BodyFlag.dynamic;

/** `torque` is about the centre of mass. */
export function addForce(kernel: Kernel, body: number, force: Vec3, torque: Vec3): void {
  if (!responds(kernel, body)) return;
  kernel.activity.wake(body);
  const total = kernel.state.bodies.columns.force;
  for (let axis = 0; axis < 3; axis++) {
    total[6 * body + axis] += force[axis];
    total[6 * body + 3 + axis] += torque[axis];
  }
}

/** `angular` is about the centre of mass. */
export function addImpulse(kernel: Kernel, body: number, linear: Vec3, angular: Vec3): void {
  if (!responds(kernel, body)) return;
  const bodies = kernel.state.bodies.columns;
  const inverseInertia = new Float64Array(6);
  worldInverseInertia(bodies, body, bodies.rotation, 4 * body, inverseInertia, 0);
  const velocity = [
    ...vec3.addScaled(vec3.read(bodies.velocity, 6 * body), linear, 1 / bodies.mass[body]),
    ...vec3.add(vec3.read(bodies.velocity, 6 * body + 3), tensor.apply(inverseInertia, angular)),
  ];
  if (!velocity.every((component) => Math.abs(component) <= LARGEST_NUMBER)) {
    throw new TrunnionError("limit", "impulse", "is too large to give a finite velocity");
  }
  bodies.velocity.set(velocity, 6 * body);
  kernel.bodyEditor.restrain(body);
  kernel.activity.wake(body);
}

/** Differences this small are rounding: a body that is steered to where it is stands still. */
const ARRIVED = 1e-13;

/** Sets the velocities that bring a body's origin to a pose in one step. */
export function steer(kernel: Kernel, body: number, position: Vec3, rotation: Quat): void {
  const bodies = kernel.state.bodies.columns;
  const rate = 1 / kernel.state.settings.dt;
  const center = vec3.add(position, quat.rotate(rotation, vec3.read(bodies.localCenter, 3 * body)));
  const shift = vec3.sub(center, vec3.read(bodies.center, 3 * body));
  const turn = quat.multiply(rotation, quat.inverse(quat.read(bodies.rotation, 4 * body)));
  const sine = vec3.length(turn);
  const angle = 2 * atan2(sine, Math.abs(turn[3])) * (turn[3] < 0 ? -1 : 1);
  const moves = vec3.length(shift) > ARRIVED * vec3.length(center);
  kernel.bodyEditor.setVelocity(body, 0, moves ? vec3.scale(shift, rate) : [0, 0, 0]);
  kernel.bodyEditor.setVelocity(body, 3, sine > ARRIVED ? vec3.scale(turn, (rate * angle) / sine) : [0, 0, 0]);
}
