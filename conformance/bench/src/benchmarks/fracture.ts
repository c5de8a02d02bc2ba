import { fracture } from "@trunnion/fracture";
import { createWorld } from "@trunnion/standard";
import type { Bench, Figure } from "../harness/bench.js";
import { median, timeOnce, timeSteps } from "../harness/clock.js";

export const description =
  "cutting a box into 200 and 2,000 pieces, and the step in which a wall of 500 chunks shatters";

const FOLLOWING = 30;

/** The milliseconds of a cut, with its meshes and its graph, once the code is warm. */
export function timeCut(pieces: number): number {
  let seed = 0;
  const cut = (): void => {
    const made = fracture({ shape: { type: "box", halfExtents: [1, 0.5, 0.25] } }, { pieces, seed: seed++ }).pieces;
    const volume = made.reduce((sum, piece) => sum + piece.volume, 0);
    if (made.length !== pieces || !(Math.abs(volume - 1) < 1e-9)) throw new Error("the pieces do not fill the box");
  };
  const cuts = Math.ceil(6000 / pieces);
  return timeSteps(cut, { warmup: cuts, steps: cuts });
}

interface Shattering {
  /** Of adding the object, which cuts it and builds its hulls. */
  readonly adding: number;
  /** Of the step that makes the bodies, and of the next, which finds all their contacts. */
  readonly breaking: number;
  readonly next: number;
  /** The mean of the steps after the break. */
  readonly following: number;
}

function shatter(pieces: number, seed: number): Shattering {
  const world = createWorld();
  world.addBody({ type: "static", colliders: [{ shape: { type: "plane" } }] });
  const colliders = [{ shape: { type: "box", halfExtents: [3, 1.5, 0.2] } as const, density: 2400 }];
  const body = world.addBody({ type: "static", position: [0, 1.5, 0], colliders });
  const adding = timeOnce(() => world.addObject({ type: "destructible", body, pieces, seed, minRadius: 10 }));
  const ball = [{ shape: { type: "sphere", radius: 0.25 } as const, density: 7800 }];
  world.addBody({ position: [0, 1.5, 2], velocity: [0, 0, -15], colliders: ball });
  let breaking = 0;
  for (let step = 0; step < 60 && world.bodies.length === 3; step++) breaking = timeOnce(() => world.step());
  if (world.bodies.length !== pieces + 2) throw new Error("the wall has not shattered");
  const next = timeOnce(() => world.step());
  const following = timeSteps(() => world.step(), { warmup: 0, steps: FOLLOWING });
  return { adding, breaking, next, following };
}

/** The first wall of a process, whose code is cold, and the medians of later ones. */
export function timeWalls(pieces: number): { first: Shattering; warm: Shattering } {
  const [first, ...later] = Array.from({ length: 10 }, (_, seed) => shatter(pieces, seed));
  const of = (key: keyof Shattering): number => median(later.slice(2).map((wall) => wall[key]));
  return {
    first,
    warm: { adding: of("adding"), breaking: of("breaking"), next: of("next"), following: of("following") },
  };
}

export async function run(bench: Bench): Promise<Figure[]> {
  const scaled = (count: number): number => Math.ceil(count * bench.options.scale);
  const [few, many, unit] = await bench.best(
    () => bench.alone(timeCut, scaled(200)),
    () => bench.alone(timeCut, scaled(2000)),
    bench.yardstick,
  );
  const { first, warm } = await bench.alone(timeWalls, scaled(500));
  return [
    { what: "cutting 200 pieces", value: few / unit, unit: "pyramid steps", atMost: 3 },
    { what: "2,000 pieces against 200", value: many / few, unit: "×", atMost: 15 },
    { what: "adding a wall of 500 chunks", value: warm.adding, unit: "ms" },
    { what: "a step of the shattered wall", value: warm.following, unit: "ms" },
    { what: "the step that shatters it, against those", value: warm.breaking / warm.following, unit: "×", atMost: 3 },
    { what: "the next step, against those", value: warm.next / warm.following, unit: "×" },
    { what: "the first shattering of a process, against its own", value: first.breaking / first.following, unit: "×" },
  ];
}
