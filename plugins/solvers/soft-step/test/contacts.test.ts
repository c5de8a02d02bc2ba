import { describe, expect, it } from "vitest";
import {
  aboutZ,
  angleAboutZ,
  box,
  distance,
  expectNear,
  floor,
  G,
  length,
  makeWorld,
  range,
  run,
  sloped,
  solid,
  sphere,
  turnedAboutZ,
  ZERO,
} from "./support.js";

describe("resting contact", () => {
  it.each([1e-9, 1, 1e12])("carries the weight of boxes of %d kg", (mass) => {
    const boxes = range(3).map((i) => solid(`box${i}`, box(0.5), [0, 0.5 + i, 0], { mass }));
    const world = makeWorld({ gravity: sloped(5), bodies: [...boxes, floor()] });
    run(world, 2);
    expectNear(world.body("box2").position, [0, 2.5, 0], 0.005);
    const [contact] = world.contacts(world.body("floor"));
    const onFloor = contact.b.name === "floor" ? 1 : -1;
    expectNear(
      contact.force.map((force) => (onFloor * force) / (3 * mass)),
      sloped(5),
      1e-3 * G,
    );
  });

  it("brings a pyramid to rest where it stands", () => {
    const cubes = range(6).flatMap((layer) =>
      range((6 - layer) ** 2).map((i) => {
        const [x, z] = [i % (6 - layer), Math.floor(i / (6 - layer))].map((k) => 1.25 * (k + layer / 2));
        return solid(`${layer},${i}`, box(0.5), [x, 0.5 + layer, z]);
      }),
    );
    const world = makeWorld({ bodies: [floor(), ...cubes] });
    run(world, 6);
    for (const { name, position } of cubes) {
      expectNear(world.body(name).position, position, 0.003);
      expectNear(world.body(name).velocity, ZERO, 1e-3);
    }
  });

  it("pushes a deep overlap out within half a second, and sleeps within the depth of a resting contact", () => {
    const world = makeWorld({
      bodies: [floor(), solid("low", box(0.5), [0, 0.5, 0]), solid("high", box(0.5), [0, 1.3, 0])],
    });
    run(world, 0.5);
    expectNear(world.body("high").position[1], 1.5, 0.006);
    run(world, 1);
    expectNear(world.body("high").position[1], 1.5, 0.003);
    expectNear(world.body("high").velocity, ZERO, 0.01);
  });

  it("holds more bodies on one tray, and one tray on more posts, than there are colours", () => {
    const spot = (i, y) => [(i % 10) - 4.5, y, Math.floor(i / 10) - 4.5];
    const balls = range(100).map((i) => solid(`ball${i}`, sphere(0.25), spot(i, 0.45), { mass: 1 }));
    const posts = range(100).map((i) => solid(`post${i}`, sphere(0.25), spot(i, -0.25), { type: "static" }));
    const world = makeWorld({
      bodies: [solid("tray", box(5, 0.1, 5), [0, 0.1, 0], { mass: 100 }), ...balls, ...posts],
    });
    run(world, 1.5);
    for (const { name, position } of balls) expectNear(world.body(name).position, position, 0.002);
    const borne = posts.flatMap(({ name }) => world.contacts(world.body(name))).map(({ force }) => Math.abs(force[1]));
    expectNear(
      borne.reduce((sum, force) => sum + force),
      200 * G,
      G,
    );
  });

  it("keeps a body that leaves the world's bounds from harming those that share its floor and its lanes", () => {
    const boxes = range(4).map((i) => solid(`box${i}`, box(0.5), [2 * i, 0.5, 0]));
    const world = makeWorld({ bodies: [floor(), ...boxes, solid("rider", box(0.2), [2, 1.2, 0])] });
    run(world, 0.2);
    world.body("rider").applyForce([0, -1e12, 0]);
    run(world, 0.5);
    for (const { name, position } of boxes) expectNear(world.body(name).position, position, 0.002);
  });

  it.each([
    [0.95, true],
    [1.05, false],
  ])("lets blocks jut %d of the harmonic overhang: %s", (share, stands) => {
    let x = -0.5;
    const blocks = [4, 3, 2, 1].map((k) => {
      x += share / (2 * k);
      return solid(`block${k}`, box(0.5, 0.1, 0.5), [x, 0.9 - 0.2 * k, 0], {}, { friction: 1 });
    });
    const table = solid("table", box(2, 1, 2), [-2, -1, 0], { type: "static" }, { friction: 1 });
    const world = makeWorld({ bodies: [table, ...blocks] });
    run(world, 10);
    expect(distance(world.body("block1").position, blocks[3].position) < 0.02).toBe(stands);
  });

  it.each([
    [13, true],
    [15, false],
  ])("stands a box of 1 by 4 on a slope of %d degrees: %s", (degrees, stands) => {
    const bodies = [floor({ friction: 1 }), solid("box", box(0.25, 1, 0.25), [0, 1, 0], {}, { friction: 1 })];
    const world = makeWorld({ gravity: sloped(degrees), bodies });
    run(world, 4);
    expect(world.body("box").position[1] > 0.99).toBe(stands);
  });

  it("rocks a block as Housner found", () => {
    const tilt = Math.atan(1 / 4) / 2;
    const pose = turnedAboutZ(tilt, [0.25, 1, 0]);
    const block = solid("block", box(0.25, 1, 0.25), pose, { rotation: aboutZ(tilt) }, { friction: 1 });
    const world = makeWorld({ dt: 1 / 240, bodies: [floor({ friction: 1 }), block] });
    const angles = [];
    run(world, 1.2, () => angles.push(angleAboutZ(world.body("block"))));
    expectNear(angles.findIndex((angle) => angle < 0) / 240, 0.494, 0.03 * 0.494);
    expectNear(-Math.min(...angles), 0.0947, 0.1 * 0.0947);
  });
});

