import { createWorld, loadScene } from "trunnion";
import { fields, vec3 } from "trunnion/core";
import { flockWith } from "trunnion/plugins";
import { describe, expect, test } from "vitest";
import { gap, mean, pointOf, run, times } from "../../../kits/points/test/support.js";

const Y = [0, 1, 0];
const floor = { type: "static", colliders: [{ shape: { type: "plane" } }] };
const ball = (radius) => [{ shape: { type: "sphere", radius } }];
const add = (world, fields) => world.addObject({ type: "flock", ...fields });
const alone = (world, behaviors, fields = {}) => add(world, { vertices: [0, 0, 0], behaviors, ...fields });
const points = (numbers) => times(numbers.length / 3, (i) => pointOf(numbers, i));
const order = (velocities) => vec3.length(points(velocities).map(vec3.unit).reduce(vec3.add)) / (velocities.length / 3);

function seeded(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

function swarm(count, size) {
  const random = seeded(12345);
  const heading = () => {
    const [y, angle] = [2 * random() - 1, 2 * Math.PI * random()];
    return [Math.sqrt(1 - y * y) * Math.cos(angle), y, Math.sqrt(1 - y * y) * Math.sin(angle)];
  };
  const velocities = times(count, () => vec3.scale(heading(), 2)).flat();
  return { vertices: times(3 * count, () => size * random()), velocities };
}

/** The positions of the first agent after each step. */
function trail(world, flock, steps) {
  return times(steps, () => {
    world.step();
    return pointOf(flock.positions, 0);
  });
}

describe("known answers", () => {
  test.each([0, 1e6])("arriving from %d does not overshoot, and takes 18.8 s", (x) => {
    const world = createWorld();
    const flock = alone(world, [{ type: "arrive", target: [x + 20, 0, 0] }], { vertices: [x, 0, 0] });
    const left = trail(world, flock, 1500).map((place) => x + 20 - place[0]);
    expect(Math.min(...left)).toBeGreaterThan(-0.01);
    expect(Math.abs(left.findLastIndex((distance) => distance > 0.01) / 60 / 18.8 - 1)).toBeLessThan(0.1);
  });

  test.each([1, 0])("200 random headings, with an alignment of weight %d", (weight) => {
    const world = createWorld();
    const flock = add(world, { ...swarm(200, 5), behaviors: [{ type: "alignment", radius: 100, weight }] });
    run(world, 600);
    if (weight) expect(order(flock.velocities)).toBeGreaterThan(0.99);
    else expect(order(flock.velocities)).toBeLessThan(0.2);
  });
});

describe("targets", () => {
  test("seeking gains maxForce up to maxSpeed, and fleeing stops at its radius", () => {
    const world = createWorld();
    const seeker = alone(world, [{ type: "seek", target: [30, 40, 0] }], { maxSpeed: 5, maxForce: 3 });
    const coward = alone(world, [{ type: "flee", target: [1, 0, 0], radius: 1.25 }]);
    run(world, 60);
    expect(gap(seeker.velocities, [1.8, 2.4, 0])).toBeLessThan(1e-9);
    run(world, 180);
    expect(gap(seeker.velocities, [3, 4, 0])).toBeLessThan(1e-3);
    expect(coward.velocities[0]).toBeCloseTo(-1, 1);
  });

  test("pursuit meets a crossing body sooner than seeking, at about the least time", () => {
    const caught = (type) => {
      const world = createWorld({ gravity: [0, 0, 0] });
      const target = world.addBody({ position: [10, 0, 0], velocity: [0, 0, 1.5], mass: 1 });
      const flock = alone(world, [{ type, target }], { maxForce: 50, responseTime: 0 });
      while (world.time < 20 && gap(flock.positions, target.position) > 0.05) world.step();
      return world.time;
    };
    expect(caught("pursuit")).toBeCloseTo(10 / Math.sqrt(4 - 2.25), 0);
    // Bouguer's curve of pursuit.
    expect(caught("seek")).toBeCloseTo((10 * 2) / (4 - 2.25), 0);
  });

  test("evading turns from where the threat will be", () => {
    const world = createWorld();
    const flock = alone(world, [{ type: "evade", target: [-5, 0, -1], velocity: [5, 0, 0] }]);
    world.step();
    expect(flock.velocities[2] / flock.velocities[0]).toBeGreaterThan(2 * (1 / 5));
  });

  test("weights scale what each behaviour wants", () => {
    const world = createWorld();
    const pulls = [
      [100, 0, 0],
      [0, 100, 0],
    ].map((target, i) => ({ type: "seek", target, weight: 0.1 + 0.2 * i }));
    const flock = alone(world, pulls);
    world.step();
    expect(gap(flock.velocities, [0.2 / 60, 0.6 / 60, 0])).toBeLessThan(1e-12);
  });
});

describe("company", () => {
  test("what each agent sees agrees with brute force", () => {
    const seen = {};
    const start = (_, flock) => {
      Object.assign(seen, flock.neighbors(1.5));
      return () => {};
    };
    const spy = { fields: {}, start };
    const world = createWorld({ plugins: [flockWith({ spy })] });
    const { vertices, velocities } = swarm(300, 8);
    add(world, { vertices, velocities, behaviors: [{ type: "spy" }] });
    world.step();
    const [places, paces] = [points(vertices), points(velocities)];
    for (const [i, place] of places.entries()) {
      const near = [...places.keys()].filter((j) => j !== i && gap(places[j], place) < 1.5);
      const offsets = near.map((j) => vec3.sub(places[j], place));
      const sum = (vectors, divisor = 1) => vec3.scale(vectors.reduce(vec3.add, [0, 0, 0]), 1 / divisor);
      const crowding = sum(offsets.map((offset) => vec3.scale(vec3.unit(offset), 1 - 1.5 / vec3.length(offset))));
      expect(seen.center[4 * i + 3]).toBe(near.length);
      expect(gap(vec3.read(seen.center, 4 * i), sum(offsets, near.length || 1))).toBeLessThan(1e-5);
      expect(
        gap(
          vec3.read(seen.velocity, 4 * i),
          sum(
            [i, ...near].map((j) => paces[j]),
            near.length + 1,
          ),
        ),
      ).toBeLessThan(1e-5);
      expect(gap(vec3.read(seen.crowding, 4 * i), crowding)).toBeLessThan(1e-3);
    }
  });

  test("boids that start in one place part, stay together and agree on a heading", () => {
    const world = createWorld();
    const behaviors = ["separation", "alignment", "cohesion"].map((type) => ({ type }));
    const flock = add(world, { vertices: new Float64Array(3 * 40), behaviors });
    run(world, 900);
    const places = points(flock.positions);
    const gaps = places.flatMap((a, i) => places.slice(0, i).map((b) => gap(a, b)));
    expect(Math.min(...gaps)).toBeGreaterThan(0.5);
    expect(Math.max(...gaps)).toBeLessThan(8);
    expect(order(flock.velocities)).toBeGreaterThan(0.95);
  });

  test("cohesion draws agents together", () => {
    const world = createWorld();
    const flock = add(world, { vertices: swarm(30, 6).vertices, behaviors: [{ type: "cohesion", radius: 10 }] });
    const spread = () => mean(points(flock.positions).map((place) => gap(place, pointOf(flock.positions, 0))));
    const before = spread();
    run(world, 120);
    expect(spread()).toBeLessThan(0.7 * before);
  });
});

test("wanderers keep to their plane and their limits, and part by seed", () => {
  const plane = vec3.unit([1, 2, 3]);
  const ends = [1, 2].map((seed) => {
    const world = createWorld();
    const flock = alone(world, [{ type: "wander", seed }], { plane });
    for (let step = 0; step < 300; step++) {
      const before = flock.velocities;
      world.step();
      expect(gap(flock.velocities, before) * 60).toBeLessThan(2 + 1e-9);
      expect(vec3.length(flock.velocities)).toBeLessThan(2 + 1e-9);
    }
    expect(Math.abs(vec3.dot(flock.positions, plane))).toBeLessThan(1e-9);
    expect(vec3.length(flock.velocities)).toBeGreaterThan(1.5);
    return flock.positions;
  });
  expect(gap(ends[0], ends[1])).toBeGreaterThan(1);
});

describe("paths", () => {
  test("an open one is followed to its end", () => {
    const world = createWorld();
    const flock = alone(world, [
      {
        type: "path",
        points: [
          [0, 0, 0],
          [10, 0, 0],
          [10, 0, 10],
        ],
      },
    ]);
    const places = trail(world, flock, 1300);
    expect(Math.max(...places.map(([x, , z]) => Math.min(Math.abs(z), Math.abs(x - 10))))).toBeLessThan(0.7);
    expect(gap(places.at(-1), [10, 0, 10])).toBeLessThan(0.02);
  });

  test("a figure of eight is gone round, straight over its crossing", () => {
    const world = createWorld();
    const eight = times(40, (i) => [10 * Math.sin((i * Math.PI) / 20), 0, 5 * Math.sin((i * Math.PI) / 10)]);
    const places = trail(world, alone(world, [{ type: "path", points: eight, closed: true }]), 2100);
    for (const corner of eight) expect(Math.min(...places.map((place) => gap(place, corner)))).toBeLessThan(0.8);
  });
});

describe.each([undefined, Y])("obstacles, with the plane %j", (plane) => {
  test.each([
    [{ type: "sphere", radius: 2 }, 0],
    [{ type: "sphere", radius: 2 }, 1.9],
    [{ type: "box", halfExtents: [1, 1, 1] }, 0.2],
    [{ type: "cylinder", radius: 0.05, halfHeight: 3 }, 0.08],
  ])("it goes round %j without touching it", (shape, z) => {
    const world = createWorld();
    const obstacle = world.addBody({ type: "static", position: [8, 0, z], colliders: [{ shape }] });
    if (plane) world.addBody({ ...floor, position: [0, -0.1, 0] });
    const flock = alone(world, [{ type: "arrive", target: [16, 0, 0] }, { type: "avoid" }], { plane });
    const places = trail(world, flock, 1200);
    const filter = (collider) => collider.body === obstacle;
    const gaps = places.map((point) => world.closestPoint({ point, maxDistance: 100, filter }).distance);
    expect(Math.min(...gaps)).toBeGreaterThan(0.12);
    expect(gap(places.at(-1), [16, 0, 0])).toBeLessThan(0.1);
  });
});

test("one that does not avoid is still stopped by a wall", () => {
  const world = createWorld();
  world.addBody({ ...floor, position: [0, -1, 0] });
  expect(trail(world, alone(world, [{ type: "seek", target: [0, -9, 0] }]), 120).at(-1)[1]).toBeCloseTo(-0.9, 3);
});

test.each(["dynamic", "kinematic", "character"])("it steers a %s body, through a scene too", (type) => {
  const first = createWorld({ gravity: type === "character" ? [0, -9.81, 0] : [0, 0, 0] });
  first.addBody(floor);
  first.addBody({ type: "static", position: [4, 1, 0.1], colliders: ball(1) });
  const body =
    type === "character"
      ? first.addObject({ type }).body
      : first.addBody({ type, position: [0, 1, 0], mass: 50, colliders: ball(0.3) });
  add(first, { bodies: [body], radius: 0.3, behaviors: [{ type: "arrive", target: [8, 1, 0] }, { type: "avoid" }] });
  run(first, 30);
  const world = loadScene(JSON.parse(JSON.stringify(first.toScene())));
  run(world, 1000);
  expect(gap(world.objects.at(-1).bodies[0].position, [8, type === "character" ? 0 : 1, 0])).toBeLessThan(0.15);
});

test("a user's behaviour is checked, weighted and restored as the others are", () => {
  const rise = {
    fields: { speed: fields.positive },
    start:
      ({ speed }) =>
      (agent, out) =>
        agent.head(out.set(0, 1, 0), speed, out),
  };
  const plugins = [flockWith({ rise })];
  const [world, twin] = [createWorld({ plugins }), createWorld({ plugins })];
  expect(() => alone(world, [{ type: "rise", speed: -1 }])).toThrow(/behaviors\[0\]\.speed/);
  const flock = alone(world, [{ type: "rise", speed: 0.5 }]);
  twin.restore(world.snapshot());
  for (const each of [world, twin]) run(each, 120);
  expect(flock.velocities[1]).toBeCloseTo(0.5, 3);
  expect(twin.hash()).toBe(world.hash());
});

test.each([
  [{ behaviors: [] }, /vertices.*required/],
  [{ vertices: [0, 0] }, /vertices/],
  [{ vertices: [], behaviors: [{ type: "arive" }] }, /behaviors\[0\]\.type.*"arrive"/],
  [{ vertices: [], behaviors: [{ type: "seek" }] }, /behaviors\[0\]\.target/],
  [{ vertices: [], behaviors: [{ type: "seek", target: "nobody" }] }, /behaviors\[0\]\.target.*nobody/],
  [{ vertices: [], behaviors: [{ type: "path", points: new Array(1e7) }] }, /points.*limit is 1000/],
  [{ vertices: [], maxSpeed: -1 }, /maxSpeed/],
])("bad input %# is refused by name", (fields, message) => {
  expect(() => add(createWorld(), fields)).toThrow(message);
});
