/**
 * Wheeled vehicles: a rigid chassis on springs, with tyres, an engine, gears and brakes.
 * @module vehicle
 */
export type {
  VehicleDescription,
  VehicleFields,
  VehicleSettings,
  Wheel,
  WheelDescription,
  WheelSettings,
} from "./description.js";
export { vehicle } from "./vehicle.js";
