import { LINEAR_SLOP, quat, type ShapeDescription, type Vec3, vec3 } from "@trunnion/core";
import fc from "fast-check";
import { between, directions, rotations, vectors, worstOf, worstOfRandom } from "../../cases.js";
import { checksOf, demand, type Trial } from "../../check.js";
import { distance, ZERO } from "../../scenes.js";
import { Bench, deepest, type Point } from "./bench.js";
import {
  bestDirection,
  carried,
  extremePoint,
  gapAlong,
  opposite,
  outside,
  type Placed,
  place,
  reach,
  setDown,
  UP,
} from "./oracle.js";
import {
  CONVEX,
  cuboid,
  hullBox,
  LARGEST,
  MESHES,
  meshBox,
  overlapping,
  type Pair,
  round,
  sheets,
  sphere,
  worstOfConvexPairs,
} from "./shapes.js";

/** Where features compete, one that is worse by up to `LINEAR_SLOP` may be chosen. Elsewhere half of that is allowed. */
const [CONTESTED, PLAIN] = [LINEAR_SLOP, LINEAR_SLOP / 2];
const GAPS = between(-0.03, 0.015, 1000);

/** Shapes with a flat top at y = 0. */
const GROUNDS: Placed[] = [
  place({ type: "plane" }),
  ...[cuboid(3, 1, 3), hullBox(3, 1, 3), meshBox(3, 1, 3), round("cylinder", 3, 1)].map((s) => place(s, [0, -1, 0])),
  ...sheets(3, ZERO).map((shape) => place(shape)),
];

function eachOverlap(trial: Trial, runs: number, measure: (bench: Bench, pair: Pair) => number): number {
  const bench = new Bench(trial);
  return worstOfConvexPairs(trial, runs, overlapping, (pair) => measure(bench, pair));
}

/** A face may stand in for edges whose axis is this near its normal, so that it rests on all its points (rad). */
const TILT = 0.11;

function depthError(a: Placed, b: Placed, { normal, separation }: Point): number {
  const axes = [vec3.unit(normal), bestDirection(a, b), bestDirection(a, b, 120, vec3.unit(normal))];
  const gaps = axes.map((axis) => gapAlong(a, b, axis));
  const greatest = Math.max(...gaps);
  const serves = axes.some((axis, i) => gaps[i] > greatest - CONTESTED && distance(axis, normal) < TILT);
  demand(serves, `the normal ${normal} is not near ${axes[gaps.indexOf(greatest)]}, the shortest way out`);
  return Math.abs(separation - greatest);
}

/** How far a point is beyond a shape along a normal. A tilted normal may also carry it a little way past an edge. */
function beyond(placed: Placed, point: Vec3, normal: Vec3): number {
  const astray = outside(placed, point, normal);
  demand(astray < TILT * LARGEST, `a point is ${astray} m from its ${placed.shape.type}`);
  return vec3.dot(point, normal) - reach(placed, normal);
}

/** A ball `gap` from the point of a shape that reaches furthest along some direction. */
const ballsAgainst = (shape: fc.Arbitrary<ShapeDescription>) =>
  fc.record({ shape, rotation: rotations, normal: directions, gap: GAPS, radius: between(0.1, 1) });

function onGround(bench: Bench, ground: Placed, shape: fc.Arbitrary<ShapeDescription>, trial: Trial, salt: number) {
  const cases = fc.record({ shape, turn: rotations, tilt: rotations, at: vectors(1), gap: GAPS, first: fc.boolean() });
  return worstOfRandom(
    trial,
    2,
    cases,
    ({ shape, turn, tilt, at, gap, first }) => {
      const pair = [ground, setDown(ground, place(shape, at, turn), UP, gap)].map((each) => carried(each, tilt, ZERO));
      const points = first ? bench.collide(pair[1], pair[0]) : bench.collide(pair[0], pair[1]);
      const up = quat.rotate(tilt, first ? opposite(UP) : UP);
      const point = deepest(points);
      demand(point, `it gives no point for a ${shape.type} ${gap} m from a ${ground.shape.type}`);
      return Math.max(Math.abs(point.separation - gap), ...points.map(({ normal }) => distance(normal, up)));
    },
    salt,
  );
}

