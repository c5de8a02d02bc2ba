import type { BroadPhase, OptionValues, Pairs, RowList, SlotPlugin, State } from "trunnion/core";
import { addPair, Box, ColliderFlag, defineBroadPhase, inject, injectable, OPTIONS, STATE } from "trunnion/core";
import { type Bounds, Tree } from "./tree.js";

const options = {
  fanOut: { default: 8, min: 4, max: 32, integer: true, description: "The most children of a node." },
} as const;

/** A broad phase cannot affect a result, so it may keep plain objects: after a restore it is made anew. */
@injectable()
class RTreeBroadPhase implements BroadPhase {
  private readonly tree: Tree;

  constructor(
    @inject(STATE) private readonly state: State,
    @inject(OPTIONS) { fanOut }: OptionValues<typeof options>,
  ) {
    this.tree = new Tree(fanOut);
  }

  update(changed: RowList, pairs: Pairs): void {
    // A copy, since `addPair` may move every table.
    const rows = [...changed.columns.row.subarray(0, changed.count)];
    for (const row of rows) this.tree.delete(row);
    for (const row of rows) {
      if (!(this.state.colliders.columns.flags[row] & ColliderFlag.present)) continue;
      // Searching before adding finds each pair of changed boxes once.
      const bounds = this.boundsOf(row);
      this.tree.search(bounds, (other) => addPair(pairs, row, other));
      this.tree.add(row, bounds);
    }
  }

  private boundsOf(row: number): Bounds {
    const { box } = this.state.colliders.columns;
    return [Box.min, Box.max].flatMap((corner) => [0, 1, 2].map((axis) => box[Box.stride * row + corner + axis]));
  }
}

export const rTree: SlotPlugin<"broadPhase"> = defineBroadPhase({
  name: "r-tree",
  description: "An R-tree with the quadratic split (Guttman 1984).",
  options,
  useClass: RTreeBroadPhase,
});
