import { defineRowList, defineTable, i32 } from "@trunnion/core";
import { FOREST } from "@trunnion/trees";

export const layout = {
  tables: {
    ...FOREST.tables,
    /** A stack of what a search has yet to open: nodes, and in a search by distance a key to one lane of each. */
    pending: defineTable({ name: "pending", role: "scratch", columns: { node: i32(), key: i32() } }),
    /** The colliders that overlap a box. */
    found: defineRowList("found", "scratch"),
  },
  constants: FOREST.constants,
} as const;
