import { NARROW_PHASE, STATE, type Vec3, vec3 } from "@trunnion/core";
import { describe, expect, test } from "vitest";
import { box, boxMesh, gridMesh, Random, round, sphere, turn } from "./support.js";
import { fixed, moving, run, worldOf } from "./worlds.js";

const WEIGHTLESS = { gravity: [0, 0, 0] };
const FACING_X = turn([0, 0, 1], Math.PI / 2);
const WALLS = {
  box: fixed(box(0.01, 8, 8)),
  mesh: fixed(gridMesh(16, 1), [0, 0, 0], { rotation: FACING_X }),
  heightfield: fixed(
    { type: "heightfield", rows: 5, columns: 5, heights: Array(25).fill(0), cellSize: [4, 4] },
    [0, 0, 0],
    { rotation: FACING_X },
  ),
  plane: fixed({ type: "plane" }, [0, 0, 0], { rotation: FACING_X }),
};

describe("the time of impact", () => {
  /** Of a body that goes through one step as a ghost, against the first. */
  function timeOf(obstacle, body, target: number) {
    const world = worldOf([obstacle, { ...body, type: "kinematic" }], WEIGHTLESS);
    world.step();
    const { flags } = world.service(STATE).colliders.columns;
    const [a, b] = [...flags.keys()].filter((row) => flags[row] !== 0);
    const narrowPhase = world.service(NARROW_PHASE);
    return (limit = 1) => [
      narrowPhase.timeOfImpact(a, b, target, limit),
      narrowPhase.timeOfImpact(b, a, target, limit),
    ];
  }

  test.each(Object.keys(WALLS))("of a ball and of a turning rod with a %s is that of the closed form", (name) => {
    const face = name === "box" ? -0.01 : 0;
    const ball = timeOf(WALLS[name], moving(sphere(0.1), [face - 1, 0.3, 0.2], { velocity: [120, 30, 0] }), 0.005);
    for (const time of ball()) expect(time).toBeCloseTo(0.895 / 2, 4);
    expect(ball(0.4)).toEqual([Infinity, Infinity]);
    // The rod turns by 0.7 rad, and its end is at the target when the sine of its angle is 0.3.
    const rod = timeOf(
      WALLS[name],
      moving(round("capsule", 0.05, 1), [face - 0.355, 0, 0], { angularVelocity: [0, 0, 42] }),
      0.005,
    );
    const wanted = 0.5 + Math.tan(Math.asin(0.3) / 2 - 0.175) / (2 * Math.tan(0.175));
    for (const time of rod()) expect(Math.abs(time - wanted)).toBeLessThan(1.5e-3);
  });

  test("is infinite for a near miss", () => {
    const miss = timeOf(fixed(sphere(0.5)), moving(sphere(0.1), [-1, 0.61, 0], { velocity: [120, 0, 0] }), 0.005);
    expect(miss()).toEqual([Infinity, Infinity]);
  });
});

test.each(Object.keys(WALLS))("nothing fast and spinning passes a thin %s", (name) => {
  const random = new Random(1);
  const shapes = [
    sphere(0.03),
    box(0.05),
    box(0.01, 0.6, 0.1),
    round("capsule", 0.02, 0.3),
    round("cylinder", 0.2, 0.02),
    round("cone", 0.1, 0.1),
    boxMesh(0.1),
  ];
  const shots = [...shapes, ...shapes].map((shape) =>
    moving(
      shape,
      [random.between(-6, -2), ...random.vector(2).slice(1)] as Vec3,
      {
        rotation: random.rotation(),
        velocity: [random.between(20, 200), 0, 0],
        angularVelocity: random.vector(25),
      },
      { group: 2, mask: 1 },
    ),
  );
  const world = worldOf([WALLS[name], ...shots], WEIGHTLESS);
  run(world, 40, () => {
    for (const { position } of world.bodies.slice(1)) {
      if (Math.max(Math.abs(position[1]), Math.abs(position[2])) < 7) expect(position[0]).toBeLessThan(0);
    }
  });
});

test("a plank that spins beside a wall strikes it rather than sweeping through", () => {
  const world = worldOf(
    [WALLS.box, moving(box(0.01, 1, 0.1), [-0.4, 0, 0], { angularVelocity: [0, 0, 40] })],
    WEIGHTLESS,
  );
  const plank = world.bodies[1];
  run(world, 20, () => {
    const [, , z, w] = plank.rotation;
    expect(plank.position[0] + Math.abs(2 * z * w)).toBeLessThan(0.01);
  });
  expect(plank.velocity[0]).toBeLessThan(-1);
});

test("what slides or rolls fast along a floor is never held back", () => {
  const tiles = Array.from({ length: 20 }, (_, i) => fixed(box(1, 0.5, 5), [2 * i - 19, -0.5, 0]));
  for (const floor of [[fixed(box(30, 0.5, 5), [0, -0.5, 0])], [fixed(gridMesh(40, 1))], tiles]) {
    const slide = { velocity: [40, 0, 0] };
    const roll = { ...slide, angularVelocity: [0, 0, -40], rotation: turn([1, 0, 0], Math.PI / 2) };
    const world = worldOf([
      moving(box(0.2, 0.02, 0.2), [-15, 0.02, -3], slide, { friction: 0 }),
      moving(sphere(0.1), [-15, 0.1, -2], slide, { friction: 0 }),
      moving(round("cylinder", 1, 0.05), [-15, 1, 0], roll),
      moving(round("capsule", 1, 0.2), [-15, 1, 2.5], roll),
      ...floor,
    ]);
    run(world, 45);
    for (const { position } of world.bodies.slice(0, 4)) expect(position[0]).toBeCloseTo(15, 1);
  }
});

test("a bullet stops at a moving body only with ccd, whichever way that body goes", () => {
  for (const speed of [0, 5, -5, 60, -60]) {
    for (const ccd of [true, false]) {
      const plate = moving(box(0.2, 1, 1), [0, 0, 0], { velocity: [speed, 0, 0] });
      const world = worldOf([plate, moving(sphere(0.01), [-7.3, 0, 0], { velocity: [300, 0, 0], ccd })], WEIGHTLESS);
      run(world, 12);
      const [target, bullet] = world.bodies;
      if (ccd) expect(vec3.sub(bullet.position, target.position)[0]).toBeCloseTo(-0.21, 1);
      expect(Math.abs(bullet.velocity[0] - (ccd ? speed : 300))).toBeLessThan(1);
    }
  }
});

test("a bullet that catches up with a fast body takes none of the way that they go together", () => {
  const bullet = moving(sphere(0.05), [-1.5, 0, 0], { velocity: [120, 0, 0], ccd: true });
  const world = worldOf([moving(box(0.01, 1, 1), [0, 0, 0], { velocity: [60, 0, 0] }), bullet], WEIGHTLESS);
  run(world, 2);
  const [plate, chaser] = world.bodies;
  expect(plate.position[0]).toBeCloseTo(2, 6);
  expect(chaser.position[0]).toBeCloseTo(2 - 0.065, 2);
});

test("triggers and masks do not stop a fast body", () => {
  const world = worldOf(
    [
      fixed(box(0.01, 2, 2), [2, 0, 0], {}, { trigger: true }),
      fixed(box(0.01, 2, 2), [4, 0, 0], {}, { mask: 2 }),
      moving(sphere(0.05), [0, 0, 0], { velocity: [100, 0, 0] }),
    ],
    WEIGHTLESS,
  );
  run(world, 6);
  expect(world.bodies[2].position[0]).toBeCloseTo(10, 9);
});
