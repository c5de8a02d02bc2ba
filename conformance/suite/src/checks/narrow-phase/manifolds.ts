import { MANIFOLD_POINTS, quat, type ShapeDescription, SPECULATIVE_DISTANCE, type Vec3, vec3 } from "@trunnion/core";
import fc from "fast-check";
import { between, rotations, vectors, worstOf, worstOfRandom } from "../../cases.js";
import { checksOf, demand } from "../../check.js";
import { distance } from "../../scenes.js";
import { Bench, deepest, type Point } from "./bench.js";
import { gapAlong, type Placed, place, setDown, UP } from "./oracle.js";
import { CONVEX, cuboid, hullBox, round, sheets } from "./shapes.js";

const SLAB = place(cuboid(3, 0.5, 3), [0, -0.5, 0]);
const GROUNDS = [SLAB, place({ type: "plane" }), ...sheets(3, [0, 0, 0]).map((shape) => place(shape))];
const TWISTED = quat.fromAxisAngle(UP, 0.6);
const LYING = quat.multiply(TWISTED, quat.fromAxisAngle([0, 0, 1], Math.PI / 2));

/** Bodies that rest on a face or a line, and the area (m²) or length (m) of that. */
const RESTING: { item: Placed; area?: number; length?: number }[] = [
  { item: place(cuboid(0.5, 0.2, 0.3), [1, 0, 0.4], TWISTED), area: 0.6 },
  { item: place(hullBox(0.5, 0.2, 0.3), [1, 0, 0.4], TWISTED), area: 0.6 },
  // The square in a disc is the most that four points can span.
  { item: place(round("cylinder", 0.5, 0.2), [1, 0, 0.4], TWISTED), area: 0.5 },
  { item: place(round("cone", 0.5, 0.2), [1, 0, 0.4], TWISTED), area: 0.5 },
  { item: place(round("capsule", 0.2, 0.5), [1, 0, 0.4], LYING), length: 1 },
  { item: place(round("cylinder", 0.2, 0.5), [1, 0, 0.4], LYING), length: 1 },
];

const settled = (ground: Placed, item: Placed): Placed => setDown(ground, item, UP, -0.002);

/** The greatest distance between two points, and the greatest area of four, which is half the cross of its diagonals. */
function spanOf(points: readonly Point[]): { length: number; area: number } {
  const chords = points.flatMap((p, i) => points.slice(0, i).map((q) => vec3.sub(p.position, q.position)));
  const areas = chords.flatMap((one) => chords.map((other) => vec3.length(vec3.cross(one, other)) / 2));
  return { length: Math.max(0, ...chords.map(vec3.length)), area: Math.max(0, ...areas) };
}

/** The point of the step before that a point continues. */
const forerunnerOf = (point: Point, before: readonly Point[]): Point | undefined =>
  before.find(({ position }) => distance(position, point.position) < 0.05);

/** Slides a resting body along the slab, and counts what `faults` finds in each step. */
function slide(
  bench: Bench,
  item: Placed,
  faults: (point: Point, before: Point) => boolean,
  prepare?: (p: Point) => void,
) {
  bench.set(SLAB, settled(SLAB, item), { velocity: [0.5, 0, -0.3], angularVelocity: [0, 0.4, 0] });
  let [count, replaced, before] = [0, 0, bench.step()];
  for (let step = 0; step < 12; step++) {
    if (prepare) before.forEach(prepare);
    const points = bench.step();
    demand(points.length > 0, "it gives no point for a resting body");
    for (const point of points) {
      const forerunner = forerunnerOf(point, before);
      if (!forerunner) replaced++;
      else if (faults(point, forerunner)) count++;
    }
    before = points;
  }
  // Four points of a round cap can be chosen in many ways, so a turn may bring another choice, once.
  demand(replaced <= MANIFOLD_POINTS, `its points jump about: ${replaced} are replaced in 12 steps`);
  return count;
}

const flights = (shape: fc.Arbitrary<ShapeDescription>) =>
  fc.record({ shape, rotation: rotations, height: between(0.1, 2), aim: vectors(0.5) });

