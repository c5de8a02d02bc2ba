import { loadDoubles } from "@trunnion/simd/lanes";
import { combine, cross, length, rotate, vector } from "@trunnion/simd/xyz";
import { BodyFlag, bodies, records, vehicles } from "layout";
import { dot, least, narrow, storeSum, TRIPLE, times } from "./numbers";

/** How a body answers an impulse. Locks count. */
@unmanaged
export class Mobility {
  /** Along each world axis. */
  inverseMass: v128;
  /** The columns of the inverse inertia. */
  x: v128;
  y: v128;
  z: v128;

  /** `tensor` is the address of xx, yy, zz, xy, xz, yz. */
  weigh(body: i32, tensor: usize): void {
    const locks = i32x4.splat(<i32>bodies.flags(body) / BodyFlag.lockTranslation);
    const free = i32x4.eq(v128.and(locks, i32x4(1, 2, 4, 0)), i32x4.splat(0));
    const diagonal = narrow(tensor);
    const rest = narrow(tensor + TRIPLE);
    this.inverseMass = v128.and(free, times(vector(1, 1, 1), 1 / bodies.mass(body)));
    this.x = v128.shuffle<f32>(diagonal, rest, 0, 4, 5, 3);
    this.y = v128.shuffle<f32>(diagonal, rest, 4, 1, 6, 3);
    this.z = v128.shuffle<f32>(diagonal, rest, 5, 6, 2, 3);
  }

  @inline turnOf(moment: v128): v128 {
    return combine(this.x, this.y, this.z, moment);
  }

  /** The speed that a point gains along a direction from a unit impulse along it. */
  responseAt(arm: v128, direction: v128): f64 {
    const moment = cross(arm, direction);
    return dot(this.inverseMass * direction, direction) + dot(this.turnOf(moment), moment);
  }
}

/** A copy of the chassis of the vehicle in hand, whose velocity the wheels' impulses change. */
@unmanaged
export class Chassis extends Mobility {
  up: v128;
  ahead: v128;
  left: v128;
  velocity: v128;
  spin: v128;
  /** Its velocity over the ground that its wheels are on. */
  travel: v128;
  body: i32;
  /** Its row in `vehicles`, and its number of wheels. */
  row: i32;
  count: i32;

  load(row: i32, inverseInertia: usize): void {
    const body = vehicles.chassis(row);
    const rotation = loadDoubles(bodies.rotationAt(body));
    this.row = row;
    this.body = body;
    this.up = rotate(rotation, narrow(vehicles.upAt(row)));
    this.ahead = rotate(rotation, narrow(vehicles.aheadAt(row)));
    this.left = cross(this.up, this.ahead);
    this.velocity = narrow(bodies.velocityAt(body));
    this.spin = narrow(bodies.velocityAt(body) + TRIPLE);
    this.weigh(body, inverseInertia);
  }

  /** Applies the air's drag, and takes the copy to the end of the step under that, gravity and applied forces. */
  coast(gravity: v128, dt: f64): void {
    const mass = bodies.mass(this.body);
    const force = bodies.forceAt(this.body);
    const resistance = least(vehicles.drag(this.row) * <f64>length(this.velocity), mass / dt);
    storeSum(force, force, times(this.velocity, -resistance));
    const pull = narrow(force) + times(gravity, mass * bodies.gravityScale(this.body));
    this.velocity = this.velocity + times(this.inverseMass * pull, dt);
    this.spin = this.spin + times(this.turnOf(narrow(force + TRIPLE)), dt);
  }
}

/* @inline */ export function theChassis(): Chassis {
  return changetype<Chassis>(records.roomAt(0));
}

/** One direction at a wheel's point of contact, and the impulse along it. */
@unmanaged
export class Row {
  direction: v128;
  moment: v128;
  shift: v128;
  turn: v128;
  /** On the chassis, over the step. */
  impulse: f64;
  /** The speed that a unit of it gives. */
  response: f64;
  groundSpeed: f64;

  /** `arm` is from the centre of mass. Leaves the impulse at zero. */
  @inline prepare(direction: v128, arm: v128): void {
    const chassis = theChassis();
    this.direction = direction;
    this.moment = cross(arm, direction);
    this.shift = chassis.inverseMass * direction;
    this.turn = chassis.turnOf(this.moment);
    this.response = dot(this.shift, direction) + dot(this.turn, this.moment);
    this.impulse = 0;
  }

  @inline rideOn(groundVelocity: v128): void {
    this.groundSpeed = dot(groundVelocity, this.direction);
  }

  /** Of the chassis over the ground. */
  @inline speed(): f64 {
    const chassis = theChassis();
    return dot(this.direction * chassis.velocity + this.moment * chassis.spin, vector(1, 1, 1)) - this.groundSpeed;
  }

  /** The same without this row's impulse. */
  @inline freeSpeed(): f64 {
    return this.speed() - this.response * this.impulse;
  }

  @inline apply(impulse: f64): void {
    const chassis = theChassis();
    chassis.velocity = chassis.velocity + times(this.shift, impulse - this.impulse);
    chassis.spin = chassis.spin + times(this.turn, impulse - this.impulse);
    this.impulse = impulse;
  }
}
