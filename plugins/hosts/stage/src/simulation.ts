import type { World } from "@trunnion/core";
import { PointCache } from "./cache/point-cache.js";
import type { Runner } from "./run/runner.js";

/** One of a stage's simulations. It lasts through edits for as long as its name does. */
export class Simulation {
  readonly name: string;
  readonly cache: PointCache;
  readonly #runner: Runner;
  readonly #present: () => number;

  /** @internal */
  constructor(runner: Runner, present: () => number) {
    this.name = runner.casting.plan.name;
    this.cache = new PointCache(runner);
    this.#runner = runner;
    this.#present = present;
  }

  /** The length of the steps that it takes (s). */
  get dt(): number {
    const { fps, steps } = this.#runner.casting.plan;
    return 1 / (fps * steps);
  }

  /** The places in its `joints` of those that have broken by the stage's frame, from the cache. */
  get brokenJoints(): number[] {
    return [...this.#runner.frame(this.#present()).broken];
  }

  /**
   * Its world at the stage's frame, for velocities, contacts and queries. Bodies have the names of their objects. It may
   * simulate some frames to get there. Do not change the world, and ask for it again after a seek, a bake or an edit.
   */
  world(): World {
    return this.#runner.worldAt(this.#present());
  }
}
