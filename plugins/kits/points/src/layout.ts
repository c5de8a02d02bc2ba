import type { Columns, TableLayout } from "@trunnion/core";
import { defineTable, f32, f64, i32, NONE, RESTITUTION_THRESHOLD } from "@trunnion/core";
import { DISTANCES, NEIGHBOURHOODS, NEIGHBOURS, POINT_CONTACTS, POINT_HITS, POINTS, WORK } from "./tables.js";
import { TIPS } from "./tip-table.js";

const records = <C extends Columns>(name: string, columns: C): TableLayout<C> =>
  defineTable({ name, role: "scratch", packed: true, columns });

/** A tree of boxes in depth-first order. A search that misses a node goes on at `skip`, and so needs no stack. */
const NODES = records("nodes", { low: f32(4), high: f32(4), skip: i32(), first: i32(), size: i32() });

export const ShapeKind = { capsule: 0, box: 1, plane: 2, cylinder: 3, cone: 4, hull: 5, mesh: 6, terrain: 7 } as const;

/** Why a loop over points stopped early. It goes on from the same point once the cause is mended. */
export const Stop = { done: 0, outside: 1, full: 2 } as const;

export const layout = {
  tables: {
    points: POINTS,
    work: WORK,
    contacts: POINT_CONTACTS,
    hits: POINT_HITS,
    tips: TIPS,
    distances: DISTANCES,
    neighbourhoods: NEIGHBOURHOODS,
    neighbours: NEIGHBOURS,
    buckets: defineTable({ name: "buckets", role: "scratch", columns: { start: i32() } }),
    /** Where the points of a sweep set out. */
    departures: defineTable({ name: "departures", role: "scratch", columns: { position: f64(3) } }),
    /** One row. */
    job: records("job", {
      origin: f64(4),
      /** The box within which `obstacles` is complete. */
      low: f32(4),
      high: f32(4),
      /** The box round the points and their paths, as last measured. */
      least: f32(4),
      greatest: f32(4),
      h: f32(),
      /** The least that any open object has. */
      liftSpeed: f32(),
      substeps: i32(),
      /** The number of substeps that have begun. */
      substep: i32(),
      /** Where a loop that stopped goes on. */
      resume: i32(),
    }),
    /** The working points of each object. */
    spans: records("spans", {
      /** Laid out as `work.acceleration`. */
      acceleration: f32(4),
      begin: i32(),
      end: i32(),
      /** Its first row in `points`. */
      first: i32(),
      radius: f32(),
      /** Contacts are listed up to this distance from a point's centre. */
      sense: f32(),
      friction: f32(),
      restitution: f32(),
      group: i32(),
      mask: i32(),
    }),
    /** Copies of bodies. Each follows the path that its body took in this step, plus what the points do to it. */
    bodies: records("bodies", {
      /** Along each axis. */
      inverseMass: f32(4),
      /** Three columns. */
      inverseInertia: f32(12),
      /** The centre goes along `start + s travel + (s² - s) bend` as s goes from 0 to 1. */
      start: f32(4),
      travel: f32(4),
      bend: f32(4),
      /** From where the body is to where that path ends. */
      mend: f32(4),
      startRotation: f32(4),
      endRotation: f32(4),
      /** The departure from that path, and its rate. */
      offset: f32(4),
      twist: f32(4),
      velocity: f32(4),
      spin: f32(4),
      /** The pose at the end of the substep, but for `shift` and `turn`. */
      center: f32(4),
      rotation: f32(4),
      /** The corrections of this substep. */
      shift: f32(4),
      turn: f32(4),
      /** The centre at the start of the substep, and the rotation since then. */
      formerCenter: f32(4),
      swing: f32(4),
      /** What its supports bore: impulses times the substep. */
      borne: f32(4),
      borneTorque: f32(4),
      /** How far it would yield to a unit thrust on each of its contacts, along and about each axis. */
      yielding: f32(8),
      /** The shares of `velocity` and `spin` that the body's damping leaves in a substep. */
      keep: f32(2),
      row: i32(),
      dynamic: i32(),
    }),
    /** Where a copy rests on something that cannot give way. */
    supports: records("supports", {
      arm: f32(4),
      normal: f32(4),
      body: i32(),
      friction: f32(),
      /** The normal force that it had from the rigid solver. */
      weight: f32(),
      pressed: f32(),
      rubbed: f32(),
    }),
    ties: records("ties", {
      /** From the centre of mass, in the body's axes. */
      arm: f32(4),
      /** What rounding took from the point's distance to its place, when the substep began. */
      lost: f32(4),
      point: i32(),
      body: i32(),
      /** The mass that the body lends to the point, and its share of their sum. */
      lent: f32(),
      share: f32(),
    }),
    /** Copies of colliders. */
    obstacles: records("obstacles", {
      position: f32(4),
      /** The three axes. */
      axes: f32(12),
      /** The transpose of `axes`. */
      inverse: f32(12),
      /** From the centre of mass, in the body's axes. */
      localPosition: f32(4),
      localRotation: f32(4),
      /** Half extents, or a radius and a half height. */
      size: f32(4),
      /** Of `ShapeKind`. */
      kind: i32(),
      /** Its rows in `planes`, or in `nodes`. */
      first: i32(),
      end: i32(),
      /** A row of `bodies`, or `NONE` for one that stands still. */
      body: i32(),
      /** How far it may move in this step. */
      travel: f32(),
      friction: f32(),
      restitution: f32(),
      group: i32(),
      mask: i32(),
      row: i32(),
    }),
    /** The tree over `obstacles`. */
    branches: NODES,
    /** The trees over `triangles`. */
    nodes: NODES,
    /** The fourth number of `a` is the triangle's own friction, or negative. */
    triangles: records("triangles", { a: f32(4), b: f32(4), c: f32(4), normal: f32(4) }),
    planes: records("planes", { plane: f32(4) }),
  },
  constants: { NONE, ShapeKind, Stop, RESTITUTION_THRESHOLD },
} as const;
