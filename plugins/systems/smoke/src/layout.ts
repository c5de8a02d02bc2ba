import { defineTable, f32, f64, i32 } from "@trunnion/core";

export const Wall = { open: 0, slip: 1, stick: 2 } as const;

/** What is carried by the flow, in the order of the columns of `air`. The first three are also axes. */
export const CARRIED = ["u", "v", "w", "density", "temperature"] as const;

export const layout = {
  tables: {
    /** A row is a cell, with the velocities through its three lower faces. Ghost cells surround the grid. */
    air: defineTable({
      name: "air",
      role: "state",
      columns: {
        u: f32(),
        v: f32(),
        w: f32(),
        density: f32(),
        temperature: f32(),
        /** Pressure times the step, over the air's density and the size of a cell (m/s). */
        pressure: f32(),
      },
    }),
    /** The one object that is being stepped. */
    job: defineTable({
      name: "job",
      role: "scratch",
      packed: true,
      columns: {
        /** Its first row in `air`. */
        base: i32(),
        /** The size of a cell along the longest side, over its size along each axis. */
        fineness: f32(3),
        /** Of `Wall`: the lower and the upper side of each axis in turn. */
        wall: i32(6),
        wallVelocity: f32(18),
        /** What a task needs beyond its arguments. */
        factor: f32(5),
        /** The step over the size of a cell along the longest side (s/m). */
        pace: f32(),
        /** The sum and the greatest magnitude that `total` last found. */
        sum: f64(),
        peak: f64(),
      },
    }),
    /** Laid out as that object's cells. */
    work: defineTable({
      name: "work",
      role: "scratch",
      columns: {
        /** 1 in a cell of air, and 0 in a solid or a ghost. */
        isAir: f32(),
        /** Six fields that each stage uses in its own way. */
        a: f32(),
        b: f32(),
        c: f32(),
        d: f32(),
        e: f32(),
        f: f32(),
        /** Of the conjugate gradients. Zero outside the air. */
        direction: f32(),
        change: f32(),
        /** Lists the cells of each sealed pocket of air. The last of a pocket has its bits inverted. */
        sealed: i32(),
      },
    }),
    /** The grids of the multigrid cycle, finest first. */
    levels: defineTable({
      name: "levels",
      role: "scratch",
      packed: true,
      columns: { size: i32(3), stride: i32(3), origin: i32() },
    }),
    /** Their cells, one level after another. The first is laid out as `work`. */
    stack: defineTable({
      name: "stack",
      role: "scratch",
      columns: {
        /** How freely each lower face lets air through. Zero where its velocity is prescribed. */
        passX: f32(),
        passY: f32(),
        passZ: f32(),
        /** 1 over the sum of those of a cell's six faces, or 0 outside the air. */
        inverse: f32(),
        source: f32(),
        spare: f32(),
        answer: f32(),
      },
    }),
    /** Each line of cells has sums of its own, so that the total does not depend on which thread took it. */
    lines: defineTable({ name: "lines", role: "scratch", columns: { sum: f32(4), peak: f32(4) } }),
    /** Runs of cells along X that a body fills. */
    solids: defineTable({
      name: "solids",
      role: "scratch",
      columns: {
        first: i32(),
        length: i32(),
        /** Of the body at the first cell, and its change from one cell to the next. */
        velocity: f32(3),
        shear: f32(3),
      },
    }),
  },
  constants: { Wall },
} as const;
