import { Vector } from "@trunnion/collision";
import { fields, type Vec3 } from "@trunnion/core";
import * as v from "valibot";
import type { FlockBehavior } from "../behavior.js";
import { distance, MOST, place } from "../schema.js";
import { flatten, slowingRadius } from "./targets.js";

/** Pure pursuit of a place further along the path than the nearest. Where a path crosses itself, the heading decides. */
export const path: FlockBehavior<{ points: Vec3[]; closed: boolean; lookAhead?: number }> = {
  fields: {
    points: fields.list(place, MOST.pathPoints, 2),
    closed: v.optional(v.boolean(), false),
    lookAhead: v.optional(distance),
  },
  start({ points, closed, lookAhead }, flock) {
    const { maxSpeed, plane } = flock;
    const slowing = slowingRadius(flock);
    // That is the radius of the agent's tightest turn, or twice what it covers in its lag.
    const lead = lookAhead ?? slowing / 2;
    const corners = (closed ? [...points, points[0]] : points).map((point) => new Vector().read(point, 0));
    const lines = corners.slice(1).map((end, i) => flatten(new Vector().difference(end, corners[i]), plane));
    const lengths = Float64Array.from(lines, (line) => line.length());
    const starts = new Float64Array(lines.length + 1);
    for (const [i, line] of lines.entries()) {
      starts[i + 1] = starts[i] + lengths[i];
      line.normalize();
    }
    const total = starts[lines.length];
    const heading = new Vector();
    return (agent, out) => {
      heading.scaled(agent.velocity, lead / (2 * maxSpeed || 1));
      let least = Infinity;
      let arc = 0;
      for (let i = 0; i < lines.length; i++) {
        flatten(out.difference(agent.position, corners[i]), plane);
        const along = Math.min(Math.max(out.dot(lines[i]), 0), lengths[i]);
        const cost = out.along(out, lines[i], -along).length() - heading.dot(lines[i]) / 2;
        if (cost >= least || lengths[i] === 0) continue;
        least = cost;
        arc = starts[i] + along;
      }
      const goal = closed && total > 0 ? (arc + Math.min(lead, total / 4)) % total : Math.min(arc + lead, total);
      let i = 0;
      while (i < lines.length - 1 && starts[i + 1] < goal) i++;
      flatten(out.difference(out.along(corners[i], lines[i], goal - starts[i]), agent.position), plane);
      const left = closed ? Infinity : out.length() + total - goal;
      agent.head(out, maxSpeed * Math.min(1, left / slowing), out);
    };
  },
};
