import { createWorld, loadScene } from "trunnion";
import { describe, expect, test } from "vitest";
import { testMovingThings } from "./moving-things.js";
import { DT, distance, run, stage, turn } from "./scenes.js";

const OCTAGON = [0, 1].flatMap((y) =>
  [0, 1, 2, 3, 4, 5, 6, 7].map((i) => [Math.cos(i * 0.7854), y, Math.sin(i * 0.7854)]),
);
const KINDS = [
  ["a capsule among boxes", {}],
  ["a capsule among meshes", { mesh: true }],
  ["a box among meshes", { mesh: true, shape: "box" }],
  ["a hull among boxes", { shape: "hull", points: OCTAGON }],
];

describe.each(KINDS)("%s", (_, kind) => {
  test("slides along a wall at the speed along it, an offset away", () => {
    const { world, hero, block } = stage(kind);
    block([0.5, 2, 20], [1.5, 2, 0]);
    hero.move([2, 0, 1]);
    run(world, 1);
    expect(distance(hero.position, [0.69, 0.01, 1])).toBeLessThan(1e-3);
    expect(distance(hero.velocity, [0, 0, 1])).toBeLessThan(1e-3);
  });

  test.each([
    [0.35, 0.34, 0.3, 0],
    [0.35, 0.35, 6, 1],
    [0.35, 0.36, 0.5, 0],
    [0.35, 0.36, 9, 1],
    [0.6, 0.6, 2, 0],
    [0.05, 0.05, 2, 0],
    [0.05, 0.07, 2, 0],
    [0, 0.03, 2, 0],
  ])("with a step height of %f meets a step of %f at %f m/s", (stepHeight, height, speed, across) => {
    const { world, hero, block } = stage({ ...kind, stepHeight });
    block([10, height / 2, 30], [10.4, height / 2, 0]);
    hero.move([speed, 0, across * speed]);
    run(world, Math.max(0.6 / speed, 0.5), () => expect(hero.grounded).toBe(true));
    expect(hero.position[1]).toBeCloseTo(0.01 + (height <= stepHeight ? height : 0), 3);
  });

  test("goes up stairs at full speed, rests on an edge, and comes down on the ground", () => {
    const { world, hero, block } = stage(kind);
    for (let i = 0; i < 8; i++) block([3, 0.1, 2], [3.5 + 0.22 * i, 0.1 + 0.2 * i, 0]);
    hero.move([2, 0, 0]);
    run(world, 0.6);
    hero.move([0, 0, 0]);
    const resting = hero.position;
    run(world, 0.2);
    expect(distance(hero.position, resting)).toBeLessThan(1e-3);
    hero.move([2, 0, 0]);
    run(world, 0.9);
    expect(distance(hero.position, [3, 1.61, 0])).toBeLessThan(0.02);
    hero.move([-3, 0, 0]);
    run(world, 1, () => expect(hero.grounded).toBe(true));
    expect(distance(hero.position, [0, 0.01, 0])).toBeLessThan(0.05);
  });

  test("holds still on a walkable slope, crosses it straight, and runs down it on the ground", () => {
    const { world, hero, ramp } = stage(kind);
    ramp(0.78);
    hero.move([3, 0, 0]);
    run(world, 1.5);
    hero.move([0, 0, 0]);
    const resting = hero.position;
    expect(resting[0]).toBeCloseTo(4.5, 3);
    run(world, 0.3);
    expect(distance(hero.position, resting)).toBeLessThan(1e-6);
    hero.move([0, 0, 2]);
    run(world, 0.5);
    expect(distance(hero.position, [resting[0], resting[1], 1])).toBeLessThan(1e-3);
    hero.move([-9, 0, 0]);
    run(world, 0.5, () => expect(hero.grounded).toBe(true));
    expect(hero.position[1]).toBeCloseTo(0.01, 3);
  });

  test("cannot walk up a steeper slope, and slides down it at g sin θ", () => {
    const { world, hero, ramp } = stage(kind);
    ramp(0.83);
    hero.move([4, 0, 1]);
    run(world, 1, () => expect(hero.position[1]).toBeLessThan(0.02));
    expect(hero.position[2]).toBeCloseTo(1, 2);
    hero.position = [6, 5 * Math.tan(0.83) + 0.35, 0];
    run(world, 0.4);
    const before = hero.airVelocity;
    run(world, 0.5, () => expect(hero.grounded).toBe(false));
    expect(distance(hero.airVelocity, before) / 0.5).toBeCloseTo(9.81 * Math.sin(0.83), 2);
  });

  test.each([0.2, 0.8, 1.3])("comes to rest in a corner of half angle %f, and walks out", (angle) => {
    const { world, hero, block } = stage(kind);
    for (const side of [-1, 1]) {
      const position = [3 + 0.1 * Math.sin(angle), 2, 0.1 * side * Math.cos(angle)];
      block([6, 2, 0.1], position, { rotation: turn([0, 1, 0], side * angle) });
    }
    hero.move([5, 0, 0.3]);
    run(world, 1);
    const resting = hero.position;
    run(world, 0.2, () => expect(distance(hero.position, resting)).toBeLessThan(1e-3));
    hero.move([-2, 0, 0]);
    run(world, 0.5);
    expect(resting[0] - hero.position[0]).toBeCloseTo(1, 3);
  });

  test("stands in a groove of steep sides, and walks along it", () => {
    const { world, hero, ramp } = stage({ ...kind, floor: false, position: [0.2, 1.5, 0] });
    ramp(1.1, [0, 0, 0]);
    ramp(-1, [0, 0, 0]);
    run(world, 1);
    hero.move([0.5, 0, 2]);
    run(world, 0.5, () => expect(hero.grounded).toBe(true));
    expect(hero.position[2]).toBeCloseTo(1, 2);
  });

  test("crosses the seams of a tiled floor and wall without a check", () => {
    const { world, hero, block } = stage({ ...kind, floor: false });
    for (let i = 0; i < 6; i++) {
      block([0.25, 0.25, 2], [0.5 * i, -0.25, 0]);
      block([0.25, 1, 0.25], [0.5 * i, 1, 0.56]);
    }
    hero.move([2, 0, 1]);
    run(world, 1.2, () => expect(distance(hero.velocity, [2, 0, 0])).toBeLessThan(0.01));
  });

  test("stops under a ceiling that comes down to the floor", () => {
    const { world, hero, block } = stage(kind);
    block([6, 0.1, 3], [3, 1.9, 0], { rotation: turn([0, 0, 1], -0.2) });
    hero.move([4, 0, 0.5]);
    run(world, 1.5, () => expect(hero.position[1]).toBeCloseTo(0.01, 3));
    expect(distance(hero.velocity, [0, 0, 0.5])).toBeLessThan(0.05);
  });

  test.each([
    ["the floor", [0, -0.5, 0]],
    ["a wall", [4.1, 0, 0]],
    ["the middle of two blocks", [6, 0, 0]],
  ])("frees itself from %s, and is not thrown", (_, position) => {
    const { world, hero, block } = stage({ ...kind, position });
    block([1, 2, 1.5], [5, 2, 0]);
    block([1, 2, 1.5], [7, 2, 0]);
    run(world, 1);
    const [x, y, z] = hero.position;
    expect(y).toBeCloseTo(0.01, 3);
    expect(x < 3.7 || Math.abs(z) > 1.8).toBe(true);
    expect(distance(hero.position, position)).toBeLessThan(2.5);
  });
});

