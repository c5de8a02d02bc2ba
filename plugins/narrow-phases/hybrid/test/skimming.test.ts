import { NARROW_PHASE, STATE } from "@trunnion/core";
import { createWorld } from "trunnion";
import { expect, it } from "vitest";
import { createRandom, gridMesh, randomShapes, range, times } from "./support.js";

const hills = (x, z) => 0.6 * Math.sin(1.3 * x) * Math.cos(0.9 * z);

/** When a shape that goes along a path first hits the hills, by one narrow phase. */
function impactOf(narrowPhase, shape, path) {
  const world = createWorld({ narrowPhase });
  world.addBody({ type: "static", colliders: [{ shape: gridMesh(12, 0.5, hills) }] });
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

it.each(Object.keys(randomShapes))("a %s that skims hills is let pass only where gjk lets it", (kind) => {
  const random = createRandom(3);
  const impacts = range(120).map(() => {
    const [x, z] = [random.between(-2, 2), random.between(-2, 2)];
    const before = random.rotation();
    const turned = before.map((part) => part + random.between(-0.2, 0.2));
    const path = {
      from: [x, hills(x, z) + random.between(0.4, 0.9), z],
      travel: times(random.direction(), random.between(0.1, 0.8)),
      before,
      after: times(turned, 1 / Math.hypot(...turned)),
    };
    const shape = randomShapes[kind](random);
    const impact = impactOf("gjk", shape, path);
    expect(impactOf("hybrid", shape, path)).toBe(impact);
    return impact;
  });
  expect(impacts.filter((time) => time <= 1).length).toBeGreaterThan(10);
  expect(impacts.filter((time) => time > 1).length).toBeGreaterThan(10);
});
