import type { Body, BodyReference, Quat, Vec3, Vec3Like } from "@trunnion/core";

/** How a wheel is set up. Defaults that follow the chassis are worked out when the wheel is given, and then stay. */
export interface WheelSettings {
  radius: number;
  /** [false] */
  steer: boolean;
  /** [false] */
  drive: boolean;
  /** How far the hub can move up, and down, from rest (m). [0.6 × radius] */
  travel: number;
  /** The spring's force with the hub at rest (N). [its share of the chassis's weight] */
  preload: number;
  /** N/m. [such that the preload takes up 0.6 of the travel] */
  stiffness: number;
  /** N s/m. [0.45 of critical] */
  damping: number;
  /** Of the bar to the wheel across from it: force for each metre by which they differ (N/m). [half the stiffness] */
  antiRoll: number;
  /** The grip is the geometric mean of this and the ground's friction. [1.6 if it steers, or else 1.9] */
  friction: number;
  /** The slip ratio at which the tyre gives all its grip, under the mean load. [0.1] */
  peakSlip: number;
  /** The tangent of the slip angle at which it does. [0.14 if it steers, or else 0.1] */
  peakSlipAngle: number;
  /** N m. [enough to lock it, and twice as much for its load in front as behind] */
  brakeTorque: number;
  /** N m. [enough to lock it, unless it steers and some other wheel does not] */
  handbrakeTorque: number;
  /** About its axle (kg m²). [that of a disc with a twentieth of its share of the mass] */
  inertia: number;
  /** Positive when it rolls forwards (rad/s). [that of rolling at the chassis's speed] */
  spin: number;
}

/** One wheel of a vehicle. */
export interface WheelDescription extends Partial<WheelSettings> {
  /** Of the hub at rest, in the chassis's frame. */
  position: Vec3Like;
  radius: number;
}

/** The handle of a wheel. */
export interface Wheel extends WheelSettings {
  /** The `position` of its description. */
  get hub(): Vec3;
  set hub(position: Vec3Like);
  /** Of the hub, in the world. */
  readonly position: Vec3;
  /** In the world: the chassis's rotation, with steering and rolling. */
  readonly rotation: Quat;
  /** The force with which it pressed on the ground in the last step (N). */
  readonly load: number;
  /** Positive to the left (rad). */
  readonly steerAngle: number;
  /** How far the hub is above its place at rest (m). */
  readonly compression: number;
  /** Positive when the tread runs faster than the ground. */
  readonly slipRatio: number;
  /** Positive when it slides to the left (rad). */
  readonly slipAngle: number;
  /** What it is on. */
  readonly ground: Body | undefined;
}

/** How a vehicle is set up and driven. */
export interface VehicleSettings {
  /** From -1 to 1. With automatic gears, a negative one brakes to a stop and then reverses. [0] */
  throttle: number;
  /** From 0 to 1. [0] */
  brake: number;
  /** From 0 to 1. [0] */
  handbrake: number;
  /** From -1 to 1. Positive turns left. [0] */
  steering: number;
  /** -1 is reverse, 0 neutral and 1 the first of `gears`. [1] */
  gear: number;
  /** Whether it chooses the gear. [true] */
  automatic: boolean;
  /** How the wheels find the ground. A sphere rolls over kerbs and gaps, and costs more. ["ray"] */
  cast: "ray" | "sphere";
  /** At full lock, the angle of a wheel midway along the furthest steered axle (rad). [0.6] */
  maxSteer: number;
  /** Up to 16 pairs of the engine's speed (rad/s) and torque (N m), joined by lines. [peaks at 0.2 N m a kilogram] */
  torqueCurve: [speed: number, torque: number][];
  /** rad/s. [650] */
  revLimit: number;
  /** With the throttle closed at the rev limit, it resists with this share of its greatest torque. [0.1] */
  engineBraking: number;
  /** Up to 16 ratios, from the lowest gear to the highest. [3.4, 2.1, 1.45, 1.1, 0.85] */
  gears: number[];
  /** [3.2] */
  reverseGear: number;
  /** [3.7 for wheels of 0.3 m, and in proportion] */
  finalDrive: number;
  /** For how long an automatic change of gear cuts the drive (s). [0.2] */
  shiftTime: number;
  /** The share of the engine's torque that reaches the wheels. [0.9] */
  efficiency: number;
  /** Between all the driven wheels. ["open"] */
  differential: "open" | "limited-slip" | "locked";
  /** The air resists with this times the speed squared (kg/m). [0.00035 for each kilogram] */
  drag: number;
  /** A wheel resists rolling with this share of its load. [0.015] */
  rollingResistance: number;
  /** Keeps the brakes, but not the handbrake, from locking the wheels. [true] */
  antiLock: boolean;
  /** Keeps the engine from spinning the wheels. [true] */
  tractionControl: boolean;
  /** At speed, narrows full lock to what the tyres can use without tipping it, and catches skids. [true] */
  steeringAssist: boolean;
}

/** A rigid chassis on wheels. */
export interface VehicleDescription extends Partial<VehicleSettings> {
  /** Its `mass` and `centerOfMass` are those of the whole vehicle. */
  chassis: BodyReference;
  /** From 1 to 64. */
  wheels: readonly WheelDescription[];
  /** In the chassis's frame. [+Y] */
  up?: Vec3Like;
  /** In the chassis's frame. [+Z] */
  forward?: Vec3Like;
}

/** What the handle of a vehicle has. */
export interface VehicleFields extends VehicleSettings {
  get chassis(): Body;
  set chassis(body: BodyReference);
  get wheels(): readonly Wheel[];
  set wheels(wheels: readonly (WheelDescription | Wheel)[]);
  get up(): Vec3;
  set up(up: Vec3Like);
  get forward(): Vec3;
  set forward(forward: Vec3Like);
  /** Of the chassis along its `forward`, and so negative in reverse (m/s). */
  readonly speed: number;
  /** rad/s. */
  readonly engineSpeed: number;
}