describe("on foot", () => {
  test("jumps to v²/2g, only from the ground, and bumps its head", () => {
    const { world, hero, block } = stage();
    expect(hero.jump(4)).toBe(true);
    let top = 0;
    run(world, 0.5, () => (top = Math.max(top, hero.position[1])));
    expect(hero.jump(4)).toBe(false);
    expect(top - 0.01).toBeCloseTo(16 / 2 / 9.81, 2);
    run(world, 0.5);
    const ceiling = block([2, 0.1, 2], [0, 2.2, 0]);
    const hit = [];
    world.on("characterHit", ({ character, body, normal }) => hit.push([character, body, Math.round(normal[1])]));
    hero.jump(8);
    run(world, 0.35, () => expect(hero.position[1]).toBeLessThan(0.2902));
    expect(hero.grounded).toBe(true);
    expect(hit.map(([, , up]) => up)).toEqual([-1, 1]);
    expect(hit[0][0] === hero && hit[0][1] === ceiling).toBe(true);
  });

  test("crouches, and stands only where there is room", () => {
    const { world, hero, block } = stage();
    block([1, 0.1, 2], [2, 1.3, 0]);
    hero.move([2, 0, 0]);
    run(world, 0.6);
    expect(hero.position[0]).toBeCloseTo(0.69, 3);
    expect(hero.resize(1)).toBe(true);
    run(world, 0.6);
    expect([hero.resize(1.8), hero.height, hero.resize(1.15)]).toEqual([false, 1, true]);
    run(world, 1);
    expect([hero.resize(1.8), hero.height]).toEqual([true, 1.8]);
  });

  test("falls from a ledge, and at any speed onto a sheet", () => {
    const { world, hero, block } = stage({ mesh: true, position: [0, 2, 0] });
    block([1, 1, 1], [0, 1, 0]);
    hero.move([3, 0, 0]);
    run(world, 0.6);
    expect(hero.grounded).toBe(false);
    hero.airVelocity = [0, -400, 0];
    run(world, 2 * DT);
    expect(hero.position[1]).toBeCloseTo(0.01, 3);
  });

  test("steps over a pipe and a rail, and not onto a skirting board", () => {
    const { world, hero, block } = stage();
    const shape = { type: "cylinder", radius: 0.15, halfHeight: 2 };
    block([], [1, 0.15, 0], { rotation: turn([1, 0, 0], Math.PI / 2), colliders: [{ shape }] });
    block([0.01, 0.15, 2], [2.5, 0.15, 0]);
    block([0.12, 0.15, 2], [4.1, 0.15, 0]);
    block([0.1, 2, 2], [4.1, 2, 0]);
    hero.move([2, 0, 0]);
    run(world, 2.2);
    expect(distance(hero.position, [3.67, 0.01, 0])).toBeLessThan(1e-3);
  });

  test.each([[[0, 0, 1]], [[0, -1, 0]], [[0.6, 0, -0.8]]])("climbs a step with %j for up", (up) => {
    const { world, hero, block } = stage({ up, floor: false, config: { gravity: up.map((x) => -9.81 * x) } });
    const { rotation } = hero.body;
    const [ahead] = [[1, 0, 0]].map(([x]) => {
      const [i, j, k, w] = rotation;
      return [x - 2 * (j * j + k * k), 2 * (i * j + k * w), 2 * (i * k - j * w)];
    });
    const at = (along, height) => up.map((x, k) => x * height + ahead[k] * along);
    block([9, 0.5, 9], at(0, -0.5), { rotation });
    block([2, 0.15, 2], at(3, 0.15), { rotation });
    hero.move(at(2, 0));
    run(world, 1);
    expect(distance(hero.position, at(2, 0.31))).toBeLessThan(1e-3);
  });

  test("comes up from under a heightfield, and crosses it on the ground at its own speed", () => {
    const { world, hero } = stage({ floor: false, position: [-6, 0, -5] });
    const heights = Array.from({ length: 1600 }, (_, i) => 2.2 + 0.5 * Math.sin((i % 40) / 2) * Math.cos(i / 120));
    const shape = { type: "heightfield", rows: 40, columns: 40, heights, cellSize: [0.5, 0.5] };
    world.addBody({ type: "static", colliders: [{ shape }] });
    run(world, 0.5);
    const [x, y, z] = hero.position;
    expect(y).toBeGreaterThan(1.7);
    hero.move([4, 0, 3]);
    run(world, 2, () => expect(hero.grounded).toBe(true));
    expect(Math.hypot(hero.position[0] - x - 8, hero.position[2] - z - 6)).toBeLessThan(1e-6);
  });

  test("never enters, nor is caught by, a jumble of blocks", () => {
    let seed = 7;
    const random = () => {
      seed = (seed * 16807) % 2147483647;
      return seed / 2147483647 - 0.5;
    };
    for (const mesh of [false, true]) {
      const { world, hero, block } = stage({ mesh, position: [0, 3, 0] });
      for (let i = 0; i < 40; i++) {
        const half = [0, 0, 0].map(() => 0.5 + 0.8 * random());
        block(half, [9 * random(), random(), 9 * random()], { rotation: [random(), random(), random(), random()] });
      }
      let aloft = 0;
      for (let leg = 0; leg < 40; leg++) {
        const [x, , z] = hero.position;
        hero.move([12 * random() - x, 0, 12 * random() - z]);
        if (leg % 3 === 0) hero.jump(4);
        run(world, 0.4, () => {
          const [x, y, z] = hero.position;
          const probe = { shape: { type: "capsule", radius: 0.305, halfHeight: 0.6 }, position: [x, y + 0.9, z] };
          expect(world.overlap({ ...probe, exclude: [hero.body] }).length).toBe(0);
          aloft = hero.grounded ? 0 : aloft + DT;
          expect(aloft).toBeLessThan(2);
        });
      }
    }
  });
});

