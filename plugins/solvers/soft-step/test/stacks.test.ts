// Stacks that are in stable equilibrium must come to rest, with no help from sleep.
import { describe, expect, it } from "vitest";
import { gridMesh } from "../../../narrow-phases/hybrid/test/support.js";
import { box, floor, length, makeWorld, range, run, solid } from "./support.js";

const STACKS = 6;

const FLOORS = {
  box: floor(),
  mesh: solid(
    "floor",
    gridMesh(60, 0.7, () => 0),
    [0, 0, 0],
    { type: "static" },
  ),
};

/** The half-extents, the number of boxes, how far they are out of line (m), and how far turned (rad). */
const KINDS = {
  cubes: [[0.5, 0.5, 0.5], 10, 0.03, 0],
  "small cubes": [[0.1, 0.1, 0.1], 10, 0.005, 0],
  "turned slabs": [[0.4, 0.25, 0.4], 8, 0.05, 3],
  posts: [[0.15, 0.6, 0.15], 3, 0.01, 3],
  books: [[0.12, 0.02, 0.09], 7, 0.01, 0.3],
  planks: [[1, 0.025, 0.3], 12, 0.03, 0.2],
};

function greatestSpeed(world, seconds: number): number {
  run(world, seconds);
  let greatest = 0;
  run(world, 1, () => {
    for (const body of world.bodies) greatest = Math.max(greatest, length(body.velocity));
  });
  return greatest;
}

describe.each(Object.keys(FLOORS))("on a %s", (ground) => {
  it.each(Object.keys(KINDS))("stacks of %s come to rest where they stand", (kind) => {
    const [half, count, offset, turn] = KINDS[kind];
    const boxes = range(STACKS * count).map((i) => {
      const [stack, level] = [Math.floor(i / count), i % count];
      const position = [3.1 * stack + offset * Math.sin(7 * i), half[1] * (2 * level + 1), offset * Math.cos(11 * i)];
      const angle = turn * Math.sin(13 * i);
      return solid(`box${i}`, box(...half), position, { rotation: [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)] });
    });
    const world = makeWorld({ bodies: [FLOORS[ground], ...boxes] });
    expect(greatestSpeed(world, 25)).toBeLessThan(1e-3);
    for (const { name, position } of boxes) {
      expect(Math.abs(world.body(name).position[1] - position[1])).toBeLessThan(0.03);
    }
  });
});

it.each([30, 50, 100])("a cube comes to rest on one that is %d times as light", (mass) => {
  const cubes = [solid("light", box(0.5), [0, 0.5, 0], { mass: 1 }), solid("heavy", box(0.5), [0, 1.5, 0], { mass })];
  expect(greatestSpeed(makeWorld({ bodies: [floor(), ...cubes] }), 40)).toBeLessThan(1e-3);
});
