import { expect, test } from "vitest";
import { aboutZ, box, floor, G, make, near, range, run, slope, solid, sphere, ZERO } from "./support.js";

const precise = (scene) => make("precise", scene);
const ROUGH = { friction: 1 };
const ELASTIC = { restitution: 1, friction: 0 };
const energyOf = (world) => world.bodies.reduce((sum, { velocity }) => sum + Math.hypot(...velocity) ** 2 / 2, 0);

test.each([0, 0.7])("a light box carries 1000 times its mass, dropped from %f m", (drop) => {
  const world = precise({
    bodies: [floor(), solid(box(0.5), [0, 0.5, 0], { mass: 1 }), solid(box(0.5), [0.1, 1.5 + drop, 0], { mass: 1000 })],
  });
  run(world, 1.5);
  near(world.bodies[1].position, [0, 0.5, 0], 1e-3);
  near(world.bodies[2].position, [0.1, 1.5, 0], 1e-3);
});

test("a pyramid of light boxes carries 1000 times the mass of one, dropped on its tip", () => {
  const pyramid = range(4).flatMap((row) =>
    range(4 - row).map((i) => solid(box(0.5), [1.125 * (i - (3 - row) / 2), 0.5 + row, 0], { mass: 1 })),
  );
  const world = precise({ bodies: [floor(), solid(box(0.5), [0.1, 4.6, 0.05], { mass: 1000 }), ...pyramid] });
  run(world, 1.5);
  near(world.bodies[1].position, [0.1, 4.5, 0.05], 1e-3);
  const onFloor = world.contacts(world.bodies[0]).reduce((sum, { force }) => sum + Math.abs(force[1]), 0);
  near(onFloor, 1010 * G, 1);
});

test("a heavy box is lifted out of a light one without throwing either", () => {
  const world = precise({
    bodies: [floor(), solid(box(0.5), [0, 0.45, 0], { mass: 1 }), solid(box(0.5), [0.1, 1.35, 0], { mass: 1000 })],
  });
  run(world, 0.5, () => near(world.bodies[2].velocity, ZERO, 1e-3));
  near(world.bodies[1].position, [0, 0.5, 0], 1e-3);
  near(world.bodies[2].position, [0.1, 1.5, 0], 1e-3);
});

test("a light plate is dragged from under a heavy box against the friction of both its faces", () => {
  const plate = solid(box(5, 0.1, 1), [0, 0.1, 0], { mass: 1 });
  const world = precise({
    bodies: [floor(), plate, solid(box(0.5, 0.1, 0.5), [0, 0.3, 0], { mass: 500 })],
  });
  // The box needs μ m g to keep up at μ g, which is the most that friction gives it.
  const resistance = 0.5 * G * (500 + 501);
  world.on("beforeStep", () => world.bodies[1].applyForce([resistance + 20, 0, 0]));
  run(world, 0.25);
  near(world.bodies[1].velocity, [20 * 0.25, 0, 0], 0.1);
  near(world.bodies[2].velocity, [0.5 * G * 0.25, 0, 0], 1e-3);
});

test.each([
  [3, 1],
  [0.2, 1],
  [3, 2],
])("a cradle struck at %f m/s by %i balls lets as many go", (speed, count) => {
  const ball = (i) =>
    solid(sphere(0.25), [0.5 * i - (i < count ? 0.1 : 0), 0, 0], { velocity: [i < count ? speed : 0, 0, 0] }, ELASTIC);
  const world = precise({ gravity: ZERO, bodies: range(6).map(ball) });
  run(world, 1);
  near(
    world.bodies.map((body) => body.velocity[0]),
    range(6).map((i) => (i < 6 - count ? 0 : speed)),
    1e-4 * speed,
  );
});

test("a break is symmetric and keeps its energy", () => {
  const rack = range(5).flatMap((row) =>
    range(row + 1).map((k) => solid(sphere(0.5), [row * Math.sqrt(0.75), 0, k - row / 2], {}, ELASTIC)),
  );
  const world = precise({
    gravity: ZERO,
    bodies: [solid(sphere(0.5), [-1.2, 0, 0], { velocity: [4, 0, 0] }, ELASTIC), ...rack],
  });
  run(world, 0.5);
  near(energyOf(world), 8, 0.005);
  const [left, right] = [world.bodies[11].velocity, world.bodies[15].velocity];
  near(left, [right[0], 0, -right[2]], 1e-4);
  expect(right[2]).toBeGreaterThan(0.5);
});

test("a pendulum keeps its energy", () => {
  const world = precise({
    bodies: [solid(sphere(0.1), [1, 0, 0], { name: "bob" })],
    joints: [{ type: "spherical", b: "bob", anchor: ZERO }],
  });
  let highest = -1;
  run(world, 17);
  run(world, 3, () => {
    highest = Math.max(highest, world.bodies[0].position[1]);
  });
  near(highest, 0, 0.005);
});

