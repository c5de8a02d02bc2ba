import { MOST_ENTRIES } from "./schema.js";
import type { VehicleColumns } from "./storage.js";

/** The clutch slips to keep the engine above this share of the rev limit. */
const IDLE = 0.15;

/** Automatic gears change up at these shares of the rev limit, with the throttle closed and wide open. */
const EARLY_SHIFT = 0.5;
const LATE_SHIFT = 0.92;

/** They change down when the lower gear would be below this share of the speed at which they change up. */
const HYSTERESIS = 0.8;

/** Automatic gears go between first and reverse only below this speed (m/s). */
const STOPPED = 0.5;

/** The engine and gearbox of one vehicle, through one step. Torques are sums over the driven wheels. */
export class Drivetrain {
  /** Negative in reverse. */
  torque = 0;
  /** What the engine takes back with the throttle closed. */
  resistance = 0;
  /** The mean spin of the driven wheels at the rev limit. */
  topSpin = 0;
  /** The brake pedal, which a throttle against the motion presses too. */
  brake = 0;

  constructor(private readonly vehicles: VehicleColumns) {}

  /** `spin` is the driven wheels' mean, `speed` is over the ground, and `radius` turns one into the other. */
  run(row: number, spin: number, speed: number, radius: number, dt: number): void {
    const { vehicles } = this;
    const { gear, shifting, revLimit } = vehicles;
    const pedal = vehicles.throttle[row];
    let throttle = Math.max(pedal, 0);
    this.brake = vehicles.brake[row];
    shifting[row] = Math.max(shifting[row] - dt, 0);
    if (vehicles.automatic[row]) {
      const opposed = Math.sign(pedal) * speed < -STOPPED && pedal * gear[row] <= 0;
      throttle = opposed ? 0 : Math.abs(pedal);
      if (opposed) this.brake = Math.max(this.brake, Math.abs(pedal));
      else if (pedal !== 0 && pedal * gear[row] <= 0) gear[row] = Math.sign(pedal);
      if (gear[row] > 0 && shifting[row] === 0) this.shift(row, speed / radius, throttle);
    }
    const ratio = this.ratioOf(row, gear[row]);
    const engaged = ratio !== 0 && shifting[row] === 0;
    const driven = ratio === 0 ? throttle * revLimit[row] : spin * ratio;
    vehicles.engineSpeed[row] = Math.min(Math.max(driven, IDLE * revLimit[row]), revLimit[row]);
    const available = this.torqueAt(row, vehicles.engineSpeed[row]);
    const overrun = ((1 - throttle) * Math.min(Math.max(driven, 0), revLimit[row])) / revLimit[row];
    this.torque = engaged ? throttle * available * ratio * vehicles.efficiency[row] : 0;
    this.resistance = engaged ? overrun * vehicles.engineBraking[row] * this.peakOf(row) * Math.abs(ratio) : 0;
    this.topSpin = engaged ? revLimit[row] / Math.abs(ratio) : 0;
  }

  /** It goes by the speed over the ground, so that spinning or locked wheels change no gear. */
  private shift(row: number, spin: number, throttle: number): void {
    const { gear, gearCount, revLimit, shifting, shiftTime } = this.vehicles;
    const limit = revLimit[row] * (EARLY_SHIFT + (LATE_SHIFT - EARLY_SHIFT) * throttle);
    let best = gear[row];
    while (best < gearCount[row] && spin * this.ratioOf(row, best) > limit) best++;
    while (best > 1 && spin * this.ratioOf(row, best - 1) < HYSTERESIS * limit) best--;
    if (best !== gear[row]) shifting[row] = shiftTime[row];
    gear[row] = best;
  }

  private ratioOf(row: number, gear: number): number {
    const { gears, reverseGear, finalDrive } = this.vehicles;
    if (gear === 0) return 0;
    return finalDrive[row] * (gear < 0 ? -reverseGear[row] : gears[MOST_ENTRIES * row + gear - 1]);
  }

  /** Beyond its ends the curve is level. */
  private torqueAt(row: number, speed: number): number {
    const { torqueCurve: curve, pointCount } = this.vehicles;
    const first = 2 * MOST_ENTRIES * row;
    const last = first + 2 * (pointCount[row] - 1);
    let at = first;
    while (at < last && curve[at] < speed) at += 2;
    if (at === first || curve[at] <= speed) return curve[at + 1];
    return curve[at - 1] + ((curve[at + 1] - curve[at - 1]) * (speed - curve[at - 2])) / (curve[at] - curve[at - 2]);
  }

  private peakOf(row: number): number {
    const { torqueCurve, pointCount } = this.vehicles;
    let peak = 0;
    for (let i = 0; i < pointCount[row]; i++) peak = Math.max(peak, torqueCurve[2 * (MOST_ENTRIES * row + i) + 1]);
    return peak;
  }
}
