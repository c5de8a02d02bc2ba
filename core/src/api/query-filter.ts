import { TrunnionError } from "../errors.js";
import { isRecord } from "../input/extras.js";
import { quote, suggest } from "../input/suggest.js";
import type { Kernel } from "../kernel.js";
import { ColliderFlag } from "../state/colliders.js";
import { Body } from "./body.js";
import { Collider } from "./collider.js";
import type { QueryFilter } from "./query-types.js";

/** The keys that one kind of query takes. */
export const queryKeys = (...own: string[]): readonly string[] => [...own, "mask", "exclude", "filter", "triggers"];

function refuse(path: string, wanted: string, value: unknown): never {
  throw new TrunnionError("invalid-value", path, `expected ${wanted}, got ${quote(value)}`);
}

export function readMaxDistance(value: unknown = Infinity): number {
  return typeof value === "number" && value >= 0 ? value : refuse("maxDistance", "a number of at least 0", value);
}

/** The filter of the query under way. It is checked by plain code, because rays come by the ten thousand. */
export class ColliderFilter {
  /** What the user's `filter` threw. The search is left to end in good order first. */
  readonly errors: unknown[] = [];
  private mask = 0;
  private refused = 0;
  private readonly excluded = new Set<number>();
  private excludes = false;
  private filter: QueryFilter["filter"];

  constructor(private readonly kernel: Kernel) {}

  read(query: QueryFilter, keys: readonly string[]): void {
    if (!isRecord(query as unknown)) refuse("query", "an object", query);
    let place = 0;
    for (const key in query) {
      // Keys mostly come in the order of the list, so the search goes on from the last one.
      while (place < keys.length && keys[place] !== key) place++;
      if (place === keys.length) place = keys.indexOf(key);
      if (place++ < 0) throw new TrunnionError("unknown-key", key, `unknown key${suggest(key, keys)}`);
    }
    const { mask = -1, exclude, filter, triggers = false } = query;
    if (!Number.isInteger(mask) || mask < -0x8000_0000 || mask > 0xffff_ffff) refuse("mask", "32 bits", mask);
    if (filter !== undefined && typeof filter !== "function") refuse("filter", "a function", filter);
    if (typeof triggers !== "boolean") refuse("triggers", "true or false", triggers);
    this.mask = mask | 0;
    this.refused = triggers ? 0 : ColliderFlag.trigger;
    this.filter = filter;
    if (this.excludes) this.excluded.clear();
    this.excludes = exclude !== undefined;
    if (exclude !== undefined) for (const entry of Array.isArray(exclude) ? exclude : [exclude]) this.exclude(entry);
  }

  accepts(collider: number): boolean {
    const { kernel, excluded, filter } = this;
    const { flags, group, body, id } = kernel.state.colliders.columns;
    if (flags[collider] & this.refused || (this.mask !== -1 && !(group[collider] & this.mask))) return false;
    if (this.excludes && (excluded.has(id[collider]) || excluded.has(kernel.bodies.at(body[collider]).id)))
      return false;
    if (!filter) return true;
    try {
      return this.errors.length === 0 && filter(kernel.colliders.at(collider), kernel.bodies.at(body[collider]));
    } catch (error) {
      this.errors.push(error);
      return false;
    }
  }

  private exclude(reference: unknown): void {
    const { kernel } = this;
    const isCollider = (typeof reference === "string" ? kernel.names.get(reference) : reference) instanceof Collider;
    if (!(reference instanceof Body || isCollider || typeof reference === "string")) {
      refuse("exclude", "bodies, colliders or their names", reference);
    }
    const entry = (isCollider ? kernel.colliders : kernel.bodies).findUnlessRemoved(reference, "exclude");
    if (entry) this.excluded.add(entry.id);
  }
}
