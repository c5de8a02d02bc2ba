import { Frame, Vector } from "@trunnion/collision";
import { BodyFlag, type State, worldInverseInertia } from "@trunnion/core";
import type { VehicleColumns } from "./storage.js";

/** A copy of the chassis of the vehicle that is being worked on, whose velocity the wheels' impulses change. */
export class Chassis {
  body = 0;
  mass = 0;
  readonly frame = new Frame();
  readonly center = new Vector();
  readonly up = new Vector();
  readonly ahead = new Vector();
  readonly left = new Vector();
  readonly velocity = new Vector();
  readonly spin = new Vector();
  /** Along each world axis. */
  readonly inverseMass = new Vector();

  private readonly inverseInertia = new Float64Array(6);
  private readonly pose = new Float64Array(7);
  private readonly u = new Vector();

  constructor(private readonly state: State) {}

  load(vehicles: VehicleColumns, row: number): void {
    const { frame, pose, up, ahead } = this;
    const bodies = this.state.bodies.columns;
    const body = vehicles.chassis[row];
    this.body = body;
    this.mass = bodies.mass[body];
    for (let k = 0; k < 3; k++) pose[k] = bodies.position[3 * body + k];
    for (let k = 0; k < 4; k++) pose[3 + k] = bodies.rotation[4 * body + k];
    frame.read(pose, 0);
    frame.directionOut(up.read(vehicles.up, 3 * row), up);
    frame.directionOut(ahead.read(vehicles.ahead, 3 * row), ahead);
    this.left.cross(up, ahead);
    this.center.read(bodies.center, 3 * body);
    this.velocity.read(bodies.velocity, 6 * body);
    this.spin.read(bodies.velocity, 6 * body + 3);
    const locks = bodies.flags[body] / BodyFlag.lockTranslation;
    const inverse = 1 / this.mass;
    this.inverseMass.set(locks & 1 ? 0 : inverse, locks & 2 ? 0 : inverse, locks & 4 ? 0 : inverse);
    worldInverseInertia(bodies, body, bodies.rotation, 4 * body, this.inverseInertia, 0);
  }

  /** Applies the air's drag, and takes the copy to the end of the step under that, gravity and applied forces. */
  coast(drag: number, dt: number): void {
    const { velocity, u, body, mass } = this;
    const { force, gravityScale } = this.state.bodies.columns;
    const { gravity } = this.state.settings;
    const resistance = Math.min(drag * velocity.length(), mass / dt);
    u.along(u.read(force, 6 * body), velocity, -resistance).write(force, 6 * body);
    const weight = mass * gravityScale[body];
    u.set(u.x + weight * gravity[0], u.y + weight * gravity[1], u.z + weight * gravity[2]);
    velocity.along(velocity, this.shiftOf(u, u), dt);
    this.spin.along(this.spin, this.turnOf(u.read(force, 6 * body + 3), u), dt);
  }

  /** Writes the velocity that an impulse gives. */
  shiftOf({ x, y, z }: Vector, out: Vector): Vector {
    const { inverseMass } = this;
    return out.set(x * inverseMass.x, y * inverseMass.y, z * inverseMass.z);
  }

  /** Writes the spin that an angular impulse gives. */
  turnOf({ x, y, z }: Vector, out: Vector): Vector {
    const J = this.inverseInertia;
    return out.set(J[0] * x + J[3] * y + J[4] * z, J[3] * x + J[1] * y + J[5] * z, J[4] * x + J[5] * y + J[2] * z);
  }
}

/** One direction at a wheel's point of contact, and the impulse along it. */
export class Row {
  readonly direction = new Vector();
  /** On the chassis, over the step. */
  impulse = 0;
  /** The speed that a unit of it gives. */
  response = 0;

  private readonly moment = new Vector();
  private readonly shift = new Vector();
  private readonly turn = new Vector();
  private groundSpeed = 0;

  constructor(private readonly chassis: Chassis) {}

  /** `arm` is from the centre of mass. Leaves the impulse at zero. */
  prepare(arm: Vector, groundVelocity: Vector): void {
    const { chassis, direction, moment } = this;
    moment.cross(arm, direction);
    this.response =
      chassis.shiftOf(direction, this.shift).dot(direction) + chassis.turnOf(moment, this.turn).dot(moment);
    this.rideOn(groundVelocity);
    this.impulse = 0;
  }

  rideOn(groundVelocity: Vector): void {
    this.groundSpeed = groundVelocity.dot(this.direction);
  }

  /** Of the chassis over the ground. */
  speed(): number {
    const { velocity, spin } = this.chassis;
    return this.direction.dot(velocity) + this.moment.dot(spin) - this.groundSpeed;
  }

  /** The same without this row's impulse. */
  freeSpeed(): number {
    return this.speed() - this.response * this.impulse;
  }

  apply(impulse: number): void {
    const { velocity, spin } = this.chassis;
    velocity.along(velocity, this.shift, impulse - this.impulse);
    spin.along(spin, this.turn, impulse - this.impulse);
    this.impulse = impulse;
  }
}
