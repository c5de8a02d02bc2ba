import { LINEAR_SLOP, MANIFOLD_POINTS, NONE, type Patch } from "@trunnion/core";
import type { Frame } from "../frame.js";
import { Vector } from "../vector.js";

/** A later candidate must beat the best so far by this factor, so that near ties do not flicker between steps. */
const HYSTERESIS = 1.05;

/** Where points are level to within this slope, the first one kept is a corner rather than the deepest. */
const LEVEL = 5e-4;

/** A point that lies within this share of a patch's length from the rest adds nothing to it. */
const THIN = 1e-3;

/** A point midway between two surfaces. */
export class ContactPoint {
  readonly position = new Vector();
  separation = 0;
  id = 0;
}

/** Any number of contact points that share a normal. */
export class PointSet {
  /** A unit vector from a to b. */
  readonly normal = new Vector();
  readonly points: ContactPoint[] = [];
  count = 0;
  /** Whether the points are distinct and go round a perimeter. */
  ordered = true;
  materialA = NONE;
  materialB = NONE;

  private readonly u = new Vector();
  private deepest = 0;
  /** That of the last point that `furthestOutside` chose. */
  private score = 0;

  clear(): this {
    this.count = 0;
    this.ordered = true;
    return this;
  }

  /** Appends a point for the caller to fill. */
  push(): ContactPoint {
    if (this.count === this.points.length) this.points.push(new ContactPoint());
    return this.points[this.count++];
  }

  append({ points, count }: PointSet): void {
    for (let i = 0; i < count; i++) {
      const point = this.push();
      point.position.copy(points[i].position);
      point.separation = points[i].separation;
      point.id = points[i].id;
    }
  }

  /** There must be one. */
  deepestPoint(): ContactPoint {
    const { points } = this;
    let deepest = points[0];
    for (let i = 1; i < this.count; i++) if (points[i].separation < deepest.separation) deepest = points[i];
    return deepest;
  }

  leastSeparation(): number {
    return this.count > 0 ? this.deepestPoint().separation : Infinity;
  }

  /**
   * Keeps at most four points, in order round their perimeter: the deepest, the furthest from it, and the two that
   * add the most area.
   */
  reduce(): void {
    const { points, count, normal, u } = this;
    if (count < 2 || (this.ordered && count <= MANIFOLD_POINTS)) return;
    this.ordered = true;
    this.deepest = this.leastSeparation();
    // A slant that no axis-aligned edge is level with.
    u.set(0.8, 0.33, 0.5).along(u, normal, -u.dot(normal));
    let best = 0;
    let greatest = -Infinity;
    for (let i = 0; i < count; i++) {
      const score = LEVEL * points[i].position.dot(u) - points[i].separation;
      if (score <= greatest) continue;
      greatest = score;
      best = i;
    }
    this.swap(0, best);

    const first = points[0].position;
    greatest = 0;
    for (let i = 1; i < count; i++) {
      const across = u.cross(u.difference(points[i].position, first), normal);
      const score = across.dot(across) * this.weight(points[i]);
      if (score <= HYSTERESIS * greatest) continue;
      greatest = score;
      best = i;
    }
    let kept = 1;
    if (greatest > 1e-18) {
      this.swap(kept++, best);
      const least = THIN * points[1].position.squaredDistance(first);
      while (kept < MANIFOLD_POINTS && this.widen(kept, least)) kept++;
      if (kept === MANIFOLD_POINTS) for (let corner = 1; corner < kept; corner++) this.sharpen(corner);
    }
    this.count = kept;
  }

  /** Points that are still apart count for less than those that bear load. */
  private weight(point: ContactPoint): number {
    return 1 / (1 + (point.separation - this.deepest) / (2 * LINEAR_SLOP));
  }

  /** Puts the point that adds most to the polygon of the first `kept` in its place, if it adds over `least`. */
  private widen(kept: number, least: number): boolean {
    let best = NONE;
    let place = 0;
    this.score = 0;
    for (let edge = 0; edge < kept; edge++) {
      const candidate = this.furthestOutside(edge, kept, least);
      if (candidate === NONE) continue;
      best = candidate;
      place = edge + 1;
    }
    if (best === NONE) return false;
    this.swap(kept, best);
    for (let i = kept; i > place; i--) this.swap(i, i - 1);
    return true;
  }

  private furthestOutside(edge: number, kept: number, least: number): number {
    const { points, u } = this;
    const tail = points[edge].position;
    const outward = u.cross(u.difference(points[(edge + 1) % kept].position, tail), this.normal);
    let best = NONE;
    for (let i = kept; i < this.count; i++) {
      const area = points[i].position.above(tail, outward);
      if (area <= least) continue;
      const score = area * this.weight(points[i]);
      if (score <= HYSTERESIS * this.score) continue;
      this.score = score;
      best = i;
    }
    return best;
  }

  /** Hysteresis may have settled for a point just short of a true corner. With the others fixed, nothing is tied. */
  private sharpen(corner: number): void {
    const { points, u } = this;
    const tail = points[corner - 1].position;
    const outward = u.cross(u.difference(points[(corner + 1) % MANIFOLD_POINTS].position, tail), this.normal);
    let greatest = points[corner].position.above(tail, outward) * this.weight(points[corner]);
    for (let i = MANIFOLD_POINTS; i < this.count; i++) {
      const score = points[i].position.above(tail, outward) * this.weight(points[i]);
      if (score <= (1 + THIN) * greatest) continue;
      greatest = score;
      this.swap(corner, i);
    }
  }

  private swap(i: number, j: number): void {
    const point = this.points[i];
    this.points[i] = this.points[j];
    this.points[j] = point;
  }

  /** Reduces the points and writes them in world space. `swapped` says that a and b are the other way round there. */
  emit(frame: Frame, swapped: boolean, patch: Patch): void {
    this.reduce();
    const { points, u } = this;
    frame.directionOut(u.scaled(this.normal, swapped ? -1 : 1), u).write(patch.normal, 0);
    patch.count = this.count;
    patch.materialA = swapped ? this.materialB : this.materialA;
    patch.materialB = swapped ? this.materialA : this.materialB;
    for (let i = 0; i < this.count; i++) {
      frame.pointOut(points[i].position, u).write(patch.points, 3 * i);
      patch.separations[i] = points[i].separation;
      patch.features[i] = points[i].id;
    }
  }
}

/** A name for the meeting of two named things. It stays a small integer, which needs no box on the heap. */
export function pairId(a: number, b: number): number {
  const mixed = Math.imul(a + 1, 0x2c1b3c6d) + Math.imul(b + 1, 0x297a2d39);
  return (mixed ^ (mixed >>> 15)) & 0x3fffffff;
}
