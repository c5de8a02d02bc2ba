/**
 * The broad phase `octree`.
 * @module octree
 */
import type { BroadPhase, OptionValues, Pairs, RowList, SlotPlugin, State } from "@trunnion/core";
import { defineBroadPhase, inject, injectable, Layer, OPTIONS, STATE } from "@trunnion/core";
import { PairFilter } from "@trunnion/trees";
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

    const fixedTop = fixed.top();
    const movingTop = moving.top();
    for (let i = 0; i < count; i++) {
      if (layers[rows[i]] !== 0) moving.search(movingTop, rows[i]);
      if (layers[rows[i]] === Layer.moving) fixed.search(fixedTop, rows[i]);
    }
    filter.end(changed, pairs);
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
