import { describe, expect, test } from "vitest";
import { box, floor, G, make, near, range, run, slope, solid, sphere, ZERO } from "./support.js";

describe.each(["reference", "precise"])("under %s", (preset) => {
  function onFloor(body, material = {}, settings = {}) {
    const world = make(preset, {
      ...settings,
      bodies: [floor(material), { ...body, colliders: [{ ...body.colliders[0], ...material }] }],
    });
    return { world, body: world.bodies[1] };
  }
  const tile = (rest = {}) => solid(box(0.5, 0.1, 0.5), [0, 0.1, 0], rest);

  test("a resting box reports its weight", () => {
    const { world } = onFloor(tile({ mass: 7 }));
    run(world, 0.5);
    near(Math.abs(world.contacts()[0].force[1]), 7 * G, 1e-3);
  });

  test("a column does not sway, as it would if the first corner of each face took more than its share", () => {
    const world = make(preset, {
      bodies: [floor(), ...range(10).map((i) => solid(box(0.5), [0.005 * (i % 3), 0.5 + i, 0]))],
    });
    run(world, 1.5, () => near(world.bodies[10].position.with(1, 0), ZERO, 0.003));
    near(world.bodies[10].position[1], 9.5, 0.01);
  });

  test("a slider stops on its own line after v² / 2μg", () => {
    const { world, body } = onFloor(tile({ velocity: [3, 0, 4] }));
    run(world, 1.5);
    const [x, , z] = body.position;
    near(Math.hypot(x, z), 25 / G, 0.05);
    near(x / z, 0.75, 1e-3);
  });

  test("static friction holds what dynamic friction would not", () => {
    const material = { friction: 0.2, staticFriction: 0.6 };
    const [still, moving] = [0, 1].map((v) => onFloor(tile({ velocity: [v, 0, 0] }), material, { gravity: slope(25) }));
    for (const { world } of [still, moving]) run(world, 1);
    near(still.body.position, [0, 0.1, 0], 1e-3);
    near(moving.body.velocity[0], 1 + slope(25)[0] + 0.2 * slope(25)[1], 0.01);
  });

  test.each([
    [sphere(0.25), 5 / 7],
    [{ type: "cylinder", radius: 0.25, halfHeight: 0.5 }, 2 / 3],
  ])("%j rolls down a slope without sinking", (shape, share) => {
    const { world, body } = onFloor(solid(shape, [0, 0.25, 0], { rotation: [1, 0, 0, 1] }), {}, { gravity: slope(20) });
    run(world, 2, () => near(body.position[1], 0.25, 0.001));
    near(body.velocity[0], 2 * share * slope(20)[0], 0.01);
  });

  test("rolling friction stops a ball after 0.7 v² / μg", () => {
    const ball = solid(sphere(0.5), [0, 0.5, 0], { velocity: [2, 0, 0], angularVelocity: [0, 0, -4] });
    const { world, body } = onFloor(ball, { friction: 1, rollingFriction: 0.05 });
    run(world, 7);
    near(body.position[0], (0.7 * 4) / (0.05 * G), 0.03);
    near(body.velocity, ZERO, 1e-4);
  });

  test.each([0.3, 0.8, 1])("a ball of restitution %f rises to e² of its drop", (restitution) => {
    for (const drop of [1.5, 1.53, 1.57]) {
      const { world, body } = onFloor(solid(sphere(0.25), [0, 0.25 + drop, 0]), { restitution });
      let peak = 0;
      run(world, 0.6);
      run(world, restitution === 1 ? 6 : 0.6, () => {
        peak = Math.max(peak, body.position[1] - 0.25);
      });
      near(peak, restitution * restitution * drop, 0.005);
    }
  });

  test("a bouncing box comes to rest", () => {
    const { world, body } = onFloor(solid(box(0.3), [0, 1, 0], { rotation: [0.1, 0, 0.2, 1] }), { restitution: 0.6 });
    run(world, 5);
    near(body.velocity, ZERO, 1e-3);
    near(body.position[1], 0.3, 1e-3);
  });

  test("pushing out adds no velocity", () => {
    const { world, body } = onFloor(solid(box(0.5), [0, 0.2, 0]), {}, { gravity: ZERO });
    run(world, 1, () => near(body.velocity, ZERO, 1e-9));
    expect(body.position[1]).toBeGreaterThan(0.499);
  });

  test("a locked axis takes no part of a blow", () => {
    const held = solid(sphere(0.5), ZERO, { lock: { translation: [false, true, false] } }, { friction: 0 });
    const striker = solid(sphere(0.5), [-Math.SQRT1_2, -Math.SQRT1_2, 0], { velocity: [0.3, 0.3, 0] });
    const world = make(preset, { gravity: ZERO, bodies: [held, striker] });
    world.step();
    near(world.bodies[0].velocity, [0.2, 0, 0], 1e-3);
    near(world.bodies[1].velocity, [0.1, 0.1, 0], 1e-3);
  });

  test("a moving platform carries its load", () => {
    const platform = solid(box(5, 0.5, 5), [0, -0.5, 0], { type: "kinematic", velocity: [1, 0.5, 0] });
    const world = make(preset, { bodies: [platform, tile({ velocity: [0, 0.5, 0] })] });
    run(world, 1);
    near(world.bodies[1].velocity, [1, 0.5, 0], 1e-4);
    near(world.bodies[1].position[1], 0.6, 1e-3);
  });
});
