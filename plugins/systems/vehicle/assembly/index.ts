// Works out the forces of each vehicle's wheels for the coming step, against a copy of its chassis, and applies them as
// ordinary forces. So a vehicle behaves alike under every solver.
import { loadDoubles, max4, min4, splat } from "@trunnion/simd/lanes";
import { abs4, length, rotate, vector } from "@trunnion/simd/xyz";
import { bodies, casts, Differential, NONE, RECORD_VECTORS, rides, vehicles, wheels } from "layout";
import { theChassis } from "./chassis";
import { finish, loadCorners, prepareContacts } from "./contacts";
import { Corner, cornerBytes, cornerOf } from "./corner";
import { prepareAxles } from "./drivetrain";
import { clamp, narrow, storeSum, TRIPLE, times } from "./numbers";
import { steer } from "./steering";

export { bindTable } from "layout";

/** Passes over the wheels, each way in turn so that neither side is favoured. They start from the last step's forces. */
/* @inline */ const PASSES = 4;

/** A limited-slip differential moves up to this share of the drive from one wheel to the next. */
/* @inline */ const LOCKING = 0.3;

/** Writes where each wheel's cast starts, at the top of its travel, and which way it goes. */
export function placeCasts(): void {
  for (let ride = 0, count = rides.count(); ride < count; ride++) {
    const row = rides.vehicle(ride);
    const position = bodies.positionAt(vehicles.chassis(row));
    const rotation = loadDoubles(bodies.rotationAt(vehicles.chassis(row)));
    const up = rotate(rotation, narrow(vehicles.upAt(row)));
    let low = splat(Infinity);
    let high = splat(-Infinity);
    for (let wheel = vehicles.firstWheel(row); wheel !== NONE; wheel = wheels.next(wheel)) {
      const hub = rotate(rotation, narrow(wheels.hubAt(wheel)));
      const lift = times(up, wheels.travel(wheel));
      const half = abs4(lift) + splat(<f32>(1.01 * wheels.radius(wheel)));
      storeSum(casts.originAt(wheel), position, hub + lift);
      low = min4(low, hub - half);
      high = max4(high, hub + half);
    }
    const x = <f64>f32x4.extract_lane(up, 0);
    const y = <f64>f32x4.extract_lane(up, 1);
    const z = <f64>f32x4.extract_lane(up, 2);
    const scale = -1 / sqrt(x * x + y * y + z * z);
    rides.setDown(ride, 0, scale * x);
    rides.setDown(ride, 1, scale * y);
    rides.setDown(ride, 2, scale * z);
    storeSum(rides.boxAt(ride), position, low);
    storeSum(rides.boxAt(ride) + TRIPLE, position, high);
  }
}

/** Once the wheels have been cast. */
export function drive(dt: f64, gravityX: f32, gravityY: f32, gravityZ: f32): void {
  if (cornerBytes() > <usize>RECORD_VECTORS * sizeof<v128>()) unreachable();
  const chassis = theChassis();
  const gravity = vector(gravityX, gravityY, gravityZ);
  for (let ride = 0, count = rides.count(); ride < count; ride++) {
    chassis.load(rides.vehicle(ride), rides.inverseInertiaAt(ride));
    loadCorners();
    steer(<f64>length(gravity) * bodies.gravityScale(chassis.body));
    prepareContacts(dt);
    const torque = prepareAxles(dt);
    chassis.coast(gravity, dt);
    solve(vehicles.differential(chassis.row) === Differential.locked ? Infinity : LOCKING * abs(torque) * dt, dt);
    for (let i = 0; i < chassis.count; i++) finish(cornerOf(i), dt);
  }
}

/** `locking` is the most that the differential moves from one wheel to the next. */
function solve(locking: f64, dt: f64): void {
  const count = theChassis().count;
  let coupled = false;
  for (let i = 0; i < count; i++) {
    const corner = cornerOf(i);
    if (corner.coupled !== NONE) {
      couple(corner, wheels.coupling(corner.wheel) * dt, locking);
      coupled = true;
    }
    if (!corner.touches) continue;
    corner.normal.apply(wheels.force(corner.wheel, 0) * dt);
    corner.rolling.apply(wheels.force(corner.wheel, 1) * dt);
    corner.lateral.apply(wheels.force(corner.wheel, 2) * dt);
  }
  const passes = coupled ? 3 * PASSES : PASSES;
  for (let pass = 0; pass < passes; pass++) {
    for (let i = 0; i < count; i++) {
      const corner = cornerOf(pass & 1 ? count - 1 - i : i);
      if (corner.touches) corner.solveSpring();
      corner.solveTyre();
    }
    for (let i = 0; coupled && i < count; i++) {
      const a = cornerOf(i);
      if (a.coupled === NONE) continue;
      const b = cornerOf(a.coupled);
      couple(a, a.coupling + (b.spin - a.spin) / (1 / a.inertia + 1 / b.inertia), locking);
    }
  }
}

/** Sets the impulse that a wheel takes from the next through the differential, within `limit`. */
function couple(a: Corner, wanted: f64, limit: f64): void {
  const b = cornerOf(a.coupled);
  const change = clamp(wanted, -limit, limit) - a.coupling;
  a.coupling += change;
  a.freeSpin += change / a.inertia;
  a.spin += change / a.inertia;
  b.freeSpin -= change / b.inertia;
  b.spin -= change / b.inertia;
}
