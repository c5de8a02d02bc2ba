import type { Services, State, SystemHost, TableOf } from "@trunnion/core";
import { BodyFlag, NONE, STATE, SYSTEM_HOST, TABLES, worldInverseInertia } from "@trunnion/core";
import { defineModule, type SimdInstance } from "@trunnion/simd";
import { layout } from "./layout.js";
import { Road } from "./road.js";
import { CASTS, MOST_WHEELS } from "./schema.js";
import type { Garage } from "./storage.js";
import { WASM } from "./wasm.gen.js";

interface Exports {
  placeCasts(): void;
  drive(dt: number, gravityX: number, gravityY: number, gravityZ: number): void;
}

const { tables } = layout;
const instantiate = defineModule<typeof tables, Exports>(WASM, layout);

const SPHERE = CASTS.indexOf("sphere");
const KINDS = BodyFlag.dynamic | BodyFlag.disabled | BodyFlag.diverged;

/** Takes the vehicles through a step. It finds the wheels' ground, and the module does the rest. */
export class Stepper {
  readonly road: Road;

  private readonly state: State;
  private readonly host: SystemHost;
  private readonly rides: TableOf<typeof tables.rides>;
  private readonly casts: TableOf<typeof tables.casts>;
  private readonly records: TableOf<typeof tables.records>;
  private readonly module: SimdInstance<Exports>;

  constructor(
    services: Services,
    private readonly garage: Garage,
  ) {
    const owner = services.resolve(TABLES);
    this.state = services.resolve(STATE);
    this.host = services.resolve(SYSTEM_HOST);
    this.rides = owner.create(tables.rides);
    this.casts = owner.create(tables.casts);
    this.records = owner.create(tables.records);
    const { rides, casts, records } = this;
    const { vehicles, wheels } = garage;
    this.module = instantiate(owner, { bodies: this.state.bodies, vehicles, wheels, rides, casts, records });
    this.road = new Road(services, wheels.columns, casts.columns);
  }

  step(dt: number): void {
    const { rides, road } = this;
    const { vehicles, wheels } = this.garage;
    this.listAwake();
    if (rides.count === 0) return;
    this.casts.resize(wheels.count);
    this.records.resize(2 + MOST_WHEELS);
    this.module.calls.placeCasts();
    const { stride } = rides.layout;
    for (let ride = 0; ride < rides.count; ride++) {
      const row = rides.columns.vehicle[stride.vehicle * ride];
      const spherical = vehicles.columns.cast[row] === SPHERE;
      road.begin(vehicles.columns.chassis[row], rides.columns, stride.box * ride);
      for (let wheel = vehicles.columns.firstWheel[row]; wheel !== NONE; wheel = wheels.columns.next[wheel]) {
        road.find(wheel, spherical);
      }
    }
    const { gravity } = this.state.settings;
    this.module.calls.drive(dt, gravity[0], gravity[1], gravity[2]);
  }

  private listAwake(): void {
    const { rides } = this;
    const { count, columns: vehicles } = this.garage.vehicles;
    const { stride } = rides.layout;
    const bodies = this.state.bodies.columns;
    let listed = 0;
    rides.resize(count);
    for (let row = 0; row < count; row++) {
      const body = vehicles.chassis[row];
      if (vehicles.id[row] === 0 || (bodies.flags[body] & KINDS) !== BodyFlag.dynamic) continue;
      if (vehicles.throttle[row] !== 0) this.host.wake(body);
      if (!(bodies.flags[body] & BodyFlag.awake) && this.sleeps(row)) continue;
      const { inverseInertia, vehicle } = rides.columns;
      worldInverseInertia(bodies, body, bodies.rotation, 4 * body, inverseInertia, stride.inverseInertia * listed);
      vehicle[stride.vehicle * listed++] = row;
    }
    rides.count = listed;
  }

  /** Wakes a sleeping vehicle whose ground has moved, or else tells that it sleeps on. */
  private sleeps(row: number): boolean {
    const { road } = this;
    const { firstWheel, chassis } = this.garage.vehicles.columns;
    const { next, spin } = this.garage.wheels.columns;
    for (let wheel = firstWheel[row]; wheel !== NONE; wheel = next[wheel]) {
      if (!road.hasStirred(wheel)) continue;
      this.host.wake(chassis[row]);
      return false;
    }
    for (let wheel = firstWheel[row]; wheel !== NONE; wheel = next[wheel]) {
      spin[wheel] = 0;
      road.rest(wheel);
    }
    return true;
  }
}
