import { Vector } from "@trunnion/collision";
import { type Body, BodyFlag, type State, type SystemHost, type Vec3, vec3 } from "@trunnion/core";
import { flatten } from "./behaviors/targets.js";
import { type Crew, truncate } from "./helm.js";
import type { Flock } from "./schema.js";

/** A pull below this share of `maxForce` wakes nothing, so that a body which has arrived can sleep. */
const SLACK = 0.002;

const KINDS = BodyFlag.dynamic | BodyFlag.kinematic | BodyFlag.disabled | BodyFlag.diverged;

interface Walker {
  move(velocity: Vec3): void;
}

/** The object that moves a body, if it takes a velocity as a character does. */
export function walkerOf({ owner }: Body): Walker | undefined {
  return typeof owner?.move === "function" ? (owner as unknown as Walker) : undefined;
}

/** Ties agents to bodies. */
export class Reins {
  private readonly change = new Vector();
  private readonly velocity = new Vector();
  private readonly next = new Vector();

  constructor(
    private readonly state: State,
    private readonly host: SystemHost,
  ) {}

  places(bodies: readonly Body[]): Float64Array {
    const { center } = this.state.bodies.columns;
    return Float64Array.from(bodies.flatMap((body) => vec3.read(center, 3 * this.host.bodyRow(body, ""))));
  }

  /** A character keeps the velocity that it was given, since its real one has its fall and its platform's in it. */
  read(bodies: readonly number[], position: Float64Array, velocity: Float64Array): void {
    const { columns } = this.state.bodies;
    for (let agent = 0; agent < bodies.length; agent++) {
      this.next.read(columns.center, 3 * bodies[agent]).write(position, 3 * agent);
      if (!this.walker(bodies[agent])) this.next.read(columns.velocity, 6 * bodies[agent]).write(velocity, 3 * agent);
    }
  }

  /** Steers the bodies through the next step: dynamic ones by a force, and others by their velocity. */
  pull(flock: Readonly<Flock>, crew: Crew, steering: Float64Array, dt: number): void {
    const { change, velocity, next } = this;
    const plane = flock.plane && new Vector().read(flock.plane, 0);
    for (let agent = 0; agent < crew.bodies.length; agent++) {
      const body = crew.bodies[agent];
      const kind = this.state.bodies.columns.flags[body] & KINDS;
      const walker = this.walker(body);
      flatten(velocity.read(crew.velocity, 3 * agent), plane);
      truncate(next.along(velocity, change.read(steering, 3 * agent), dt), flock.maxSpeed);
      if (walker) {
        next.write(crew.velocity, 3 * agent);
        walker.move(vec3.read(crew.velocity, 3 * agent));
      } else if (kind === BodyFlag.dynamic || kind === BodyFlag.kinematic) {
        truncate(change.scaled(change.difference(next, velocity), 1 / dt), flock.maxForce);
        if (change.length() > (kind === BodyFlag.dynamic ? SLACK * flock.maxForce : 0)) this.host.wake(body);
        this.push(body, change, kind === BodyFlag.dynamic, dt);
      }
    }
  }

  private push(body: number, acceleration: Vector, dynamic: boolean, dt: number): void {
    const { flags, mass, force, velocity } = this.state.bodies.columns;
    if (!(flags[body] & BodyFlag.awake)) return;
    const column = dynamic ? force : velocity;
    this.next.along(this.next.read(column, 6 * body), acceleration, dynamic ? mass[body] : dt).write(column, 6 * body);
  }

  private walker(body: number): Walker | undefined {
    return this.state.bodies.columns.owner[body] === 0 ? undefined : walkerOf(this.host.body(body) as Body);
  }
}
