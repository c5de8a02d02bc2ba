import { createWorld, loadScene } from "trunnion";
import { describe, expect, test } from "vitest";
import { cruise, distance, G, IDEAL, run, slab, track, uprightness, within } from "./track.js";

describe("known answers", () => {
  test("braking moves mah/L forward", () => {
    const { world, car, axleLoad } = track({ ...IDEAL, body: { velocity: [0, 0, 25] }, brake: 0.37 });
    run(world, 2);
    const before = car.speed;
    run(world, 0.5);
    const deceleration = (before - car.speed) / 0.5;
    within(deceleration, 5, 0.1);
    within(axleLoad(0) - 6792, (1200 * deceleration * 0.5) / 2.6, 0.05);
  });

  test.each([true, false])("stops from 20 m/s in v²/2μg (antiLock %s)", (antiLock) => {
    const wheel = () => ({ friction: 0.64 / 0.5 });
    const { world, chassis, car } = track({ ...IDEAL, wheel, body: { velocity: [0, 0, 20] }, brake: 1, antiLock });
    run(world, 1);
    expect(car.wheels.every(({ spin }) => spin === 0)).toBe(!antiLock);
    run(world, 3);
    expect(chassis.position[2]).toBeGreaterThan(25.5 * 0.98);
    expect(chassis.position[2]).toBeLessThan(25.5 * 1.07);
    expect(Math.abs(car.speed)).toBeLessThan(0.02);
  });

  test("steers by Ackermann's geometry", () => {
    const { world, chassis, car } = track({ steering: Math.atan(0.26) / 0.6 });
    run(world, 3, cruise(car, 2));
    within(car.wheels[0].steerAngle, 0.2754, 1e-3);
    within(car.wheels[1].steerAngle, 0.2362, 1e-3);
    within(car.speed / chassis.angularVelocity[1], 10, 0.02);
  });

  test("tops out at the rev limit", () => {
    const { world, car } = track({ ...IDEAL, revLimit: 600, gears: [2], finalDrive: 4, throttle: 1 });
    run(world, 8);
    within(car.speed, 22.5, 0.01);
    within(car.engineSpeed, 600, 0.001);
  });

  test("accelerates by torque × ratio × efficiency / radius", () => {
    const drivetrain = { torqueCurve: [[0, 100]], gears: [2], finalDrive: 3, efficiency: 0.8 };
    const { world, car } = track({ ...IDEAL, ...drivetrain, wheel: () => ({ inertia: 0.9 }), throttle: 1 });
    run(world, 3);
    within(car.speed / 3, 1600 / (1200 + (4 * 0.9) / 0.09), 0.01);
  });

  test("coasts down by drag and rolling resistance", () => {
    const { world, car } = track({ body: { velocity: [0, 0, 30] }, gear: 0, drag: 0.5, rollingResistance: 0.02 });
    run(world, 1);
    within(30 - car.speed, (0.5 * 29.7 * 29.7 + 0.02 * 1200 * G) / 1230, 0.02);
  });
});

