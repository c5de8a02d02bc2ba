/**
 * The broad phase `bvh`.
 * @module bvh
 */
import type { BroadPhase, Pairs, RowList, SlotPlugin, State, TableOf, Tables } from "@trunnion/core";
import { defineBroadPhase, inject, injectable, STATE, TABLES } from "@trunnion/core";
import { defineModule, type SimdInstance } from "@trunnion/simd";
import { createForest, type ForestTables, listChanges } from "@trunnion/trees";
import { layout } from "./layout.js";
import { WASM } from "./wasm.gen.js";

interface Exports {
  begin(): void;
  findPairs(): boolean;
  end(): void;
  siftSleepers(awakeBodies: number): void;
}

const instantiate = defineModule<typeof layout.tables, Exports>(WASM, layout);
const { MOST_PAIRS } = layout.constants;

@injectable()
class Bvh implements BroadPhase {
  private readonly forest: ForestTables;
  private readonly former: TableOf<typeof layout.tables.former>;
  private readonly pending: TableOf<typeof layout.tables.pending>;
  private bound?: { readonly pairs: Pairs; readonly module: SimdInstance<Exports> };

  constructor(
    @inject(TABLES) private readonly tables: Tables,
    @inject(STATE) private readonly state: State,
  ) {
    this.forest = createForest(tables, state);
    this.former = tables.create(layout.tables.former);
    this.pending = tables.create(layout.tables.pending);
  }

  update(changed: RowList, pairs: Pairs): void {
    if (changed.count === 0) return;
    const { forest, former, pending } = this;
    const { bodies, awake } = this.state;
    if (this.bound?.pairs !== pairs) {
      this.bound = { pairs, module: instantiate(this.tables, { ...forest, bodies, former, pending, pairs }) };
    }
    const { module } = this.bound;
    listChanges(forest, changed);
    former.resize(forest.leaves.count);
    module.calls.begin();
    while (!module.calls.findPairs()) {
      pairs.reserve(pairs.count + MOST_PAIRS);
      pending.reserve(pending.count + MOST_PAIRS);
    }
    module.calls.end();
    module.calls.siftSleepers(awake.count);
  }
}

/**
 * Keeps one four-wide tree of boxes each for the static, the sleeping and the other colliders, and descends them
 * against each other wherever a box changed. It reports each new pair once, and no other.
 */
export const bvh: SlotPlugin<"broadPhase"> = defineBroadPhase({
  name: "bvh",
  description: "Four-wide bounding volume hierarchies in SIMD, descended only where a box changed.",
  useClass: Bvh,
});
