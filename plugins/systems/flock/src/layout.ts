import { defineTable, f32 } from "@trunnion/core";
import { NEIGHBOURHOODS, NEIGHBOURS, WORK } from "@trunnion/points";

export const layout = {
  tables: {
    work: WORK,
    neighbourhoods: NEIGHBOURHOODS,
    neighbours: NEIGHBOURS,
    /** For each agent, as `FlockNeighbors` has them. */
    sums: defineTable({
      name: "sums",
      role: "scratch",
      columns: { center: f32(4), velocity: f32(4), crowding: f32(4) },
    }),
  },
} as const;
