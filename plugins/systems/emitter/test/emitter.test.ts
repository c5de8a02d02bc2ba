import { createWorld, loadScene } from "trunnion";
import { describe, expect, test } from "vitest";
import { along, error, floored, gap, mean, pointOf, run, times } from "../../../kits/points/test/support.js";

const emit = (world, fields) => world.addObject({ type: "emitter", ...fields });
const pointsOf = (numbers) => times(numbers.length / 3, (i) => pointOf(numbers, i));
const weightless = () => createWorld({ gravity: [0, 0, 0] });
const slab = { shape: { type: "box", halfExtents: [1, 0.001, 1] } };

describe("births", () => {
  test("it holds rate times lifetime, evenly spaced and oldest first", () => {
    const world = weightless();
    const jet = emit(world, { rate: 250, lifetime: 1, velocity: [2, 0, 0] });
    run(world, 30);
    expect(jet.pointCount).toBe(125);
    run(world, 90);
    expect(jet.pointCount).toBe(250);
    for (const [i, x] of along(jet.positions, 0).entries()) expect(x).toBeCloseTo((2 * (249 - i)) / 250, 9);
  });

  test("bursts come once, at their times or when asked for, up to maxPoints", () => {
    const world = weightless();
    const puff = emit(world, { bursts: [{ count: 3 }, { time: 0.5, count: 4 }], maxPoints: 10 });
    run(world, 30);
    expect(puff.pointCount).toBe(3);
    run(world, 30);
    expect([...puff.ages].map((age) => +age.toFixed(9))).toEqual([1, 1, 1, 0.5, 0.5, 0.5, 0.5]);
    puff.burst(5);
    expect(puff.pointCount).toBe(10);
  });

  test("spread fills its cone evenly, and follows the seed", () => {
    const spray = (seed) => {
      const jet = emit(weightless(), { velocity: [0, 0, 3], spread: 0.5, seed });
      jet.burst(4000);
      return jet.velocities;
    };
    const cosines = along(spray(1), 2).map((z) => z / 3);
    expect(Math.min(...cosines)).toBeGreaterThanOrEqual(Math.cos(0.5));
    expect(mean(cosines)).toBeCloseTo((1 + Math.cos(0.5)) / 2, 2);
    expect(Math.abs(mean(along(spray(1), 0)))).toBeLessThan(0.04);
    expect(spray(1)).toEqual(spray(1));
    expect(spray(2)).not.toEqual(spray(1));
  });

  test("a ball is filled evenly", () => {
    const cloud = emit(weightless(), { position: [5, 0, 0], shape: { type: "sphere", radius: 2 } });
    cloud.burst(4000);
    const radii = pointsOf(cloud.positions).map((point) => gap(point, [5, 0, 0]));
    expect(Math.max(...radii)).toBeLessThanOrEqual(2);
    expect(error(mean(radii), 1.5)).toBeLessThan(0.015);
  });

  test("a body's faces give births by their area, with its motion, and it takes the emitter with it", () => {
    const world = weightless();
    const colliders = [{ shape: { type: "box", halfExtents: [1, 0.5, 0.5] } }];
    const body = world.addBody({ position: [0, 3, 0], velocity: [1, 0, 0], angularVelocity: [2, 0, 0], colliders });
    const sweat = emit(world, { body, shape: "body" });
    sweat.burst(4000);
    expect(along(sweat.positions, 0).filter((x) => Math.abs(x) > 1).length / 4000).toBeCloseTo(0.2, 1.5);
    const [, y, z] = pointOf(sweat.positions, 0);
    expect(gap(pointOf(sweat.velocities, 0), [1, -2 * z, 2 * (y - 3)])).toBeLessThan(1e-9);
    world.removeBody(body);
    expect(sweat.removed).toBe(true);
  });
});

describe("motion", () => {
  const integrators = ["explicit-euler", "implicit-euler", "semi-implicit-euler", "rk4", "leapfrog"];

  test.each(integrators)("under %s a particle moves as a free body does, with and without a field", (integrator) => {
    for (const strength of [0, 30]) {
      const world = createWorld({ integrator, gravity: [1, -9, 2] });
      if (strength) world.addObject({ type: "field", kind: "attractor", position: [0, -2, 3], strength });
      const body = world.addBody({ mass: 1, velocity: [3, 4, 0], linearDamping: 0.5 });
      const spark = emit(world, { velocity: [3, 4, 0], damping: 0.5, bursts: [{ count: 1 }] });
      run(world, 60);
      expect(gap([...spark.positions], body.position)).toBeLessThan(1e-7);
    }
  });

  test("in still air it falls at its terminal speed", () => {
    const world = createWorld();
    world.addObject({ type: "field", kind: "wind", velocity: [0, 0, 0] });
    const drop = emit(world, { mass: 1e-4, bursts: [{ count: 1 }] });
    run(world, 200);
    expect(error(-drop.velocities[1], Math.sqrt((2e-4 * 9.81) / (1.2 * 0.47 * Math.PI * 1e-4)))).toBeLessThan(1e-3);
  });

  test("a flow carries it: round a circle, or with the wind", () => {
    const world = createWorld();
    world.addObject({ type: "field", kind: "wind", velocity: [0, 0, 2] });
    const flow = ([x, , z]) => [2 * Math.PI * z, 0, -2 * Math.PI * x];
    const [mote, leaf] = [flow, "wind"].map((flow) =>
      emit(world, { position: [1, 0, 0], flow, bursts: [{ count: 1 }] }),
    );
    run(world, 60);
    expect(gap([...mote.positions], [1, 0, 0])).toBeLessThan(1e-5);
    expect(gap([...leaf.positions], [1, 0, 2])).toBeLessThan(1e-9);
  });

  test("a restored emitter asks for its function", () => {
    const [world, other] = [createWorld(), createWorld()];
    emit(world, { name: "motes", flow: () => [1, 0, 0], rate: 60 });
    other.restore(world.snapshot());
    expect(() => run(other, 2)).toThrow(/flow/);
    other.object("motes").flow = () => [1, 0, 0];
    run(other, 2);
    expect(other.object("motes").velocities[0]).toBe(1);
  });
});

