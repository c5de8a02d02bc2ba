import type { DistanceList } from "./distances.js";
import type { Cells, SkinBinding } from "./mesh/skin.js";

/** What a system works out from a description, before any table changes. */
export interface PointPlan {
  /** x, y, z of each point at rest. */
  readonly positions: Float64Array;
  /** kg. A point without mass does not move. */
  readonly masses: Float64Array;
  /** Points that are pinned besides those of the field `pinned`. */
  readonly pinned?: Iterable<number>;
  /** For each point, the one that it copies, or its own number. One that copies another has no mass. */
  readonly leaders?: Int32Array;
  readonly distances?: DistanceList;
  /** What a visible mesh hangs on. */
  readonly cells?: Cells;
  /** How it hangs, if not on the nearest of `cells`. */
  readonly skin?: SkinBinding;
}
