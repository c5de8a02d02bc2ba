import { defineTable, f32, f64, i32, NONE } from "@trunnion/core";
import { WORK } from "@trunnion/points";

/** In the state, points count from their cloth's first. One cloth is worked on at a time, so they do in `work` too. */
export const layout = {
  tables: {
    work: WORK,
    triangles: defineTable({
      name: "triangles",
      role: "state",
      columns: {
        points: i32(3),
        /** Each point and edge is tested through one triangle. Bit k stands for corner k, and 3 + k for the edge from it. */
        owns: i32(),
        mass: f32(),
      },
    }),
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
    /** A tree over the triangles, in depth-first order. A node that is no leaf has the triangle `NONE`. */
    nodes: defineTable({ name: "nodes", role: "state", columns: { skip: i32(), triangle: i32() } }),
    /** Where each point is at rest, from the first. */
    rests: defineTable({ name: "rests", role: "state", columns: { position: f32(4) } }),
    /** The boxes of the nodes, and those that the points stay in while `pairs` holds. */
    nodeBoxes: defineTable({
      name: "nodeBoxes",
      role: "scratch",
      packed: true,
      columns: { low: f32(4), high: f32(4) },
    }),
    pointBoxes: defineTable({
      name: "pointBoxes",
      role: "scratch",
      packed: true,
      columns: { low: f32(4), high: f32(4) },
    }),
    /** A point and a triangle, or two edges, that may meet. */
    pairs: defineTable({
      name: "pairs",
      role: "scratch",
      packed: true,
      columns: {
        points: i32(4),
        /** From the second to the first, when last looked at. */
        normal: f32(4),
        edges: i32(),
        /** The distance that they keep, or a negative number until it is known. */
        gap: f32(),
      },
    }),
    /** Where the animation had each point at the end of the last step. */
    targets: defineTable({ name: "targets", role: "state", columns: { position: f64(3) } }),
    /** The path of each point's target through this step. The fourth number of `travel` is the distance allowed. */
    leashes: defineTable({
      name: "leashes",
      role: "scratch",
      packed: true,
      columns: { start: f32(4), travel: f32(4) },
    }),
  },
  constants: { NONE },
} as const;
