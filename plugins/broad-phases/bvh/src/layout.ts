import { BODIES, BodyFlag, defineTable, f32, i32, PAIRS } from "@trunnion/core";
import { FOREST } from "@trunnion/trees";

export const layout = {
  tables: {
    ...FOREST.tables,
    bodies: BODIES,
    /** Each collider's box at the last update. That of one whose pairs are all new is inside out. */
    former: defineTable({ name: "former", role: "scratch", packed: true, columns: { low: f32(4), high: f32(4) } }),
    /** A stack of pairs of subtrees whose boxes overlap, and that are yet to be opened. */
    pending: defineTable({ name: "pending", role: "scratch", columns: { pair: i32(2) } }),
    pairs: PAIRS,
  },
  constants: {
    ...FOREST.constants,
    AWAKE: BodyFlag.awake,
    /** The most that opening two nodes adds to `pending` or to `pairs`. */
    MOST_PAIRS: 16,
  },
} as const;
