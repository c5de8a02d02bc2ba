import { CRAWL, NONE, records } from "layout";
import { Row } from "./chassis";
import { clamp, least, most, sign } from "./numbers";

/* @inline */ function padded<T>(): usize {
  return (offsetof<T>() + 15) & ~15;
}

/** A corner and its three rows. */
/* @inline */ export function cornerBytes(): usize {
  return padded<Corner>() + 3 * padded<Row>();
}

/** The record of a wheel of the vehicle in hand, by its number. */
/* @inline */ export function cornerOf(index: i32): Corner {
  return changetype<Corner>(records.roomAt(2 + index));
}

/**
 * One wheel through one step: its spring, its tyre, and the torques on its axle. All are taken at the end of the step,
 * so none can overshoot, and a tyre that stands still is all but rigid, with no model of its own for low speeds.
 * Torques and forces are impulses over the step.
 */
@unmanaged
export class Corner {
  /** From the chassis's centre of mass to the point of contact. */
  arm: v128;
  groundVelocity: v128;
  /** Its axle, as it is steered. */
  axle: v128;
  /** Its row in `wheels`. */
  wheel: i32;
  /** The row of the body that it is on, or `NONE`. */
  ground: i32;
  /** The number of the next driven wheel that the differential ties it to, or `NONE`. */
  coupled: i32;
  sliding: bool;

  /** The spring and damper give `spring - viscosity × speed` along the normal. */
  spring: f64;
  viscosity: f64;
  /** The bump stop allows no speed along the normal below this. */
  leastSpeed: f64;
  /** The hub's rise, half a step on. */
  rise: f64;

  /** The coefficient of friction. */
  grip: f64;
  /** The speeds of slip at which the tyre would reach its grip if it stayed as stiff as it is now. */
  giveX: f64;
  giveY: f64;
  /** Speeds that bring a standing tyre back to its place. */
  biasX: f64;
  biasY: f64;

  radius: f64;
  inertia: f64;
  /** The spin at the start of the step, with what the differential has added. */
  freeSpin: f64;
  /** The spin at the end. */
  spin: f64;
  drive: f64;
  /** The drive is cut beyond this spin, and beyond this slip ratio, both taken in its own direction. */
  topSpin: f64;
  topSlip: f64;
  brake: f64;
  /** The brake lets go beyond this slip ratio. */
  brakeSlip: f64;
  /** The differential's impulse from the next driven wheel. */
  coupling: f64;

  /** What `grab` works on and gives: the speeds without the tyre's impulses, its limit, and the impulses. */
  freeX: f64;
  freeY: f64;
  limit: f64;
  x: f64;
  y: f64;

  @inline get touches(): bool {
    return this.ground !== NONE;
  }

  @inline get normal(): Row {
    return changetype<Row>(changetype<usize>(this) + padded<Corner>());
  }

  @inline get rolling(): Row {
    return changetype<Row>(changetype<usize>(this.normal) + padded<Row>());
  }

  @inline get lateral(): Row {
    return changetype<Row>(changetype<usize>(this.rolling) + padded<Row>());
  }

  @inline solveSpring(): void {
    const normal = this.normal;
    const free = normal.freeSpeed();
    let impulse = most((this.spring - this.viscosity * free) / (1 + this.viscosity * normal.response), 0);
    if (free + normal.response * impulse < this.leastSpeed && normal.response > 0) {
      impulse = (this.leastSpeed - free) / normal.response;
    }
    normal.apply(impulse);
  }

  /** Finds the spin and the tyre's impulses together. */
  solveTyre(): void {
    const touches = this.touches;
    const speed = touches ? this.rolling.speed() : 0;
    this.limit = touches ? this.grip * this.normal.impulse : 0;
    if (touches) {
      this.freeX = speed - this.rolling.response * this.rolling.impulse + this.biasX;
      this.freeY = this.lateral.freeSpeed() + this.biasY;
    }
    const scale = most(abs(speed), CRAWL);
    const slowest = copysign(most(abs(speed) - this.brakeSlip * scale, 0), speed) / this.radius;
    this.turn(this.drive, slowest);
    if (this.drive !== 0) {
      const way = sign(this.drive);
      const top = way * least(this.topSpin, (most(way * speed, 0) + this.topSlip * scale) / this.radius);
      if (way * this.spin > way * top && way * this.hold(top) + this.brake < 0) this.turn(0, slowest);
    }
    if (!touches) return;
    this.rolling.apply(this.x);
    this.lateral.apply(this.y);
  }

  /** Turns under a drive, and under the brake, which acts until the spin has fallen to `slowest`. */
  private turn(drive: f64, slowest: f64): void {
    const low = slowest < 0 ? 0 : -this.brake;
    const high = slowest > 0 ? 0 : this.brake;
    // Most wheels go on as they were, which takes one solution to confirm.
    const side = sign(this.spin - slowest);
    if (side !== 0) this.roll(drive + (side > 0 ? low : high));
    if (side * (this.spin - slowest) > 0) return;
    const needed = this.hold(slowest) - drive;
    if (needed < low || needed > high) this.roll(drive + clamp(needed, low, high));
  }

  private roll(torque: f64): void {
    const radius = this.radius;
    const ease = 1 / this.inertia;
    const spin = this.freeSpin + torque * ease;
    this.grab(this.freeX - spin * radius, this.rolling.response + radius * radius * ease);
    this.spin = spin - radius * this.x * ease;
  }

  /** Keeps to a spin, and returns the torque that this takes. */
  private hold(spin: f64): f64 {
    this.grab(this.freeX - spin * this.radius, this.rolling.response);
    this.spin = spin;
    return this.inertia * (spin - this.freeSpin) + this.radius * this.x;
  }

  /** The impulses that oppose the slip that is left after them, within the circle of friction. */
  private grab(slipX: f64, responseX: f64): void {
    const limit = this.limit;
    const slipY = this.freeY;
    this.x = 0;
    this.y = 0;
    this.sliding = true;
    if (!(limit > 0)) return;
    // A chassis that is locked along a direction has no response there.
    const floor = 1e-9 * (responseX + this.lateral.response) + 1e-100;
    let a = responseX + this.giveX / limit + floor;
    let b = this.lateral.response + this.giveY / limit + floor;
    let x = -slipX / a;
    let y = -slipY / b;
    this.sliding = x * x + y * y > limit * limit;
    if (this.sliding) {
      // Sliding softens both directions alike. Newton's method finds by how much, as for a trust region.
      let length = sqrt(x * x + y * y);
      for (let i = 0; i < 4 && length > 1.001 * limit; i++) {
        const softening = ((length / limit - 1) * length * length) / ((x * x) / a + (y * y) / b);
        a += softening;
        b += softening;
        x = -slipX / a;
        y = -slipY / b;
        length = sqrt(x * x + y * y);
      }
      x *= least(limit / length, 1);
      y *= least(limit / length, 1);
    }
    this.x = x;
    this.y = y;
  }
}
