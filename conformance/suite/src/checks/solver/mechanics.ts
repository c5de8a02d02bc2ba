import { type Body, quat, type Vec3, vec3, type World } from "@trunnion/core";
import { ZERO } from "../../scenes.js";

// Every body of these checks has its centre of mass at its origin.

const dynamicBodies = (world: World): Body[] => world.bodies.filter((body) => body.type === "dynamic");

/** Angular momentum about the body's own centre. */
function spinMomentum({ rotation, angularVelocity, inertia }: Body): Vec3 {
  const [xx, yy, zz, xy, xz, yz] = inertia;
  const spin = quat.unrotate(rotation, angularVelocity);
  return quat.rotate(rotation, [
    vec3.dot([xx, xy, xz], spin),
    vec3.dot([xy, yy, yz], spin),
    vec3.dot([xz, yz, zz], spin),
  ]);
}

export function momentum(world: World): Vec3 {
  return dynamicBodies(world).reduce((sum, body) => vec3.addScaled(sum, body.velocity, body.mass), ZERO);
}

/** About the world's origin. */
export function angularMomentum(world: World): Vec3 {
  return dynamicBodies(world)
    .map((body) => vec3.addScaled(spinMomentum(body), vec3.cross(body.position, body.velocity), body.mass))
    .reduce(vec3.add);
}

/** Kinetic energy, and potential energy from the origin. */
export function energy(world: World, gravity: Vec3): number {
  const energyOf = (body: Body): number =>
    body.mass * (vec3.dot(body.velocity, body.velocity) / 2 - vec3.dot(gravity, body.position)) +
    vec3.dot(spinMomentum(body), body.angularVelocity) / 2;
  return dynamicBodies(world).reduce((sum, body) => sum + energyOf(body), 0);
}

/** The angle of a rotation, from 0 to π. */
export const angleOf = (q: ArrayLike<number>): number => 2 * Math.atan2(vec3.length(q), Math.abs(q[3]));

export const relativeError = (found: number, expected: number): number => Math.abs(found / expected - 1);
