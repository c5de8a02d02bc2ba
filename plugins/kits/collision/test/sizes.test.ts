// Rays in a world of many distinct shapes, against the test of each shape by itself.
import { Hit, Probe } from "@trunnion/core";
import { raycast, shapeTypes } from "@trunnion/shapes";
import { createWorld } from "trunnion";
import { expect, test } from "vitest";

const COUNT = 600;
const DIRECTION = [0, -0.8, 0.6];

function shapeOf(i: number) {
  const [radius, halfHeight] = [0.3 + i / 5000, 0.5 - i / 7000];
  return [
    { type: "box", halfExtents: [radius, halfHeight, 0.25] },
    { type: "sphere", radius },
    { type: "capsule", radius, halfHeight },
    { type: "cylinder", radius, halfHeight },
    { type: "cone", radius, halfHeight },
    {
      type: "hull",
      points: [0, 1, 2, 3, 4, 5].map((k) => [0, 1, 2].map((axis) => (axis === k >> 1 ? radius - (k & 1) : 0))),
    },
    { type: "mesh", vertices: [-1, radius, -1, 0, 0, 1, 1, 0, -1], indices: [0, 1, 2] },
  ][i % 7];
}

function alone(description, x: number, origin: number[]) {
  const shape = shapeTypes.prepare(shapeTypes.parse(description, ""), [1, 1, 1], "");
  const [ray, hit] = [new Probe(), new Hit()];
  ray.origin.set(origin);
  ray.direction.set(DIRECTION);
  expect(raycast(shape, Float64Array.of(x, 0, 0, 0, 0, 0, 1), 0, ray, Infinity, hit)).toBe(true);
  return { distance: hit.distance, normal: [...hit.normal] };
}

test("rays hit each of many shapes as they do that shape alone, also once others have taken their rows", () => {
  const world = createWorld();
  for (const shift of [0, 3, COUNT]) {
    for (const body of [...world.bodies]) world.removeBody(body);
    const shapes = Array.from({ length: COUNT }, (_, i) => shapeOf(i + shift));
    for (const [i, shape] of shapes.entries()) {
      world.addBody({ type: "static", position: [3 * i, 0, 0], colliders: [{ shape }] });
    }
    for (const [i, shape] of [...shapes.entries(), ...shapes.entries()]) {
      const origin = [3 * i + 0.05, 4, -3];
      expect(world.raycast({ origin, direction: DIRECTION })).toMatchObject(alone(shape, 3 * i, origin));
    }
  }
});
