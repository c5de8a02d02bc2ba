import { describe, expect, test } from "vitest";
import {
  box,
  capsule,
  cylinder,
  fixed,
  flatMesh,
  hullCube,
  near,
  PRESETS,
  refusal,
  solid,
  sphere,
  worldOf,
  ZERO,
} from "./support.js";

describe.each(PRESETS)("queries under %s", (preset) => {
  const row = () =>
    worldOf(
      [
        fixed("zone", box(0.5), [2, 0, 0], { trigger: true }),
        solid("ball", sphere(0.5), [4, 0, 0], {}, { name: "skin", group: 2 }),
        fixed("crate", box(0.5), [6, 0, 0]),
        fixed("twin", box(0.5), [6, 0, 0]),
      ],
      {},
      { preset },
    );
  const ray = { origin: ZERO, direction: [3, 0, 0] };

  test.each([
    [{}, "ball"],
    [{ triggers: true }, "zone"],
    [{ mask: 1 }, "crate"],
    [{ exclude: "skin" }, "crate"],
    [{ exclude: ["ball", "crate"] }, "twin"],
    [{ filter: (_, body) => body.type === "static" }, "crate"],
    [{ mask: 4 }, undefined],
  ])("every kind obeys %j, with ties to the older collider", (filter, name) => {
    const world = row();
    expect(world.raycast({ ...ray, ...filter })?.body.name).toBe(name);
    expect(world.raycastAll({ ...ray, ...filter })[0]?.body.name).toBe(name);
    expect(world.raycastAny({ ...ray, ...filter })).toBe(name !== undefined);
    expect(world.sweep({ shape: sphere(0.1), direction: [1, 0, 0], ...filter })?.body.name).toBe(name);
    expect(world.overlap({ shape: box(10), ...filter })[0]?.body.name).toBe(name);
    expect(world.closestPoint({ point: ZERO, ...filter })?.body.name).toBe(name);
    const batch = world.raycastBatch({ origins: ZERO, directions: ray.direction, ...filter });
    expect(batch.bodyIds[0]).toBe(name ? world.body(name).id : 0);
  });

  test("they see edits and steps at once", () => {
    const world = row();
    const distances = () => world.raycastAll(ray).map((hit) => hit.distance);
    expect(distances()).toEqual([3.5, 5.5, 5.5]);
    world.body("twin").position = [9, 0, 0];
    world.removeBody("crate");
    world.collider("skin").shape = box(1);
    expect(distances()).toEqual([3, 8.5]);
    for (let i = 0; i < 60; i++) world.step();
    expect(distances()).toEqual([8.5]);
  });

  test.each([sphere(0.5), box(0.5), capsule(0.5, 0.4), cylinder(0.5, 0.4), hullCube(0.5)])(
    "against a $type",
    (shape) => {
      const world = worldOf([fixed("target", shape, ZERO)], {}, { preset });
      const from = { direction: [0.01, 0, 0], maxDistance: 2.6 };
      const hit = world.raycast({ origin: [-3, 0, 0], ...from });
      near(hit.distance, 2.5, 1e-9);
      near(hit.normal, [-1, 0, 0], 1e-9);
      expect(world.raycast({ origin: [-3, 0, 0], ...from, maxDistance: 2.4 })).toBeNull();
      expect(world.raycast({ origin: [0.2, -0.1, 0.15], ...from }).distance).toBe(0);
      const swept = world.sweep({ shape: sphere(0.25), position: [-3, 0, 0], ...from });
      near(swept.distance, 2.25, 1e-5);
      near(swept.normal, [-1, 0, 0], 1e-4);
      near(world.closestPoint({ point: [-3, 0, 0] }).point, [-0.5, 0, 0], 1e-9);
    },
  );

  test("a hit on a mesh names its triangle, and no query changes the hash", () => {
    const world = worldOf([fixed("ground", flatMesh(2, 1), ZERO)], {}, { preset });
    const hash = world.hash();
    expect(world.raycast({ origin: [0.9, 1, -0.1], direction: [0, -1, 0] }).triangle).toBe(3);
    near(world.sweep({ shape: hullCube(0.25), position: [0, 1, 0], direction: [0, -1, 0] }).distance, 0.75, 1e-5);
    expect(world.hash()).toBe(hash);
  });

  test("a filter that throws, or meddles, leaves the next query sound", () => {
    const world = row();
    expect(() => world.raycast({ ...ray, filter: () => JSON.parse("{") })).toThrow(SyntaxError);
    expect(refusal(() => world.raycast({ ...ray, filter: (_, body) => world.removeBody(body) })).code).toBe("busy");
    expect(world.raycast(ray).distance).toBe(3.5);
  });
});
