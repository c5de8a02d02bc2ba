import { defineTable, f32, i32 } from "@trunnion/core";
import { WORK } from "@trunnion/points";

/** Points count from their cloth's first. */
export const layout = {
  tables: {
    work: WORK,
    triangles: defineTable({ name: "triangles", role: "state", columns: { points: i32(3) } }),
    hinges: defineTable({
      name: "hinges",
      role: "state",
      packed: true,
      columns: {
        points: i32(4),
        weights: f32(4),
        /** The force of the substep so far, times the substep squared. */
        multiplier: f32(4),
        rest: f32(),
        compliance: f32(),
      },
    }),
    tethers: defineTable({ name: "tethers", role: "state", columns: { point: i32(), anchor: i32(), length: f32() } }),
  },
} as const;
