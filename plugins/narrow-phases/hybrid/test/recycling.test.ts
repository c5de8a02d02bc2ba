// Recycled contacts against exact ones.
import { MEMORY, SPECULATIVE_DISTANCE } from "@trunnion/core";
import { describe, expect, it } from "vitest";
import {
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
  randomShapes,
  range,
  rotate,
  run,
  sphere,
  stepManifolds,
  turn,
  worldOf,
} from "./support.js";

const Z = [0, 0, 1];
const EXACT = { narrowPhase: { use: "hybrid", recycle: false } };
const floor = fixed(box(10, 0.5, 10), [0, -0.5, 0]);

/** The greatest distance between the last body with recycling and without, and how far it went. */
function compare(bodies, steps: number) {
  const worlds = [worldOf(bodies), worldOf(bodies, EXACT)];
  let apart = 0;
  for (const _ of range(steps)) {
    for (const world of worlds) world.step();
    apart = Math.max(apart, distance(worlds[0].bodies.at(-1).position, worlds[1].bodies.at(-1).position));
  }
  return { apart, travel: distance(worlds[1].bodies.at(-1).position, bodies.at(-1).position), worlds };
}

describe("recycling changes nothing for", () => {
  const slope = turn(Z, -0.005);
  const grounds = { box: box(10, 0.5, 10), hull: hullBox(10, 0.5, 10), mesh: gridMesh(10, 1, () => 0.5) };
  const rollers = [sphere(0.25), capsule(0.25, 0.3), cylinder(0.25, 0.3)];

  it.each(Object.keys(grounds).flatMap((ground) => rollers.map((shape) => [shape.type, ground, shape])))(
    "a %s that starts to roll down a barely sloping %s",
    (_, ground, shape) => {
      const roller = body(shape, rotate(slope, [0, 0.75, 0]), { rotation: turn([1, 0, 0], Math.PI / 2) });
      const { apart, travel } = compare([fixed(grounds[ground], [0, 0, 0], { rotation: slope }), roller], 180);
      expect(travel).toBeGreaterThan(0.13);
      expect(apart).toBeLessThan(0.01 * travel);
    },
  );

  it.each([0.5, 0.01])("a cube of half-size %d that tips slowly off its edge", (half) => {
    const lean = turn(Z, Math.PI / 4 - 0.01);
    const cube = body(box(half), rotate(lean, [half, half, 0]), { rotation: lean }, { friction: 1 });
    const { apart, travel } = compare([floor, cube], half > 0.1 ? 90 : 12);
    expect(travel).toBeGreaterThan(0.2 * half);
    expect(apart).toBeLessThan(0.002 * half);
  });

  it("where a leaning column comes to rest", () => {
    // On the way it sways by 6 cm, in a way that depends on the order of the points.
    const { worlds } = compare([floor, ...range(10).map((i) => body(box(0.5), [0.04 * i, 0.5 + i, 0]))], 900);
    expect(distance(worlds[0].bodies.at(-1).position, worlds[1].bodies.at(-1).position)).toBeLessThan(2e-4);
  });

  it("a box that slides to a stop with its centre 2 mm past a ledge", () => {
    const ledge = fixed(box(1, 0.5, 1), [-1, -0.5, 0]);
    const { worlds } = compare([ledge, body(box(0.5, 0.1, 0.5), [-0.002, 0.1, 0], { velocity: [0.2, 0, 0] })], 180);
    for (const world of worlds) expect(world.bodies[1].position[1]).toBeLessThan(-0.5);
  });
});

it.each(Object.keys(randomShapes))(
  "a %s that creeps up on a hull has points as soon as it is within the margin",
  (kind) => {
    const random = createRandom(8);
    const drifting = { rotation: random.rotation(), velocity: [0, -0.1, 0], angularVelocity: [0.05, 0, 0.1] };
    const bodies = [fixed(hullBox(1), [0, -1, 0]), body(randomShapes[kind](random), [0, 0.7, 0], drifting)];
    const [recycled, exact] = [{}, EXACT].map((config) => worldOf(bodies, { ...config, gravity: [0, 0, 0] }));
    let gap = Infinity;
    for (let step = 0; step < 600 && gap > SPECULATIVE_DISTANCE / 4; step++) {
      gap = leastSeparation(stepManifolds(exact)[1]);
      expect(Math.min(leastSeparation(stepManifolds(recycled)[1]), 1)).toBeCloseTo(Math.min(gap, 1), 4);
    }
    expect(gap).toBeLessThan(SPECULATIVE_DISTANCE / 4);
  },
);

describe("a pile on a mesh", () => {
  function pile() {
    const random = createRandom(3);
    const kinds = Object.values(randomShapes);
    const falling = range(40).map((i) =>
      body(kinds[i % kinds.length](random), [(i % 3) - 1, 1 + 0.4 * i, (i % 2) - 0.5], { rotation: random.rotation() }),
    );
    return worldOf([
      fixed(
        gridMesh(16, 0.7, (x, z) => 0.1 * (x * x + z * z)),
        [0, 0, 0],
      ),
      ...falling,
    ]);
  }

  it("has the same future after a snapshot, though no shape is copied yet", () => {
    const world = pile();
    run(world, 120);
    const other = worldOf([]);
    other.restore(world.snapshot());
    for (const each of [world, other]) run(each, 60);
    expect(other.hash()).toBe(world.hash());
  });

  it("is the same when every table moves at every chance", () => {
    const [calm, restless] = [pile(), pile()];
    for (const each of [calm, restless]) run(each, 45);
    restless.restore(restless.snapshot());
    restless.service(MEMORY).restless = true;
    for (const each of [calm, restless]) run(each, 2);
    expect(restless.hash()).toBe(calm.hash());
  });
});

it("keeps memory flat while shapes come and go", () => {
  const random = createRandom(4);
  const world = worldOf([floor]);
  const churn = (count: number): number => {
    for (const _ of range(count)) {
      const hull = world.addBody(body(randomShapes.hull(random), [0, 0, 0]));
      expect(stepManifolds(world)[1]).toHaveLength(1);
      world.removeBody(hull);
    }
    return world.service(MEMORY).size;
  };
  expect(churn(100)).toBe(churn(400));
});
