import { defineRowList, defineTable, f32, i32 } from "@trunnion/core";
import { FOREST } from "@trunnion/trees";

export const layout = {
  tables: {
    ...FOREST.tables,
    /** A stack of the leaves and subtrees that a search has yet to open, with the distance to each. */
    pending: defineTable({ name: "pending", role: "scratch", columns: { child: i32(), distance: f32() } }),
    /** The colliders that overlap a box. */
    found: defineRowList("found", "scratch"),
  },
  constants: FOREST.constants,
} as const;