describe("among moving things", () => testMovingThings("soft-step"));

describe("as an object", () => {
  test("goes on alike from a scene written in mid-jump", () => {
    const { world, hero } = stage({ shape: "hull", points: OCTAGON, walk: [1, 0, 0], heading: 0.4 });
    hero.jump(4);
    run(world, 0.2);
    const copy = loadScene(JSON.parse(JSON.stringify(world.toScene())));
    for (const each of [world, copy]) run(each, 0.4);
    expect(distance(copy.object("hero").position, hero.position)).toBeLessThan(1e-9);
  });

  test("changes shape, and goes with its body", () => {
    const { world, hero } = stage();
    hero.points = OCTAGON;
    hero.radius = 0.5;
    expect(hero.shape).toBe("hull");
    hero.shape = "cylinder";
    run(world, 0.1);
    expect(world.raycast({ origin: [-2, 1.7, 0], direction: [1, 0, 0] }).distance).toBeCloseTo(1.5, 6);
    world.removeBody(hero.body);
    expect(hero.removed).toBe(true);
  });

  test("refuses bad input by name", () => {
    const world = createWorld();
    const add = (fields) => () => world.addObject({ type: "character", ...fields });
    expect(add({ height: 0.5 })).toThrow(/height.*twice its radius/);
    expect(add({ shape: "hull" })).toThrow(/points/);
    expect(add({ shape: "hull", points: OCTAGON.slice(0, 8) })).toThrow(/points/);
    expect(add({ maxSlope: 45 })).toThrow(/maxSlope/);
    expect(world.bodies).toHaveLength(0);
    const hero = add({})();
    expect(() => hero.move([NaN, 0, 0])).toThrow(/velocity/);
    expect(() => hero.jump(-1)).toThrow(/speed/);
    expect(() => hero.resize(0.1)).toThrow(/height/);
  });
});
