import { createWorld, loadScene } from "trunnion";
import { describe, expect, test } from "vitest";
import { walled } from "../../../../docs/plots/cases/smoke.js";
import { along, grid, mean, run } from "../../../kits/points/test/support.js";

const region = { min: [-1, 0, -1], max: [1, 2, 1] };
const sources = [{ position: [0.05, 0.3, 0], radius: 0.25, temperature: 100 }];
const smoke = (world, fields = {}) =>
  world.addObject({ type: "smoke", name: "air", region, resolution: 10, ...fields });

function stirred(config = {}, resolution = 10) {
  const world = createWorld(config);
  const colliders = [{ shape: { type: "box", halfExtents: [0.5, 0.1, 0.3] } }];
  world.addBody({ type: "kinematic", position: [0, 1.2, 0], angularVelocity: [0, 1, 2], colliders });
  return { world, air: smoke(world, { sources, resolution, viscosity: 0.01, vorticity: 1 }) };
}

describe("as a wind", () => {
  const breeze = { walls: { minX: { velocity: [2, 0, 0] } }, velocities: () => [2, 0, 0] };
  const field = { type: "field", kind: "wind", velocity: [2, 0, 0], density: 1.2 };

  test("it blows a cloth as a wind field of the same speed does", () => {
    const [bySmoke, byField, byNone] = [
      (world) => smoke(world, breeze),
      (world) => world.addObject(field),
      (world) => smoke(world, { ...breeze, airDensity: 0 }),
    ].map((addWind) => {
      const world = createWorld({ gravity: [0, 0, 0] });
      addWind(world);
      const { vertices, indices } = grid(4, 0.4);
      const upright = vertices.map((_, at) => [-0.8, 1 + vertices[at - 1], vertices[at]][at % 3]);
      const cloth = world.addObject({ type: "cloth", vertices: upright, indices });
      run(world, 30);
      return mean(along(cloth.positions, 0)) + 0.8;
    });
    expect(byField).toBeGreaterThan(0.3);
    expect(bySmoke).toBeCloseTo(byField, 3);
    expect(byNone).toBeCloseTo(0, 6);
  });

  test("it carries particles", () => {
    const world = createWorld();
    smoke(world, breeze);
    const motes = world.addObject({ type: "emitter", position: [-0.8, 1, 0], bursts: [{ count: 3 }], flow: "wind" });
    run(world, 5);
    const [before] = motes.positions;
    run(world, 30);
    expect(motes.positions[0] - before).toBeCloseTo(1, 3);
    expect(motes.positions[1]).toBeCloseTo(1, 3);
  });
});

test("threads change nothing", () => {
  const [one, two] = [1, 2].map((threads) => {
    const { world } = stirred({ threads }, 24);
    run(world, 5);
    const hash = world.hash();
    world.dispose();
    return hash;
  });
  expect(two).toBe(one);
});

test("a snapshot goes on bit for bit, also after the grid was changed", () => {
  const { world, air } = stirred();
  run(world, 20);
  const snapshot = world.snapshot();
  run(world, 20);
  const hash = world.hash();
  air.resolution = 7;
  run(world, 2);
  world.restore(snapshot);
  run(world, 20);
  expect(world.hash()).toBe(hash);
});

test("a scene keeps the air as it is", () => {
  const { world, air } = stirred();
  run(world, 30);
  const copy = loadScene(JSON.parse(JSON.stringify(world.toScene())));
  for (const field of ["velocities", "densities", "temperatures"]) {
    expect([...copy.object("air")[field]].map((value) => value + 0)).toEqual([...air[field]].map((value) => value + 0));
  }
  for (const each of [world, copy]) run(each, 10);
  expect(copy.object("air").velocityAt([0, 0.6, 0])[1]).toBeCloseTo(air.velocityAt([0, 0.6, 0])[1], 2);
});

test("objects of different grids do not disturb each other", () => {
  const [alone, beside] = [false, true].map((hasOther) => {
    const { world, air } = stirred();
    if (hasOther) smoke(world, { name: "other", sources, resolution: 7, walls: walled("slip") });
    run(world, 15);
    return air.densities;
  });
  expect(beside).toEqual(alone);
});

test("assigning a setting keeps the air, and a new grid empties it", () => {
  const air = smoke(createWorld(), { densities: ([x]) => 2 + x });
  air.sources = sources;
  expect(air.densityAt([0.33, 1, 0])).toBeCloseTo(2.33, 5);
  expect(air.densityAt([1.1, 1, 0])).toBe(0);
  air.resolution = 4;
  expect([air.cells, air.densityAt([0, 1, 0])]).toEqual([[4, 4, 4], 0]);
});

test.each([
  [{ resolution: 8000 }, /^resolution: .*limit is 4500000/],
  [{ resolution: 2.5 }, /^resolution:/],
  [{ region: { min: [0, 0, 0], max: [1, 0, 1] } }, /^region:/],
  [{ viscosity: -1 }, /^viscosity:/],
  [{ tolerance: 0 }, /^tolerance:/],
  [{ walls: { minX: "closed" } }, /^walls\.minX:/],
  [{ walls: { minX: { velocity: [1, NaN, 0] } } }, /^walls\.minX\.velocity\[1\]:/],
  [{ walls: { ...walled("slip"), minX: { velocity: [1, 0, 0] } } }, /^walls: they blow/],
  [{ sources: [{ position: [0, 0, 0] }] }, /^sources\[0\]\.radius:/],
  [{ densities: [1, 2] }, /^densities: expected 1000 numbers/],
  [{ densities: () => -1 }, /^densities: .*negative/],
  [{ velocities: () => 1 }, /^velocities\(\):/],
])("%j is refused by name, added or assigned", (fields, message) => {
  const world = createWorld();
  const air = smoke(world, { name: "first", densities: () => 1 });
  const hash = world.hash();
  expect(() => smoke(world, fields)).toThrow(message);
  expect(() => Object.assign(air, fields)).toThrow(message);
  expect(world.hash()).toBe(hash);
});
