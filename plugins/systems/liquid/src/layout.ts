import { defineTable, f32, i32 } from "@trunnion/core";
import { NEIGHBOURHOODS, NEIGHBOURS, POINT_CONTACTS, WORK } from "@trunnion/points";

/** A wall adds to the density of points within this many spacings. */
export const WALL_REACH = 0.829;

/** Surface tension reaches this many times as far as pressure. */
export const WIDENING = 1.4;

export const layout = {
  tables: {
    work: WORK,
    contacts: POINT_CONTACTS,
    neighbourhoods: NEIGHBOURHOODS,
    neighbours: NEIGHBOURS,
    /** One row for each point. Densities are over that at rest. */
    parcels: defineTable({
      name: "parcels",
      role: "state",
      columns: {
        /** In the last substep. Zero for a new point. */
        density: f32(),
        /** The density above 1 that gives no pressure, as the point was put into a crowd. It fades. */
        excused: f32(),
      },
    }),
    /** For each working point, and for one that is far from all and fills up fours. Lengths are in spacings. */
    drops: defineTable({
      name: "drops",
      role: "scratch",
      columns: {
        /** Predicted. */
        place: f32(4),
        /** The same, then its multiplier. */
        solved: f32(4),
        /** Its velocity before viscosity (m/s). */
        velocity: f32(4),
        /** Its first row in `fours`, and one past the last. It has at least one. */
        fours: i32(2),
        /** Its row in `parcels`. */
        parcel: i32(),
      },
    }),
    fours: defineTable({ name: "fours", role: "scratch", columns: { offsets: i32(4) } }),
    /** One row. */
    job: defineTable({
      name: "liquid.job",
      role: "scratch",
      packed: true,
      columns: {
        h: f32(),
        spacing: f32(),
        /** The multiplier for each unit of excess density. */
        stiffness: f32(),
        /** ν h / spacing², against walls. */
        wallViscosity: f32(),
      },
    }),
  },
  constants: { WALL_REACH, WIDENING },
} as const;