test("a swinging chain holds 1000 times the mass of a link", () => {
  const mass = 1000;
  const links = range(15).map((i) =>
    solid(box(0.15, 0.1, 0.1), [0.5 * i + 0.25, 0, 0], { name: `${i}`, mass: i < 14 ? 1 : mass }),
  );
  const joints = range(15).map((i) => ({
    type: "spherical",
    a: i ? `${i - 1}` : undefined,
    b: `${i}`,
    anchor: [0.5 * i, 0, 0],
  }));
  const world = precise({ bodies: links, joints });
  let lowest = 0;
  run(world, 3, () => {
    const { position, velocity } = world.bodies[14];
    lowest = Math.min(lowest, position[1]);
    expect(Math.hypot(...velocity) ** 2 / 2 + G * position[1]).toBeLessThan((G * 14 * 7.25) / mass);
  });
  near(lowest, -7.25, 0.02);
});

test("a parallelogram of hinges, which is redundant, swings like one pendulum", () => {
  const bar = (name, position, mass) => ({
    name,
    position,
    mass,
    inertia: [1e-3, 1e-3, 1e-3, 0, 0, 0].map((x) => x * mass),
  });
  const hinge = (a, b, x, y) => ({ type: "revolute", a, b, anchor: [x, y, 0], axis: [0, 0, 1] });
  const world = precise({
    bodies: [
      bar("left", [0, -0.5, 0], 1),
      bar("right", [2, -0.5, 0], 1),
      { ...bar("load", [1, -1, 0], 1000), velocity: [3, 0, 0] },
    ],
    joints: [
      hinge(undefined, "left", 0, 0),
      hinge(undefined, "right", 2, 0),
      hinge("left", "load", 0, -1),
      hinge("right", "load", 2, -1),
    ],
  });
  const load = world.body("load");
  let highest = -1;
  run(world, 4);
  run(world, 2, () => {
    highest = Math.max(highest, load.position[1]);
    near(load.rotation, [0, 0, 0, 1], 1e-4);
  });
  near(highest, 4.5 / G - 1, 0.003);
});

test("a top precesses as its equations say, with an error that falls as the square of the substep", () => {
  // Per kilogram, with n the axis and L the angular momentum about the pivot: n' = L × n / I and L' = l n × g.
  const [across, along, weight] = [0.25 / 4 + 0.01 / 12 + 0.25, 0.125, 0.5 * G];
  const rates = ([x, y, z, a, b, c]) =>
    [b * z - c * y, c * x - a * z, a * y - b * x].map((part) => part / across).concat([weight * z, 0, -weight * x]);
  const onward = (state, from, h) => rates(from).map((rate, k) => state[k] + h * rate);
  const exact = range(10_000).reduce(
    (state) => onward(state, onward(state, state, 5e-5), 1e-4),
    [1, 0, 0, 40 * along, 0, 0],
  );
  const [coarse, fine] = [8, 16].map((substeps) => {
    const disc = solid({ type: "cylinder", radius: 0.5, halfHeight: 0.05 }, [0.5, 0, 0], {
      name: "top",
      rotation: aboutZ(-Math.PI / 2),
      angularVelocity: [40, 0, 0],
    });
    const world = precise({ bodies: [disc], joints: [{ type: "spherical", b: "top", anchor: ZERO }] });
    world.configure({ substeps });
    run(world, 1);
    const [x, , z] = world.bodies[0].position;
    return Math.abs(Math.atan2(-z, x) - Math.atan2(-exact[2], exact[0]));
  });
  expect(fine).toBeLessThan(0.005);
  expect(coarse / fine).toBeGreaterThan(3.5);
});

test("a rocking block lands and rises as Housner says", () => {
  const tilt = Math.atan(0.25) / 2;
  const center = [-0.25 * Math.cos(tilt) + Math.sin(tilt), 0.25 * Math.sin(tilt) + Math.cos(tilt), 0];
  const world = precise({
    dt: 1 / 240,
    bodies: [floor(ROUGH), solid(box(0.25, 1, 0.25), center, { rotation: aboutZ(-tilt) }, ROUGH)],
  });
  let [landing, peak] = [0, 0];
  run(world, 1.2, () => {
    const angle = 2 * Math.asin(world.bodies[1].rotation[2]);
    if (angle < 0) landing = world.time;
    peak = Math.max(peak, angle);
  });
  near(landing, 0.494, 0.006);
  near(peak, 0.0947, 0.002);
});

test.each([
  [13.8, true],
  [14.3, false],
])("a block on a slope of %f degrees stands: %s", (degrees, stands) => {
  const world = precise({
    gravity: slope(degrees),
    bodies: [floor(ROUGH), solid(box(0.25, 1, 0.25), [0, 1, 0], {}, ROUGH)],
  });
  run(world, 3);
  expect(world.bodies[1].position[1] > 0.99).toBe(stands);
});

test.each([
  [0.98, true],
  [1.02, false],
])("an overhang of %f of the limit stands: %s", (share, stands) => {
  let x = 0;
  const blocks = range(4).map((i) => {
    x += share / (2 * (4 - i));
    return solid(box(0.5, 0.1, 0.25), [x - 0.5, 0.1 + 0.2 * i, 0], {}, ROUGH);
  });
  const world = precise({ bodies: [solid(box(2, 1, 1), [-2, -1, 0], { type: "static" }, ROUGH), ...blocks] });
  run(world, 4);
  expect(world.bodies[4].position[1] > 0.69).toBe(stands);
});
