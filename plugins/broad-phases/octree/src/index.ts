/**
 * The broad phase `octree`.
 * @module octree
 */
import type { BroadPhase, OptionValues, Pairs, RowList, SlotPlugin, State } from "@trunnion/core";
import { defineBroadPhase, inject, injectable, Layer, OPTIONS, STATE } from "@trunnion/core";
import { grown, PairFilter } from "@trunnion/trees";
import { LooseOctree } from "./loose-octree.js";

const options = {
  looseness: {
    description: "How many times as wide a node is as its cell. More lets boxes sink deeper, but makes nodes overlap.",
    default: 2,
    min: 1.1,
    max: 4,
  },
  leafSize: {
    description: "The boxes that a node holds before it is divided.",
    default: 8,
    min: 1,
    max: 1024,
    integer: true,
  },
} as const;

@injectable()
class Octree implements BroadPhase {
  private readonly filter: PairFilter;
  private readonly fixed: LooseOctree;
  private readonly moving: LooseOctree;
  /** Boxes that changed, in the order of their tree, so that each search finds the last one's nodes in the cache. */
  private inOrder = new Int32Array(0);

  constructor(
    @inject(STATE) private readonly state: State,
    @inject(OPTIONS) { looseness, leafSize }: OptionValues<typeof options>,
  ) {
    this.filter = new PairFilter(state);
    this.fixed = new LooseOctree(this.filter, looseness, leafSize);
    this.moving = new LooseOctree(this.filter, looseness, leafSize);
  }

  update(changed: RowList, pairs: Pairs): void {
    const { filter, fixed, moving } = this;
    filter.begin(changed);
    fixed.reserve(this.state.colliders.count);
    moving.reserve(this.state.colliders.count);
    const { count } = changed;
    const rows = changed.columns.row;
    const { layers } = filter;
    for (let i = 0; i < count; i++) {
      const row = rows[i];
      if (layers[row] === Layer.fixed) fixed.place(row);
      else fixed.remove(row);
      if (layers[row] === Layer.moving) moving.place(row);
      else moving.remove(row);
    }

    for (let i = 0; i < count; i++) {
      fixed.mark(rows[i]);
      moving.mark(rows[i]);
    }
    this.inOrder = grown(this.inOrder, count);
    this.search(moving, fixed.takeMarked(this.inOrder));
    const movers = moving.takeMarked(this.inOrder);
    this.search(moving, movers);
    this.search(fixed, movers);
    filter.end(changed, pairs);
  }

  private search(tree: LooseOctree, count: number): void {
    const top = tree.top();
    for (let i = 0; i < count; i++) tree.search(top, this.inOrder[i]);
  }
}

/**
 * A loose octree (Ulrich 2000) for each layer. As nodes reach past their cells, how deep a box may lie depends on its size
 * alone, and a small one that lies across a border is not stuck near the root.
 */
export const octree: SlotPlugin<"broadPhase"> = defineBroadPhase({
  name: "octree",
  description: "A loose octree (Ulrich 2000).",
  options,
  useClass: Octree,
});
