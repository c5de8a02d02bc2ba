import { defineRowList, defineTable, f32, i32 } from "@trunnion/core";
import { FOREST } from "@trunnion/trees";

export const layout = {
  tables: {
    ...FOREST.tables,
    /** A stack of what a search has yet to open: nodes, and in a search by distance a key to one lane of each. */
    pending: defineTable({ name: "pending", role: "scratch", columns: { node: i32(), key: i32() } }),
    /** One row: the search by distance that is under way. As arguments its numbers would each be boxed. */
    search: defineTable({
      name: "search",
      role: "scratch",
      packed: true,
      columns: { origin: f32(3), reach: f32(), direction: f32(4), extent: f32(4) },
    }),
    /** The colliders that overlap a box. */
    found: defineRowList("found", "scratch"),
  },
  constants: FOREST.constants,
} as const;
