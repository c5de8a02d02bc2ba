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

/** A search by distance gives one collider at each call, or `NONE` when no more are within its reach. */
interface Exports {
  updateForest(): void;
  firstAlong(layers: number): number;
  nextAlong(): number;
  firstNear(layers: number): number;
  nextNear(): number;
  /** Fills `found`, and returns its length. */
  overlap(...search: [...low: Xyz, ...high: Xyz, layers: number]): number;
}

const instantiate = defineModule<typeof layout.tables, Exports>(WASM, layout);

/** The stack holds disjoint subtrees, so no more than there are leaves, besides two roots and one store of four lanes. */
const STACK_SPARE = 6;

function copy(from: Float64Array, to: Float32Array): void {
  to[0] = from[0];
  to[1] = from[1];
  to[2] = from[2];
}

@injectable()
class TreeQuery implements Query {
  private readonly forest: ForestTables;
  private readonly pending: TableOf<typeof layout.tables.pending>;
  private readonly found: RowList;
  private readonly search: TableOf<typeof layout.tables.search>;
  /** Started by the first update, so that a world that never searches does not pay for it. */
  private module: SimdInstance<Exports> | undefined = undefined;

  constructor(
    @inject(TABLES) private readonly tables: Tables,
    @inject(STATE) state: State,
  ) {
    this.forest = createForest(tables, state);
    this.pending = tables.create(layout.tables.pending);
    this.found = tables.create(layout.tables.found);
    this.search = tables.create(layout.tables.search);
    this.search.push();
  }

  update(changed: RowList): void {
    const { forest, pending, found, search } = this;
    this.module ??= instantiate(this.tables, { ...forest, pending, found, search });
    listChanges(forest, changed);
    pending.reserve(forest.leaves.count + STACK_SPARE);
    found.reserve(forest.leaves.count + 1);
    this.module.calls.updateForest();
  }

  cast(probe: Probe, maxDistance: number, layers: number, visit: Visit): void {
    if (!this.module) return;
    const { calls } = this.module;
    const { origin, direction, extent, reach } = this.search.columns;
    copy(probe.origin, origin);
    copy(probe.direction, direction);
    copy(probe.extent, extent);
    reach[0] = maxDistance;
    for (let collider = calls.firstAlong(layers); collider !== NONE; collider = calls.nextAlong()) {
      const wanted = visit(collider);
      if (wanted < 0) return;
      reach[0] = wanted;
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
    const { origin, reach } = this.search.columns;
    copy(point, origin);
    reach[0] = maxDistance;
    for (let collider = calls.firstNear(layers); collider !== NONE; collider = calls.nextNear()) {
      const wanted = visit(collider);
      if (wanted < 0) return;
      reach[0] = wanted;
    }
  }
}

/** Keeps one four-wide tree of boxes for each layer, and searches them in SIMD, the nearer child first. */
export const treeQuery: SlotPlugin<"query"> = defineQuery({
  name: "tree",
  description: "Four-wide bounding volume trees in SIMD, searched nearest first.",
  useClass: TreeQuery,
});