/** Pairs for which a careless method divides by zero, with their depths. */
const DEGENERATE: [Placed, Placed, number][] = [
  [place(sphere(0.5)), place(sphere(0.3)), 0.8],
  [place(cuboid(0.5)), place(cuboid(0.5)), 1],
  [place(cuboid(0.5)), place(cuboid(0.5), [0, 1, 0]), 0],
  [place(cuboid(0.5)), place(cuboid(0.5), [0.99, 0.99, 0.99]), 0.01],
  [place(cuboid(0.5, 0.3, 0.4)), place(sphere(0.2)), 0.5],
  [place(cuboid(0.5)), place(sphere(0.2), [0, 0.5, 0]), 0.2],
  [place(cuboid(0.5)), place(sphere(0.2), [0.5, 0.5, 0.5]), 0.2],
  [place(cuboid(1, 0.001, 1)), place(cuboid(0.001, 0.5, 0.001), [0, 0.5, 0]), 0.001],
  [place(hullBox(0.5, 0.3, 0.4)), place(hullBox(0.5, 0.3, 0.4)), 0.6],
  [place(hullBox(0.5, 0.3, 0.4)), place(round("capsule", 0.1, 0.1)), 0.5],
  [place(round("capsule", 0.2, 0.5)), place(sphere(0.3), [0, 0.2, 0]), 0.5],
  [place(round("capsule", 0.2, 0.5)), place(round("capsule", 0.2, 0.5)), 0.4],
  [place(round("capsule", 0.2, 0.5)), place(round("capsule", 0.2, 0.5), [0.39, 0.3, 0]), 0.01],
  [place(round("capsule", 0.2, 0.5)), place(round("capsule", 0.2, 0.5), ZERO, quat.unit([1, 0, 0, 1])), 0.4],
  [place(round("cylinder", 0.5, 0.2)), place(round("cylinder", 0.5, 0.2)), 0.4],
  [place(round("cone", 0.5, 0.5)), place(round("cylinder", 0.5, 0.2), [0, 0.69, 0]), 0.01],
];

