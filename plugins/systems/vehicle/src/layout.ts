import { BODIES, BodyFlag, defineTable, f32, f64, i32, NONE } from "@trunnion/core";
import { DIFFERENTIALS } from "./schema.js";
import { VEHICLES, WHEELS } from "./storage.js";

/** Slip is measured against no less than this speed wherever it is a ratio (m/s). */
export const CRAWL = 2;

/** The module's working records fit in this many vectors each, or it traps at once. */
const RECORD_VECTORS = 40;

export const layout = {
  tables: {
    bodies: BODIES,
    vehicles: VEHICLES,
    wheels: WHEELS,
    /** The vehicles that are awake in this step. */
    rides: defineTable({
      name: "rides",
      role: "scratch",
      packed: true,
      columns: {
        /** Of the chassis, in world axes. */
        inverseInertia: f64(6),
        /** The way that the wheels are cast, and a box round all their casts. */
        down: f64(3),
        box: f64(6),
        vehicle: i32(),
      },
    }),
    /** For each wheel, where its cast starts and what it met. */
    casts: defineTable({
      name: "casts",
      role: "scratch",
      packed: true,
      columns: {
        origin: f64(3),
        point: f64(3),
        normal: f64(3),
        friction: f64(),
        /** Of a dynamic ground, in world axes. */
        inverseInertia: f64(6),
        /** The row of a body, or `NONE`. */
        ground: i32(),
        /** Whether the wheel was in the air a step ago. */
        lands: i32(),
      },
    }),
    /** Room for the records of the vehicle in hand: its chassis, a ground, then each of its wheels. */
    records: defineTable({
      name: "records",
      role: "scratch",
      packed: true,
      columns: { room: f32(4 * RECORD_VECTORS) },
    }),
  },
  constants: {
    NONE,
    CRAWL,
    RECORD_VECTORS,
    BodyFlag: { dynamic: BodyFlag.dynamic, awake: BodyFlag.awake, lockTranslation: BodyFlag.lockTranslation },
    Differential: { open: DIFFERENTIALS.indexOf("open"), locked: DIFFERENTIALS.indexOf("locked") },
  },
} as const;
