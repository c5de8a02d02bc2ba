import { token } from "../di.js";
import type { RowList } from "../memory/rows.js";

/** Which colliders a search wants: those of static bodies, of the other bodies, or both. */
export const Layer = { fixed: 1, moving: 2, all: 3 } as const;

/** Takes a candidate's row and returns the distance up to which more are wanted. A negative one ends the search. */
export type Visit = (collider: number) => number;

/** A ray, or a box swept along one. */
export class Probe {
  readonly origin = new Float64Array(3);
  /** A unit vector. */
  readonly direction = new Float64Array(3);
  /** Half the size of the box along each world axis. Zero for a ray. */
  readonly extent = new Float64Array(3);
}

/** Takes a triangle's number, and x, y, z of its three corners from `corners[at]` on. It answers as a {@link Visit}. */
export type VisitTriangle = (triangle: number, corners: Float64Array, at: number) => number;

/** Culls the triangles of one mesh or heightfield for a ray. */
export interface TriangleCuller {
  /**
   * Takes the ray in the shape's own frame, and visits every triangle that it may hit within the distance
   * last returned by `visit`. May move tables.
   */
  cast(origin: Float64Array, direction: Float64Array, maxDistance: number, visit: VisitTriangle): void;
}

/**
 * Culls colliders by their fat boxes (`state.colliders.columns.box`). Exact tests are the kernel's, so the choice of
 * query never changes an answer, and its tables are `scratch`.
 *
 * A search must visit, once each, every present collider in `layers` whose box is within the distance last returned by
 * `visit`, that distance included. It may visit other present colliders, and is the faster the sooner it visits near
 * ones. Distances may be infinite. `visit` starts no other search and moves no table.
 */
export interface Query {
  /**
   * `changed` lists, once each, collider rows whose box or flags changed since they were last listed. One without
   * `ColliderFlag.present` has left, or was never here. Before a search, all changes in its layers have been listed.
   */
  update(changed: RowList): void;
  /** Searches along a ray or a sweep. A box's distance is how far the probe goes before it touches that box. */
  cast(probe: Probe, maxDistance: number, layers: number, visit: Visit): void;
  /** Searches a box: its least x, y, z, then its greatest. The boxes that it overlaps are at distance 0. */
  overlap(box: Float64Array, layers: number, visit: Visit): void;
  /** Searches round a point. */
  near(point: Float64Array, maxDistance: number, layers: number, visit: Visit): void;
  /**
   * A faster way through the concave shape in a row of the library than its own tree. The kernel uses it at once, within
   * the `visit` of a `cast`, so a query that has it must allow for tables that move there.
   */
  trianglesOf?(shape: number): TriangleCuller;
}

/** The searches of a {@link Query}. */
export type Candidates = Omit<Query, "update" | "trianglesOf">;

/** The world's query, always up to date, and giving only the layers that were asked for. */
export const CANDIDATES = token<Candidates>("candidates");
