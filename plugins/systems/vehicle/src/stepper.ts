import { BodyFlag, NONE, type State, type SystemHost } from "@trunnion/core";
import type { Chassis } from "./chassis.js";
import { Corner, CRAWL } from "./corner.js";
import { Drivetrain } from "./drivetrain.js";
import type { Road } from "./road.js";
import { CASTS, DIFFERENTIALS } from "./schema.js";
import { Steering } from "./steering.js";
import type { VehicleColumns, WheelColumns } from "./storage.js";

/** Passes over the wheels, each way in turn so that neither side is favoured. They start from the last step's forces. */
const PASSES = 4;

/**
 * A spring acts at `x + dt (v / 2 + ANTICIPATION Δv)`. The half loses no energy, and the rest keeps a spring of any
 * stiffness stable, for which it must be over a half, at a cost of under 1% in the frequency of a car's ride.
 */
const ANTICIPATION = 0.6;

/** The share of an error of position that is undone in a step, at a bump stop or a standing tyre. */
const RECOVERY = 0.2;
/** The fastest that a bump stop lifts the chassis (m/s). */
const LIFTING_SPEED = 1;
/** A tyre that is slower than this holds its place, against forces that the vehicle knows nothing of (m/s). */
const STANDING = 0.1;
/** It gives by this under all its grip, under a millimetre at 60 Hz, so that rigid tyres do not fight each other (m/s). */
const LEAST_GIVE = 0.01;

/** The share of its grip that a tyre loses under twice its load at rest. */
const LOAD_SENSITIVITY = 0.08;

/**
 * The slip that the assists allow, in peak slips. Braking takes load from the trailing wheels, so the vehicle stays
 * straight only if those keep more of their sideways stiffness than the leading ones.
 */
const LEADING_BRAKE_SLIP = 2.5;
const TRAILING_BRAKE_SLIP = 0.7;
const DRIVE_SLIP = 0.7;

/** A limited-slip differential moves up to this share of the drive from one wheel to the next. */
const LOCKING = 0.3;

const SPHERE = CASTS.indexOf("sphere");
const OPEN = DIFFERENTIALS.indexOf("open");
const LOCKED = DIFFERENTIALS.indexOf("locked");

/**
 * Works out the forces of one vehicle's wheels for the coming step, against a copy of its chassis, and applies them as
 * ordinary forces. So a vehicle behaves alike under every solver.
 */
export class Stepper {
  private readonly corners: Corner[] = [];
  private count = 0;
  private readonly driven: Corner[] = [];
  private drivenCount = 0;
  private readonly drivetrain: Drivetrain;
  private readonly steering: Steering;

  constructor(
    private readonly state: State,
    private readonly host: SystemHost,
    private readonly vehicles: VehicleColumns,
    private readonly wheels: WheelColumns,
    private readonly chassis: Chassis,
    private readonly road: Road,
  ) {
    this.drivetrain = new Drivetrain(vehicles);
    this.steering = new Steering(vehicles, wheels, chassis);
  }

  step(row: number, dt: number): void {
    const { vehicles, chassis, corners } = this;
    const body = vehicles.chassis[row];
    const kind = this.state.bodies.columns.flags[body] & (BodyFlag.dynamic | BodyFlag.disabled | BodyFlag.diverged);
    if (kind !== BodyFlag.dynamic) return;
    if (vehicles.throttle[row] !== 0) this.host.wake(body);
    if (!(this.state.bodies.columns.flags[body] & BodyFlag.awake) && this.sleeps(row)) return;
    chassis.load(vehicles, row);
    this.findGround(row);
    const { gravity } = this.state.settings;
    const g = Math.sqrt(gravity[0] * gravity[0] + gravity[1] * gravity[1] + gravity[2] * gravity[2]);
    this.steering.steer(row, corners, this.count, g * this.state.bodies.columns.gravityScale[body]);
    this.prepareContacts(dt);
    this.prepareAxles(row, dt);
    chassis.coast(vehicles.drag[row], dt);
    this.solve(row, dt);
    const stirs = this.state.bodies.columns.stillTime[body] === 0;
    for (let i = 0; i < this.count; i++) this.finish(corners[i], stirs, dt);
  }

  /** Wakes a sleeping vehicle whose ground has moved, or else tells that it sleeps on. */
  private sleeps(row: number): boolean {
    const { wheels, road, vehicles } = this;
    for (let wheel = vehicles.firstWheel[row]; wheel !== NONE; wheel = wheels.next[wheel]) {
      if (!road.hasStirred(wheel)) continue;
      this.host.wake(vehicles.chassis[row]);
      return false;
    }
    for (let wheel = vehicles.firstWheel[row]; wheel !== NONE; wheel = wheels.next[wheel]) {
      wheels.spin[wheel] = 0;
      road.rest(wheel);
    }
    return true;
  }

