import { defineTable, u8 } from "../memory/layout.js";
import { append, defineRowList, type RowList } from "../memory/rows.js";
import type { TableOf, Tables } from "../memory/table.js";
import { type Candidates, Layer, type Probe, type Query, type TriangleCuller, type Visit } from "../slots/query.js";
import { ColliderFlag } from "../state/colliders.js";
import type { State } from "../state/state.js";

/** For each collider, the layers in whose backlog it stands. */
const BACKLOGGED = defineTable({ name: "backlogged", role: "scratch", columns: { layers: u8() } });
const BACKLOG = defineRowList("backlog", "scratch");

const layerOf = (flags: number): number => (flags & ColliderFlag.fixed ? Layer.fixed : Layer.moving);

/**
 * Stands before the query plugin, and tells it of changes only when a search needs them. Each layer has its own backlog,
 * so that continuous collision can search the static one without paying for every body that moved.
 */
export class QueryGate implements Candidates {
  private readonly backlogged: TableOf<typeof BACKLOGGED>;
  private readonly backlogs: readonly [fixed: RowList, moving: RowList];
  private informed: Query | undefined;
  /** The layers that have a backlog. */
  private stale = 0;
  private layers = 0;
  private reach = 0;
  private visit: Visit = () => -1;

  constructor(
    private readonly state: State,
    tables: Tables,
    private readonly query: () => Query,
  ) {
    this.backlogged = tables.create(BACKLOGGED);
    this.backlogs = [tables.create(BACKLOG), tables.create(BACKLOG)];
  }

  /** Notes a change to `count` colliders, each in its present layer. May move tables. */
  note(colliders: Int32Array, count: number): void {
    if (!this.informed) return;
    const { backlogged, state } = this;
    if (backlogged.count < state.colliders.count) backlogged.resize(state.colliders.count);
    for (let i = 0; i < count; i++) this.postpone(colliders[i]);
  }

  cast(probe: Probe, maxDistance: number, layers: number, visit: Visit): void {
    this.begin(maxDistance, layers, visit).cast(probe, maxDistance, layers, this.sift);
  }

  overlap(box: Float64Array, layers: number, visit: Visit): void {
    this.begin(0, layers, visit).overlap(box, layers, this.sift);
  }

  near(point: Float64Array, maxDistance: number, layers: number, visit: Visit): void {
    this.begin(maxDistance, layers, visit).near(point, maxDistance, layers, this.sift);
  }

  /** For the `visit` of a `cast`. */
  trianglesOf(shape: number): TriangleCuller | undefined {
    return this.informed?.trianglesOf?.(shape);
  }

  private postpone(collider: number): void {
    const layer = layerOf(this.state.colliders.columns.flags[collider]);
    const { layers } = this.backlogged.columns;
    if (layers[collider] & layer) return;
    layers[collider] |= layer;
    this.stale |= layer;
    append(this.backlogs[layer - 1], collider);
  }

  private readonly sift: Visit = (collider) => {
    const flags = this.state.colliders.columns.flags[collider];
    if (flags & ColliderFlag.present && layerOf(flags) & this.layers) this.reach = this.visit(collider);
    return this.reach;
  };

  private begin(reach: number, layers: number, visit: Visit): Query {
    const query = this.query();
    if (query !== this.informed) this.startOver(query);
    if (this.stale & layers & Layer.fixed) this.catchUp(query, Layer.fixed);
    if (this.stale & layers & Layer.moving) this.catchUp(query, Layer.moving);
    this.reach = reach;
    this.layers = layers;
    this.visit = visit;
    return query;
  }

  private startOver(query: Query): void {
    const { colliders } = this.state;
    this.informed = query;
    this.backlogged.count = 0;
    this.backlogged.resize(colliders.count);
    for (const backlog of this.backlogs) backlog.count = 0;
    this.stale = 0;
    for (let collider = 0; collider < colliders.count; collider++) {
      if (colliders.columns.flags[collider] & ColliderFlag.present) this.postpone(collider);
    }
  }

  private catchUp(query: Query, layer: number): void {
    const backlog = this.backlogs[layer - 1];
    query.update(backlog);
    const { layers } = this.backlogged.columns;
    const { row } = backlog.columns;
    for (let i = backlog.count - 1; i >= 0; i--) layers[row[i]] &= ~layer;
    backlog.count = 0;
    this.stale &= ~layer;
  }
}
