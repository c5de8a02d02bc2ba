import { describe, expect, it } from "vitest";
import {
  ALONG_X,
  add,
  body,
  box,
  capsule,
  compose,
  createRandom,
  distance,
  expectPatch,
  fixed,
  hullBox,
  leastSeparation,
  length,
  ORIGIN,
  range,
  rotate,
  run,
  sphere,
  stepManifolds,
  touch,
  turn,
  UP,
  worldOf,
} from "./support.js";

const SOLIDS = [
  ["box", box],
  ["hull", hullBox],
] as const;

describe("spheres and capsules", () => {
  it("meet on the line of their centres", () => {
    const found = touch({ shape: sphere(1), position: ORIGIN }, { shape: sphere(0.5), position: [0.84, 1.12, 0] });
    expectPatch(found, [0.6, 0.8, 0], [[0.57, 0.76, 0]], -0.1);
  });

  it("touch along the stretch that parallel capsules share", () => {
    const found = touch(
      { shape: capsule(0.2, 1), position: ORIGIN },
      { shape: capsule(0.2, 0.5), position: [0.39, 0.8, 0] },
    );
    expectPatch(
      found,
      [1, 0, 0],
      [0.3, 1].map((y) => [0.195, y, 0]),
      -0.01,
    );
  });

  it("touch at one point where capsules cross", () => {
    const crossing = { shape: capsule(0.2, 1), position: [0.3, 0.4, 0.41], rotation: ALONG_X };
    expectPatch(touch({ shape: capsule(0.2, 1), position: ORIGIN }, crossing), [0, 0, 1], [[0, 0.4, 0.205]], 0.01);
  });
});

it.each([sphere(0.4), capsule(0.4, 0.3), box(0.4), hullBox(0.4)])(
  "parts a $type from its twin the short way",
  (shape) => {
    const [manifold] = touch({ shape, position: [1, 2, 3] }, { shape, position: [1, 2, 3] });
    expect(length(manifold.normal)).toBeCloseTo(1, 6);
    expect(leastSeparation([manifold])).toBeCloseTo(-0.8, 5);
  },
);

describe.each(SOLIDS)("on a %s", (_, solid) => {
  const table = { shape: solid(1, 0.5, 1), position: [0, -0.5, 0] };

  it("a sphere meets a corner", () => {
    const found = touch(table, { shape: sphere(0.3), position: [1.1, 0.2, 1.2] });
    expectPatch(found, [1 / 3, 2 / 3, 2 / 3], [[1, 0, 1]], 0);
  });

  it("a capsule is clipped where it overhangs", () => {
    const found = touch(table, { shape: capsule(0.1, 0.5), position: [0.8, 0.1, 0], rotation: ALONG_X });
    expectPatch(
      found,
      UP,
      [0.3, 1].map((x) => [x, 0, 0]),
      0,
    );
  });

  it("a capsule lies along an edge", () => {
    const found = touch(table, { shape: capsule(0.1, 0.5), position: [0.8, 0.06, 1.08], rotation: ALONG_X });
    expectPatch(
      found,
      [0, 0.6, 0.8],
      [0.3, 1].map((x) => [x, 0, 1]),
      0,
    );
  });

  it("a cube on a corner stands on the square that they share", () => {
    const found = touch(table, { shape: solid(0.25), position: [0.9, 0.24, 0.9] });
    const corners = [0.65, 1].flatMap((x) => [0.65, 1].map((z) => [x, -0.005, z]));
    expectPatch(found, UP, corners, -0.01);
  });

  it("an equal one, barely twisted, stands on its four corners", () => {
    const [{ points }] = touch(table, { shape: solid(1, 0.5, 1), position: [0, 0.5, 0], rotation: turn(UP, 0.002) });
    expect(new Set(points.map(([x, , z]) => Math.sign(x) + 2 * Math.sign(z))).size).toBe(4);
    for (const [x, , z] of points) expect(Math.min(Math.abs(x), Math.abs(z))).toBeGreaterThan(0.99);
  });

  it("crossed edges meet at a point", () => {
    const lower = { shape: solid(0.5), position: ORIGIN, rotation: turn([1, 0, 0], Math.PI / 4) };
    const upper = {
      shape: solid(0.5),
      position: [0.1, Math.SQRT2 - 0.002, 0.2],
      rotation: turn([0, 0, 1], Math.PI / 4),
    };
    expectPatch(touch(lower, upper), UP, [[0.1, Math.SQRT1_2 - 0.001, 0]], -0.002);
  });
});

describe("precision", () => {
  const SMALL = [sphere(0.015), capsule(0.015, 0.01), box(0.015), hullBox(0.015)];

  it.each(SMALL)("a 3 cm $type on a turned 2 km cube, 100 km out, is right to 0.1 mm", (shape) => {
    const random = createRandom(5);
    for (const _ of range(8)) {
      const rotation = random.rotation();
      const center = [6e4, -5e4, 7e4];
      const gap = random.between(-0.002, 0.01);
      const place = rotate(rotation, [random.between(-900, 900), 1000.015 + gap, random.between(-900, 900)]);
      const item = { shape, position: add(center, place), rotation: compose(rotation, ALONG_X) };
      const found = touch({ shape: box(1000), position: center, rotation }, item);
      expect(distance(found[0].normal, rotate(rotation, UP))).toBeLessThan(1e-5);
      expect(found[0].points).toHaveLength({ sphere: 1, capsule: 2 }[shape.type] ?? 4);
      for (const separation of found[0].separations) expect(Math.abs(separation - gap)).toBeLessThan(1e-4);
    }
  });
});

describe("from step to step", () => {
  const floor = fixed(box(5, 0.5, 5), [0, -0.5, 0], {}, { friction: 0 });

  it.each(SOLIDS)("a sliding %s keeps its features", (_, solid) => {
    const world = worldOf([floor, body(solid(0.5), [0, 0.5, 0], { velocity: [2, 0, 1], angularVelocity: UP })]);
    const [{ features }] = stepManifolds(world)[1];
    expect(new Set(features).size).toBe(4);
    for (const _ of range(30)) expect(stepManifolds(world)[1][0].features).toEqual(features);
  });

  it("a column feels nothing when its loads come from another narrow phase", () => {
    const cubes = range(6).map((i) => body(box(0.5), [0.01 * i, 0.5 + i, 0]));
    const world = worldOf([floor, ...cubes], { narrowPhase: "gjk" });
    run(world, 480);
    world.configure({ narrowPhase: "hybrid" });
    run(world, 5, () => expect(length(world.bodies[6].velocity)).toBeLessThan(1e-3));
  });

  it("a trigger is entered by a tenth of a millimetre, and not missed by one", () => {
    for (const shape of [sphere(0.5), capsule(0.5, 0.2), box(0.5), hullBox(0.5)]) {
      const world = worldOf([fixed(hullBox(1), ORIGIN, {}, { trigger: true }), body(shape, [1.5001, 0, 0])], {
        gravity: ORIGIN,
      });
      let entries = 0;
      world.on("triggerEnter", () => entries++);
      run(world, 2);
      expect(entries).toBe(0);
      world.bodies[1].velocity = [-0.012, 0, 0];
      run(world, 2);
      expect(entries).toBe(1);
    }
  });
});
