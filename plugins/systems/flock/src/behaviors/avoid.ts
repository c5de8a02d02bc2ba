import { Vector } from "@trunnion/collision";
import { cos, sin } from "@trunnion/core";
import * as v from "valibot";
import type { FlockAgent, FlockBehavior, FlockView } from "../behavior.js";
import { distance } from "../schema.js";
import { flatten, slowingRadius } from "./targets.js";

/** An agent pushes off a surface once it would take this share of its force to stop short of it. */
const CAUTION = 0.5;

/** A blocked agent tries this many ways, each this much further from its course (rad). */
const WAYS = 7;
const SPREAD = 0.3;

/** One that already moves aside at this share of its speed keeps to that side, and so gets round a flat face. */
const COMMITTED = 0.05;

/** Keeps the agents of one flock off colliders, through one step. */
class Lookout {
  private readonly course = new Vector();
  private readonly side = new Vector();
  private readonly way = new Vector();
  private readonly normal = new Vector();

  constructor(
    private readonly flock: FlockView,
    private readonly lookAhead: number,
    private readonly clearance: number,
  ) {}

  readonly steer = (agent: FlockAgent, out: Vector): void => {
    const { flock, course, normal, clearance } = this;
    const wanted = course.copy(agent.course.length() > 0 ? agent.course : agent.velocity).length();
    const speed = Math.min(wanted, flock.maxSpeed);
    const gap =
      flock.sense(agent, undefined, this.reachAt(Math.max(speed, agent.velocity.length())), normal) - clearance;
    // On a plane the nearest surface of a mesh may be its floor, which does not count and hides its walls.
    if (gap === Infinity && !flock.plane) return;
    const closing = -agent.velocity.dot(flatten(normal, flock.plane).normalize());
    const braking = closing > 0 ? (closing * closing) / (2 * gap) : 0;
    const backing = (closing - gap / flock.responseTime) / flock.responseTime;
    const push = gap <= 0 ? backing : braking > CAUTION * flock.maxForce ? braking : 0;
    if (push > 0) out.scaled(normal, Math.min(push, flock.maxForce));
    if (speed === 0 || !this.findWay(agent, speed)) return;
    const { way } = this;
    agent.head(way, speed, way);
    if (push > 0) way.along(way, out, Math.max(-way.dot(out), 0) / out.dot(out));
    out.along(out, way, 1);
  };

  private reachAt(speed: number): number {
    return this.clearance + this.lookAhead * Math.min(speed / this.flock.maxSpeed || 0, 1);
  }

  /** Whether the course is blocked. If so it leaves the first free direction beside it in `way`. */
  private findWay(agent: FlockAgent, speed: number): boolean {
    const { flock, course, side, way } = this;
    const { plane } = flock;
    const reach = this.reachAt(speed);
    if (flock.sense(agent, course.normalize(), reach, way) === Infinity) return false;
    side.along(agent.velocity, course, -agent.velocity.dot(course));
    if (side.length() < COMMITTED * speed) flatten(side.along(way, course, -way.dot(course)), plane);
    if (side.length() < 1e-6) side.copy(plane ? way.cross(plane, course) : way.perpendicular(course));
    side.normalize();
    for (let tried = 1; tried <= WAYS; tried++) {
      way.along(way.scaled(course, cos(SPREAD * tried)), side, sin(SPREAD * tried));
      if (flock.sense(agent, way, reach, this.normal) === Infinity) break;
    }
    return true;
  }
}

/** It feels along the course that the other behaviours want, and pushes off a surface that it closes on too fast. */
export const avoid: FlockBehavior<{ lookAhead?: number; clearance?: number }> = {
  fields: { lookAhead: v.optional(distance), clearance: v.optional(distance) },
  overrules: true,
  start: ({ lookAhead, clearance }, flock) =>
    new Lookout(flock, lookAhead ?? slowingRadius(flock), clearance ?? 2 * flock.radius).steer,
};
