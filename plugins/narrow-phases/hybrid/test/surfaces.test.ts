import { describe, expect, it } from "vitest";
import {
  ALONG_X,
  body,
  box,
  capsule,
  createRandom,
  cylinder,
  distance,
  fixed,
  gridMesh,
  hullBox,
  leastSeparation,
  length,
  ORIGIN,
  randomShapes,
  range,
  run,
  sphere,
  stepManifolds,
  touch,
  UP,
  worldOf,
} from "./support.js";

const SHAPES = [sphere(0.25), capsule(0.25, 0.4), box(0.25), hullBox(0.25), cylinder(0.25, 0.4)];
const CASES = Number(process.env.CASES ?? 60);

const hills = (x: number, z: number): number => 0.5 * Math.sin(0.9 * x) * Math.cos(0.7 * z);

function heightfield(cells: number, size: number, height: (x: number, z: number) => number) {
  const heights = gridMesh(cells, size, height).vertices.filter((_, i) => i % 3 === 1);
  return { type: "heightfield", rows: cells + 1, columns: cells + 1, heights, cellSize: [size, size] };
}

describe.each([
  ["mesh", gridMesh],
  ["heightfield", heightfield],
])("on a %s", (_, surface) => {
  it.each(SHAPES)("a $type slides over inner edges without feeling them", (shape) => {
    for (const velocity of [
      [4, 0, 0],
      [3, 0, 3],
      [3.8, 0, 1.1],
    ]) {
      const slider = body(shape, [-3, 0.25, -3], { velocity, rotation: ALONG_X }, { friction: 0 });
      const world = worldOf([
        fixed(
          surface(24, 0.4, () => 0),
          ORIGIN,
        ),
        slider,
      ]);
      run(world, 20);
      run(world, 70, () => expect(distance(world.bodies[1].velocity, velocity)).toBeLessThan(1e-4));
    }
  });

  it.each(Object.keys(randomShapes))("a %s that has fallen on hills is as deep as gjk finds it", (kind) => {
    const random = createRandom(2);
    const side = Math.ceil(Math.sqrt(CASES));
    const ground = fixed(surface(4 * side + 8, 0.5, hills), ORIGIN);
    const apart = { group: 2, mask: 1 };
    const shapes = range(CASES).map(() => randomShapes[kind](random));
    const falling = shapes.map((shape, i) => {
      const [x, z] = [2 * (i % side) - side, 2 * Math.floor(i / side) - side];
      return body(shape, [x, hills(x, z) + 0.9, z], { rotation: random.rotation() }, apart);
    });
    const world = worldOf([ground, ...falling], { narrowPhase: { use: "hybrid", recycle: false } });
    for (const steps of [30, 15, 40]) {
      run(world, steps);
      const posed = shapes.map((shape, i) => {
        const { position, rotation } = world.bodies[i + 1];
        return body(shape, position, { rotation }, apart);
      });
      const expected = stepManifolds(worldOf([ground, ...posed], { narrowPhase: "gjk" })).map(leastSeparation);
      for (const [i, least] of stepManifolds(world).map(leastSeparation).entries()) {
        expect(Math.abs(Math.min(least, 0.002) - Math.min(expected[i], 0.002)), `case ${i}`).toBeLessThan(2e-3);
      }
    }
  });

  it.each(SHAPES)("a $type in a groove has a patch on each side, and rests", (shape) => {
    const groove = fixed(
      surface(4, 1, (_, z) => 0.5 * Math.abs(z)),
      ORIGIN,
    );
    const world = worldOf([groove, body(shape, [0.1, 0.4, 0], { rotation: ALONG_X })]);
    run(world, 120);
    const sides = stepManifolds(world)[1].map(({ normal }) => normal[2]);
    expect(sides.sort((a, b) => a - b).map((z) => z.toFixed(4))).toEqual(["-0.4472", "0.4472"]);
    expect(length(world.bodies[1].velocity)).toBeLessThan(1e-3);
  });

  it.each(SHAPES.slice(1))("a $type balances across a ridge", (shape) => {
    const ridge = { shape: surface(4, 1, (x) => -0.5 * Math.abs(x)), position: ORIGIN };
    const found = touch(ridge, { shape, position: [0.05, 0.249, 0.1], rotation: ALONG_X });
    expect(found).toHaveLength(1);
    expect(distance(found[0].normal, UP)).toBeLessThan(1e-4);
    expect(leastSeparation(found)).toBeCloseTo(-0.001, 5);
    for (const [x] of found[0].points) expect(Math.abs(x)).toBeLessThan(0.05);
  });
});

it.each(["box", "cylinder", "cone"])("a %s among steep ridges is given no overlap that it does not have", (kind) => {
  const random = createRandom(4);
  const ground = fixed(
    gridMesh(40, 0.25, (x, z) => 0.15 * Math.sin(37 * x * z + 5 * x)),
    ORIGIN,
  );
  const falling = range(49).map((i) => {
    const start = [(i % 7) - 3, 1, Math.floor(i / 7) - 3];
    return body(randomShapes[kind](random), start, { rotation: random.rotation() }, { group: 2, mask: 1 });
  });
  const world = worldOf([ground, ...falling]);
  run(world, 60);
  for (const _ of range(4)) {
    run(world, 10);
    const posed = falling.map((start, i) => {
      const { position, rotation } = world.bodies[i + 1];
      return { ...start, position, rotation };
    });
    const [exact, found] = ["gjk", "hybrid"].map((narrowPhase) =>
      stepManifolds(worldOf([ground, ...posed], { narrowPhase })).map(leastSeparation),
    );
    for (const [i, least] of found.entries()) expect(least).toBeGreaterThan(Math.min(exact[i], 0) - 0.015);
  }
});

it.each(SHAPES)("a mesh bears a $type on its back as on its front", (shape) => {
  const found = touch(
    { shape: gridMesh(4, 0.3, () => 0), position: ORIGIN },
    { shape, position: [0.1, -0.245, 0], rotation: ALONG_X },
  );
  expect(distance(found[0].normal, [0, -1, 0])).toBeLessThan(1e-6);
  expect(leastSeparation(found)).toBeCloseTo(-0.005, 5);
});

it.each([sphere(0.015), box(0.015)])("a 3 cm $type on the seam of two 2 km triangles is right to 0.01 mm", (shape) => {
  const ground = { shape: gridMesh(1, 2000, () => 0), position: [1e5, 3, 1e5] };
  const found = touch(ground, { shape, position: [1e5 + 310.3, 3.0149, 1e5 - 310.3] });
  expect(found).toHaveLength(1);
  expect(distance(found[0].normal, UP)).toBeLessThan(1e-6);
  expect(Math.abs(leastSeparation(found) + 1e-4)).toBeLessThan(1e-5);
});

it("a box takes the friction of the triangles that it slides over", () => {
  const ground = gridMesh(4, 2, () => 0);
  const triangleMaterials = range(32).map((triangle) => Number((triangle >> 1) % 4 >= 2));
  const materials = [{ friction: 0 }, { friction: 0.08 }];
  const world = worldOf([
    fixed({ ...ground, materials, triangleMaterials }, ORIGIN),
    body(box(0.25), [-1, 0.25, 0.5], { velocity: [3, 0, 0] }),
  ]);
  const seen = range(45).map(() =>
    stepManifolds(world)[1]
      .map(({ friction }) => friction.toFixed(2))
      .sort()
      .join(),
  );
  expect([...new Set(seen)]).toEqual(["0.00", "0.00,0.20", "0.20"]);
});
