import { BodyFlag, type State, worldInverseInertia } from "@trunnion/core";
import { Vector } from "./vector.js";

/** A point of a body, for a system that pushes bodies outside the solver. Vectors are in world axes. */
export class BodyPoint {
  /** The velocity of the body's material at the point. */
  readonly velocity = new Vector();
  /** Whether the body responds to forces. */
  dynamic = false;

  private body = 0;
  private readonly arm = new Vector();
  private readonly moment = new Vector();
  private readonly inverseInertia = new Float64Array(6);

  constructor(private readonly state: State) {}

  /** Takes the point of the body in row `body` that is now at `point`. */
  locate(body: number, point: Vector): this {
    const { center, velocity, flags } = this.state.bodies.columns;
    const { arm, moment } = this;
    this.body = body;
    this.dynamic = (flags[body] & BodyFlag.dynamic) !== 0;
    arm.difference(point, arm.read(center, 3 * body));
    moment.cross(moment.read(velocity, 6 * body + 3), arm);
    this.velocity.along(this.velocity.read(velocity, 6 * body), moment, 1);
    return this;
  }

  /** The speed that the point gains along a unit vector from a unit impulse along it. Locks count. */
  inverseMass(direction: Vector): number {
    if (!this.dynamic) return 0;
    const { body, inverseInertia: J } = this;
    const bodies = this.state.bodies.columns;
    worldInverseInertia(bodies, body, bodies.rotation, 4 * body, J, 0);
    const { x, y, z } = this.moment.cross(this.arm, direction);
    const turning = J[0] * x * x + J[1] * y * y + J[2] * z * z + 2 * (J[3] * x * y + J[4] * x * z + J[5] * y * z);
    const locks = bodies.flags[body] / BodyFlag.lockTranslation;
    const free =
      (locks & 1 ? 0 : direction.x * direction.x) +
      (locks & 2 ? 0 : direction.y * direction.y) +
      (locks & 4 ? 0 : direction.z * direction.z);
    return turning + free / bodies.mass[body];
  }

  /** Applies `scale` times `force` through the coming step. It wakes nothing, and a sleeper takes no force. */
  push(force: Vector, scale: number): void {
    const { body } = this;
    const { force: total, flags } = this.state.bodies.columns;
    if (!this.dynamic || !(flags[body] & BodyFlag.awake)) return;
    const moment = this.moment.cross(this.arm, force);
    total[6 * body] += scale * force.x;
    total[6 * body + 1] += scale * force.y;
    total[6 * body + 2] += scale * force.z;
    total[6 * body + 3] += scale * moment.x;
    total[6 * body + 4] += scale * moment.y;
    total[6 * body + 5] += scale * moment.z;
  }
}
