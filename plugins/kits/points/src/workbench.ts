import type { TableOf } from "@trunnion/core";
import type { NEIGHBOURHOODS, NEIGHBOURS, POINT_CONTACTS, POINT_HITS, WORK } from "./tables.js";
import type { TIPS } from "./tip-table.js";

/** How an object's points meet the world. */
export interface PointSurface {
  /** The distance that a point keeps from colliders (m). */
  readonly radius: number;
  /** Contacts are listed up to this distance from a point, for `measure`. [`radius`] */
  readonly sense?: number;
  /** The area that one point turns to the wind, times its drag coefficient (m²). [0] */
  readonly area?: number;
  /** The same for each kilogram of a point, where points differ in size. It adds to `area` (m²/kg). [0] */
  readonly areaPerMass?: number;
  /** Whether a field of drag slows each point as a body of its own, and not the object as one. [false] */
  readonly loose?: boolean;
  /** How fast a point that starts inside a collider is lifted out. A stiff solid is thrown at up to this (m/s). [3] */
  readonly liftSpeed?: number;
  /** For `sweep`. It combines with a collider's by maximum. [0] */
  readonly restitution?: number;
}

/**
 * Steps points. Between `open` and `close` they are in `work`, and each substep is `predict`, the system's own
 * constraints, `collide` and `finish`. Any call may move tables.
 */
export interface Workbench {
  readonly work: TableOf<typeof WORK>;
  readonly contacts: TableOf<typeof POINT_CONTACTS>;
  readonly neighbourhoods: TableOf<typeof NEIGHBOURHOODS>;
  readonly neighbours: TableOf<typeof NEIGHBOURS>;
  readonly hits: TableOf<typeof POINT_HITS>;
  readonly tips: TableOf<typeof TIPS>;
  /** The place in the world from which working positions count. */
  readonly origin: Float64Array;
  /** The substep (s). */
  readonly h: number;
  /** Whether any working point is in a wind. */
  readonly windy: boolean;
  /** After `close`: the greatest force with which the points changed a body's velocity over the step (N). */
  readonly burden: number;

  /**
   * Loads the points of some objects, one after the other, samples the fields and copies the colliders round them.
   * They share one origin and one query, so they should be near each other.
   */
  open(rows: readonly number[], substeps: number): void;
  /** Adds working points to the last open object, which collide but are not stored. The system places them. */
  extend(count: number): void;
  /**
   * Takes each added point, from `first` on, as the middle of a segment, with half of that in its `acceleration`. Moves
   * it to where the segment is nearest to a collider, and writes how far, from -1 to 1, to the fourth lane there.
   */
  slide(first: number): void;
  /** After `open`, lists `tips`, about `spacing` apart along edges. Each gets a working point that is not stored. */
  listTips(spacing: number): void;
  /** After `predict`, moves the tips' points with their bodies, and clears their faces. */
  placeTips(): void;
  /** Pushes each tip and the face that the system has given it apart, with friction. */
  solveTips(): void;
  /** The first working point of an open object. */
  base(row: number): number;
  /** Begins a substep: moves points under gravity, fields and damping, and moves the bodies and what is tied to them. */
  predict(): void;
  /**
   * One pass of XPBD over an object's distance constraints. `again` goes on from an earlier pass of this substep.
   */
  solveDistances(row: number, again?: boolean): void;
  /** Keeps the points out of colliders, with friction, and pushes dynamic bodies. It may be repeated in a substep. */
  collide(): void;
  /** Writes `nearest` of the contacts that the last `collide` listed, for the present positions. */
  measure(): void;
  /** After `predict`: lists the contacts within `sense` of each point and writes their `nearest`. It moves nothing. */
  survey(): void;
  /** Applies the `thrust` and `grip` that the system gave each contact since `survey`, and their reaction to bodies. */
  press(): void;
  /** Lists up to `most` working points within `radius` of each. With `once`, a pair is listed by only one of the two. */
  findNeighbours(radius: number, most: number, once?: boolean): void;
  /** Ends a substep: hands the pull of ties to their bodies, and turns corrections into velocity. */
  finish(): void;
  /** Stores the points, and hands each body what they did to it. */
  close(): void;

  /** For points that the system moves in the state, as by an integrator: notes where they are before it does. */
  depart(row: number): void;
  /** Then stops or bounces those that met a collider on the way, and lists them in `hits`. It needs no `open`. */
  sweep(row: number): void;
}
