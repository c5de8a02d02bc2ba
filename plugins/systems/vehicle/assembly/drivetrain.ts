// The engine and the gearbox, and what they and the brakes put on each axle.
import { CRAWL, Differential, NONE, vehicles, wheels } from "layout";
import { theChassis } from "./chassis";
import { cornerOf } from "./corner";
import { clamp, dot, most, sign } from "./numbers";

/** The clutch slips to keep the engine above this share of the rev limit. */
/* @inline */ const IDLE = 0.15;

/** Automatic gears change up at these shares of the rev limit, with the throttle closed and wide open. */
/* @inline */ const EARLY_SHIFT = 0.5;
/* @inline */ const LATE_SHIFT = 0.92;

/** They change down when the lower gear would be below this share of the speed at which they change up. */
/* @inline */ const HYSTERESIS = 0.8;

/** Automatic gears go between first and reverse only below this speed (m/s). */
/* @inline */ const STOPPED = 0.5;

/** Sets each wheel's drive and brake. Gives the torque of all driven wheels together, which is negative in reverse. */
export function prepareAxles(dt: f64): f64 {
  const chassis = theChassis();
  const row = chassis.row;
  const speed = dot(chassis.travel, chassis.ahead);
  let driven: f64 = 0;
  let spin: f64 = 0;
  let radius: f64 = 0;
  for (let i = chassis.count - 1, next = NONE; i >= 0; i--) {
    const corner = cornerOf(i);
    corner.coupled = NONE;
    if (!wheels.drive(corner.wheel)) continue;
    if (vehicles.differential(row) !== Differential.open) corner.coupled = next;
    next = i;
    driven++;
    spin += corner.spin;
    radius += corner.radius;
  }
  spin /= most(driven, 1);

  const pedal = vehicles.throttle(row);
  let throttle = most(pedal, 0);
  let brake = vehicles.brake(row);
  vehicles.setShifting(row, most(vehicles.shifting(row) - dt, 0));
  if (vehicles.automatic(row)) {
    const against = pedal * vehicles.gear(row) <= 0;
    const opposed = against && sign(pedal) * speed < -STOPPED;
    throttle = opposed ? 0 : abs(pedal);
    if (opposed) brake = most(brake, abs(pedal));
    else if (pedal !== 0 && against) vehicles.setGear(row, sign(pedal));
    if (vehicles.gear(row) > 0 && vehicles.shifting(row) === 0) {
      shift(row, driven > 0 ? (speed * driven) / radius : speed, throttle);
    }
  }

  const limit = vehicles.revLimit(row);
  const ratio = ratioOf(row, <i32>vehicles.gear(row));
  const engaged = ratio !== 0 && vehicles.shifting(row) === 0;
  const revs = ratio === 0 ? throttle * limit : spin * ratio;
  vehicles.setEngineSpeed(row, clamp(revs, IDLE * limit, limit));
  const overrun = ((1 - throttle) * clamp(revs, 0, limit)) / limit;
  const torque = engaged ? throttle * torqueAt(row, vehicles.engineSpeed(row)) * ratio * vehicles.efficiency(row) : 0;
  const engineDrag = engaged ? overrun * vehicles.engineBraking(row) * peakOf(row) * abs(ratio) : 0;
  const topSpin = engaged ? limit / abs(ratio) : 0;

  for (let i = 0; i < chassis.count; i++) {
    const corner = cornerOf(i);
    const wheel = corner.wheel;
    const share = wheels.drive(wheel) ? 1 / driven : 0;
    const handbrake = vehicles.handbrake(row) * wheels.handbrakeTorque(wheel);
    // In the air a wheel runs down as if under a little load.
    const load = most(wheels.force(wheel, 0), 0.1 * wheels.preload(wheel));
    const resistance = vehicles.rollingResistance(row) * load * corner.radius + share * engineDrag;
    corner.drive = share * torque * dt;
    corner.topSpin = topSpin + sign(torque) * (corner.spin - spin);
    corner.brake = (brake * wheels.brakeTorque(wheel) + handbrake + resistance) * dt;
    if (!corner.touches || handbrake > 0 || !vehicles.antiLock(row)) corner.brakeSlip = 1;
    if (!vehicles.tractionControl(row)) corner.topSlip = Infinity;
    else if (!corner.touches) corner.topSlip = ((abs(speed) + 1) * 1.1) / CRAWL;
  }
  return torque;
}

/** It goes by the speed over the ground, so that spinning or locked wheels change no gear. */
function shift(row: i32, spin: f64, throttle: f64): void {
  const limit = vehicles.revLimit(row) * (EARLY_SHIFT + (LATE_SHIFT - EARLY_SHIFT) * throttle);
  const gear = <i32>vehicles.gear(row);
  let best = gear;
  while (best < vehicles.gearCount(row) && spin * ratioOf(row, best) > limit) best++;
  while (best > 1 && spin * ratioOf(row, best - 1) < HYSTERESIS * limit) best--;
  if (best !== gear) vehicles.setShifting(row, vehicles.shiftTime(row));
  vehicles.setGear(row, best);
}

function ratioOf(row: i32, gear: i32): f64 {
  if (gear === 0) return 0;
  return vehicles.finalDrive(row) * (gear < 0 ? -vehicles.reverseGear(row) : vehicles.gears(row, gear - 1));
}

/** Beyond its ends the curve is level. */
function torqueAt(row: i32, speed: f64): f64 {
  const last = 2 * (vehicles.pointCount(row) - 1);
  let at = 0;
  while (at < last && vehicles.torqueCurve(row, at) < speed) at += 2;
  const high = vehicles.torqueCurve(row, at);
  const torque = vehicles.torqueCurve(row, at + 1);
  if (at === 0 || high <= speed) return torque;
  const share = (high - speed) / (high - vehicles.torqueCurve(row, at - 2));
  return torque + share * (vehicles.torqueCurve(row, at - 1) - torque);
}

function peakOf(row: i32): f64 {
  let peak: f64 = 0;
  for (let i = 0; i < vehicles.pointCount(row); i++) peak = most(peak, vehicles.torqueCurve(row, 2 * i + 1));
  return peak;
}
