import { defineTable, f32, i32 } from "@trunnion/core";

/** Less water than this does not flow, and counts as dry (m). */
export const FILM = 1e-5;

export const layout = {
  tables: {
    /** A row is a cell, with the velocities through its two lower faces. Heights count from the top of the region. */
    cells: defineTable({
      name: "cells",
      role: "state",
      columns: {
        height: f32(),
        bed: f32(),
        u: f32(),
        v: f32(),
        /** The part of the depth that bodies take up. */
        displaced: f32(),
      },
    }),
    /** The one object that is being stepped. Pairs are along x and z. */
    job: defineTable({
      name: "job",
      role: "scratch",
      packed: true,
      columns: {
        /** The row of its first cell in `cells`, and in `work`. */
        first: i32(),
        origin: i32(),
        size: i32(2),
        /** From a line of cells to the next. */
        stride: i32(),
        /** The substep over the size of a cell (s/m). */
        pace: f32(2),
        /** Into the bed (m/s²). */
        gravity: f32(),
        /** What gravity along the bed adds in a substep (m/s). */
        tilt: f32(2),
        /** The coefficient of friction times the substep (s). */
        friction: f32(),
        /** By how many substeps the pressure looks ahead. */
        lead: f32(),
      },
    }),
    /** Laid out as that object's cells. */
    work: defineTable({
      name: "work",
      role: "scratch",
      columns: { fluxX: f32(), fluxZ: f32(), oldU: f32(), oldV: f32(), head: f32(), depth: f32() },
    }),
    /** Each line of cells has figures of its own, so that totals do not depend on which thread took it. */
    lines: defineTable({
      name: "lines",
      role: "scratch",
      columns: { wet: f32(4), height: f32(4), crest: f32(4), depth: f32(4), speed: f32(4) },
    }),
  },
  constants: { FILM },
} as const;
