import { Vector } from "@trunnion/collision";
import * as v from "valibot";
import type { FlockBehavior } from "../behavior.js";
import { distance } from "../schema.js";
import { flatten, slowingRadius } from "./targets.js";

/** An agent pushes off a surface once it would take this share of its force to stop short of it. */
const CAUTION = 0.5;

/** It turns along what a feeler meets ahead, and pushes off the nearest surface if it closes on that too fast. */
export const avoid: FlockBehavior<{ lookAhead?: number; clearance?: number }> = {
  fields: { lookAhead: v.optional(distance), clearance: v.optional(distance) },
  overrules: true,
  start(options, flock) {
    const { maxSpeed, maxForce, responseTime, plane } = flock;
    const { lookAhead = slowingRadius(flock), clearance = 2 * flock.radius } = options;
    const [heading, normal, aside] = [new Vector(), new Vector(), new Vector()];
    return (agent, out) => {
      const speed = agent.velocity.length();
      const reach = clearance + lookAhead * Math.min(speed / maxSpeed || 0, 1);
      const gap = flock.sense(agent, undefined, reach, normal) - clearance;
      if (gap < Infinity) {
        const closing = -agent.velocity.dot(flatten(normal, plane).normalize());
        const braking = closing > 0 ? (closing * closing) / (2 * Math.max(gap, 1e-9)) : 0;
        if (gap < 0) out.scaled(normal, Math.min(Math.max((closing - gap / responseTime) / responseTime, 0), maxForce));
        else if (braking > CAUTION * maxForce) out.scaled(normal, Math.min(braking, maxForce));
      } else if (!plane) return;
      if (speed === 0) return;
      const ahead = flock.sense(agent, heading.scaled(agent.velocity, 1 / speed), reach, normal);
      if (ahead === Infinity) return;
      flatten(aside.along(normal, heading, -normal.dot(heading)), plane);
      // Head on, any side will do.
      if (aside.length() < 1e-6) aside.copy(plane ? normal.cross(plane, heading) : normal.perpendicular(heading));
      out.along(out, aside.normalize(), maxForce * Math.min(1, 2 * (1 - ahead / reach)));
    };
  },
};