  private findGround(row: number): void {
    const { wheels, corners, road, vehicles } = this;
    const velocity = this.steering.velocity.set(0, 0, 0);
    let touching = 0;
    this.count = 0;
    this.drivenCount = 0;
    road.begin(vehicles.firstWheel[row]);
    for (let wheel = vehicles.firstWheel[row]; wheel !== NONE; wheel = wheels.next[wheel]) {
      if (this.count === corners.length) corners.push(new Corner(this.chassis));
      const corner = corners[this.count++];
      corner.wheel = wheel;
      corner.radius = wheels.radius[wheel];
      corner.inertia = wheels.inertia[wheel];
      corner.spin = wheels.spin[wheel];
      corner.freeSpin = corner.spin;
      corner.coupling = 0;
      if (wheels.drive[wheel]) this.driven[this.drivenCount++] = corner;
      road.find(corner, vehicles.cast[row] === SPHERE);
      if (corner.ground === NONE) continue;
      velocity.along(velocity, corner.groundVelocity, 1);
      touching++;
    }
    velocity.along(this.chassis.velocity, velocity, -1 / Math.max(touching, 1));
  }

  private prepareContacts(dt: number): void {
    const { wheels, corners, count, road } = this;
    let meanLoad = 0;
    for (let i = 0; i < count; i++) {
      const corner = corners[i];
      meanLoad += wheels.force[3 * corner.wheel] / count;
      corner.rise = wheels.compression[corner.wheel];
      if (corner.ground === NONE) continue;
      road.aim(corner);
      if (this.state.bodies.columns.flags[corner.ground] & BodyFlag.dynamic) {
        let sharers = 0;
        for (let j = 0; j < count; j++) if (corners[j].ground === corner.ground) sharers++;
        road.smooth(corner, sharers);
      }
      corner.rise -= (corner.normal.speed() * dt) / 2;
    }
    for (let i = 0; i < count; i++) {
      const corner = corners[i];
      if (corner.ground === NONE) continue;
      this.prepareSpring(corner, dt);
      this.prepareTyre(corner, meanLoad, dt);
    }
  }

  private prepareSpring(corner: Corner, dt: number): void {
    const { stiffness, damping, preload, antiRoll, partner, travel, compression } = this.wheels;
    const { wheel, rise } = corner;
    const other = partner[wheel] === NONE ? corner : this.corners[partner[wheel]];
    const bar = other === corner ? 0 : (antiRoll[wheel] + antiRoll[other.wheel]) / 2;
    const anticipation = ANTICIPATION * dt * (stiffness[wheel] + 2 * bar);
    const force = preload[wheel] + stiffness[wheel] * rise + bar * (rise - other.rise);
    const excess = (compression[wheel] - travel[wheel]) / dt;
    corner.spring = dt * (force + anticipation * corner.normal.speed());
    corner.viscosity = dt * (damping[wheel] + anticipation);
    corner.leastSpeed = excess > 0 ? Math.min(RECOVERY * excess, LIFTING_SPEED) : excess;
  }

  /** The force is `s (2 - s)` of the grip, where the slip `s` is 1 at the peak, as for a brush of even bristles. */
  private prepareTyre(corner: Corner, meanLoad: number, dt: number): void {
    const { force, preload, peakSlip, peakSlipAngle, creep } = this.wheels;
    const { wheel } = corner;
    const load = force[3 * wheel];
    const speed = corner.rolling.speed();
    const slipX = speed - corner.spin * corner.radius;
    const slipY = corner.lateral.speed();
    // Neither stiffness nor grip keeps up with load. So the heavy end slips more, as does the end that rolls less.
    const softness = meanLoad > 0 ? Math.sqrt(Math.min(Math.max(load / meanLoad, 0.25), 2.25)) : 1;
    if (preload[wheel] > 0) corner.grip *= 1 - LOAD_SENSITIVITY * (Math.min(load / preload[wheel], 3) - 1);
    const peakX = softness * peakSlip[wheel] * Math.abs(speed);
    const peakY = softness * peakSlipAngle[wheel] * Math.abs(speed);
    const x = peakX > 0 ? slipX / peakX : 0;
    const y = peakY > 0 ? slipY / peakY : 0;
    const secant = 2 - Math.min(Math.sqrt(x * x + y * y), 1);
    corner.giveX = Math.max(peakX / secant, LEAST_GIVE);
    corner.giveY = Math.max(peakY / secant, LEAST_GIVE);
    const stands = Math.abs(speed) < STANDING && Math.abs(slipX) + Math.abs(slipY) < 5 * STANDING;
    creep[2 * wheel] = stands ? creep[2 * wheel] + slipX * dt : 0;
    creep[2 * wheel + 1] = stands ? creep[2 * wheel + 1] + slipY * dt : 0;
    corner.biasX = (RECOVERY * creep[2 * wheel]) / dt;
    corner.biasY = (RECOVERY * creep[2 * wheel + 1]) / dt;
    // Traction control leaves to a tyre the grip that it is using to corner.
    const cornering = slipY / (softness * peakSlipAngle[wheel] * Math.max(Math.abs(speed), 2 * CRAWL));
    corner.topSlip = DRIVE_SLIP * peakSlip[wheel] * Math.sqrt(Math.max(1 - cornering * cornering, 0.04));
    const leads = speed * corner.point.above(this.chassis.center, corner.rolling.direction) > 0;
    corner.brakeSlip = softness * peakSlip[wheel] * (leads ? LEADING_BRAKE_SLIP : TRAILING_BRAKE_SLIP);
  }

