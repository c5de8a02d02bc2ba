import { Vector } from "@trunnion/collision";
import { type Chassis, Row } from "./chassis.js";

const clamp = (value: number, least: number, greatest: number): number => Math.min(Math.max(value, least), greatest);

/** Slip is measured against no less than this speed wherever it is a ratio (m/s). */
export const CRAWL = 2;

/**
 * One wheel through one step: its spring, its tyre, and the torques on its axle. All are taken at the end of the step,
 * so none can overshoot, and a tyre that stands still is all but rigid, with no model of its own for low speeds.
 * Torques and forces are impulses over the step.
 */
export class Corner {
  /** Its row in the table of wheels. */
  wheel = 0;
  /** The row of the body that it is on, or `NONE`. */
  ground = 0;
  readonly point = new Vector();
  readonly groundVelocity = new Vector();
  readonly normal: Row;
  readonly rolling: Row;
  readonly lateral: Row;

  /** The spring and damper give `spring - viscosity × speed` along the normal. */
  spring = 0;
  viscosity = 0;
  /** The bump stop allows no speed along the normal below this. */
  leastSpeed = 0;
  /** The hub's rise, half a step on. */
  rise = 0;

  /** The coefficient of friction. */
  grip = 0;
  /** The speeds of slip at which the tyre would reach its grip if it stayed as stiff as it is now. */
  giveX = 0;
  giveY = 0;
  /** Speeds that bring a standing tyre back to its place. */
  biasX = 0;
  biasY = 0;
  sliding = false;

  radius = 0;
  inertia = 0;
  /** The spin at the start of the step, with what the differential has added. */
  freeSpin = 0;
  /** The spin at the end. */
  spin = 0;
  drive = 0;
  /** The drive is cut beyond this spin, and beyond this slip ratio, both taken in its own direction. */
  topSpin = 0;
  topSlip = 0;
  brake = 0;
  /** The brake lets go beyond this slip ratio. */
  brakeSlip = 0;
  /** The differential's impulse from the next driven wheel. */
  coupling = 0;

  /** What {@link grab} works on and gives: the speeds without the tyre's impulses, its limit, and the impulses. */
  private freeX = 0;
  private freeY = 0;
  private limit = 0;
  private x = 0;
  private y = 0;

  constructor(chassis: Chassis) {
    this.normal = new Row(chassis);
    this.rolling = new Row(chassis);
    this.lateral = new Row(chassis);
  }

  solveSpring(): void {
    const { normal, viscosity } = this;
    const free = normal.freeSpeed();
    const sprung = (this.spring - viscosity * free) / (1 + viscosity * normal.response);
    const stopped = normal.response > 0 ? (this.leastSpeed - free) / normal.response : 0;
    normal.apply(Math.max(sprung, stopped, 0));
  }

  /** Finds the spin and the tyre's impulses together. `touches` is false in the air. */
  solveTyre(touches: boolean): void {
    const { rolling, lateral, radius, drive } = this;
    const speed = touches ? rolling.speed() : 0;
    this.limit = touches ? this.grip * this.normal.impulse : 0;
    if (touches) {
      this.freeX = speed - rolling.response * rolling.impulse + this.biasX;
      this.freeY = lateral.freeSpeed() + this.biasY;
    }
    const scale = Math.max(Math.abs(speed), CRAWL);
    const slowest = (Math.sign(speed) * Math.max(Math.abs(speed) - this.brakeSlip * scale, 0)) / radius;
    this.turn(drive, slowest);
    if (drive !== 0) {
      const way = Math.sign(drive);
      const top = way * Math.min(this.topSpin, (Math.max(way * speed, 0) + this.topSlip * scale) / radius);
      if (way * this.spin > way * top && way * this.hold(top) + this.brake < 0) this.turn(0, slowest);
    }
    if (!touches) return;
    rolling.apply(this.x);
    lateral.apply(this.y);
  }

  /** Turns under a drive, and under the brake, which acts until the spin has fallen to `slowest`. */
  private turn(drive: number, slowest: number): void {
    const least = slowest < 0 ? 0 : -this.brake;
    const greatest = slowest > 0 ? 0 : this.brake;
    // Most wheels go on as they were, which takes one solution to confirm.
    const side = Math.sign(this.spin - slowest);
    if (side !== 0) this.roll(drive + (side > 0 ? least : greatest));
    if (side * (this.spin - slowest) > 0) return;
    const needed = this.hold(slowest) - drive;
    if (needed < least || needed > greatest) this.roll(drive + clamp(needed, least, greatest));
  }

  private roll(torque: number): void {
    const { radius, inertia } = this;
    const spin = this.freeSpin + torque / inertia;
    this.grab(this.freeX - spin * radius, this.rolling.response + (radius * radius) / inertia);
    this.spin = spin - (radius * this.x) / inertia;
  }

  /** Keeps to a spin, and returns the torque that this takes. */
  private hold(spin: number): number {
    this.grab(this.freeX - spin * this.radius, this.rolling.response);
    this.spin = spin;
    return this.inertia * (spin - this.freeSpin) + this.radius * this.x;
  }

  /** The impulses that oppose the slip that is left after them, within the circle of friction. */
  private grab(slipX: number, responseX: number): void {
    const { limit, freeY: slipY } = this;
    this.x = 0;
    this.y = 0;
    this.sliding = true;
    if (!(limit > 0)) return;
    // A chassis that is locked along a direction has no response there.
    const least = 1e-9 * (responseX + this.lateral.response) + 1e-100;
    let a = responseX + this.giveX / limit + least;
    let b = this.lateral.response + this.giveY / limit + least;
    let x = -slipX / a;
    let y = -slipY / b;
    let length = Math.sqrt(x * x + y * y);
    this.sliding = length > limit;
    // Sliding softens both directions alike. Newton's method finds by how much, as for a trust region.
    for (let i = 0; i < 4 && length > 1.001 * limit; i++) {
      const softening = ((length / limit - 1) * length * length) / ((x * x) / a + (y * y) / b);
      a += softening;
      b += softening;
      x = -slipX / a;
      y = -slipY / b;
      length = Math.sqrt(x * x + y * y);
    }
    const scale = length > limit ? limit / length : 1;
    this.x = scale * x;
    this.y = scale * y;
  }
}
