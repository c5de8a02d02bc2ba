import { type Quat, quat, type Vec3, vec3 } from "@trunnion/core";
import fc from "fast-check";
import type { Trial } from "./check.js";

/** Shrinking stops after this many tries, or this share of the time limit, so that the failure is reported. */
const [MOST_SHRINKS, SHRINKING_TIME] = [200, 0.2];

/** The greatest figure of some cases. It stops at the first that fails, which is then the one that is printed. */
export function worstOf<T>(trial: Trial, cases: Iterable<T>, measure: (item: T) => number): number {
  let worst = -Infinity;
  for (const item of cases) {
    worst = Math.max(worst, measure(item));
    if (!(worst <= trial.limit)) break;
  }
  return worst;
}

/** Tries cases, and keeps the last that failed. It is not run again, as a faulty plugin need not repeat itself. */
class Search<T> {
  private worst = -Infinity;
  private shrinks = 0;
  private deadline = Infinity;
  private failure: { case: unknown; remark?: string; figure: number; error?: unknown } | undefined;

  constructor(
    private readonly trial: Trial,
    private readonly measure: (item: T) => number,
  ) {}

  get failed(): boolean {
    return this.failure !== undefined;
  }

  readonly passes = (item: T): boolean => {
    const { trial } = this;
    if (!this.failed) this.deadline = performance.now() + 1000 * SHRINKING_TIME * trial.timeLimit;
    else if (++this.shrinks > MOST_SHRINKS || performance.now() > this.deadline) return true;
    trial.remark = undefined;
    try {
      const figure = this.measure(item);
      this.worst = Math.max(this.worst, figure);
      if (figure <= trial.limit) return true;
      this.failure = { case: trial.case, remark: trial.remark, figure };
    } catch (error) {
      this.failure = { case: trial.case, figure: NaN, error: error ?? new Error(String(error)) };
    }
    return false;
  };

  result(): number {
    const { trial, failure } = this;
    if (!failure) return this.worst;
    trial.case = failure.case;
    trial.remark = failure.remark;
    if (failure.error) throw failure.error;
    return failure.figure;
  }
}

/**
 * The greatest figure of `runs` seeded cases, or else that of the smallest failing case that shrinking finds. Calls
 * with different `salt` draw different numbers.
 */
export function worstOfRandom<T>(
  trial: Trial,
  runs: number,
  cases: fc.Arbitrary<T>,
  measure: (item: T) => number,
  salt = 0,
): number {
  const search = new Search(trial, measure);
  fc.check(fc.property(cases, search.passes), { seed: trial.seed ^ (salt << 16), numRuns: runs, unbiased: true });
  return search.result();
}

/** Numbers in steps of `1 / per`. They are spread evenly, print briefly and shrink towards zero. */
export function between(least: number, greatest: number, per = 100): fc.Arbitrary<number> {
  return fc.integer({ min: Math.round(least * per), max: Math.round(greatest * per) }).map((steps) => steps / per);
}

/** Vectors with each component within `size` of zero. */
export function vectors(size: number, per?: number): fc.Arbitrary<Vec3> {
  const component = between(-size, size, per);
  return fc.tuple(component, component, component);
}

/** Unit vectors, which shrink towards +Y. */
export const directions: fc.Arbitrary<Vec3> = vectors(1).map((v) => (vec3.length(v) > 0 ? vec3.unit(v) : [0, 1, 0]));

/** Rotations, which shrink towards none. */
export const rotations: fc.Arbitrary<Quat> = fc
  .tuple(vectors(1), between(0, 0.99))
  .map(([v, less]) => quat.unit([...v, 1 - less]));

/**
 * The same for lists of `length` items, such as edits. A list that fails loses ever shorter runs of items, which gets
 * a long one down to the few that matter in far fewer tries than shrinking item by item.
 */
export function worstOfLists<T>(
  trial: Trial,
  runs: number,
  length: number,
  items: fc.Arbitrary<T>,
  measure: (list: readonly T[]) => number,
): number {
  const drawn = fc.sample(items, { seed: trial.seed, numRuns: runs * length, unbiased: true });
  const search = new Search(trial, measure);
  for (let start = 0; start < drawn.length && !search.failed; start += length) {
    let list = drawn.slice(start, start + length);
    if (search.passes(list)) continue;
    for (let size = length >> 1; size >= 1; size >>= 1) {
      for (let at = 0; at < list.length; ) {
        const shorter = [...list.slice(0, at), ...list.slice(at + size)];
        if (search.passes(shorter)) at += size;
        else list = shorter;
      }
    }
  }
  return search.result();
}
