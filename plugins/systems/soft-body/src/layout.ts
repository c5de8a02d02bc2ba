import type { Columns, TableLayout, TableRole } from "@trunnion/core";
import { defineTable, f32, i32, NONE, u8 } from "@trunnion/core";
import { TIPS, WORK } from "@trunnion/points";

const records = <C extends Columns>(name: string, role: TableRole, columns: C): TableLayout<C> =>
  defineTable({ name, role, packed: true, columns });

/** In the state, points count from their body's first. Stiffnesses and viscosities are per unit of density. */
export const layout = {
  tables: {
    work: WORK,
    tips: TIPS,
    /** Four tetrahedra in each row, in the order given. Lanes beyond the last repeat it, with no volume. */
    elements: records("elements", "state", {
      /** The first corner of each, then the second, and so on, as bytes into a column of vectors. */
      offsets: i32(16),
      /** xx, yy, zz, xy, xz, yz of `B = Dm⁻¹ Dm⁻ᵀ`, where `Dm` has the edges at rest. Plastic flow changes it. */
      metric: f32(24),
      /** `1 / det Dm`. */
      inverseDeterminant: f32(4),
      /** The volume at rest, or less for a sliver. */
      volume: f32(4),
      /** Takes the stiffness of a unit of its volume, over the density, to the squared frequency of its corners. */
      share: f32(4),
      /** The sum of its four squared gradients before any flow (1/m²). */
      restSpread: f32(4),
      /** At most this share of that sum lies along any one direction. */
      peak: f32(4),
    }),
    /** The triangles of the surface. A point counts as touching up to `depth` behind one. */
    faces: defineTable({ name: "faces", role: "state", columns: { points: i32(3), depth: f32() } }),
    /** A tree over the faces, in depth-first order. A node that is no leaf has the face `NONE`. */
    nodes: defineTable({ name: "nodes", role: "state", columns: { skip: i32(), face: i32() } }),
    /** What feels for other soft bodies: the middle between two points. They are the same, or end a sharp edge. */
    probes: defineTable({ name: "probes", role: "state", columns: { points: i32(2) } }),
    /** The bodies that are being stepped together. */
    members: records("members", "scratch", {
      /** Its first working point, and its rows in the tables above. */
      base: i32(),
      firstElement: i32(),
      endElement: i32(),
      firstFace: i32(),
      firstNode: i32(),
      firstProbe: i32(),
      endProbe: i32(),
      /** Its first row in `boxes`. */
      firstBox: i32(),
      friction: f32(),
      group: i32(),
      mask: i32(),
      density: f32(),
      mu: f32(),
      lambda: f32(),
      shearViscosity: f32(),
      bulkViscosity: f32(),
      /** The yield stress over μ. */
      yieldStrain: f32(),
      /** How far rounding may have moved a point (m). */
      rounding: f32(),
      /** The greatest squared frequency, and rate of damping, that its elements have had in this step. */
      stiffest: f32(),
      thickest: f32(),
    }),
    /** For each working point. */
    extras: defineTable({
      name: "extras",
      role: "scratch",
      columns: {
        force: f32(4),
        /** The part of its motion that rounding has held back. */
        carry: f32(4),
        /** Its position, and the direction out of the surface, when `pairs` was listed. */
        listed: f32(4),
        normal: f32(4),
      },
    }),
    boxes: records("boxes", "scratch", { low: f32(4), high: f32(4) }),
    /** A probe and a face that may meet, as working points. Those of one probe and one other body are together. */
    pairs: records("pairs", "scratch", {
      probe: i32(2),
      face: i32(3),
      /** The row of `tips` for which the probe stands, or `NONE`, and its radius. */
      tip: i32(),
      radius: f32(),
      depth: f32(),
      friction: f32(),
      /** In the first of such a run, the row after its last. */
      end: i32(),
    }),
    temporaries: defineTable({ name: "temporaries", role: "scratch", columns: { bytes: u8(8192) } }),
  },
  constants: { NONE },
} as const;
