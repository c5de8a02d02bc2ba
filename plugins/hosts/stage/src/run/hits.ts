import { type Body, type Vec3, vec3, type World } from "@trunnion/core";
import { isZero, type Pose, turnBetween } from "../pose.js";
import { correct, type Goal, steer } from "./steering.js";

/** The least speed of an impact, or of what a push gives in one step, that counts as a hit (m/s). */
const LEAST_SPEED = 0.05;

const isAt = ({ position, rotation }: Pose, pose: Pose): boolean =>
  isZero(vec3.sub(position, pose.position)) && vec3.length(turnBetween(rotation, pose.rotation)) < 1e-12;

const isStill = (body: Body, { from, to }: Goal): boolean =>
  isAt(from, to) && isAt(body, to) && isZero(body.velocity) && isZero(body.angularVelocity);

/**
 * Holds the bodies that wait for a hit. A kinematic one would throw back what hit it, so they are dynamic and
 * weightless, and are put back after each step in which nothing hit them.
 */
export class Hits {
  private readonly held = new Map<Body, { readonly goal: Goal; readonly velocity: Vec3 }>();
  private readonly struck = new Set<Body>();

  constructor(private readonly world: World) {
    world.on("contactStart", ({ a, b, speed }) => {
      if (speed > LEAST_SPEED) this.struck.add(a).add(b);
    });
  }

  /** Forgets the last step. */
  clear(): void {
    this.held.clear();
    this.struck.clear();
  }

  hold(body: Body, goal: Goal, dt: number): void {
    if (body.gravityScale !== 0) body.gravityScale = 0;
    if (!isStill(body, goal)) steer(body, goal, dt);
    this.held.set(body, { goal, velocity: body.velocity });
  }

  /** Gives the held bodies that the step has hit, and puts the others back. */
  settle(dt: number): Set<Body> {
    const { held, struck, world } = this;
    const isPushed = (body: Body): boolean =>
      vec3.length(vec3.sub(body.velocity, held.get(body)?.velocity ?? body.velocity)) > LEAST_SPEED;
    const pressing = (body: Body): Body[] =>
      world.contacts(body).flatMap(({ a, b, force }) => (isZero(force) ? [] : a === body ? b : a));
    const present = [...held.keys()].filter(({ removed }) => !removed);
    const isPushedByMover = (body: Body): boolean =>
      isPushed(body) && pressing(body).some((other) => other.type !== "static" && !held.has(other));
    const hit = new Set(present.filter((body) => struck.has(body) || isPushedByMover(body)));
    // A blow passes through bodies that touch within the same step.
    for (const body of hit) for (const other of pressing(body)) if (isPushed(other)) hit.add(other);
    for (const [body, { goal }] of held) {
      if (!body.removed && !hit.has(body) && !isStill(body, goal)) correct(body, goal, dt);
    }
    return hit;
  }
}
