import type { RowList, State, Tables } from "@trunnion/core";
import { Box, COLLIDERS, ColliderFlag, defineRowList, defineTable, f32, i32, Layer, NONE } from "@trunnion/core";
import type { BoundTables } from "@trunnion/simd";

const BINS = 16;

/** The tables and constants of the trees in `assembly/`, for the `layout` of a module that imports them. */
export const FOREST = {
  tables: {
    colliders: COLLIDERS,
    /** The colliders that changed. */
    listed: defineRowList("listed", "scratch"),
    /** Each holds a `Node`. */
    nodes: defineTable({ name: "nodes", role: "scratch", columns: { record: f32(32) } }),
    freeNodes: defineRowList("freeNodes", "scratch"),
    /** By collider row: its tree (a `Layer`, `ASLEEP` or 0), its place there, and the key that it had when it was put there. */
    leaves: defineTable({
      name: "leaves",
      role: "scratch",
      packed: true,
      columns: { key: f32(4), layer: i32(), place: i32() },
    }),
    /** The colliders that need a new place. */
    strays: defineRowList("strays", "scratch"),
    /** The leaves and whole subtrees over which nodes are being built. */
    items: defineTable({ name: "items", role: "scratch", columns: { key: f32(4), child: i32() } }),
    /** The box round the items in each stretch of an axis, their number, and the cost of a node over all up to there. */
    bins: defineTable({
      name: "bins",
      role: "scratch",
      packed: true,
      columns: { low: f32(4), high: f32(4), size: i32(), cost: f32() },
    }),
  },
  constants: { BINS, Box, ColliderFlag, Layer, NONE },
} as const;

/** The tables of a forest: one tree of boxes for each `Layer`. */
export type ForestTables = BoundTables<typeof FOREST.tables>;

/** Makes the tables of an empty forest. */
export function createForest(tables: Tables, state: State): ForestTables {
  const { listed, nodes, freeNodes, leaves, strays, items } = FOREST.tables;
  const bins = tables.create(FOREST.tables.bins);
  bins.resize(BINS);
  return {
    colliders: state.colliders,
    listed: tables.create(listed),
    nodes: tables.create(nodes),
    freeNodes: tables.create(freeNodes),
    leaves: tables.create(leaves),
    strays: tables.create(strays),
    items: tables.create(items),
    bins,
  };
}

/** Hands the forest a list of changes, and makes all the room that its `update` can need. May move tables. */
export function listChanges(forest: ForestTables, changed: RowList): void {
  const { count } = changed;
  const rows = forest.colliders.count;
  if (rows > forest.leaves.count || forest.leaves.count === 0) {
    // Every node but the top and the three roots has at least two children.
    forest.nodes.reserve(rows + 4);
    forest.freeNodes.reserve(rows);
    forest.items.reserve(rows);
    forest.strays.reserve(rows);
    forest.listed.reserve(rows);
    forest.leaves.resize(rows);
  }
  const from = changed.columns.row;
  const to = forest.listed.columns.row;
  for (let i = 0; i < count; i++) to[i] = from[i];
  forest.listed.count = count;
}
