import { expect, test } from "vitest";
import { DT, distance, run, stage } from "./scenes.js";

/** Tests of a character among moving things, under one solver. */
export function testMovingThings(solver) {
  const config = { solver };
  const crate = (block, half, position, mass) => block([half, half, half], position, { type: "dynamic", mass });

  test.each([0, 0.3])("rides a lift at a constant gap, walking at %f m/s", (speed) => {
    const { world, hero, block } = stage({ config, floor: false, walk: [speed, 0, 0] });
    const lift = block([4, 0.1, 4], [0, -0.1, 0], { type: "kinematic" });
    world.step();
    for (let step = 1; step <= 240; step++) {
      lift.moveTo([0, 1.5 * (1 - Math.cos(1.6 * step * DT)) - 0.1, 0]);
      world.step();
      expect(hero.grounded).toBe(true);
      expect(hero.position[1] - lift.position[1]).toBeCloseTo(0.11, 3);
    }
    expect(hero.position[0]).toBeCloseTo(speed * 241 * DT, 6);
  });

  test("turns with a platform, and lands where it jumped from a fast one", () => {
    const { world, hero, block } = stage({ config, floor: false, position: [2, 0, 0] });
    const deck = block([4, 0.1, 4], [0, -0.1, 0], { type: "kinematic" });
    world.step();
    deck.angularVelocity = [0, 1.5, 0];
    run(world, 1);
    expect(distance(hero.position, [2 * Math.cos(1.5), 0.01, -2 * Math.sin(1.5)])).toBeLessThan(1e-3);
    expect(hero.heading).toBeCloseTo(1.5, 3);
    Object.assign(deck, { angularVelocity: [0, 0, 0], velocity: [30, 2, 0] });
    world.step();
    const seat = () => hero.position.map((x, k) => x - deck.position[k]);
    const before = seat();
    hero.jump(3);
    run(world, 1);
    expect(distance(seat(), before)).toBeLessThan(1e-3);
    expect(distance(hero.velocity, [30, 2, 0])).toBeLessThan(1e-3);
  });

  test("is shoved by a moving wall, and not through the floor by a press", () => {
    const { world, hero, block } = stage({ config });
    const wall = block([0.1, 1, 2], [-1, 1, 0], { type: "kinematic", velocity: [2, 0, 0] });
    run(world, 1);
    expect(hero.position[0]).toBeCloseTo(1.41, 3);
    world.removeBody(wall);
    block([9, 0.5, 9], [0, 2.5, 0], { type: "kinematic", velocity: [0, -1, 0] });
    run(world, 0.8, () => expect(hero.position[1]).toBeGreaterThan(0));
  });

  test.each([
    [20, 2],
    [400, 0],
  ])("pushes a crate of %d kg at %d m/s", (mass, speed) => {
    const { world, hero, block } = stage({ config, walk: [2, 0, 0] });
    const box = crate(block, 0.4, [1, 0.4, 0], mass);
    run(world, 1.5);
    expect(Math.abs(box.velocity[0] - speed)).toBeLessThan(0.02 + 0.1 * speed);
    expect(box.position[0] - hero.position[0]).toBeCloseTo(0.71, 1);
    expect(hero.hits.some(({ body }) => body === box)).toBe(true);
  });

  test("pushes with maxForce", () => {
    const { world, hero, block } = stage({ config, walk: [3, 0, 0], maxForce: 200 });
    const box = block([], [0.81, 0.5, 0], {
      type: "dynamic",
      mass: 400,
      colliders: [{ shape: { type: "box", halfExtents: [0.5, 0.5, 0.5] }, friction: 0 }],
    });
    run(world, 1);
    expect(box.velocity[0]).toBeCloseTo(0.5, 1);
    expect(hero.position[0]).toBeLessThan(0.27);
  });

  test("weighs on what it stands on, lets it sleep, and falls with it no faster than g", () => {
    const { world, hero, block } = stage({ config, position: [0, 1, 0] });
    const box = crate(block, 0.5, [0, 0.5, 0], 20);
    run(world, 3);
    const floor = world.contacts(box).find(({ a, b }) => a !== hero.body && b !== hero.body);
    expect(Math.abs(floor.force[1]) / (100 * 9.81)).toBeCloseTo(1, 1);
    expect(box.sleeping).toBe(true);
    world.removeBody(world.bodies[0]);
    run(world, 1);
    expect(Math.abs(hero.velocity[1] / 9.81 + 1)).toBeLessThan(0.1);
  });

  test("sets off triggers, and blocks another character", () => {
    const { world, hero, block } = stage({ config, walk: [3, 0, 0] });
    block([], [1, 1, 0], { colliders: [{ shape: { type: "sphere", radius: 0.2 }, trigger: true }] });
    const other = world.addObject({ type: "character", position: [3, 0, 0] });
    const events = [];
    for (const type of ["triggerEnter", "triggerExit"]) world.on(type, ({ b }) => events.push([type, b === hero.body]));
    run(world, 1.5);
    expect(events).toEqual([
      ["triggerEnter", true],
      ["triggerExit", true],
    ]);
    expect(distance(hero.position, [2.39, 0.01, 0])).toBeLessThan(1e-3);
    expect(other.position[0]).toBe(3);
  });
}
