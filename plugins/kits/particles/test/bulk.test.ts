import { createWorld, loadScene } from "trunnion";
import { describe, expect, test } from "vitest";
import { block, centerOf, error, floored, lengthsOf, mean, run, tank } from "./support.js";

describe.each(["liquid", "sand"])("%s", (type) => {
  const add = (world, fields) => world.addObject({ type, name: "stuff", ...fields });

  /** It is poured, drained and struck by a ball. */
  function busy(config = {}, length = 0.3) {
    const world = tank(2, 0.3, 0.5, config);
    world.addBody({ position: [0.2, 0.45, 0.15], colliders: [{ shape: { type: "sphere", radius: 0.1 } }] });
    const sources = [{ position: [0.5, 0.5, 0.15], velocity: [0, -2, 0], radius: 0.08 }];
    add(world, { region: block(length, 0.3, 0.3), sources, drains: [block(0.05, 0.05, 0.3)] });
    run(world, 15);
    return world;
  }

  test("a region has its mass, but for what lies in a collider", () => {
    const world = createWorld();
    const fields = { region: block(1, 0.5, 0.4), density: 1200 };
    expect(add(world, fields).masses.reduce((sum, mass) => sum + mass)).toBeCloseTo(240, 3);
    world.addBody({ type: "static", colliders: [{ shape: { type: "box", halfExtents: [0.5, 1, 1] } }] });
    expect(error(add(world, { ...fields, name: "half" }).pointCount, 800)).toBeLessThan(0.05);
  });

  test("it falls freely", () => {
    const world = createWorld();
    const stuff = add(world, { region: block(0.2, 0.2, 0.2) });
    run(world, 30);
    expect(error(-centerOf(stuff.velocities)[1], 9.81 / 2)).toBeLessThan(0.005);
  });

  test("a source gives its area times its speed, up to maxPoints, and a drain takes it", () => {
    const world = createWorld();
    const stuff = add(world, { sources: [{ position: [0, 0, 0], velocity: [0, -2, 0], radius: 0.1 }] });
    run(world, 60);
    expect(error(stuff.pointCount * 0.05 ** 3, Math.PI * 0.01 * 2)).toBeLessThan(0.03);
    stuff.maxPoints = 550;
    run(world, 20);
    expect(stuff.pointCount).toBe(550);
    Object.assign(stuff, { sources: [], drains: [{ min: [-9, -99, -9], max: [9, -1, 9] }] });
    run(world, 30);
    expect(stuff.pointCount).toBe(0);
  });

  test("a snapshot has the same future in another world", () => {
    const [world, other] = [busy(), createWorld()];
    other.restore(world.snapshot());
    for (const each of [world, other]) run(each, 15);
    expect(other.hash()).toBe(world.hash());
  });

  test("a scene holds its points, and its sources keep their rhythm", () => {
    const world = busy();
    const copy = loadScene(JSON.parse(JSON.stringify(world.toScene())));
    const [was, is] = [world.object("stuff"), copy.object("stuff")];
    expect([is.positions, is.velocities]).toEqual([was.positions, was.velocities]);
    for (const each of [world, copy]) run(each, 6);
    expect(Math.abs(is.pointCount - was.pointCount)).toBeLessThan(3);
    expect(Math.abs(centerOf(is.positions)[1] - centerOf(was.positions)[1])).toBeLessThan(0.005);
  });

  test("threads change nothing", () => {
    const hashes = [1, 2].map((threads) => {
      const world = busy({ threads }, 1.8);
      const hash = world.hash();
      world.dispose();
      return hash;
    });
    expect(hashes[1]).toBe(hashes[0]);
  });

  test("points that are put in one place do not explode", () => {
    const world = floored();
    const stuff = add(world, { region: { min: [0, 0, 0], max: [0.2, 0.2, 0.2] } });
    stuff.positions = stuff.positions.map((x, i) => (i < 30 ? 0.1 : x / 2));
    run(world, 10);
    expect(mean(lengthsOf(stuff.velocities))).toBeLessThan(2);
  });

  test.each([
    [{ region: block(100, 100, 100), spacing: 0.001 }, /spacing.*500000/],
    [{ region: block(1, 1, 1), spacing: 0 }, /spacing/],
    [{ region: block(1, -1, 1) }, /region/],
    [{ density: 0 }, /density/],
    [{ positions: [0, 0] }, /positions/],
    [{ region: block(0.1, 0.1, 0.1), velocities: [0, 0, 0] }, /velocities/],
    [{ sources: [{ position: [0, 0, 0], velocity: [0, 1, 0], radius: 100 }] }, /sources\[0\]\.radius/],
    [{ drains: [{ min: [0, 0, 0] }] }, /drains\[0\]\.max/],
    [{ maxPoints: 1e9 }, /maxPoints/],
  ])("%j is refused", (fields, message) => {
    const world = createWorld();
    expect(() => add(world, fields)).toThrow(message);
    expect(world.objects).toHaveLength(0);
  });

  test("a spacing that is refused leaves it as it was", () => {
    const world = busy();
    const hash = world.hash();
    expect(() => Object.assign(world.object("stuff"), { spacing: 1e-4 })).toThrow(/spacing/);
    expect(world.hash()).toBe(hash);
  });
});
