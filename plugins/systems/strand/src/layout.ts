import { defineTable, f32, i32 } from "@trunnion/core";
import { WORK } from "@trunnion/points";

/** How a strand's shape at rest is turned about its first link. */
export const Root = { straight: 0, free: 1, clamped: 2 } as const;

export const layout = {
  tables: {
    work: WORK,
    /** One row for each point, with the link from it to the next. */
    links: defineTable({
      name: "links",
      role: "state",
      columns: {
        /** At rest. */
        direction: f32(4),
        length: f32(),
        /** Of the bend at the point (N m). */
        stiffness: f32(),
        /** In the last substep, and the mean over the step (N). */
        tension: f32(),
        meanTension: f32(),
      },
    }),
    strands: defineTable({
      name: "strands",
      role: "state",
      columns: {
        /** Counted from its object's first point. */
        first: i32(),
        size: i32(),
        /** Of `Root`. */
        root: i32(),
        /** The body to which its first two points are tied, or the world's. */
        body: i32(),
        /** The rotation of its shape at rest, in that body's frame. */
        frame: f32(4),
        /** The greatest tension over mass and length in the last substep: how fast it could ripple (1/s²). */
        tautness: f32(),
      },
    }),
    /** The strands that are being stepped. */
    active: defineTable({
      name: "active",
      role: "scratch",
      packed: true,
      columns: {
        /** Its body's rotation. */
        rotation: f32(4),
        strand: i32(),
        /** Its first rows in `work` and `links`. */
        point: i32(),
        link: i32(),
        /** 1 / EA. */
        compliance: f32(),
        bends: i32(),
      },
    }),
    /** The banded systems of one strand, with a row for each point. */
    bands: defineTable({
      name: "bands",
      role: "scratch",
      packed: true,
      columns: {
        vector: f32(4),
        shift: f32(4),
        diagonal: f32(),
        near: f32(),
        far: f32(),
        value: f32(),
      },
    }),
  },
  constants: { Root },
} as const;