// A lone flat face has a path of its own, and a second collider turns it off.
describe.each([1, 2])("on %i floors", (floors) => {
  const ground = (config = {}) => {
    const world = floored(0.5, config);
    if (floors > 1)
      world.addBody({ type: "static", position: [0, -0.05, 0], colliders: [{ shape: { type: "plane" } }] });
    return world;
  };

  test("a bounce keeps the square of the restitution of the height", () => {
    const world = ground();
    const ball = emit(world, { position: [0, 2.01, 0], restitution: 0.8, bursts: [{ count: 1 }] });
    run(world, 45);
    const heights = times(50, () => {
      world.step();
      return ball.positions[1] - 0.01;
    });
    expect(error(Math.max(...heights), 2 * 0.64)).toBeLessThan(0.02);
  });

  test("it slides as far as Coulomb says, and holds on a slope", () => {
    const world = ground();
    const puck = emit(world, { position: [0, 0.01, 0], velocity: [4, 0, 0], bursts: [{ count: 1 }] });
    run(world, 60);
    expect(error(puck.positions[0], 16 / 9.81)).toBeLessThan(0.02);
    const [stopped] = puck.positions;
    world.configure({ gravity: [4, -9, 0] });
    run(world, 60);
    expect(puck.positions[0]).toBeCloseTo(stopped, 4);
  });
});

describe("bodies", () => {
  test("fast particles die on a thin plate, or pass if told to", () => {
    const world = weightless();
    world.addBody({ type: "static", colliders: [slab] });
    const shots = { position: [0, 1, 0], velocity: [0, -150, 0], spread: 0.3, bursts: [{ count: 50 }] };
    const [dying, passing] = ["die", "none"].map((collision) => emit(world, { ...shots, collision }));
    run(world, 2);
    expect([dying.pointCount, passing.pointCount]).toEqual([0, 50]);
  });

  test("they give a body their momentum", () => {
    const world = weightless();
    const body = world.addBody({ mass: 5, colliders: [{ shape: { type: "box", halfExtents: [1, 0.2, 1] } }] });
    const shots = emit(world, { position: [0, 1, 0], velocity: [0, -5, 0], mass: 0.1, bursts: [{ count: 10 }] });
    run(world, 30);
    expect(body.velocity[1]).toBeLessThan(-0.7);
    expect(5 * body.velocity[1] + mean(along(shots.velocities, 1))).toBeCloseTo(-5, 3);
  });

  test("stuck ones ride their body, through a scene too, and fall once it has gone", () => {
    const first = createWorld();
    first.addBody({ name: "lid", type: "kinematic", position: [0, 1, 0], colliders: [slab] });
    emit(first, { name: "paint", position: [0.5, 0, 0], velocity: [0, 9, 0], collision: "stick" }).burst(1);
    run(first, 20);
    const world = loadScene(JSON.parse(JSON.stringify(first.toScene())));
    world.body("lid").angularVelocity = [0, Math.PI / 2, 0];
    run(world, 60);
    expect(gap([...world.object("paint").positions], [0, 0.989, -0.5])).toBeLessThan(1e-3);
    world.removeBody(world.body("lid"));
    run(world, 30);
    expect(world.object("paint").positions[1]).toBeLessThan(0);
  });
});

test("threads change nothing", () => {
  const hashes = [1, 2].map((threads) => {
    const world = floored(0.5, { threads });
    emit(world, { position: [0, 0.1, 0], velocity: [0, 2, 0], spread: 2, bursts: [{ count: 20_000 }] });
    run(world, 10);
    const hash = world.hash();
    world.dispose();
    return hash;
  });
  expect(hashes[1]).toBe(hashes[0]);
});

test.each([
  [{ rate: 1e12 }, /rate/],
  [{ bursts: [{ count: 1e9 }] }, /bursts\[0\]\.count/],
  [{ lifetime: 0 }, /lifetime/],
  [{ shape: { type: "plane" } }, /shape/],
  [{ shape: "body" }, /shape/],
  [{ positions: [0, 0, 0], ages: [1, 2] }, /ages/],
  [{ body: "nobody" }, /body/],
])("%j is refused", (fields, message) => {
  expect(() => emit(createWorld(), fields)).toThrow(message);
});
