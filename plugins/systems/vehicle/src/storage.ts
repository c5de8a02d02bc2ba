import type { Column, TableOf, Tables } from "@trunnion/core";
import { defineTable, f64, i32, NONE, RowPool, u8, u32, vec3 } from "@trunnion/core";
import { axesOf, mean } from "./defaults.js";
import { CASTS, type Complete, DIFFERENTIALS, MOST_ENTRIES } from "./schema.js";

// Fields of the descriptions that have a column of the same name.
const NUMBERS = [
  ...["throttle", "brake", "handbrake", "steering", "gear", "maxSteer", "revLimit", "engineBraking"],
  ...["reverseGear", "finalDrive", "shiftTime", "efficiency", "drag", "rollingResistance"],
] as const;
const SWITCHES = ["automatic", "antiLock", "tractionControl", "steeringAssist"] as const;
export const WHEEL_NUMBERS = [
  ...["radius", "travel", "preload", "stiffness", "damping", "antiRoll", "friction", "peakSlip", "peakSlipAngle"],
  ...["brakeTorque", "handbrakeTorque", "inertia", "spin"],
] as const;
export const WHEEL_SWITCHES = ["steer", "drive"] as const;

function each<Key extends string, Value>(keys: readonly Key[], make: (key: Key) => Value): Record<Key, Value> {
  return Object.fromEntries(keys.map((key) => [key, make(key)])) as Record<Key, Value>;
}

export const VEHICLES = defineTable({
  name: "vehicles",
  role: "state",
  columns: {
    /** Zero in a free row. */
    id: u32(),
    chassis: i32(),
    firstWheel: i32(),
    ...each(NUMBERS, (): Column<"f64"> => f64()),
    ...each(SWITCHES, (): Column<"u8"> => u8()),
    /** Places in `CASTS` and `DIFFERENTIALS`. */
    cast: u8(),
    differential: u8(),
    /** In the chassis's frame. `forward` is as given, and `ahead` is square to `up`. */
    up: f64(3),
    forward: f64(3),
    ahead: f64(3),
    gearCount: i32(),
    gears: f64(MOST_ENTRIES),
    pointCount: i32(),
    torqueCurve: f64(2 * MOST_ENTRIES),
    /** The greatest `lead` of a steered wheel, and `side` of any, either way. */
    wheelbase: f64(),
    halfTrack: f64(),
    engineSpeed: f64(),
    /** What is left of a change of gear (s). */
    shifting: f64(),
  },
});

export const WHEELS = defineTable({
  name: "vehicleWheels",
  role: "state",
  columns: {
    /** The vehicle's next wheel. */
    next: i32(),
    hub: f64(3),
    ...each(WHEEL_NUMBERS, (): Column<"f64"> => f64()),
    ...each(WHEEL_SWITCHES, (): Column<"u8"> => u8()),
    /** How far it is ahead of the axle that the vehicle turns about, and to the left of that axle's middle. */
    lead: f64(),
    side: f64(),
    /** The number, within the vehicle, of the wheel at the other end of its anti-roll bar, or `NONE`. */
    partner: i32(),
    /** How far it has rolled, within a turn either way. */
    angle: f64(),
    steerAngle: f64(),
    compression: f64(),
    /** From the ground in the last step: along the normal, forwards and to the left. */
    force: f64(3),
    /** From the differential in the last step, taken from the next driven wheel. */
    coupling: f64(),
    /** The velocity of the ground past the hub, forwards and to the left, with the sign of the hub's own. */
    pace: f64(2),
    /** How far a standing tyre has been pushed from its place, forwards and to the left. */
    creep: f64(2),
    /** The row of the collider that it is on, and its id, which is zero in the air. */
    ground: i32(),
    groundId: u32(),
    /** Where it stood when its vehicle was last still: in the world, then in the collider's frame. */
    contact: f64(6),
    /** As the wheel follows it. */
    groundVelocity: f64(3),
    /** The whole force on the ground, in world axes. */
    reaction: f64(3),
  },
});

export type VehicleColumns = TableOf<typeof VEHICLES>["columns"];
export type WheelColumns = TableOf<typeof WHEELS>["columns"];

/** The tables of vehicles and their wheels. */
export class Garage {
  readonly vehicles: TableOf<typeof VEHICLES>;
  readonly wheels: TableOf<typeof WHEELS>;
  private readonly vehiclePool: RowPool;
  private readonly wheelPool: RowPool;

  constructor(tables: Tables) {
    this.vehicles = tables.create(VEHICLES);
    this.vehiclePool = new RowPool(tables, this.vehicles);
    this.wheels = tables.create(WHEELS);
    this.wheelPool = new RowPool(tables, this.wheels);
  }

  take(id: number): number {
    const row = this.vehiclePool.take();
    this.vehicles.columns.id[row] = id;
    this.vehicles.columns.firstWheel[row] = NONE;
    return row;
  }

  release(row: number): void {
    this.setWheelCount(row, 0);
    this.vehiclePool.release(row);
  }

