import { createWorld } from "@trunnion/standard";
import type { Bench, Figure } from "../harness/bench.js";
import { timeSteps } from "../harness/clock.js";
import { judge, type Timing } from "../harness/particles.js";

export const description = "a fountain of 200,000 particles over a plane";

/** A fountain in its steady state: particles are born, bounce and die in every step. */
export function timeFountain(count: number): Timing {
  const world = createWorld();
  world.addBody({ type: "static", colliders: [{ shape: { type: "plane" } }] });
  const lifetime = 3;
  const jet = { position: [0, 1, 0], velocity: [0, 6, 0], spread: 0.5, restitution: 0.5 };
  const fountain = world.addObject({ type: "emitter", ...jet, rate: count / lifetime, lifetime });
  const ms = timeSteps(() => world.step(), { warmup: 60 * lifetime, steps: 30 });
  if ((fountain.positions as Float64Array).some((x, i) => i % 3 === 1 && x < 0)) throw new Error("the floor leaks");
  return { ms, points: fountain.pointCount as number, substeps: 1 };
}

export const run = (bench: Bench): Promise<Figure[]> =>
  judge(bench, timeFountain, [200_000, 20_000], { what: "200,000 emitted particles", atMost: 1 });
