import { defineTable, f64 } from "@trunnion/core";
import { POINTS } from "@trunnion/points";

export const layout = {
  tables: {
    points: POINTS,
    /** One row: a step takes x to `x + carried v + fall`, and v to `kept v + gain`. */
    step: defineTable({
      name: "step",
      role: "scratch",
      packed: true,
      columns: { fall: f64(3), gain: f64(3), carried: f64(), kept: f64() },
    }),
  },
} as const;
