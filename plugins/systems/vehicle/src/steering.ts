import { Vector } from "@trunnion/collision";
import { atan2, cos, NONE, sin } from "@trunnion/core";
import type { Chassis } from "./chassis.js";
import type { Corner } from "./corner.js";
import type { VehicleColumns, WheelColumns } from "./storage.js";

/** The assist asks for no more than this share of the sideways acceleration that would tip a rigid vehicle. */
const TIPPING = 0.7;

/** By how much the steered tyres slip more than the others when all are near their grip (rad). */
const UNDERSTEER = 0.04;

/** Turns the steered wheels. */
export class Steering {
  /** The chassis's velocity over the ground that its wheels are on. */
  readonly velocity = new Vector();

  constructor(
    private readonly vehicles: VehicleColumns,
    private readonly wheels: WheelColumns,
    private readonly chassis: Chassis,
  ) {}

  /** Ackermann's geometry: every axle points at one centre, which lies on the line of the axle that does not steer. */
  steer(row: number, corners: readonly Corner[], count: number, gravity: number): void {
    const { vehicles, wheels } = this;
    const input = vehicles.steering[row];
    const wheelbase = vehicles.wheelbase[row];
    const assisted = input !== 0 && vehicles.steeringAssist[row];
    const angle = input * Math.min(vehicles.maxSteer[row], assisted ? this.useful(row, corners, count, gravity) : 2);
    const tangent = input === 0 ? 0 : sin(angle) / cos(angle);
    for (let i = 0; i < count; i++) {
      const { wheel } = corners[i];
      if (!wheels.steer[wheel] || input === 0) wheels.steerAngle[wheel] = 0;
      else if (wheelbase < 1e-9) wheels.steerAngle[wheel] = angle;
      else wheels.steerAngle[wheel] = atan2(wheels.lead[wheel] * tangent, wheelbase - wheels.side[wheel] * tangent);
    }
  }

  /** The angle that asks for all the grip at this speed, and as much more as it takes to steer into a skid. */
  private useful(row: number, corners: readonly Corner[], count: number, gravity: number): number {
    const { vehicles, chassis, velocity } = this;
    let grip = 0;
    let height = 0;
    let touching = 0;
    for (let i = 0; i < count; i++) {
      if (corners[i].ground === NONE) continue;
      grip += corners[i].grip;
      height += chassis.center.above(corners[i].point, chassis.up);
      touching++;
    }
    // In the air it expects a good road, so that it does not land at full lock.
    grip = touching > 0 ? grip / touching : 1;
    const tipping =
      height > 0 && vehicles.halfTrack[row] > 0 ? (vehicles.halfTrack[row] * touching) / height : Infinity;
    const share = Math.min(1, (TIPPING * tipping) / (grip || 1));
    const speed = velocity.dot(chassis.ahead);
    const skid = atan2(Math.sign(vehicles.steering[row]) * velocity.dot(chassis.left), Math.abs(speed));
    const turning = atan2(vehicles.wheelbase[row] * share * grip * gravity, speed * speed);
    return turning + UNDERSTEER * share * share + Math.max(skid, 0);
  }
}
