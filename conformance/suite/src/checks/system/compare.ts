import type { World } from "@trunnion/core";
import type { Trial } from "../../check.js";

/** Each number, string or boolean in some JSON or typed array, with the keys that lead to it. */
export function* leavesOf(value: unknown, keys: readonly string[] = []): Generator<[readonly string[], unknown]> {
  if (typeof value !== "object" || value === null) yield [keys, value];
  else for (const [key, part] of Object.entries(value)) yield* leavesOf(part, [...keys, key]);
}

/** The greatest difference between the numbers of two values, relative above 1. Any other difference counts as 1. */
export function mismatch(trial: Trial, found: unknown, expected: unknown, what: string): number {
  let [worst, where] = [0, ""];
  const visit = (a: unknown, b: unknown, path: string): void => {
    if (a === b) return;
    if (typeof a === "object" && typeof b === "object" && a && b) {
      for (const key of new Set([...Object.keys(a), ...Object.keys(b)])) {
        visit(Reflect.get(a, key), Reflect.get(b, key), `${path}.${key}`);
      }
      return;
    }
    const gap = typeof a === "number" && typeof b === "number" ? Math.abs(a - b) / Math.max(1, Math.abs(b)) : NaN;
    const size = Number.isFinite(gap) ? gap : 1;
    if (size > worst) [worst, where] = [size, `${path} is ${String(a)} and not ${String(b)}`];
  };
  visit(found, expected, "");
  if (worst > trial.limit) trial.remark ??= `${what}, ${where.slice(1)}`;
  return worst;
}

/** What can be seen of a world from outside. */
export const appearance = (world: World): unknown => ({
  positions: world.bodies.map((body) => body.position),
  drawings: world.objects.map((object) => object.draw()),
});
