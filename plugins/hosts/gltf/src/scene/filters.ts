import { TrunnionError } from "@trunnion/core";
import type { Filter } from "../physics/model.js";

const BITS = 32;
/** Each filter is tried against each other one. */
const MOST_FILTERS = 1024;

export interface FilterBits {
  readonly group: number;
  readonly mask: number;
  /** Whether the bits ran out, so that every collider accepts this one. */
  readonly overflowed: boolean;
}

/** The system that stands for a bit of the engine's groups, in a file that was written from a scene. */
export const systemOfBit = (bit: number): string => `group ${bit}`;
/** The system of colliders that are in no group, and that those accept that accept no group. */
export const NO_GROUP = ["no group", "nothing"] as const;

const BIT_OF_SYSTEM = new Map<string, number>([
  ...Array.from({ length: BITS }, (_, bit) => [systemOfBit(bit), 1 << bit] as const),
  ...NO_GROUP.map((system) => [system, 0] as const),
]);

/** The very bits that a filter was written from, if it was. Objects such as cloth have bits too, which must still fit. */
function writtenBits({ collisionSystems, collideWithSystems, notCollideWithSystems }: Filter): FilterBits | undefined {
  const named = [...collisionSystems, ...(collideWithSystems ?? [])];
  if (notCollideWithSystems || collisionSystems.length === 0) return undefined;
  if (!named.every((system) => BIT_OF_SYSTEM.has(system))) return undefined;
  const bitsOf = (systems: readonly string[]): number =>
    systems.reduce((sum, system) => sum | (BIT_OF_SYSTEM.get(system) as number), 0) >>> 0;
  const mask = collideWithSystems ? bitsOf(collideWithSystems) : 0xffff_ffff;
  return { group: bitsOf(collisionSystems), mask, overflowed: false };
}

/** Whether a collider with the filter `judge` accepts one that is in `systems`. */
function accepts(judge: Filter, systems: ReadonlySet<string>): boolean {
  const isIn = (system: string): boolean => systems.has(system);
  if (systems.size === 0) return true;
  return (judge.collideWithSystems?.some(isIn) ?? true) && !judge.notCollideWithSystems?.some(isIn);
}

/**
 * A bit for each system could not say "any but these" of a collider that is in several. So a bit stands for all the
 * colliders that the same filters accept. The lowest, which is the engine's default group, is for those that all accept.
 * `used` has `undefined` for a collider without a filter.
 */
export function assignFilterBits(used: readonly (Filter | undefined)[]): Map<Filter, FilterBits> {
  const written = new Map([...new Set(used)].map((filter) => [filter, filter && writtenBits(filter)]));
  if ([...written.values()].every(Boolean)) return written as Map<Filter, FilterBits>;
  const texts = new Map(
    [...written.keys()].flatMap((filter) => (filter ? [[filter, JSON.stringify(filter)] as const] : [])),
  );
  const distinct = [...new Map([...texts].map(([filter, text]) => [text, filter]))];
  if (distinct.length > MOST_FILTERS) {
    throw new TrunnionError("limit", "collisionFilters", `${distinct.length} differ; the limit is ${MOST_FILTERS}`);
  }
  // The verdicts of all the filters on the colliders of each bit.
  const classes = ["y".repeat(distinct.length)];
  const places = distinct.map(([, filter]) => {
    const systems = new Set(filter.collisionSystems);
    const verdicts = distinct.map(([, judge]) => (accepts(judge, systems) ? "y" : "n")).join("");
    if (!classes.includes(verdicts) && classes.length < BITS) classes.push(verdicts);
    return classes.indexOf(verdicts);
  });
  const bits = new Map(
    distinct.map(([text], judge) => {
      const refused = classes.reduce((sum, verdicts, bit) => (verdicts[judge] === "n" ? sum | (1 << bit) : sum), 0);
      const place = places[judge];
      return [text, { group: (1 << Math.max(place, 0)) >>> 0, mask: ~refused >>> 0, overflowed: place < 0 }];
    }),
  );
  return new Map([...texts].map(([filter, text]) => [filter, bits.get(text) as FilterBits]));
}
