// Turns the steered wheels.
import { vehicles, wheels } from "layout";
import { theChassis } from "./chassis";
import { cornerOf } from "./corner";
import { atan2, dot, least, most, sign, tan, times } from "./numbers";

/** The assist asks for no more than this share of the sideways acceleration that would tip a rigid vehicle. */
/* @inline */ const TIPPING = 0.7;

/** By how much the steered tyres slip more than the others when all are near their grip (rad). */
/* @inline */ const UNDERSTEER = 0.04;

/** A skid is judged by where it will be in this time (s). */
/* @inline */ const FORESIGHT = 0.2;

/** Ackermann's geometry: every axle points at one centre, which lies on the line of the axle that does not steer. */
export function steer(gravity: f64): void {
  const chassis = theChassis();
  const row = chassis.row;
  const wheelbase = vehicles.wheelbase(row);
  const assists = vehicles.steeringAssist(row) && gravity > 0;
  const tangent = tan(assists ? assisted(gravity) : vehicles.steering(row) * vehicles.maxSteer(row));
  for (let i = 0; i < chassis.count; i++) {
    const corner = cornerOf(i);
    const wheel = corner.wheel;
    corner.axle = chassis.left;
    wheels.setSteerAngle(wheel, 0);
    if (!wheels.steer(wheel) || tangent === 0) continue;
    const y = wheelbase < 1e-9 ? tangent : wheels.lead(wheel) * tangent;
    const x = wheelbase < 1e-9 ? 1 : wheelbase - wheels.side(wheel) * tangent;
    const length = sqrt(x * x + y * y);
    wheels.setSteerAngle(wheel, atan2(y, x));
    if (length > 0) corner.axle = times(chassis.left, x / length) - times(chassis.ahead, y / length);
  }
}

/** The angle of steering, by the means over the wheels that are on the ground. */
function assisted(gravity: f64): f64 {
  const chassis = theChassis();
  const row = chassis.row;
  let grip: f64 = 0;
  let height: f64 = 0;
  let peakSlip: f64 = 0;
  // How far the axle that it turns about is ahead of the centre of mass, and whether a wheel ahead of it steers.
  let pivot: f64 = 0;
  let leads = false;
  let touching: f64 = 0;
  for (let i = 0; i < chassis.count; i++) {
    const corner = cornerOf(i);
    if (!corner.touches) continue;
    grip += corner.grip;
    height -= dot(corner.arm, chassis.up);
    peakSlip += wheels.peakSlipAngle(corner.wheel);
    pivot += dot(corner.arm, chassis.ahead) - wheels.lead(corner.wheel);
    if (wheels.steer(corner.wheel) && wheels.lead(corner.wheel) > 0) leads = true;
    touching++;
  }
  const share = 1 / most(touching, 1);
  // In the air it expects a good road, so that it does not land at full lock.
  grip = touching > 0 ? grip * share : 1;
  const steering = vehicles.steering(row);
  const angle = steering === 0 ? 0 : steering * least(vehicles.maxSteer(row), useful(grip, height * share, gravity));
  if (!leads || vehicles.handbrake(row) !== 0) return angle;
  return catchSkid(angle, grip, peakSlip * share, pivot * share, gravity);
}

/** The angle that asks for all the grip at this speed, and as much more as it takes to steer into a skid. */
function useful(grip: f64, height: f64, gravity: f64): f64 {
  const chassis = theChassis();
  const halfTrack = vehicles.halfTrack(chassis.row);
  const share = height > 0 && halfTrack > 0 ? least(1, (TIPPING * halfTrack) / (height * grip)) : 1;
  const speed = dot(chassis.travel, chassis.ahead);
  const sideways = sign(vehicles.steering(chassis.row)) * dot(chassis.travel, chassis.left);
  const turning = atan2(vehicles.wheelbase(chassis.row) * share * grip * gravity, speed * speed);
  return turning + UNDERSTEER * share * share + (sideways > 0 ? atan2(sideways, abs(speed)) : 0);
}

/**
 * Once the tail slips past its peak nothing damps a spin. So the front wheels are eased towards the way that they are
 * going, as a skilled driver would, until the tail's grip outweighs theirs.
 */
function catchSkid(angle: f64, grip: f64, peakSlip: f64, pivot: f64, gravity: f64): f64 {
  const chassis = theChassis();
  const wheelbase = vehicles.wheelbase(chassis.row);
  const speed = dot(chassis.travel, chassis.ahead);
  if (speed * abs(speed) < wheelbase * gravity) return angle;
  const yaw = dot(chassis.spin, chassis.up);
  const sideways = dot(chassis.travel, chassis.left) + yaw * pivot;
  const way = -sign(sideways);
  const growth = most(way * yaw - (grip * gravity) / speed, 0);
  const slip = abs(sideways) / speed + FORESIGHT * growth;
  if (slip < peakSlip) return angle;
  const furthest = way * atan2(sideways + yaw * wheelbase, speed) + most(2 * peakSlip - slip, 0);
  return way * most(least(way * angle, furthest), -vehicles.maxSteer(chassis.row));
}
