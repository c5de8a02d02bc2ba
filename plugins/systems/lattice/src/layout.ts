import { defineTable, f32, f64, i32, u32 } from "@trunnion/core";
import { POINTS, WORK } from "@trunnion/points";

/** `snapped` marks a beam that has broken in this step and has not been reported yet. */
export const BeamFlag = { rope: 1, solid: 2, broken: 4, snapped: 8 } as const;

/** Every beam has a damper of this many substeps times its stiffness, which stills the ringing of single nodes. */
export const INNER_DAMPING = 0.25;

/** One lattice is worked on at a time, so its nodes have the same numbers in `work` and `nodes`. */
export const layout = {
  tables: {
    points: POINTS,
    work: WORK,
    /** A limit that a beam does not have is infinite. */
    beams: defineTable({
      name: "beams",
      role: "state",
      columns: {
        a: i32(),
        b: i32(),
        flags: i32(),
        rest: f64(),
        stiffness: f64(),
        damping: f64(),
        yieldForce: f64(),
        hardening: f64(),
        strength: f64(),
        /** The share of its stiffness and damping that the substep can carry. */
        share: f64(),
        /** The mean over the last step. */
        force: f64(),
      },
    }),
    /** The balls that make a solid beam, each within `leeway` of `along` of the way from its `a` to its `b`. */
    probes: defineTable({ name: "probes", role: "state", columns: { beam: i32(), along: f32(), leeway: f32() } }),
    /** Whether each probe met something in the last substep. */
    touches: defineTable({ name: "touches", role: "scratch", columns: { touched: i32() } }),
    /** The beams, four in a row. Lengths are taken in 64 bits when the step begins, and only their change in 32. */
    quads: defineTable({
      name: "quads",
      role: "scratch",
      packed: true,
      columns: {
        /** The ends, as offsets in bytes within a column of vectors of `nodes`. */
        a: u32(4),
        b: u32(4),
        /** From `a` to `b`, and the length of that, when the step began. */
        x: f32(4),
        y: f32(4),
        z: f32(4),
        length: f32(4),
        /** That length less the one at rest. */
        stretch: f32(4),
        stiffness: f32(4),
        /** The damping over the substep (N/m). */
        damper: f32(4),
        /** The lesser of yield and strength. */
        limit: f32(4),
        /** The least force: `-limit`, or zero for a rope. */
        floor: f32(4),
        /** How much longer than `length` it was a substep ago. */
        growth: f32(4),
        /** The sum of its forces in this step. */
        total: f32(4),
      },
    }),
    nodes: defineTable({
      name: "nodes",
      role: "scratch",
      columns: {
        /** The working position when the step began. */
        start: f32(4),
        /** Since then, with none of the rounding of a position. */
        moved: f32(4),
        /** The working position that was last made of those two. */
        placed: f32(4),
        force: f32(4),
        /** As `work.acceleration`, without the beams. */
        acceleration: f32(4),
        /** The inverse mass on which the beams act. */
        mobility: f32(),
        /** The sum of the node's weights in all probes, and in those that last touched something. */
        crowd: f32(),
        touching: f32(),
      },
    }),
  },
  constants: { BeamFlag, INNER_DAMPING },
} as const;
