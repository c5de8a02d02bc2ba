import { defineTable, f32, i32 } from "@trunnion/core";
import { NEIGHBOURHOODS, NEIGHBOURS, POINT_CONTACTS, WORK } from "@trunnion/points";

/** No more than this many equal balls can touch another. */
const KISSES = 12;

/** One row for each grain. Its serial number outlasts the removal of other grains, and is zero before its first step. */
export const SERIALS = defineTable({ name: "serials", role: "state", columns: { serial: i32() } });

/** One row, with the last serial number that was given. */
export const LAST_SERIAL = defineTable({ name: "sand.lastSerial", role: "state", columns: { serial: i32() } });

export const layout = {
  tables: {
    work: WORK,
    contacts: POINT_CONTACTS,
    neighbourhoods: NEIGHBOURHOODS,
    neighbours: NEIGHBOURS,
    /** One row for each grain: its contacts, as in `fours`. Unused places are zero. */
    touches: defineTable({
      name: "touches",
      role: "state",
      packed: true,
      columns: {
        other: i32(KISSES),
        x: f32(KISSES),
        y: f32(KISSES),
        z: f32(KISSES),
        excused: f32(KISSES),
        /** 1 if it lies on a wall, and so do all the grains that it touches. */
        inSheet: i32(),
      },
    }),
    /** For each working point. */
    grains: defineTable({
      name: "grains",
      role: "scratch",
      columns: {
        /** Its `work.acceleration` without contacts. */
        outside: f32(4),
        /** Its first row in `fours`, and one past the last. */
        fours: i32(2),
        serial: i32(),
        /** Its row in `touches`. */
        touch: i32(),
        /** The sum of its overlaps (m) and their number, when `touches` was last written. */
        overlaps: f32(2),
      },
    }),
    /** Four neighbours of a grain. Both grains of a pair keep it, with opposite signs. */
    fours: defineTable({
      name: "fours",
      role: "scratch",
      packed: true,
      columns: {
        offsets: i32(4),
        /** The force of the spring that holds the contact from sliding, over the stiffness (m). */
        x: f32(4),
        y: f32(4),
        z: f32(4),
        /** The overlap that gives no force, as the grains were put into each other (m). It fades. */
        excused: f32(4),
        friction: f32(4),
      },
    }),
    /** One row. */
    job: defineTable({
      name: "sand.job",
      role: "scratch",
      packed: true,
      columns: {
        diameter: f32(),
        /** The square of the distance within which grains act on each other. */
        squaredReach: f32(),
        /** How much of an excused overlap goes in a substep (m). */
        fading: f32(),
        /** The substep, times the stiffness across a contact over that along it (s). */
        shear: f32(),
        /** Over a grain's mass (1/s²). */
        stiffness: f32(),
        /** The dashpot over the stiffness (s). */
        lag: f32(),
        friction: f32(),
        /** Slower grains are calmed (m/s). */
        stillSpeed: f32(),
        /** But at no more than this rate, or they would chatter (1/s). */
        calmingRate: f32(),
        /** The pull between grains that touch, over the stiffness (m). */
        pull: f32(),
        /** How much of that goes for each metre of a gap. */
        bridge: f32(),
      },
    }),
  },
  constants: { KISSES },
} as const;