describe("friction", () => {
  it("stops an oblong slider on a straight line, whatever its heading", () => {
    const velocity = [4 * Math.cos(0.6), 0, 4 * Math.sin(0.6)];
    const world = makeWorld({ bodies: [floor(), solid("plank", box(0.9, 0.2, 0.25), [0, 0.2, 0], { velocity })] });
    run(world, 1.5);
    const reach = 16 / (2 * 0.5 * G);
    expectNear(world.body("plank").position, [reach * Math.cos(0.6), 0.2, reach * Math.sin(0.6)], 0.01 * reach);
  });

  it("holds by the static coefficient and slides by the dynamic one", () => {
    const material = { friction: 0.2, staticFriction: 0.6 };
    const slab = (name, z, speed) =>
      solid(name, box(0.5, 0.1, 0.5), [0, 0.1, z], { velocity: [speed, 0, 0] }, material);
    const world = makeWorld({
      gravity: sloped(25),
      bodies: [floor(material), slab("held", 0, 0), slab("sliding", 3, 1)],
    });
    run(world, 1);
    const [along, down] = sloped(25);
    expectNear(world.body("held").position[0], 0, 1e-3);
    expectNear(world.body("sliding").velocity[0], 1 + along + 0.2 * down, 0.01);
  });

  it("brakes the twist of a plate by the friction at its corners", () => {
    const world = makeWorld({
      bodies: [floor(), solid("plate", box(0.5, 0.1, 0.5), [0, 0.1, 0], { angularVelocity: [0, 8, 0] })],
    });
    run(world, 0.25);
    expectNear(world.body("plate").angularVelocity, [0, 8 - 0.25 * 0.5 * G * Math.SQRT1_2 * 6, 0], 0.1);
  });

  it("stops a rolling ball after 0.7 v² / (μ g)", () => {
    const motion = { velocity: [2, 0, 0], angularVelocity: [0, 0, -8] };
    const ball = solid("ball", sphere(0.25), [0, 0.25, 0], motion, { friction: 1, rollingFriction: 0.05 });
    const world = makeWorld({ bodies: [ball, floor({ friction: 1 })] });
    run(world, 7);
    expectNear(world.body("ball").position[0], (0.7 * 4) / (0.05 * G), 0.05);
    expectNear(world.body("ball").angularVelocity, ZERO, 1e-3);
  });

  it("carries a box on a kinematic platform", () => {
    const platform = floor({}, { type: "kinematic", velocity: [1, 0.5, 0] });
    const world = makeWorld({
      bodies: [solid("box", box(0.5, 0.2, 0.5), [0, 0.2, 0], { velocity: [0, 0.5, 0] }), platform],
    });
    run(world, 2);
    expectNear(world.body("box").velocity, [1, 0.5, 0], 1e-3);
    expectNear(world.body("box").position, [2 - 1 / (2 * 0.5 * G), 1.2, 0], 0.005);
  });

  it("slides a body along its one free axis", () => {
    const lock = { translation: [false, false, true], rotation: [true, true, true] };
    const world = makeWorld({ bodies: [floor(), solid("box", box(0.5), [0, 0.5, 0], { lock, velocity: [3, 0, 0] })] });
    run(world, 1);
    expectNear(world.body("box").position, [9 / (2 * 0.5 * G), 0.5, 0], 0.015);
  });
});

