import { LINEAR_SLOP } from "@trunnion/core";
import { Axis } from "../convex/axis.js";
import { Gjk } from "../convex/gjk.js";
import { Part, PartKind } from "../convex/part.js";
import { Vector } from "../vector.js";
import { Path } from "./path.js";

const MAX_ADVANCES = 100;
const MAX_BISECTIONS = 20;

/** The search for a deep overlap lets turning hold it to no smaller steps than this, or a wheel would take hundreds. */
const STRIDE = 1 / 48;

/** Normals that agree to this cosine are those of one face. */
const SAME_FACE = 0.9995;

/**
 * Conservative advancement (Mirtich 1996) of two convex parts. The gap along any fixed direction is a lower bound of
 * the signed distance, in overlap too, so time may always advance by what that gap needs to close.
 */
export class Advancement {
  readonly partA = new Part();
  readonly partB = new Part();
  readonly pathA = new Path();
  readonly pathB = new Path();
  /** The gap at which to stop (m). */
  target = 0;
  /** How deep the parts may go into each other before it counts as passing through (m). */
  allowance = 0;
  /** When the parts of the last `impact` first came within `target`, whether that counted or not. */
  firstTouch = Infinity;

  private readonly gjk = new Gjk();
  private readonly axis = new Axis();
  private readonly normal = new Vector();
  private readonly u = new Vector();

  /** When the parts must be stopped, up to `limit`, or `Infinity` if they miss, graze or only slide. */
  impact(limit: number): number {
    const { axis, target } = this;
    const tolerance = Math.max(target / 8, 1e-7);
    this.firstTouch = Infinity;
    this.measure(0);
    const gap = axis.separation;
    if (this.staysAbove(axis.normal, gap, Math.min(gap, 0) - Math.min(this.allowance, LINEAR_SLOP))) return Infinity;
    if (gap <= target + tolerance) {
      this.firstTouch = 0;
      const deep = this.advance(0, Math.min(gap, 0) - this.allowance, this.allowance / 8, STRIDE);
      const stop = deep <= 1 ? this.backOut(gap, deep) : Infinity;
      return stop <= limit ? stop : Infinity;
    }
    const touch = this.advance(0, target, tolerance, 0);
    if (touch > limit) return Infinity;
    this.firstTouch = touch;
    this.normal.copy(axis.normal);
    if (this.advance(touch, -this.allowance, this.allowance / 8, STRIDE) <= 1) return touch;
    // A shallow hit counts if it ends pressed into the face that it met. One on a seam ends on another face.
    this.measure(1);
    return axis.separation < -LINEAR_SLOP && axis.normal.dot(this.normal) > SAME_FACE ? touch : Infinity;
  }

  /**
   * Bisects for when parts that started `gap` apart, and are in too deep at `deep`, began to go in. Leaving them as deep
   * as they may be would let a tumbling body work its way through, one corner after another.
   */
  private backOut(gap: number, deep: number): number {
    const { axis } = this;
    let level = Math.min(gap, 0);
    let early = 0;
    let late = deep;
    for (let i = 0; i < MAX_BISECTIONS; i++) {
      const t = (early + late) / 2;
      this.measure(t);
      level = Math.max(level, Math.min(axis.separation, 0));
      const depth = level - axis.separation;
      if (depth > this.allowance / 8) late = t;
      else if (depth < this.allowance / 16) early = t;
      else return t;
    }
    return late;
  }

  /** Whether the parts start more than `gap` apart and come that near. */
  approaches(gap: number): boolean {
    this.measure(0);
    return this.axis.separation > 2 * gap && this.advance(0, gap, gap, STRIDE) <= 1;
  }

  /** Whether the gap along `normal`, which starts at `gap`, surely stays over `level`. */
  private staysAbove(normal: Vector, gap: number, level: number): boolean {
    const { partA, partB, pathA, pathB } = this;
    const bow = pathA.bow + pathB.bow;
    if (gap - bow <= level) return false;
    if (partB.kind === PartKind.plane || (partA.kind === PartKind.plane && pathA.moving)) return false;
    pathA.place(1, partA.frame);
    pathB.place(1, partB.frame);
    const top = partA.kind === PartKind.plane ? partA.frame.origin.dot(normal) : partA.reach(normal, 1);
    return -partB.reach(normal, -1) - top - bow > level;
  }

  private measure(t: number): void {
    const { partA, partB, axis } = this;
    this.pathA.place(t, partA.frame);
    this.pathB.place(t, partB.frame);
    if (partB.kind !== PartKind.plane) {
      this.gjk.find(partA, partB, Infinity, axis);
    } else {
      this.gjk.find(partB, partA, Infinity, axis);
      axis.normal.scaled(axis.normal, -1);
    }
  }

  /** From `start`, at which the parts were last measured, to when their gap is down to `level`. */
  private advance(start: number, level: number, tolerance: number, stride: number): number {
    const { axis, pathA, pathB } = this;
    let t = start;
    let least = stride;
    for (let i = 0; i < MAX_ADVANCES && axis.separation > level + tolerance; i++) {
      const room = axis.separation - level;
      const linear = this.u.difference(pathA.travel, pathB.travel).dot(axis.normal);
      const closing = linear + pathA.swing(axis.normal) + pathB.swing(axis.normal);
      if (closing * (1 - t) < room) return Infinity;
      const safe = t + room / closing;
      const bold = Math.min(1, t + (linear * least > room ? room / linear : least));
      t = Math.max(safe, bold);
      this.measure(t);
      if (t > safe && axis.separation < level) {
        t = safe;
        least = 0;
        this.measure(t);
      }
    }
    return t;
  }
}