export const manifoldChecks = checksOf(
  "narrow-phase",
  ["narrowPhase"],
  [
    {
      id: "support",
      rule: "The points of a body that rests on a face or a line span it, on a box, a plane, a mesh and a heightfield.",
      measures: "share of the area or length that is left out",
      limit: 0.4,
      measure(trial) {
        const bench = new Bench(trial);
        return worstOf(trial, GROUNDS, (ground) =>
          worstOf(trial, RESTING, ({ item, area, length = 1 }) => {
            const span = spanOf(bench.collide(ground, settled(ground, item)));
            return Math.max(0, 1 - (area ? span.area / area : span.length / length));
          }),
        );
      },
    },
    {
      id: "feature-ids",
      rule: "The points of a manifold have different feature ids, and each keeps its id while the body slides and turns on a face.",
      measures: "points that share or change an id",
      limit: 0,
      measure(trial) {
        const bench = new Bench(trial);
        return worstOf(trial, RESTING, ({ item }) => {
          const points = bench.collide(SLAB, settled(SLAB, item));
          const shared = points.length - new Set(points.map(({ feature }) => feature)).size;
          return shared + slide(bench, item, (point, before) => point.feature !== before.feature);
        });
      },
    },
    {
      id: "loads",
      rule: "Each of those points keeps its `normalLoad` from step to step.",
      measures: "points that lose their load",
      limit: 0,
      measure(trial) {
        const bench = new Bench(trial);
        const { columns } = bench.state.manifolds;
        const load = ({ at }: Point): void => {
          columns.normalLoad[at] = at + 1;
        };
        return worstOf(trial, RESTING, ({ item }) =>
          slide(bench, item, (point, before) => columns.normalLoad[point.at] !== before.at + 1, load),
        );
      },
    },
    {
      id: "tracking",
      rule: "What it remembers does not go stale. The gap stays true while a shape turns, slides, sinks and lifts on a face.",
      measures: "error in the gap (m)",
      limit: 0.0025,
      measure(trial) {
        const bench = new Bench(trial);
        const cases = (shape: fc.Arbitrary<ShapeDescription>) =>
          fc.record({ shape, rotation: rotations, drift: vectors(0.05, 1000), spin: vectors(0.2) });
        return worstOf(trial, CONVEX, (shapes) =>
          worstOfRandom(trial, 2, cases(shapes), ({ shape, rotation, drift, spin }) => {
            const start = setDown(SLAB, place(shape, [0, 0, 0], rotation), UP, 0);
            bench.set(SLAB, start, { velocity: drift, angularVelocity: spin });
            const body = bench.world.bodies[1];
            let worst = 0;
            for (let step = 0; step < 24; step++) {
              const gap = gapAlong(SLAB, place(shape, body.position, body.rotation), UP);
              const found = deepest(bench.step())?.separation ?? Infinity;
              worst = Math.max(
                worst,
                Math.abs(Math.min(found, SPECULATIVE_DISTANCE) - Math.min(gap, SPECULATIVE_DISTANCE)),
              );
            }
            return worst;
          }),
        );
      },
    },
    {
      id: "time-of-impact",
      rule: "Each convex shape at 300 m/s is stopped at a thin box, a plane, a mesh or a heightfield, and flies on if it passes 5 cm clear.",
      measures: "gap or depth where it stops (m)",
      limit: SPECULATIVE_DISTANCE,
      measure(trial) {
        const bench = new Bench(trial);
        const grounds = [place(cuboid(3, 0.01, 3), [0, -0.01, 0]), ...GROUNDS.slice(1)];
        const fly = (ground: Placed, item: Placed, velocity: Vec3): Placed => {
          bench.set(ground, item, { velocity });
          bench.world.bodies[0].type = "static";
          bench.world.step();
          return { ...item, position: bench.world.bodies[1].position };
        };
        const pairs = grounds.flatMap((ground) => CONVEX.map((shapes) => ({ ground, shapes })));
        return worstOf(trial, pairs.entries(), ([salt, { ground, shapes }]) =>
          worstOfRandom(
            trial,
            1,
            flights(shapes),
            ({ shape, rotation, height, aim }) => {
              const passer = setDown(ground, place(shape, [-4.5, 0, aim[2]], rotation), UP, 0.05);
              demand(fly(ground, passer, [300, 0, 0]).position[0] > 0.499, "it stops a shape that passes clear");
              const start = setDown(ground, place(shape, aim, rotation), UP, height);
              return Math.abs(gapAlong(ground, fly(ground, start, [20, -300, 0]), UP));
            },
            salt,
          ),
        );
      },
    },
  ],
);