  wheelsOf(row: number): number[] {
    const rows: number[] = [];
    const { next } = this.wheels.columns;
    for (let wheel = this.vehicles.columns.firstWheel[row]; wheel !== NONE; wheel = next[wheel]) rows.push(wheel);
    return rows;
  }

  /** Wheels that were there before keep their motion. */
  write(row: number, description: Complete, chassis: number): void {
    const rows = this.setWheelCount(row, description.wheels.length);
    const vehicles = this.vehicles.columns;
    const wheels = this.wheels.columns;
    vehicles.chassis[row] = chassis;
    for (const key of NUMBERS) vehicles[key][row] = description[key];
    for (const key of SWITCHES) vehicles[key][row] = Number(description[key]);
    vehicles.cast[row] = CASTS.indexOf(description.cast);
    vehicles.differential[row] = DIFFERENTIALS.indexOf(description.differential);
    vehicles.up.set(description.up, 3 * row);
    vehicles.forward.set(description.forward, 3 * row);
    vehicles.gearCount[row] = description.gears.length;
    vehicles.gears.set(description.gears, MOST_ENTRIES * row);
    vehicles.pointCount[row] = description.torqueCurve.length;
    vehicles.torqueCurve.set(description.torqueCurve.flat(), 2 * MOST_ENTRIES * row);
    description.wheels.forEach((wheel, i) => {
      wheels.hub.set(wheel.position, 3 * rows[i]);
      for (const key of WHEEL_NUMBERS) wheels[key][rows[i]] = wheel[key];
      for (const key of WHEEL_SWITCHES) wheels[key][rows[i]] = Number(wheel[key]);
    });
    this.layOut(row, rows, description);
  }

  read(row: number): Omit<Complete, "chassis"> {
    const vehicles = this.vehicles.columns;
    const wheels = this.wheels.columns;
    const { torqueCurve, gears } = vehicles;
    const curve = 2 * MOST_ENTRIES * row;
    return {
      wheels: this.wheelsOf(row).map((wheel) => ({
        position: vec3.read(wheels.hub, 3 * wheel),
        ...each(WHEEL_SWITCHES, (key) => wheels[key][wheel] !== 0),
        ...each(WHEEL_NUMBERS, (key) => wheels[key][wheel]),
      })),
      ...each(NUMBERS, (key) => vehicles[key][row]),
      ...each(SWITCHES, (key) => vehicles[key][row] !== 0),
      cast: CASTS[vehicles.cast[row]],
      differential: DIFFERENTIALS[vehicles.differential[row]],
      up: vec3.read(vehicles.up, 3 * row),
      forward: vec3.read(vehicles.forward, 3 * row),
      gears: Array.from({ length: vehicles.gearCount[row] }, (_, i) => gears[MOST_ENTRIES * row + i]),
      torqueCurve: Array.from({ length: vehicles.pointCount[row] }, (_, i) => [
        torqueCurve[curve + 2 * i],
        torqueCurve[curve + 2 * i + 1],
      ]),
    };
  }

  /** Finds the axle to turn about, which is the middle of the wheels that do not steer, and pairs wheels across it. */
  private layOut(row: number, rows: readonly number[], description: Complete): void {
    const { wheelbase, halfTrack, ahead: aheadColumn } = this.vehicles.columns;
    const { lead, side, partner } = this.wheels.columns;
    const { left, ahead } = axesOf(description);
    const { wheels } = description;
    const fixed = wheels.some(({ steer }) => !steer) ? wheels.filter(({ steer }) => !steer) : wheels;
    const pivot = [0, 1, 2].map((k) => mean(fixed.map(({ position }) => position[k])));
    const leads = wheels.map(({ position }) => vec3.dot(vec3.sub(position, pivot), ahead));
    const sides = wheels.map(({ position }) => vec3.dot(vec3.sub(position, pivot), left));
    aheadColumn.set(ahead, 3 * row);
    wheelbase[row] = Math.max(...leads.map((value, i) => (wheels[i].steer ? Math.abs(value) : 0)));
    halfTrack[row] = Math.max(...sides.map(Math.abs));
    rows.forEach((wheel, i) => {
      const mirrors = (j: number): boolean =>
        sides[i] * sides[j] < 0 && Math.abs(sides[i] + sides[j]) + Math.abs(leads[i] - leads[j]) < wheels[i].radius / 2;
      lead[wheel] = leads[i];
      side[wheel] = sides[i];
      partner[wheel] = rows.findIndex((_, j) => mirrors(j));
    });
  }

  private setWheelCount(row: number, count: number): number[] {
    const rows = this.wheelsOf(row);
    for (const wheel of rows.splice(count).reverse()) this.wheelPool.release(wheel);
    while (rows.length < count) rows.push(this.wheelPool.take());
    this.vehicles.columns.firstWheel[row] = rows[0] ?? NONE;
    for (const [i, wheel] of rows.entries()) this.wheels.columns.next[wheel] = rows[i + 1] ?? NONE;
    return rows;
  }
}
