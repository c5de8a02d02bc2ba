import { Vector } from "../vector.js";
import type { Part } from "./part.js";

/** The direction along which two parts are furthest apart, or overlap least. */
export class Axis {
  /** A unit vector from a to b. */
  readonly normal = new Vector();
  /** The gap between the surfaces along `normal`, negative where they overlap. */
  separation = 0;
  /** A point of a's surface. The matching point of b is `separation` further along `normal`. */
  readonly point = new Vector();
  /** Whether the two points are known to be where the parts are nearest or deepest. */
  witnessed = false;

  copy(axis: Axis): void {
    this.normal.copy(axis.normal);
    this.separation = axis.separation;
    this.point.copy(axis.point);
    this.witnessed = axis.witnessed;
  }
}

/** The method by which a narrow phase compares two convex parts. */
export interface AxisFinder {
  /**
   * Fills `axis` and returns true, unless the parts are more than `margin` apart. Only `a` may be a half-space, and `b`
   * is a triangle only if `a` is one too.
   */
  find(a: Part, b: Part, margin: number, axis: Axis): boolean;
}
