/**
 * The query `tree`.
 * @module tree-query
 */
import type { Probe, Query, RowList, SlotPlugin, State, TableOf, Tables, Visit } from "@trunnion/core";
import { defineQuery, inject, injectable, NONE, STATE, TABLES } from "@trunnion/core";
import { defineModule, type SimdInstance } from "@trunnion/simd";
import { createForest, type ForestTables, listChanges } from "@trunnion/trees";
import { layout } from "./layout.js";
import { WASM } from "./wasm.gen.js";

type Xyz = [x: number, y: number, z: number];

/** A search by distance gives one collider at each call, or `NONE` when no more are within `reach`. */
interface Exports {
  updateForest(): void;
  firstAlong(...search: [...origin: Xyz, ...direction: Xyz, ...extent: Xyz, reach: number, layers: number]): number;
  nextAlong(reach: number): number;
  firstNear(...search: [...point: Xyz, reach: number, layers: number]): number;
  nextNear(reach: number): number;
  /** Fills `found`, and returns its length. */
  overlap(...search: [...low: Xyz, ...high: Xyz, layers: number]): number;
}

const instantiate = defineModule<typeof layout.tables, Exports>(WASM, layout);

/** The stack holds disjoint subtrees, so no more than there are leaves, besides two roots and one store of four lanes. */
const STACK_SPARE = 6;

@injectable()
class TreeQuery implements Query {
  private readonly forest: ForestTables;
  private readonly pending: TableOf<typeof layout.tables.pending>;
  private readonly found: RowList;
  /** Started by the first update, so that a world that never searches does not pay for it. */
  private module: SimdInstance<Exports> | undefined = undefined;

  constructor(
    @inject(TABLES) private readonly tables: Tables,
    @inject(STATE) state: State,
  ) {
    this.forest = createForest(tables, state);
    this.pending = tables.create(layout.tables.pending);
    this.found = tables.create(layout.tables.found);
  }

  update(changed: RowList): void {
    const { forest, pending, found } = this;
    this.module ??= instantiate(this.tables, { ...forest, pending, found });
    listChanges(forest, changed);
    pending.reserve(forest.leaves.count + STACK_SPARE);
    found.reserve(forest.leaves.count + 1);
    this.module.calls.updateForest();
  }

  cast(probe: Probe, maxDistance: number, layers: number, visit: Visit): void {
    if (!this.module) return;
    const { calls } = this.module;
    const { origin: o, direction: d, extent: e } = probe;
    let collider = calls.firstAlong(o[0], o[1], o[2], d[0], d[1], d[2], e[0], e[1], e[2], maxDistance, layers);
    while (collider !== NONE) {
      const reach = visit(collider);
      if (reach < 0) return;
      collider = calls.nextAlong(reach);
    }
  }

  overlap(box: Float64Array, layers: number, visit: Visit): void {
    if (!this.module) return;
    const count = this.module.calls.overlap(box[0], box[1], box[2], box[3], box[4], box[5], layers);
    const { row } = this.found.columns;
    for (let i = 0; i < count; i++) if (visit(row[i]) < 0) return;
  }

  near(point: Float64Array, maxDistance: number, layers: number, visit: Visit): void {
    if (!this.module) return;
    const { calls } = this.module;
    let collider = calls.firstNear(point[0], point[1], point[2], maxDistance, layers);
    while (collider !== NONE) {
      const reach = visit(collider);
      if (reach < 0) return;
      collider = calls.nextNear(reach);
    }
  }
}

/** Keeps one four-wide tree of boxes for each layer, and searches them in SIMD, the nearer child first. */
export const treeQuery: SlotPlugin<"query"> = defineQuery({
  name: "tree",
  description: "Four-wide bounding volume trees in SIMD, searched nearest first.",
  useClass: TreeQuery,
});
