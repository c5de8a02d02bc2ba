/**
 * The query `tree`.
 * @module tree-query
 */
import type {
  Probe,
  Query,
  RowList,
  ShapeLibrary,
  SlotPlugin,
  State,
  TableOf,
  Tables,
  TriangleCuller,
  Visit,
} from "@trunnion/core";
import { defineQuery, inject, injectable, NONE, SHAPE_LIBRARY, STATE, TABLES } from "@trunnion/core";
import type { SimdInstance } from "@trunnion/simd";
import { createForest, type ForestTables, listChanges } from "@trunnion/trees";
import { layout } from "./layout.js";
import { aim, aimProbe, type Exports, instantiate } from "./module.js";
import { SurfaceTrees } from "./surface-trees.js";

/** The stack holds disjoint subtrees, so no more than there are leaves, besides two roots and one store of four lanes. */
const STACK_SPARE = 6;

@injectable()
class TreeQuery implements Query {
  private readonly forest: ForestTables;
  private readonly pending: TableOf<typeof layout.tables.pending>;
  private readonly found: RowList;
  private readonly search: TableOf<typeof layout.tables.search>;
  private readonly surfaces: SurfaceTrees;
  /** Started by the first update, so that a world that never searches does not pay for it. */
  private module: SimdInstance<Exports> | undefined = undefined;

  constructor(
    @inject(TABLES) private readonly tables: Tables,
    @inject(STATE) state: State,
    @inject(SHAPE_LIBRARY) library: ShapeLibrary,
  ) {
    this.forest = createForest(tables, state);
    this.pending = tables.create(layout.tables.pending);
    this.found = tables.create(layout.tables.found);
    this.search = tables.create(layout.tables.search);
    this.search.push();
    const { forest, pending, found, search } = this;
    this.surfaces = new SurfaceTrees(tables, library, { ...forest, pending, found, search });
  }

  update(changed: RowList): void {
    const { forest, pending, found, search } = this;
    this.module ??= instantiate(this.tables, { ...forest, pending, found, search });
    listChanges(forest, changed);
    // A table that moves keeps only the rows that it counts.
    pending.resize(forest.leaves.count + STACK_SPARE);
    found.reserve(forest.leaves.count + 1);
    this.module.calls.updateForest();
  }

  cast(probe: Probe, maxDistance: number, layers: number, visit: Visit): void {
    const { module } = this;
    if (!module) return;
    const { columns } = this.search;
    aimProbe(probe, columns.origin);
    columns.reach[0] = maxDistance;
    // A visit may move the tables through `trianglesOf`, so nothing of them is kept across it.
    for (let collider = module.calls.firstAlong(layers); collider !== NONE; collider = module.calls.nextAlong()) {
      const wanted = visit(collider);
      if (wanted < 0) return;
      columns.reach[0] = wanted;
    }
  }

  trianglesOf(shape: number): TriangleCuller {
    return this.surfaces.choose(shape);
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
    aim(point, origin);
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
