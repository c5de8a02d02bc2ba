import { defineTable, i32 } from "../memory/layout.js";
import type { RowList } from "../memory/rows.js";
import type { TableOf } from "../memory/table.js";

/** Pairs of collider rows. */
export const PAIRS = defineTable({ name: "pairs", role: "scratch", columns: { a: i32(), b: i32() } });

/** The table into which a broad phase reports. */
export type Pairs = TableOf<typeof PAIRS>;

/**
 * Finds the pairs of colliders whose fat boxes have begun to overlap. Boxes that only touch overlap.
 *
 * The kernel owns the boxes (`state.colliders.columns.box`), drops the pairs that it knows or that may not collide,
 * orders the rest and ends them. So the choice of broad phase never changes a result, and its tables are `scratch`.
 */
export interface BroadPhase {
  /**
   * `changed` lists, once each, the collider rows whose box or flags changed since the last call. The first call lists
   * all. One without `ColliderFlag.present` has left, or was never here.
   *
   * Must append to `pairs`, which comes empty, every overlapping pair of present colliders that did not overlap at the
   * last call or of which one has `ColliderFlag.renewed`. It may leave out pairs of two `fixed` colliders. It may add
   * other pairs and repeat pairs, in any order, at the price of the time that the kernel takes to drop them.
   */
  update(changed: RowList, pairs: Pairs): void;
}

/** Appends a pair. May move tables. */
export function addPair(pairs: Pairs, a: number, b: number): void {
  const index = pairs.count;
  pairs.reserve(index + 1);
  pairs.columns.a[index] = a;
  pairs.columns.b[index] = b;
  pairs.count = index + 1;
}
