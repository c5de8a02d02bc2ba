// The three rules of boids (Reynolds 1987).
import * as v from "valibot";
import type { FlockBehavior } from "../behavior.js";
import { distance } from "../schema.js";
import { flatten } from "./targets.js";

interface Options {
  radius: number;
}

/** Separation may ask for this many times `maxForce`, so that it wins at close quarters. */
const URGENCY = 8;

export const separation: FlockBehavior<Options> = {
  fields: { radius: v.optional(distance, 1) },
  start({ radius }, flock) {
    const { crowding } = flock.neighbors(radius);
    const { maxForce, plane } = flock;
    return (agent, out) => {
      const size = flatten(out.read(crowding, 4 * agent.index), plane).length();
      out.scaled(out, (maxForce * URGENCY) / Math.max(size, 2));
    };
  },
};

export const alignment: FlockBehavior<Options> = {
  fields: { radius: v.optional(distance, 5) },
  start({ radius }, flock) {
    const { velocity, center } = flock.neighbors(radius);
    const { maxSpeed } = flock;
    return (agent, out) => {
      if (center[4 * agent.index + 3] > 0) agent.head(out.read(velocity, 4 * agent.index), maxSpeed, out);
    };
  },
};

/** The pull fades within half the radius of the centre, or the middle of a flock would never settle on a heading. */
export const cohesion: FlockBehavior<Options> = {
  fields: { radius: v.optional(distance, 5) },
  start({ radius }, flock) {
    const { center } = flock.neighbors(radius);
    const { maxSpeed, plane } = flock;
    return (agent, out) => {
      const share = Math.min(1, (2 * flatten(out.read(center, 4 * agent.index), plane).length()) / radius);
      if (share > 0) agent.head(out, maxSpeed, out);
      out.scaled(out, share);
    };
  },
};
