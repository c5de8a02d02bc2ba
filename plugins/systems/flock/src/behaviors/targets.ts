// Steering by a target (Reynolds 1999).
import { Vector } from "@trunnion/collision";
import { fields, LIMITS, type Vec3 } from "@trunnion/core";
import * as v from "valibot";
import type { FlockBehavior, FlockView } from "../behavior.js";
import type { SteeringTarget } from "../description.js";
import { distance, target } from "../schema.js";

interface Options {
  target: SteeringTarget;
  radius?: number;
  velocity?: Vec3;
  lookAhead?: number;
}

const radius = v.optional(distance);

/** Twice the least distance in which neither the lag nor the limit on force makes an agent overshoot. */
export function slowingRadius({ maxSpeed, maxForce, responseTime }: FlockView): number {
  return Math.max(8 * maxSpeed * responseTime, maxForce > 0 ? (2 * maxSpeed * maxSpeed) / maxForce : 0, 1e-6);
}

/** Takes from `offset` what leads out of the flock's plane. */
export function flatten(offset: Vector, plane: Vector | undefined): Vector {
  return plane ? offset.along(offset, plane, -offset.dot(plane)) : offset;
}

export const arrive: FlockBehavior<Options> = {
  fields: { target, radius },
  start(options, flock) {
    const { position } = flock.locate(options.target);
    const { radius = slowingRadius(flock) } = options;
    const { maxSpeed, plane } = flock;
    return (agent, out) => {
      flatten(out.difference(position, agent.position), plane);
      agent.head(out, maxSpeed * Math.min(1, out.length() / radius), out);
    };
  },
};

/** The time in which an agent at `speed` can meet a target that is at `offset` and keeps its velocity. */
function timeToMeet(offset: Vector, velocity: Vector, speed: number): number {
  const closing = -offset.dot(velocity);
  const squared = offset.dot(offset);
  const divisor = closing + Math.sqrt(closing * closing + (speed * speed - velocity.dot(velocity)) * squared);
  return divisor > 0 ? squared / divisor : Infinity;
}

/** `way` is 1 towards the target and -1 away from it. */
function chase(way: number, foresight: number, own: v.ObjectEntries): FlockBehavior<Options> {
  return {
    fields: { target, ...own },
    start(options, flock) {
      const { position, velocity } = flock.locate(options.target);
      const { radius = Infinity, lookAhead = foresight } = options;
      const { maxSpeed, plane } = flock;
      const aside = new Vector();
      flatten(options.velocity ? velocity.read(options.velocity, 0) : velocity, plane);
      return (agent, out) => {
        const distance = flatten(out.difference(position, agent.position), plane).length();
        if (distance > radius) return void out.set(0, 0, 0);
        if (lookAhead > 0) {
          // To flee from a place beyond the time of the nearest pass would be to run at the threat.
          const time =
            way > 0 ? timeToMeet(out, velocity, maxSpeed) : (0.8 * distance) / (maxSpeed + velocity.length());
          if (time > 0) out.along(out, velocity, Math.min(time, lookAhead));
        }
        if (way < 0 && distance === 0) out.copy(plane ? aside.perpendicular(plane) : aside.set(1, 0, 0));
        agent.head(out.scaled(out, way), maxSpeed, out);
      };
    },
  };
}

const foreseeing = {
  radius,
  velocity: v.optional(fields.boundedVector(LIMITS.speed)),
  lookAhead: v.optional(fields.between(0, 1e6)),
};

export const seek = chase(1, 0, {});
export const flee = chase(-1, 0, { radius });
export const pursuit = chase(1, 10, foreseeing);
export const evade = chase(-1, 1, foreseeing);