describe("handling", () => {
  /** The curvature of the path at 15 m/s, as a share of that which the steering sets. */
  function response(options) {
    const wheel = () => ({ friction: 2, peakSlipAngle: 0.12, drive: true });
    const body = { velocity: [0, 0, 15] };
    const { world, chassis, car } = track({ wheel, body, steering: 0.05, steeringAssist: false, ...options });
    run(world, 2.5, cruise(car, 15));
    return { share: (chassis.angularVelocity[1] / car.speed) * (2.6 / 0.03), lean: Math.acos(uprightness(chassis)) };
  }

  test("understeers with the weight in front, and oversteers with it behind", () => {
    expect(response({ axles: [0.9, -1.7] }).share).toBeLessThan(0.92);
    expect(response({ axles: [1.7, -0.9] }).share).toBeGreaterThan(1.08);
  });

  test("leans by half with anti-roll bars half as stiff as the springs", () => {
    const lean = (antiRoll) => response({ wheel: () => ({ stiffness: 30000, antiRoll }) }).lean;
    within(lean(15000), lean(0) / 2, 0.1);
  });

  test("with one wheel on ice, pulls only as well as its differential", () => {
    const speeds = ["open", "limited-slip", "locked"].map((differential) => {
      const { world, car } = track({ differential, tractionControl: false, throttle: 0.5 });
      world.addBody({ type: "static", position: [3, -0.499, 0], ...slab([3, 0.5, 50], { friction: 0 }) });
      run(world, 1);
      if (differential === "locked") within(car.wheels[2].spin, car.wheels[3].spin, 0.02);
      return car.speed;
    });
    expect(speeds[0]).toBeLessThan(speeds[2] / 4);
    expect(speeds[1]).toBeGreaterThan(2 * speeds[0]);
  });

  test("changes up, brakes to a stop on a negative throttle, and reverses", () => {
    const { world, chassis, car } = track({ throttle: 1 });
    run(world, 9);
    expect([car.speed > 27, car.gear >= 3, Math.abs(chassis.position[0]) < 0.1]).toEqual([true, true, true]);
    car.throttle = -1;
    run(world, 6);
    expect([car.speed < -5, car.gear]).toEqual([true, -1]);
    Object.assign(car, { automatic: false, gear: 0, throttle: 1, brake: 1 });
    run(world, 3);
    expect([Math.abs(car.speed) < 0.01, car.gear, car.engineSpeed]).toEqual([true, 0, 650]);
  });

  test("lands from a fall on its bump stops, and settles", () => {
    const { world, chassis } = track({ body: { position: [0, 3, 0] } });
    run(world, 4);
    expect([chassis.sleeping, Math.abs(chassis.position[1] - 0.5) < 0.005]).toEqual([true, true]);
  });

  test("wakes and goes along when the platform under it starts, and falls when that is removed", () => {
    const ground = { type: "kinematic", position: [0, -0.5, 0], ...slab([9, 0.5, 9]) };
    const { world, road, chassis, car } = track({ ground, brake: 1 });
    run(world, 1);
    road.velocity = [1, 0.5, 1];
    run(world, 2);
    expect(distance(chassis.velocity, road.velocity)).toBeLessThan(0.01);
    road.velocity = [0, 0, 0];
    run(world, 3);
    expect([chassis.sleeping, car.wheels[0].ground === road]).toEqual([true, true]);
    world.removeBody(road);
    run(world, 0.5);
    within(chassis.velocity[1], -G / 2, 0.01);
  });

  test("drives with Z up and X forward", () => {
    const world = createWorld({ gravity: [0, 0, -G] });
    world.addBody({ type: "static", position: [0, 0, -0.5], ...slab([50, 50, 0.5]) });
    const chassis = world.addBody({ position: [0, 0, 0.5], mass: 900, ...slab([2, 0.8, 0.2]) });
    const hubs = [
      [1.3, 0],
      [-1, 0.8],
      [-1, -0.8],
    ];
    const wheels = hubs.map(([x, y]) => ({ position: [x, y, -0.2], radius: 0.3, steer: x > 0, drive: x < 0 }));
    const axes = { up: [0, 0, 1], forward: [1, 0, 0] };
    world.addObject({ type: "vehicle", chassis, wheels, ...axes, throttle: 0.5, steering: 0.3 });
    run(world, 2);
    const [x, y, z] = chassis.position;
    expect([x > 3, y > 0.5, Math.abs(z - 0.5) < 0.03]).toEqual([true, true, true]);
  });
});

describe("as an object", () => {
  test("goes on alike from a scene written in a bend", () => {
    const { world, chassis } = track({ throttle: 0.6, steering: 0.3 });
    run(world, 2);
    const copy = loadScene(JSON.parse(JSON.stringify(world.toScene())));
    for (const each of [world, copy]) run(each, 1);
    expect(distance(copy.body("chassis").position, chassis.position)).toBeLessThan(0.01);
  });

  test("takes a wheel's fields one by one, and goes with its chassis", () => {
    const { world, chassis, car } = track();
    car.wheels[0].radius = 0.35;
    run(world, 2);
    expect(car.wheels[0].position[1]).toBeCloseTo(0.35, 2);
    expect(() => (car.wheels[1].stiffness = -1)).toThrow(/wheels\[1\]\.stiffness/);
    world.removeBody(chassis);
    expect(car.removed).toBe(true);
  });

  test("refuses bad input by name", () => {
    expect(() => track({ wheels: [] })).toThrow(/wheels/);
    expect(() => track({ forward: [0, -1, 0] })).toThrow(/forward/);
    expect(() => track({ gears: [1, 2] })).toThrow(/gears\[1\]/);
    expect(() => track({ gear: 6 })).toThrow(/gear/);
    expect(() => track({ body: { type: "static" } })).toThrow(/chassis/);
    expect(() => (track().car.steering = 2)).toThrow(/steering/);
  });
});