describe("restitution", () => {
  const elastic = { restitution: 1, friction: 0 };

  it.each(["semi-implicit-euler", "rk4"])("keeps an elastic ball's height under %s", (integrator) => {
    const world = makeWorld(
      { bodies: [floor(), solid("ball", sphere(0.25), [0, 1.75, 0], {}, elastic)] },
      { integrator },
    );
    run(world, 10);
    let peak = 0;
    run(world, 1.2, () => {
      peak = Math.max(peak, world.body("ball").position[1] - 0.25);
    });
    expectNear(peak, 1.5, 0.01);
  });

  function strikeCradle(from) {
    const balls = range(8).map((i) => solid(`ball${i}`, sphere(0.25), [0.5 * i, 0, 0], {}, elastic));
    const striker = solid("striker", sphere(0.25), [from, 0, 0], { velocity: [3, 0, 0] }, elastic);
    const world = makeWorld({ gravity: ZERO, bodies: [striker, ...balls] });
    run(world, 0.5);
    return world;
  }

  it("passes an impulse along a cradle", () => {
    for (const body of strikeCradle(-1.01).bodies) {
      expectNear(body.velocity, body.name === "ball7" ? [3, 0, 0] : ZERO, 0.01);
    }
  });

  it("passes it on from a striker that is first seen in overlap, which leaves the others with no net momentum", () => {
    const speeds = strikeCradle(-1.02).bodies.map((body) => body.velocity[0]);
    expectNear(speeds.pop(), 3, 0.01);
    expectNear(
      speeds.reduce((sum, speed) => sum + speed),
      0,
      0.01,
    );
  });

  it("bounces a box that lands flat without spin", () => {
    const falling = solid("box", box(0.5), [0, 0.8, 0], { velocity: [0, -4, 0] }, { restitution: 0.5 });
    const world = makeWorld({ gravity: ZERO, bodies: [floor(), falling] });
    run(world, 0.5);
    expectNear(world.body("box").velocity, [0, 2, 0], 0.01);
    expectNear(length(world.body("box").angularVelocity), 0, 0.01);
  });

  it("leaves a glancing ball rolling, at 5/7 of its speed along the floor", () => {
    const ball = solid("ball", sphere(0.25), [0, 0.5, 0], { velocity: [1, -3, 0] }, { restitution: 0.8 });
    const world = makeWorld({ gravity: ZERO, bodies: [floor(), ball] });
    run(world, 0.5);
    expectNear(world.body("ball").velocity, [5 / 7, 2.4, 0], 0.03);
  });

  it("bounces a bullet that continuous collision stopped short of a wall", () => {
    const bullet = solid("bullet", sphere(0.02), [0, 7, 0], { velocity: [0, -200, 0] }, { restitution: 0.5 });
    const world = makeWorld({ gravity: ZERO, bodies: [floor(), bullet] });
    run(world, 0.2);
    expectNear(world.body("bullet").velocity, [0, 100, 0], 0.01);
  });
});
