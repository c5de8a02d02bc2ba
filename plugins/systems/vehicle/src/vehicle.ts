import { collisionKits } from "@trunnion/collision";
import type { Body, Drawing, ObjectEntry, Services, State, System, SystemHost, SystemPlugin } from "@trunnion/core";
import {
  defineSystem,
  parse,
  pathTo,
  quat,
  STATE,
  SYSTEM_HOST,
  TABLES,
  TrunnionError,
  vec3,
  WORLD_BODY,
} from "@trunnion/core";
import { complete } from "./defaults.js";
import type { VehicleDescription, VehicleFields, Wheel } from "./description.js";
import { samples } from "./samples.js";
import { CONTROLS, check, type Parsed, schema } from "./schema.js";
import { Stepper } from "./stepper.js";
import { Garage } from "./storage.js";
import { WheelView } from "./wheel-view.js";

class Vehicles implements System<Parsed, VehicleFields> {
  private readonly state: State;
  private readonly host: SystemHost;
  private readonly garage: Garage;
  private readonly stepper: Stepper;
  /** What each wheel's handle stands for, so that a list of wheels may keep some of those that there are. */
  private readonly describers = new WeakMap<object, () => unknown>();
  private readonly view: WheelView;

  constructor(services: Services) {
    this.state = services.resolve(STATE);
    this.host = services.resolve(SYSTEM_HOST);
    this.garage = new Garage(services.resolve(TABLES));
    this.stepper = new Stepper(services, this.garage);
    this.view = new WheelView(this.state, this.host, this.garage);
  }

  beforeStep(dt: number): void {
    this.stepper.step(dt);
  }

  add(description: Parsed, id: number, path: string): number {
    check(description, path);
    const chassis = this.chassisOf(description, path);
    const row = this.garage.take(id);
    this.store(row, description, chassis);
    this.host.link(WORLD_BODY, chassis, id);
    return row;
  }

  change(row: number, description: Parsed, field: string): void {
    const { chassis: chassisColumn, id } = this.garage.vehicles.columns;
    const given =
      field === "gears" ? { ...description, gear: Math.min(description.gear, description.gears.length) } : description;
    check(given, "", field);
    const [before, owner] = [chassisColumn[row], id[row]];
    const chassis = field === "chassis" ? this.chassisOf(given, "") : before;
    this.store(row, given, chassis);
    if (chassis === before) return;
    this.host.unlink(owner);
    this.host.link(WORLD_BODY, chassis, owner);
  }

  remove(row: number): void {
    this.host.wake(this.garage.vehicles.columns.chassis[row]);
    for (const wheel of this.garage.wheelsOf(row)) this.stepper.road.forget(wheel);
    this.garage.release(row);
  }

  describe(row: number): Parsed {
    return { chassis: this.host.body(this.garage.vehicles.columns.chassis[row]) as Body, ...this.garage.read(row) };
  }

  draw(row: number): Drawing[] {
    return this.view.draw(row);
  }

  handle(entry: ObjectEntry): Partial<VehicleFields> {
    const { columns } = this.garage.vehicles;
    const handles: Wheel[] = [];
    const wheels = (): Wheel[] =>
      this.garage.wheelsOf(entry.row).map((_, index) => {
        handles[index] ??= this.wheelHandle(entry, index);
        return handles[index];
      });
    const fields: PropertyDescriptorMap = {
      wheels: {
        get: wheels,
        set: (value) => {
          const given = Array.isArray(value) ? value.map((each) => this.describers.get(each)?.() ?? each) : value;
          this.assign(entry.edit(), "wheels", given);
        },
      },
      chassis: {
        get: () => this.host.body(columns.chassis[entry.row]),
        set: (value) => this.assign(entry.edit(), "chassis", value),
      },
      speed: { get: () => this.speedOf(entry.row) },
      engineSpeed: { get: () => columns.engineSpeed[entry.row] },
    };
    // These are set at every step, so they skip the trip through the whole description.
    for (const control of Object.keys(CONTROLS) as (keyof typeof CONTROLS)[]) {
      const set = (given: unknown): void => {
        const row = entry.edit();
        const value =
          typeof given === "number" && given >= 0 && given <= 1 ? given : parse(CONTROLS[control], given, control);
        if (value === columns[control][row]) return;
        columns[control][row] = value;
        this.host.wake(columns.chassis[row]);
      };
      fields[control] = { get: () => columns[control][entry.row], set };
    }
    return Object.defineProperties({}, fields);
  }

  private wheelHandle(entry: ObjectEntry, index: number): Wheel {
    const wheel = (): number => {
      const row = this.garage.wheelsOf(entry.row)[index];
      if (row === undefined) throw new TrunnionError("removed", pathTo("wheels", index), "has been removed");
      return row;
    };
    const handle = this.view.handle({
      row: () => entry.row,
      wheel,
      assign: (field, value) => {
        wheel();
        const { wheels } = this.garage.read(entry.edit());
        this.assign(
          entry.row,
          "wheels",
          wheels.map((each, i) => (i === index ? { ...each, [field]: value } : each)),
        );
      },
    });
    this.describers.set(handle, () => {
      wheel();
      return this.garage.read(entry.row).wheels[index];
    });
    return handle;
  }

  private assign(row: number, field: string, value: unknown): void {
    this.change(row, parse(schema, { ...this.describe(row), [field]: value }, ""), field);
  }

  private chassisOf({ chassis }: Parsed, path: string): number {
    const row = this.host.bodyRow(chassis, pathTo(path, "chassis"));
    if (this.host.body(row)?.type !== "static") return row;
    throw new TrunnionError("invalid-value", pathTo(path, "chassis"), "must not be a static body");
  }

  private store(row: number, description: Parsed, chassis: number): void {
    this.garage.write(
      row,
      complete(description, this.host.body(chassis) as Body, this.state.settings.gravity),
      chassis,
    );
    this.host.wake(chassis);
  }

  private speedOf(row: number): number {
    const { chassis, ahead } = this.garage.vehicles.columns;
    const { velocity, rotation } = this.state.bodies.columns;
    const forward = quat.rotate(quat.read(rotation, 4 * chassis[row]), vec3.read(ahead, 3 * row));
    return vec3.dot(vec3.read(velocity, 6 * chassis[row]), forward);
  }
}

/** The system for objects of the type `vehicle`. */
export const vehicle: SystemPlugin<VehicleDescription, unknown, VehicleFields> = defineSystem<
  VehicleDescription,
  Parsed,
  VehicleFields
>({
  name: "vehicle",
  description: "A rigid chassis on sprung wheels, with slipping tyres, an engine, gears and brakes.",
  kits: collisionKits,
  schema,
  samples,
  useFactory: (services) => new Vehicles(services),
});
