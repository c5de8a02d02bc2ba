// Every pair of convex shapes against the gjk narrow phase, which works in f64 and shares no code with hybrid.
import { SPECULATIVE_DISTANCE } from "@trunnion/core";
import { describe, expect, it } from "vitest";
import {
  add,
  body,
  box,
  capsule,
  cone,
  createRandom,
  cross,
  cylinder,
  dot,
  fixed,
  leastSeparation,
  type Manifold,
  type Placed,
  randomHull,
  randomShapes,
  range,
  rotate,
  sphere,
  stepManifolds,
  sub,
  times,
  touchAll,
  turn,
  worldOf,
} from "./support.js";

const CASES = Number(process.env.CASES ?? 60);
const KINDS = Object.keys(randomShapes);
const SHAPES = { ...randomShapes, "large hull": (random) => randomHull(random, 50, 320) };
const PAIRS = [
  ...KINDS.flatMap((a) => KINDS.map((b) => [a, b])),
  ...["capsule", "box", "cone", "large hull"].map((a) => [a, "large hull"]),
];

/** A face stands in for a pair of edges that is better by up to a fifth of the slop. */
const DEPTH = 1.1e-3;

/** How far a shape reaches along a direction: exact, and from its description alone. */
function reach({ shape, position, rotation }: Placed, direction: number[]): number {
  const local = rotate([-rotation[0], -rotation[1], -rotation[2], rotation[3]], direction);
  const [along, across] = [local[1] * shape.halfHeight, Math.hypot(local[0], local[2]) * shape.radius];
  const own = {
    hull: () => Math.max(...shape.points.map((point) => dot(point, local))),
    box: () => dot(shape.halfExtents, local.map(Math.abs)),
    sphere: () => shape.radius,
    capsule: () => shape.radius + Math.abs(along),
    cylinder: () => across + Math.abs(along),
    cone: () => Math.max(along, across - along),
  }[shape.type]();
  return own + dot(position, direction);
}

function expectRoundThePerimeter({ normal, points }: Manifold): void {
  if (points.length < 4) return;
  const turns = points.map((p, i) => dot(normal, cross(sub(points[(i + 1) % 4], p), sub(points[(i + 2) % 4], p))));
  expect(Math.min(...turns) * Math.max(...turns)).toBeGreaterThan(-1e-9);
}

function expectAgreement(pairs: Placed[][]): void {
  const expected = touchAll(pairs, "gjk");
  let touching = 0;
  for (const [i, manifolds] of touchAll(pairs, "hybrid").entries()) {
    const [a, b] = pairs[i];
    const [least, exact] = [leastSeparation(manifolds), leastSeparation(expected[i])];
    const capped = (gap: number): number => Math.min(gap, SPECULATIVE_DISTANCE);
    expect(Math.abs(capped(least) - capped(exact)), `depth of case ${i}: ${least}, ${exact}`).toBeLessThan(2 * DEPTH);
    if (manifolds.length === 0) continue;
    touching++;
    const [{ normal, points, separations }] = manifolds;
    // Two normals can be equally good, so the normal is judged by how well it parts the shapes.
    const along = -reach(b, times(normal, -1)) - reach(a, normal);
    expect(along, `normal of case ${i}`).toBeGreaterThan(Math.min(exact, least) - 0.1 * 0.5);
    for (const [k, point] of points.entries()) {
      for (const direction of [normal, times(normal, -1), [1, 0, 0], [0, -1, 0], [0, 0, 1], [-0.6, 0.8, 0]]) {
        const half = times(normal, separations[k] / 2);
        expect(dot(sub(point, half), direction) - reach(a, direction), `point on a, case ${i}`).toBeLessThan(3 * DEPTH);
        expect(dot(add(point, half), direction) - reach(b, direction), `point on b, case ${i}`).toBeLessThan(3 * DEPTH);
      }
    }
    expectRoundThePerimeter(manifolds[0]);
  }
  expect(touching).toBeGreaterThan(pairs.length / 2);
}

describe.each(PAIRS)("a %s and a %s", (kindA, kindB) => {
  const random = createRandom(1 + KINDS.indexOf(kindA) * 4 + KINDS.indexOf(kindB));
  const overlapping = range(CASES).map((i) => {
    const position = [5 * (i % 32), 0, 5 * Math.floor(i / 32)];
    const offset = times(random.direction(), random.between(0.05, 0.4));
    return [
      { shape: SHAPES[kindA](random), position, rotation: random.rotation() },
      { shape: SHAPES[kindB](random), position: add(position, offset), rotation: random.rotation() },
    ];
  });

  it("agree with gjk in deep overlap", () => expectAgreement(overlapping));

  it("agree with gjk from just inside to beyond the margin", () => {
    const found = touchAll(overlapping, "gjk");
    const grazing = overlapping.map(([a, b], i) => {
      if (found[i].length === 0) return [a, b];
      const shift = times(found[i][0].normal, random.between(-0.01, 0.025) - leastSeparation(found[i]));
      return [a, { ...b, position: add(b.position, shift) }];
    });
    expectAgreement(grazing);
  });
});

it("cylinders and cones agree with gjk where axes, centres and faces coincide", () => {
  const random = createRandom(1);
  const pick = (list) => list[Math.floor(random.between(0, list.length))];
  const curved = [cylinder(0.5, 0.5), cylinder(0.5, 0.01), cylinder(0.02, 0.5), cone(0.5, 0.5), cone(0.5, 0.05)];
  const others = [...curved, box(0.5), box(0.5, 0.01, 0.5), capsule(0.25, 0.25), sphere(0.25)];
  const turns = [0, 1e-4, 1, 2, 4].flatMap((eighths) => [
    turn([1, 0, 0], (eighths * Math.PI) / 4),
    turn([0, 1, 0], eighths),
  ]);
  const pairs = range(10 * CASES).map((i) => {
    const position = [5 * (i % 32), 0, 5 * Math.floor(i / 32)];
    const offset = range(3).map(() => pick([0, 0, 0, 0.25, 0.5, 0.51, 1, 1.01, -0.5, -1]));
    return [
      { shape: pick(curved), position, rotation: pick(turns) },
      { shape: pick(others), position: add(position, offset), rotation: pick(turns) },
    ];
  });
  const [exact, found] = ["gjk", "hybrid"].map((name) => touchAll(pairs, name).map(leastSeparation));
  for (const [i, least] of found.entries()) {
    expect(Math.abs(Math.min(least, 0.015) - Math.min(exact[i], 0.015)), `case ${i}`).toBeLessThan(2 * DEPTH);
  }
});

it.each(KINDS)("a %s is as deep in a tilted plane as it reaches", (kind) => {
  const random = createRandom(30);
  const tilt = random.rotation();
  const up = rotate(tilt, [0, 1, 0]);
  const gaps = range(CASES).map(() => random.between(-0.1, 0.019));
  const shapes = gaps.map((gap, i) => {
    const placed = { shape: randomShapes[kind](random), position: [0, 0, 0], rotation: random.rotation() };
    const position = rotate(tilt, [3 * i, gap + reach(placed, times(up, -1)), 0]);
    return body(placed.shape, position, { rotation: placed.rotation });
  });
  const found = stepManifolds(worldOf([fixed({ type: "plane" }, [0, 0, 0], { rotation: tilt }), ...shapes]));
  for (const [i, gap] of gaps.entries()) {
    expect(Math.abs(leastSeparation(found[i + 1]) - gap)).toBeLessThan(1.1e-4);
    expect(dot(found[i + 1][0].normal, up)).toBeCloseTo(1, 6);
    expectRoundThePerimeter(found[i + 1][0]);
  }
});
