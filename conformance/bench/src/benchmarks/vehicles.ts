import type { Vec3 } from "@trunnion/core";
import { createWorld } from "@trunnion/standard";
import { DT } from "../engines/plan.js";
import type { Bench, Figure } from "../harness/bench.js";
import { timeSteps } from "../harness/clock.js";
import type { Height } from "../scenes/build.js";
import { type Country, country } from "../scenes/rolling-country.js";

export const description = "a whole step of 100 four-wheeled cars that drive in bends over a mesh";

const MASS = 1200;
const RADIUS = 0.3;
const HALF_EXTENTS: Vec3 = [0.8, 0.2, 2];
const HUBS = [0, 1, 2, 3].map((i): Vec3 => [i & 1 ? -0.8 : 0.8, -0.3, i < 2 ? 1.3 : -1.3]);

const swell: Height = (x, z) => 0.3 * Math.sin(x / 5) * Math.cos(z / 7);

interface Fleet {
  /** Gives every car the same controls, and steps the world. */
  step(throttle: number, steering: number): void;
  position(index: number): Vec3;
}

async function trunnion({ ground, places }: Country): Promise<Fleet> {
  const world = createWorld();
  world.addBody(ground);
  const colliders = [{ shape: { type: "box", halfExtents: HALF_EXTENTS } } as const];
  const wheels = HUBS.map((position, i) => ({ position, radius: RADIUS, steer: i < 2, drive: i >= 2 }));
  const bodies = places.map((position) => world.addBody({ position, mass: MASS, colliders }));
  const cars = bodies.map((chassis) => world.addObject({ type: "vehicle", chassis, wheels }));
  return {
    step(throttle, steering) {
      for (const car of cars) {
        car.throttle = throttle;
        car.steering = steering;
      }
      world.step();
    },
    position: (index) => bodies[index].position,
  };
}

async function jolt(made: Country): Promise<Fleet> {
  const { B, joltOn, vectorOf } = await import("../engines/jolt-extras.js");
  const { MOVING } = await import("../engines/jolt.js");
  const { jolt, system } = joltOn(made);
  const settings = new B.VehicleConstraintSettings();
  HUBS.forEach(([x, y, z], i) => {
    const wheel = Object.assign(new B.WheelSettingsWV(), { mRadius: RADIUS, mMaxSteerAngle: i < 2 ? 0.6 : 0 });
    wheel.mPosition.Set(x, y + 0.35, z);
    settings.mWheels.push_back(wheel);
  });
  for (const mLeftWheel of [0, 2]) {
    settings.mAntiRollBars.push_back(
      Object.assign(new B.VehicleAntiRollBar(), { mLeftWheel, mRightWheel: mLeftWheel + 1 }),
    );
  }
  const mController = new B.WheeledVehicleControllerSettings();
  mController.mDifferentials.push_back(
    Object.assign(new B.VehicleDifferentialSettings(), { mLeftWheel: 2, mRightWheel: 3 }),
  );
  Object.assign(mController.mEngine, { mMaxTorque: 0.2 * MASS });
  Object.assign(settings, { mController });
  const shape = new B.BoxShape(new B.Vec3(...HALF_EXTENTS));
  const tester = new B.VehicleCollisionTesterRay(MOVING);
  const bodies = made.places.map((place) => {
    const pose = [new B.RVec3(...place), new B.Quat(0, 0, 0, 1)];
    const creation = Object.assign(new B.BodyCreationSettings(shape, ...pose, B.EMotionType_Dynamic, MOVING), {
      mOverrideMassProperties: B.EOverrideMassProperties_CalculateInertia,
      mAllowSleeping: false,
    });
    Object.assign(creation.mMassPropertiesOverride, { mMass: MASS });
    const body = system.GetBodyInterface().CreateBody(creation);
    system.GetBodyInterface().AddBody(body.GetID(), B.EActivation_Activate);
    return body;
  });
  const controllers = bodies.map((body) => {
    const constraint = new B.VehicleConstraint(body, settings);
    constraint.SetVehicleCollisionTester(tester);
    system.AddConstraint(constraint);
    system.AddStepListener(new B.VehicleConstraintStepListener(constraint));
    return B.castObject(constraint.GetController(), B.WheeledVehicleController);
  });
  system.OptimizeBroadPhase();
  return {
    step(throttle, steering) {
      for (const controller of controllers) controller.SetDriverInput(throttle, -steering, 0, 0);
      jolt.Step(DT, 1);
    },
    position: (index) => vectorOf(bodies[index].GetPosition()),
  };
}

const ENGINES = { trunnion, jolt };

/** The milliseconds of a step. */
export async function timeFleet(engine: keyof typeof ENGINES, count: number): Promise<number> {
  const made = country(count, 10, 40, swell, 0.7);
  const fleet = await ENGINES[engine](made);
  let time = 0;
  const step = (): void => {
    fleet.step(0.25, 0.3 + 0.1 * Math.sin(time));
    time += DT;
  };
  const ms = timeSteps(step, { warmup: 300, steps: 180 });
  let travelled = 0;
  made.places.forEach((place, index) => {
    const [x, y, z] = fleet.position(index);
    if (!(Math.abs(y - swell(x, z) - 0.6) < 0.25)) throw new Error(`${engine} has a car that is not on its wheels`);
    travelled += Math.hypot(x - place[0], z - place[2]) / count;
  });
  if (!(travelled > 10)) throw new Error(`${engine}'s cars went only ${travelled} m`);
  return ms;
}

export async function run(bench: Bench): Promise<Figure[]> {
  const count = Math.ceil(100 * bench.options.scale);
  const time = (engine: keyof typeof ENGINES, size: number) => () => bench.alone(timeFleet, engine, size);
  const [ours, jolts, tenfold] = await bench.best(
    time("trunnion", count),
    time("jolt", count),
    time("trunnion", 10 * count),
  );
  return [
    { what: `${count} vehicles`, value: ours, unit: "ms" },
    { what: "against Jolt's vehicles", value: ours / jolts, unit: "×", atMost: 1 },
    { what: "ten times as many vehicles", value: tenfold / ours, unit: "×", atMost: 13 },
  ];
}
