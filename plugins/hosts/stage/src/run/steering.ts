import { type Body, invertTensorInto, quat, tensor, type Vec3, vec3 } from "@trunnion/core";
import { type Pose, turnBetween, turned } from "../pose.js";

/** Where animation has an object at the start and at the end of a step, and how far it rules each channel. */
export interface Goal {
  readonly from: Pose;
  readonly to: Pose;
  readonly positionStrength: number;
  readonly rotationStrength: number;
}

/** The rate of the spring at a strength of one half (1/s). */
const HALF_RATE = 10;
const AXES: readonly Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/**
 * A velocity after one implicit step of a critically damped spring, of rate `HALF_RATE × s / (1 - s)`. `gap` reaches to
 * the goal at the end of the step, and `travel` is the goal's own motion within it. At a strength of 1 it closes the gap.
 */
function pulled(velocity: Vec3, gap: Vec3, travel: Vec3, strength: number, dt: number): Vec3 {
  const [free, ruled] = [1 - strength, HALF_RATE * dt * strength];
  const pull = vec3.addScaled(vec3.scale(gap, ruled * ruled), travel, 2 * ruled * free);
  return vec3.scale(
    vec3.addScaled(vec3.scale(velocity, free * free), pull, 1 / dt),
    1 / ((free + ruled) * (free + ruled)),
  );
}

const armOf = (body: Body): Vec3 => quat.rotate(body.rotation, vec3.scale(body.centerOfMass, -1));

/** Gives a body's origin a velocity by an impulse there, which turns it by `freedom` times what it would. */
function pushOrigin(body: Body, velocity: Vec3, freedom: number): void {
  const arm = armOf(body);
  const inverse = tensor.rotate(body.inertia, body.rotation);
  invertTensorInto(inverse, 0, inverse, 0);
  const spinOf = (change: Vec3): Vec3 =>
    vec3.scale(tensor.apply(inverse, vec3.cross(arm, change)), freedom * body.mass);
  // What the origin gains for each unit of velocity that the centre of mass gains. It is symmetric.
  const [x, y, z] = AXES.map((axis) => vec3.add(axis, vec3.cross(spinOf(axis), arm)));
  const response = [x[0], y[1], z[2], x[1], x[2], y[2]];
  invertTensorInto(response, 0, response, 0);
  const change = tensor.apply(response, vec3.sub(velocity, body.velocityAt(body.position)));
  body.velocity = vec3.add(body.velocity, change);
  body.angularVelocity = vec3.add(body.angularVelocity, spinOf(change));
}

/** Before a step, pulls a dynamic body towards its goal. */
export function steer(body: Body, { from, to, positionStrength, rotationStrength }: Goal, dt: number): void {
  if (rotationStrength > 0) {
    const [gap, travel] = [turnBetween(body.rotation, to.rotation), turnBetween(from.rotation, to.rotation)];
    body.angularVelocity = pulled(body.angularVelocity, gap, travel, rotationStrength, dt);
  }
  if (positionStrength > 0) {
    const [gap, travel] = [vec3.sub(to.position, body.position), vec3.sub(to.position, from.position)];
    pushOrigin(body, pulled(body.velocityAt(body.position), gap, travel, positionStrength, dt), 1 - rotationStrength);
  }
}

/** After a step, takes back what gravity and contacts did to a channel that keyframes rule alone. */
export function correct(body: Body, { from, to, positionStrength, rotationStrength }: Goal, dt: number): void {
  if (rotationStrength === 1) {
    // It turns about its centre of mass, which physics has placed.
    const center = vec3.sub(body.position, armOf(body));
    body.rotation = to.rotation;
    body.position = vec3.add(center, armOf(body));
    body.angularVelocity = vec3.scale(turnBetween(from.rotation, to.rotation), 1 / dt);
  }
  if (positionStrength === 1) {
    body.position = to.position;
    pushOrigin(body, vec3.scale(vec3.sub(to.position, from.position), 1 / dt), 1 - rotationStrength);
  }
}

/** Where a body will be if it keeps its velocities. */
export function poseAfter(body: Body, seconds: number): Pose {
  const { position, rotation, centerOfMass } = body;
  if (seconds === 0 || !body.enabled) return { position, rotation };
  const center = vec3.addScaled(vec3.sub(position, armOf(body)), body.velocity, seconds);
  const next = turned(rotation, body.angularVelocity, seconds);
  return { position: vec3.sub(center, quat.rotate(next, centerOfMass)), rotation: next };
}
