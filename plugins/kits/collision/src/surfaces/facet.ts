import { type Surface, Triangle } from "@trunnion/shapes";
import { Axis } from "../convex/axis.js";
import type { Frame } from "../frame.js";
import { clamp, Vector, vectors } from "../vector.js";

/** A direction within this angle of a face's normal, or of square to an edge, belongs to that face or edge (rad). */
const SQUARE = 1e-4;

/** A triangle of a surface, turned to the side from which it is touched. */
export class Facet {
  readonly triangle = new Triangle();
  readonly corners = vectors(3);
  /** Out of the side in use. */
  readonly normal = new Vector();
  /** 1 if that side is the front, or else -1. */
  side = 1;
  /** How it meets its partner, once that is known. */
  readonly axis = new Axis();

  private readonly edge = new Vector();

  /** Takes the front of a triangle, in the surface's own frame. */
  load(surface: Surface, index: number): this {
    const { triangle, corners } = this;
    surface.triangle(index, triangle);
    for (let k = 0; k < 3; k++) corners[k].read(triangle.corners, 3 * k);
    this.normal.read(triangle.normal, 0);
    this.side = 1;
    return this;
  }

  /** Moves `corners` and `normal` out of the surface's frame. */
  place(frame: Frame): void {
    for (const corner of this.corners) frame.pointOut(corner, corner);
    frame.directionOut(this.normal, this.normal);
  }

  flip(): void {
    this.normal.scaled(this.normal, -1);
    this.side = -this.side;
  }

  /** Bit `k` is set if edge `k` is a rim or a ridge on the side in use. */
  sharpEdges(): number {
    return this.side > 0 ? this.triangle.frontEdges : this.triangle.backEdges;
  }

  height(point: Vector): number {
    return point.above(this.corners[0], this.normal);
  }

  /** The greatest of the corners along a direction. */
  reach(direction: Vector): number {
    const { corners } = this;
    return Math.max(corners[0].dot(direction), corners[1].dot(direction), corners[2].dot(direction));
  }

  /** Writes the direction out of edge `k`, as long as the edge, as seen along `up` on the side in use. */
  outward(k: number, up: Vector, out: Vector): Vector {
    out.cross(out.difference(this.corners[k === 2 ? 0 : k + 1], this.corners[k]), up);
    return out.scaled(out, this.side);
  }

  /** Whether a point is over the triangle or its boundary, as seen along `up`. */
  holds(point: Vector, up: Vector): boolean {
    const { edge, corners } = this;
    for (let k = 0; k < 3; k++) {
      if (point.above(corners[k], this.outward(k, up, edge)) > 1e-12 * edge.dot(edge)) return false;
    }
    return true;
  }

  /** Writes the nearest point of the three edges. */
  nearestOnEdges(point: Vector, out: Vector): Vector {
    const { edge, corners } = this;
    let least = Infinity;
    for (let k = 0; k < 3; k++) {
      edge.difference(corners[k === 2 ? 0 : k + 1], corners[k]);
      edge.along(corners[k], edge, clamp(point.above(corners[k], edge) / edge.dot(edge), 0, 1));
      const squared = edge.squaredDistance(point);
      if (squared >= least) continue;
      least = squared;
      out.copy(edge);
    }
    return out;
  }

  /**
   * Whether the surface can push along `sign * direction` here: straight out of the face, or from a rim or a ridge.
   * Any other edge is only a cut in a face or the bottom of a valley.
   */
  admits(direction: Vector, sign: number): boolean {
    const { corners, edge } = this;
    const cosine = sign * direction.dot(this.normal);
    if (cosine > 1 - (SQUARE * SQUARE) / 2) return true;
    const sharp = this.sharpEdges();
    if (sharp === 0 || cosine < -SQUARE) return false;
    let tip = 0;
    for (let k = 1; k < 3; k++) if (sign * corners[k].above(corners[tip], direction) > 0) tip = k;
    const before = (tip + 2) % 3;
    const alongAfter =
      -sign *
        edge
          .difference(corners[(tip + 1) % 3], corners[tip])
          .normalize()
          .dot(direction) <
      SQUARE;
    const alongBefore = -sign * edge.difference(corners[before], corners[tip]).normalize().dot(direction) < SQUARE;
    if (alongAfter !== alongBefore) return (sharp & (1 << (alongAfter ? tip : before))) !== 0;
    return (sharp & ((1 << tip) | (1 << before))) !== 0;
  }
}
