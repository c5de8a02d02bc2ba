import { createWorld, loadScene } from "trunnion";
import { expect, test } from "vitest";
import { error, run } from "../../../kits/points/test/support.js";

const region = { min: [-5, -2, -5], max: [5, 0, 5] };
const pond = (world, fields = {}) =>
  world.addObject({ type: "water", name: "pond", region, resolution: 16, ...fields });

function splashed(config = {}, resolution = 16) {
  const world = createWorld(config);
  world.addBody({ type: "static", position: [3, -1, 0], colliders: [{ shape: { type: "sphere", radius: 1.5 } }] });
  const water = pond(world, { resolution });
  const colliders = [{ shape: { type: "box", halfExtents: [1, 0.25, 1] }, density: 500 }];
  world.addBody({ name: "raft", position: [-1, 0.3, 0], rotation: [0.1, 0, 0.2, 1], colliders });
  run(world, 30);
  return { world, water };
}

test("threads change nothing", () => {
  const [one, two] = [1, 2].map((threads) => {
    const { world } = splashed({ threads }, 128);
    const hash = world.hash();
    world.dispose();
    return hash;
  });
  expect(two).toBe(one);
});

test("a snapshot goes on bit for bit, also after the grid was changed", () => {
  const { world, water } = splashed();
  const snapshot = world.snapshot();
  run(world, 20);
  const hash = world.hash();
  water.resolution = 7;
  run(world, 2);
  world.restore(snapshot);
  run(world, 20);
  expect(world.hash()).toBe(hash);
});

test("a scene keeps the waves, and goes on alike", () => {
  const { world, water } = splashed();
  const copy = loadScene(JSON.parse(JSON.stringify(world.toScene())));
  expect(copy.object("pond").heights).toEqual(water.heights);
  expect(copy.object("pond").velocities).toEqual(water.velocities);
  for (const each of [world, copy]) run(each, 60);
  expect(error(copy.object("pond").volume, water.volume)).toBeLessThan(1e-3);
  expect(copy.body("raft").position[1]).toBeCloseTo(world.body("raft").position[1], 2);
});

test("objects of different grids do not disturb each other", () => {
  const [alone, beside] = [false, true].map((hasOther) => {
    const { world, water } = splashed();
    const far = { min: [20, -1, 0], max: [30, 0, 3] };
    if (hasOther) pond(world, { name: "other", region: far, resolution: 41, heights: (x) => x / 100, open: true });
    run(world, 15);
    return water.heights;
  });
  expect(beside).toEqual(alone);
});

test("a body that is filtered out falls through, and makes no wave", () => {
  const world = createWorld();
  const water = pond(world, { mask: 1 });
  const cork = world.addBody({ colliders: [{ shape: { type: "sphere", radius: 0.5 }, density: 200, group: 2 }] });
  run(world, 30);
  expect(cork.velocity[1]).toBeCloseTo(-9.81 / 2, 3);
  expect(water.heights.some(Boolean)).toBe(false);
});

test.each([
  [{ resolution: 8000 }, /^resolution: .*limit is 4500000/],
  [{ resolution: 0 }, /^resolution:/],
  [{ region: { min: [0, 0, 0], max: [1, -1, 1] } }, /^region:/],
  [{ density: 0 }, /^density:/],
  [{ up: [1, 1, 0] }, /^up: must lie along/],
  [{ heights: [1] }, /^heights: expected 256 numbers/],
  [{ heights: () => NaN }, /^heights\(\):/],
  [{ velocities: () => [1e9, 0, 0] }, /^velocities:/],
])("%j is refused by name, added or assigned", (fields, message) => {
  const world = createWorld();
  const water = pond(world, { name: "first", heights: (x) => x / 100 });
  const hash = world.hash();
  expect(() => pond(world, fields)).toThrow(message);
  expect(() => Object.assign(water, fields)).toThrow(message);
  expect(world.hash()).toBe(hash);
});
