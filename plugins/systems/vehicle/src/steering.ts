import { Vector } from "@trunnion/collision";
import { atan2, cos, NONE, sin } from "@trunnion/core";
import type { Chassis } from "./chassis.js";
import type { Corner } from "./corner.js";
import type { VehicleColumns, WheelColumns } from "./storage.js";

/** The assist asks for no more than this share of the sideways acceleration that would tip a rigid vehicle. */
const TIPPING = 0.7;

/** By how much the steered tyres slip more than the others when all are near their grip (rad). */
const UNDERSTEER = 0.04;

/** A skid is judged by where it will be in this time (s). */
const FORESIGHT = 0.2;

/** Turns the steered wheels. */
export class Steering {
  /** The chassis's velocity over the ground that its wheels are on. */
  readonly velocity = new Vector();

  /** Means over the wheels that are on the ground, which the assist goes by. */
  private grip = 0;
  private height = 0;
  private peakSlip = 0;
  /** How far the axle that it turns about is ahead of the centre of mass. */
  private pivot = 0;
  /** Whether a wheel that steers is on the ground, ahead of that axle. */
  private leads = false;

  constructor(
    private readonly vehicles: VehicleColumns,
    private readonly wheels: WheelColumns,
    private readonly chassis: Chassis,
  ) {}

  /** Ackermann's geometry: every axle points at one centre, which lies on the line of the axle that does not steer. */
  steer(row: number, corners: readonly Corner[], count: number, gravity: number): void {
    const { vehicles, wheels } = this;
    const wheelbase = vehicles.wheelbase[row];
    let angle = vehicles.steering[row] * vehicles.maxSteer[row];
    if (vehicles.steeringAssist[row] && gravity > 0) {
      this.survey(corners, count);
      if (angle !== 0) angle = vehicles.steering[row] * Math.min(vehicles.maxSteer[row], this.useful(row, gravity));
      if (this.leads && vehicles.handbrake[row] === 0) angle = this.catchSkid(row, angle, gravity);
    }
    const tangent = angle === 0 ? 0 : sin(angle) / cos(angle);
    for (let i = 0; i < count; i++) {
      const { wheel } = corners[i];
      if (!wheels.steer[wheel] || angle === 0) wheels.steerAngle[wheel] = 0;
      else if (wheelbase < 1e-9) wheels.steerAngle[wheel] = angle;
      else wheels.steerAngle[wheel] = atan2(wheels.lead[wheel] * tangent, wheelbase - wheels.side[wheel] * tangent);
    }
  }

  private survey(corners: readonly Corner[], count: number): void {
    const { chassis, wheels } = this;
    let grip = 0;
    let height = 0;
    let peakSlip = 0;
    let pivot = 0;
    let touching = 0;
    this.leads = false;
    for (let i = 0; i < count; i++) {
      const { ground, point, wheel } = corners[i];
      if (ground === NONE) continue;
      grip += corners[i].grip;
      height += chassis.center.above(point, chassis.up);
      peakSlip += wheels.peakSlipAngle[wheel];
      pivot += point.above(chassis.center, chassis.ahead) - wheels.lead[wheel];
      this.leads ||= wheels.steer[wheel] !== 0 && wheels.lead[wheel] > 0;
      touching++;
    }
    // In the air it expects a good road, so that it does not land at full lock.
    this.grip = touching > 0 ? grip / touching : 1;
    this.height = touching > 0 ? height / touching : 0;
    this.peakSlip = peakSlip / Math.max(touching, 1);
    this.pivot = pivot / Math.max(touching, 1);
  }

  /** The angle that asks for all the grip at this speed, and as much more as it takes to steer into a skid. */
  private useful(row: number, gravity: number): number {
    const { vehicles, chassis, velocity, grip, height } = this;
    const halfTrack = vehicles.halfTrack[row];
    const share = height > 0 && halfTrack > 0 ? Math.min(1, (TIPPING * halfTrack) / (height * grip)) : 1;
    const speed = velocity.dot(chassis.ahead);
    const skid = atan2(Math.sign(vehicles.steering[row]) * velocity.dot(chassis.left), Math.abs(speed));
    const turning = atan2(vehicles.wheelbase[row] * share * grip * gravity, speed * speed);
    return turning + UNDERSTEER * share * share + Math.max(skid, 0);
  }

  /**
   * Once the tail slips past its peak nothing damps a spin. So the front wheels are eased towards the way that they are
   * going, as a skilled driver would, until the tail's grip outweighs theirs.
   */
  private catchSkid(row: number, angle: number, gravity: number): number {
    const { vehicles, chassis, velocity, peakSlip } = this;
    const wheelbase = vehicles.wheelbase[row];
    const speed = velocity.dot(chassis.ahead);
    if (speed * Math.abs(speed) < wheelbase * gravity) return angle;
    const yaw = chassis.spin.dot(chassis.up);
    const sideways = velocity.dot(chassis.left) + yaw * this.pivot;
    const way = -Math.sign(sideways);
    const growth = Math.max(way * yaw - (this.grip * gravity) / speed, 0);
    const slip = Math.abs(sideways) / speed + FORESIGHT * growth;
    if (slip < peakSlip) return angle;
    const furthest = way * atan2(sideways + yaw * wheelbase, speed) + Math.max(2 * peakSlip - slip, 0);
    return way * Math.max(Math.min(way * angle, furthest), -vehicles.maxSteer[row]);
  }
}
