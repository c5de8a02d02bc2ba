import { NARROW_PHASE, STATE } from "@trunnion/core";
import { createWorld } from "trunnion";
import { expect, it } from "vitest";
import {
  createRandom,
  fixed,
  gridMesh,
  leastSeparation,
  length,
  randomShapes,
  range,
  times,
  touch,
} from "./support.js";

const CASES = Number(process.env.CASES ?? 90);

const hills = (x, z) => 0.6 * Math.sin(1.3 * x) * Math.cos(0.9 * z);

/** When a shape that goes along a path first hits an obstacle, by one narrow phase. */
function impactOf(narrowPhase, obstacle, shape, path) {
  const world = createWorld({ narrowPhase });
  world.addBody(obstacle);
  const body = world.addBody({ position: path.from, rotation: path.before, colliders: [{ shape }] });
  const { count, columns } = world.service(STATE).bodies;
  const row = count - 1;
  const center = [...columns.center.subarray(3 * row, 3 * row + 3)];
  columns.previousCenter.set(center, 3 * row);
  columns.previousRotation.set(body.rotation, 4 * row);
  columns.center.set(
    center.map((x, k) => x + path.travel[k]),
    3 * row,
  );
  columns.rotation.set(path.after, 4 * row);
  return world.service(NARROW_PHASE).timeOfImpact(1, 0, 0.005, 1);
}

/** `place` gives an obstacle and a start. */
function expectSameImpacts(kind, count, place) {
  const random = createRandom(3);
  const impacts = range(count).map((i) => {
    const [obstacle, from] = place(random, i);
    const before = random.rotation();
    const turned = before.map((part) => part + random.between(-0.2, 0.2));
    const travel = times(random.direction(), random.between(0.1, 0.8));
    const path = { from, travel, before, after: times(turned, 1 / Math.hypot(...turned)) };
    const shape = randomShapes[kind](random);
    const impact = impactOf("gjk", obstacle, shape, path);
    const own = impactOf("hybrid", obstacle, shape, path);
    expect(own <= 1, `case ${i}`).toBe(impact <= 1);
    // One that starts in touch is stopped anywhere in a range of depths.
    if (impact <= 1 && Math.abs(own - impact) * length(travel) > 2e-3) {
      const placed = { shape: obstacle.colliders[0].shape, position: obstacle.position, rotation: obstacle.rotation };
      expect(leastSeparation(touch(placed, { shape, position: from, rotation: before }, "gjk"))).toBeLessThan(0.006);
      expect(Math.abs(own - impact) * length(travel)).toBeLessThan(0.03);
    }
    return impact;
  });
  expect(impacts.filter((time) => time <= 1).length).toBeGreaterThan(count / 12);
  expect(impacts.filter((time) => time > 1).length).toBeGreaterThan(count / 12);
}

it.each(Object.keys(randomShapes))("a %s that skims hills is stopped where gjk stops it", (kind) => {
  const ground = fixed(gridMesh(12, 0.5, hills), [0, 0, 0]);
  expectSameImpacts(kind, CASES, (random) => {
    const [x, z] = [random.between(-2, 2), random.between(-2, 2)];
    return [ground, [x, hills(x, z) + random.between(0.4, 0.9), z]];
  });
});

it.each(Object.keys(randomShapes))("a %s that grazes a convex shape is stopped where gjk stops it", (kind) => {
  const obstacles = [...Object.values(randomShapes), () => ({ type: "plane" })];
  expectSameImpacts(kind, CASES, (random, i) => [
    fixed(obstacles[i % obstacles.length](random), [0, 0, 0], { rotation: random.rotation() }),
    times(random.direction(), random.between(0.6, 1)),
  ]);
});
