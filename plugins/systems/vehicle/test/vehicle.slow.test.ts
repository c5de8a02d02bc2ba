import { listPlugins } from "trunnion";
import { describe, expect, test } from "vitest";
import { DT, distance, G, run, slab, track, turn, uprightness, within } from "./track.js";

const SOLVERS = listPlugins().flatMap(({ slot, name }) => (slot === "solver" ? name : []));

describe.each(SOLVERS)("under %s", (solver) => {
  const config = { solver };

  test.each(["ray", "sphere"])("stands where its hubs are given, with the axle loads of statics (%s)", (cast) => {
    const { world, chassis, car, axleLoad } = track({ config, cast });
    run(world, 1);
    within(axleLoad(0), 6792, 0.002);
    within(axleLoad(1), 4980, 0.002);
    expect(distance(car.wheels[0].position, [0.8, 0.3, 1.1])).toBeLessThan(1e-3);
    expect(chassis.sleeping).toBe(true);
  });

  test("rides at √(4k/m)", () => {
    const wheel = () => ({ stiffness: 25000, damping: 0 });
    const { world, chassis } = track({ config, wheel, axles: [1.3, -1.3], body: { velocity: [0, -0.4, 0] } });
    const crossings = [];
    let last = 0;
    run(world, 3.5, () => {
      const y = chassis.position[1] - 0.5;
      if (last < 0 && y >= 0) crossings.push(world.time - (DT * y) / (y - last));
      last = y;
    });
    within((crossings.length - 1) / (crossings.at(-1) - crossings[0]), 1.453, 0.02);
  });

  test("stays parked across and along a slope in a wind, and rolls when released", () => {
    const rotation = turn([0.8, 0, 0.6], 0.35);
    const body = { rotation, position: [-0.3 * Math.sin(0.35), 0.5 * Math.cos(0.35), 0.4 * Math.sin(0.35)] };
    const { world, chassis, car } = track({
      config: { solver, sleep: false },
      ground: { rotation },
      body,
      handbrake: 1,
    });
    world.addObject({ type: "field", kind: "wind", velocity: [15, 0, 0] });
    run(world, 2.5);
    const parked = chassis.position;
    run(world, 2);
    expect(distance(chassis.position, parked)).toBeLessThan(1e-3);
    Object.assign(car, { handbrake: 0, gear: 0 });
    run(world, 1);
    within(car.speed, G * (0.8 * Math.sin(0.35) - 0.015), 0.06);
  });

  test("pushes back on what it drives over, keeping momentum", () => {
    const ground = { type: "dynamic", mass: 2400, position: [0, -0.5, 0], ...slab([5, 0.5, 20]) };
    const lock = { translation: [false, true, false], rotation: [true, true, true] };
    const { world, road, chassis } = track({ config, ground: { ...ground, lock }, throttle: 1, drag: 0 });
    run(world, 1);
    expect(chassis.velocity[2]).toBeGreaterThan(3);
    within(road.velocity[2], -chassis.velocity[2] / 2, 1e-3);
  });
});

// The contacts of penalty are as stiff as the plank is heavy, so there it sinks under 46 times its weight.
const RIGID_SOLVERS = SOLVERS.filter((name) => name !== "penalty");

test.each(RIGID_SOLVERS)("rests its weight on a light plank, and both sleep, under %s", (solver) => {
  const { world, chassis, axleLoad } = track({ config: { solver }, brake: 1 });
  const plank = world.addBody({ position: [0, 0.02, 1.1], mass: 15, ...slab([1.2, 0.02, 0.3]) });
  run(world, 4);
  within(Math.abs(world.contacts(plank)[0].force[1]), 6792 + 15 * G, 0.05);
  within(axleLoad(0), 6792, 0.05);
  expect([chassis.sleeping, plank.sleeping]).toEqual([true, true]);
});

const BUILDS = [
  ["a car", {}],
  ["a tail-heavy car", { axles: [1.6, -1] }],
  ["front drive", { wheel: (axle) => ({ drive: axle === 0 }) }],
  ["a toy", { scale: 0.1, mass: 1 }],
  ["an eight-wheeled lorry", { scale: 2, mass: 40000, axles: [1.5, 0, -0.8, -1.6] }],
  ["a tall van on a grippy road", { centerOfMass: [0, 0.3, 0], friction: 1 }],
];

test.each(BUILDS)(
  "%s neither spins nor rolls, whatever keys are held",
  (_, { mass = 1200, centerOfMass, friction, ...rest }) => {
    const size = Math.sqrt(Math.min(rest.scale ?? 1, 1));
    for (const speed of [5, 20, 50]) {
      const ground = { colliders: [{ shape: { type: "plane" }, friction }] };
      const { world, chassis, car } = track({
        ...rest,
        ground,
        body: { mass, centerOfMass, velocity: [0, 0, speed * size] },
      });
      let [lean, skid] = [1, 0];
      for (const [throttle, steering, brake] of [
        [1, 1, 0],
        [1, -1, 0],
        [0, 1, 0],
        [0, -1, 1],
        [0, 0, 1],
      ]) {
        Object.assign(car, { throttle, steering, brake });
        run(world, 1, () => {
          const [x, , z] = chassis.velocity;
          lean = Math.min(lean, uprightness(chassis));
          if (Math.hypot(x, z) > 10 * size) skid = Math.max(skid, Math.acos(Math.min(car.speed / Math.hypot(x, z), 1)));
        });
      }
      expect(Math.acos(lean)).toBeLessThan(0.25);
      expect(skid).toBeLessThan(0.35);
    }
  },
);