export const geometryChecks = checksOf(
  "narrow-phase",
  ["narrowPhase"],
  [
    {
      id: "balls",
      rule: "A ball against a face, edge or corner of each convex shape has the gap, normal and midway point of the closed form.",
      measures: "error in the gap or the point (m), or a tenth of that in the normal",
      limit: 0.001,
      measure(trial) {
        const bench = new Bench(trial);
        return worstOf(trial, CONVEX, (shapes) =>
          worstOfRandom(trial, 8, ballsAgainst(shapes), ({ shape, rotation, normal, gap, radius }) => {
            const a = place(shape, ZERO, rotation);
            const surface = extremePoint(a, normal);
            const found = bench.touch(a, place(sphere(radius), vec3.addScaled(surface, normal, radius + gap)));
            const errors = [distance(found.position, vec3.addScaled(surface, normal, gap / 2))];
            return Math.max(Math.abs(found.separation - gap), distance(found.normal, normal) / 10, ...errors);
          }),
        );
      },
    },
    {
      id: "ground",
      rule:
        "Each convex shape and a mesh, from 3 cm deep to 15 mm clear of a plane, a flat face, a mesh or a " +
        "heightfield, has its true gap. Every normal is the ground's, even over inner edges.",
      measures: "error in the gap (m) or the normal",
      limit: PLAIN,
      measure(trial) {
        const bench = new Bench(trial);
        const pairs = GROUNDS.flatMap((ground) => [...CONVEX, MESHES].map((shape) => ({ ground, shape })));
        return worstOf(trial, pairs.entries(), ([salt, { ground, shape }]) =>
          onGround(bench, ground, shape, trial, salt),
        );
      },
    },
    {
      id: "depth",
      rule:
        "For every pair of convex shapes in overlap, the depth is the least that a search of all directions " +
        "finds, and the normal is within 6° of a direction that gives it.",
      measures: "error in depth (m)",
      limit: CONTESTED,
      measure: (trial) => eachOverlap(trial, 4, (bench, [a, b]) => depthError(a, b, bench.touch(a, b))),
    },
    {
      id: "points",
      rule:
        "For those pairs, each point is midway between a point of one shape and a point of the other, its " +
        "separation apart. Neither is over 66 mm from its shape in any direction.",
      measures: "how far either is beyond its shape along the normal (m)",
      limit: CONTESTED,
      measure: (trial) =>
        eachOverlap(trial, 2, (bench, [a, b]) => {
          const errors = bench
            .collide(a, b)
            .flatMap(({ position, normal, separation }) => [
              beyond(a, vec3.addScaled(position, normal, -separation / 2), normal),
              beyond(b, vec3.addScaled(position, normal, separation / 2), opposite(normal)),
            ]);
          return Math.max(0, ...errors);
        }),
    },
    {
      id: "symmetry",
      rule: "With the two shapes in the other order, the depth is the same and the normal is the opposite, or parts them as well.",
      measures: "difference in depth (m)",
      limit: CONTESTED,
      measure: (trial) =>
        eachOverlap(trial, 2, (bench, [a, b]) => {
          const [forth, back] = [bench.touch(a, b), bench.touch(b, a)];
          const parting = gapAlong(a, b, forth.normal) - gapAlong(b, a, back.normal);
          const agree = distance(forth.normal, opposite(back.normal)) < 2 * TILT || Math.abs(parting) < CONTESTED;
          demand(agree, `the normal is ${forth.normal} in one order and ${back.normal} in the other`);
          return Math.abs(forth.separation - back.separation);
        }),
    },
    {
      id: "far-away",
      rule: "Turned, and moved 100 km, a pair has the same depth.",
      measures: "difference in depth (m)",
      limit: CONTESTED,
      measure: (trial) =>
        eachOverlap(trial, 1, (bench, pair) => {
          const [a, b] = pair.map((each) => carried(each, quat.unit([0.3, -0.5, 0.1, 0.7]), [8e4, -5e4, 3e4]));
          return Math.abs(bench.touch(...pair).separation - bench.touch(a, b).separation);
        }),
    },
    {
      id: "sizes",
      rule: "A 3 cm shape has its true gap on a 2 km box, far from the middle.",
      measures: "error in the gap (m) or the normal",
      limit: 0.0005,
      measure(trial) {
        const [bench, ground] = [new Bench(trial), place(cuboid(1000, 0.5, 1000), [0, -0.5, 0])];
        const rounds = (["capsule", "cylinder", "cone"] as const).map((type) => round(type, 0.01, 0.015));
        const cases = fc.record({ rotation: rotations, gap: between(-0.003, 0.01, 1000) });
        return worstOf(trial, [sphere(0.015), cuboid(0.015), hullBox(0.01, 0.015, 0.01), ...rounds], (shape) =>
          worstOfRandom(trial, 3, cases, ({ rotation, gap }) => {
            const found = bench.touch(ground, setDown(ground, place(shape, [310.3, 0, -970.7], rotation), UP, gap));
            return Math.max(Math.abs(found.separation - gap), distance(found.normal, UP));
          }),
        );
      },
    },
    {
      id: "apart",
      rule: "Shapes that are 3 mm apart, corner to corner or otherwise, do not overlap, solid or as a trigger. Those that overlap set a trigger off.",
      measures: "wrong answers",
      limit: 0,
      measure(trial) {
        const bench = new Bench(trial);
        const overlaps = (a: Placed, b: Placed, trigger: boolean): boolean => {
          bench.set(a, b, {}, trigger);
          bench.world.step();
          return bench.state.contacts.columns.separation[bench.contact] < 0;
        };
        const cases: Parameters<typeof worstOfConvexPairs<[Pair, Vec3]>>[2] = (first, second) =>
          fc.tuple(overlapping(first, second), directions);
        return worstOfConvexPairs(trial, 1, cases, ([[a, b], way]) => {
          const shift = vec3.sub(vec3.addScaled(extremePoint(a, way), way, 0.003), extremePoint(b, opposite(way)));
          const clear = { ...b, position: vec3.add(b.position, shift) };
          return Number(!overlaps(a, b, true) || overlaps(a, clear, true) || overlaps(a, clear, false));
        });
      },
    },
    {
      id: "degenerate",
      rule: "Shapes that coincide, just touch, are parallel, or have a centre on a face or an axis, get a unit normal and their true depth.",
      measures: "error in depth (m)",
      limit: PLAIN,
      measure(trial) {
        const bench = new Bench(trial);
        return worstOf(trial, DEGENERATE, ([a, b, depth]) => {
          const { normal, separation } = bench.touch(a, b);
          return Math.max(Math.abs(separation + depth), Math.abs(gapAlong(a, b, normal) + depth));
        });
      },
    },
    {
      id: "groove",
      rule: "A ball in a groove of a mesh or a heightfield touches both sides.",
      measures: "error in either normal",
      limit: 0.01,
      measure(trial) {
        const bench = new Bench(trial);
        return worstOf(trial, sheets(1, [0.75, 0, 0.75]), (groove) => {
          const points = bench.collide(place(groove), place(sphere(0.4), [0, 0.495, 0.3]));
          const errorAt = (x: number): number => Math.min(2, ...points.map((p) => distance(p.normal, [x, 0.8, 0])));
          return Math.max(errorAt(0.6), errorAt(-0.6));
        });
      },
    },
  ],
);
