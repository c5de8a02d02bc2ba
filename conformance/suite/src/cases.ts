import { type Quat, quat, type Vec3, vec3 } from "@trunnion/core";
import fc from "fast-check";
import type { Trial } from "./check.js";

/** Shrinking stops after this many tries, so that a failure is reported well within the time limit. */
const MOST_SHRINKS = 300;

/** The greatest figure of some cases. It stops at the first that fails, which is then the one that is printed. */
export function worstOf<T>(trial: Trial, cases: Iterable<T>, measure: (item: T) => number): number {
  let worst = -Infinity;
  for (const item of cases) {
    worst = Math.max(worst, measure(item));
    if (!(worst <= trial.limit)) break;
  }
  return worst;
}

/** The greatest figure of `runs` seeded cases, or else that of the smallest failing case that shrinking finds. */
export function worstOfRandom<T>(
  trial: Trial,
  runs: number,
  cases: fc.Arbitrary<T>,
  measure: (item: T) => number,
): number {
  let worst = -Infinity;
  let shrinks = 0;
  let failure: { case: unknown; remark?: string; figure: number; error?: unknown } | undefined;
  const passes = (item: T): boolean => {
    if (failure && ++shrinks > MOST_SHRINKS) return true;
    trial.remark = undefined;
    try {
      const figure = measure(item);
      worst = Math.max(worst, figure);
      if (figure <= trial.limit) return true;
      failure = { case: trial.case, remark: trial.remark, figure };
    } catch (error) {
      failure = { case: trial.case, figure: NaN, error: error ?? new Error(String(error)) };
    }
    return false;
  };
  // The last failure is kept and not run again, as a faulty plugin need not repeat itself.
  fc.check(fc.property(cases, passes), { seed: trial.seed, numRuns: runs, unbiased: true });
  if (!failure) return worst;
  trial.case = failure.case;
  trial.remark = failure.remark;
  if (failure.error) throw failure.error;
  return failure.figure;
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
