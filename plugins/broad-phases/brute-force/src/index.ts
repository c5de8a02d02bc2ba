/**
 * The broad phase `brute-force`.
 * @module brute-force-broad-phase
 */
import type { BroadPhase, Pairs, RowList, SlotPlugin, State } from "@trunnion/core";
import { addPair, defineBroadPhase, inject, injectable, Layer, STATE } from "@trunnion/core";
import { boxesOverlap, layerOf } from "@trunnion/trees";

@injectable()
class BruteForce implements BroadPhase {
  constructor(@inject(STATE) private readonly state: State) {}

  update(changed: RowList, pairs: Pairs): void {
    // `addPair` may move the tables, so no array is taken out of `columns`.
    const { columns, count } = this.state.colliders;
    for (let i = 0; i < changed.count; i++) {
      const a = changed.columns.row[i];
      const layer = layerOf(columns.flags[a]);
      if (!layer) continue;
      const partners = layer === Layer.fixed ? Layer.moving : Layer.all;
      for (let b = 0; b < count; b++) {
        if (boxesOverlap(columns.box, a, b) && b !== a && layerOf(columns.flags[b]) & partners) addPair(pairs, a, b);
      }
    }
  }
}

/** Tests each box that changed against every other. It remembers nothing, which makes it the oracle of its slot. */
export const bruteForceBroadPhase: SlotPlugin<"broadPhase"> = defineBroadPhase({
  name: "brute-force",
  description: "Tests each box that changed against every other.",
  useClass: BruteForce,
});