  private prepareAxles(row: number, dt: number): void {
    const { vehicles, wheels, drivetrain, driven, drivenCount } = this;
    let spin = 0;
    let radius = drivenCount > 0 ? 0 : 1;
    for (let i = 0; i < drivenCount; i++) {
      spin += driven[i].spin / drivenCount;
      radius += driven[i].radius / drivenCount;
    }
    drivetrain.run(row, spin, this.steering.velocity.dot(this.chassis.ahead), radius, dt);
    for (let i = 0; i < this.count; i++) {
      const corner = this.corners[i];
      const { wheel } = corner;
      const share = wheels.drive[wheel] / Math.max(drivenCount, 1);
      const handbrake = vehicles.handbrake[row] * wheels.handbrakeTorque[wheel];
      // In the air a wheel runs down as if under a little load.
      const load = Math.max(wheels.force[3 * wheel], wheels.preload[wheel] / 10);
      const resistance = vehicles.rollingResistance[row] * load * corner.radius + share * drivetrain.resistance;
      const isAloft = corner.ground === NONE;
      corner.drive = share * drivetrain.torque * dt;
      corner.topSpin = drivetrain.topSpin + Math.sign(drivetrain.torque) * (corner.spin - spin);
      corner.brake = (drivetrain.brake * wheels.brakeTorque[wheel] + handbrake + resistance) * dt;
      if (isAloft || handbrake > 0 || !vehicles.antiLock[row]) corner.brakeSlip = 1;
      if (!vehicles.tractionControl[row]) corner.topSlip = Infinity;
      else if (isAloft) corner.topSlip = ((Math.abs(this.steering.velocity.dot(this.chassis.ahead)) + 1) * 1.1) / CRAWL;
    }
  }

  private solve(row: number, dt: number): void {
    const { corners, count, driven } = this;
    const { force, coupling } = this.wheels;
    const differential = this.vehicles.differential[row];
    const couplings = differential === OPEN ? 0 : this.drivenCount - 1;
    const locking = differential === LOCKED ? Infinity : LOCKING * Math.abs(this.drivetrain.torque) * dt;
    for (let i = 0; i < count; i++) {
      const { wheel, ground, normal, rolling, lateral } = corners[i];
      if (ground === NONE) continue;
      normal.apply(force[3 * wheel] * dt);
      rolling.apply(force[3 * wheel + 1] * dt);
      lateral.apply(force[3 * wheel + 2] * dt);
    }
    for (let i = 0; i < couplings; i++) couple(driven[i], driven[i + 1], coupling[driven[i].wheel] * dt, locking);
    for (let pass = 0; pass < (couplings > 0 ? 3 * PASSES : PASSES); pass++) {
      for (let i = 0; i < count; i++) {
        const corner = corners[pass & 1 ? count - 1 - i : i];
        if (corner.ground !== NONE) corner.solveSpring();
        corner.solveTyre(corner.ground !== NONE);
      }
      for (let i = 0; i < couplings; i++) {
        const a = driven[i];
        const b = driven[i + 1];
        couple(a, b, a.coupling + (b.spin - a.spin) / (1 / a.inertia + 1 / b.inertia), locking);
      }
    }
  }

  private finish(corner: Corner, stirs: boolean, dt: number): void {
    const { spin, angle, force, coupling, pace, creep } = this.wheels;
    const { wheel, normal, rolling, lateral } = corner;
    const touches = corner.ground !== NONE;
    spin[wheel] = corner.spin;
    angle[wheel] = (angle[wheel] + corner.spin * dt) % (2 * Math.PI);
    coupling[wheel] = corner.coupling / dt;
    force[3 * wheel] = touches ? normal.impulse / dt : 0;
    force[3 * wheel + 1] = touches ? rolling.impulse / dt : 0;
    force[3 * wheel + 2] = touches ? lateral.impulse / dt : 0;
    pace[2 * wheel] = touches ? rolling.speed() : 0;
    pace[2 * wheel + 1] = touches ? lateral.speed() : 0;
    if (corner.sliding) for (let k = 0; k < 2; k++) creep[2 * wheel + k] *= 1 - RECOVERY;
    if (touches) this.road.press(corner, stirs, dt);
  }
}

/** Sets the impulse that `a` takes from `b` through the differential, within `limit`. */
function couple(a: Corner, b: Corner, wanted: number, limit: number): void {
  const change = Math.min(Math.max(wanted, -limit), limit) - a.coupling;
  a.coupling += change;
  a.freeSpin += change / a.inertia;
  a.spin += change / a.inertia;
  b.freeSpin -= change / b.inertia;
  b.spin -= change / b.inertia;
}
