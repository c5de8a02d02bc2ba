import type { Shape } from "@trunnion/core";
import type { Surface } from "../geometry.js";

/** A patch holds no more triangles than this. Where it would need to, it stands aside for so many searches. */
const ROOM = 48;
const PAUSE = 64;

/** It reaches as far ahead as its searches move in this many, but by no more than their size times the second. */
const FORESIGHT = 12;
const FURTHEST = 3;

/** It is wider than the search by this share of that one's size. */
const MARGIN = 0.1;

/**
 * The triangles of a surface round a search that comes again and again, a little further on each time, as a wheel's
 * does. It spares most descents of the surface's tree, and never changes an answer.
 */
export class SurfacePatch {
  /** The surface that it is of. */
  surface: Surface | undefined;

  private readonly triangles = new Int32Array(ROOM);
  /** The box of each triangle, then the one within which the list is complete. */
  private readonly boxes = new Float64Array(6 * ROOM);
  private readonly region = new Float64Array(6);
  /** The present search's box, and the least corner of the last one's. */
  private readonly box = new Float64Array(6);
  private readonly last = new Float64Array(3);
  private readonly points = new Float64Array(9);
  private count = 0;
  private paused = 0;

  /** Makes it a patch of `surface`, if it is not so already. */
  attach(surface: Surface | undefined): void {
    if (surface === this.surface) return;
    this.surface = surface;
    this.region[0] = Infinity;
    this.paused = 0;
  }

  /** Stands in for its surface in `raycast`, which needs only `cast` and `corners`. */
  get shape(): Shape {
    return this as unknown as Shape;
  }

  /** As the surface's. */
  corners(index: number, out: Float64Array): void {
    this.surface?.corners(index, out);
  }

  /** As the surface's, but in no order of distance. */
  cast(
    origin: Float64Array,
    direction: Float64Array,
    extent: Float64Array,
    maxDistance: number,
    visit: (triangle: number) => number,
  ): void {
    const { box } = this;
    for (let axis = 0; axis < 3; axis++) {
      const way = direction[axis] * maxDistance;
      // The visitor's rounding may find a triangle just beyond the ray's end.
      const wide = extent[axis] + 1e-9 * (maxDistance + Math.abs(origin[axis]));
      box[axis] = origin[axis] + (way < 0 ? way : 0) - wide;
      box[axis + 3] = origin[axis] + (way > 0 ? way : 0) + wide;
    }
    if (!this.search(box, visit)) this.surface?.cast(origin, direction, extent, maxDistance, visit);
  }

  /** As the surface's, in the same order. */
  overlap(box: Float64Array, visit: (triangle: number) => void): void {
    if (!this.search(box, visit)) this.surface?.overlap(box, visit);
  }

  /** False if it has stood aside. */
  private search(box: Float64Array, visit: (triangle: number) => unknown): boolean {
    const { region, last, boxes, triangles } = this;
    let covers = true;
    for (let k = 0; k < 3; k++) covers &&= box[k] >= region[k] && box[k + 3] <= region[k + 3];
    if (!covers && --this.paused < 0) covers = this.refill(box);
    for (let k = 0; k < 3; k++) last[k] = box[k];
    for (let i = 0, at = 0, count = covers ? this.count : 0; i < count; i++, at += 6) {
      const x = +(boxes[at] > box[3]) | +(boxes[at + 3] < box[0]);
      const y = +(boxes[at + 1] > box[4]) | +(boxes[at + 4] < box[1]);
      if ((x | y | +(boxes[at + 2] > box[5]) | +(boxes[at + 5] < box[2])) === 0) visit(triangles[i]);
    }
    return covers;
  }

  private refill(box: Float64Array): boolean {
    const { region, last } = this;
    const size = Math.max(box[3] - box[0], box[4] - box[1], box[5] - box[2]);
    const moved = Math.abs(box[0] - last[0]) + Math.abs(box[1] - last[1]) + Math.abs(box[2] - last[2]);
    const foresight = moved > size ? 0 : Math.min(FORESIGHT, (FURTHEST * size) / moved || 0);
    for (let k = 0; k < 3; k++) {
      const ahead = foresight * (box[k] - last[k]);
      region[k] = box[k] + Math.min(ahead, 0) - MARGIN * size;
      region[k + 3] = box[k + 3] + Math.max(ahead, 0) + MARGIN * size;
    }
    this.count = 0;
    if (size < Infinity) this.surface?.overlap(region, this.add);
    const fits = size < Infinity && this.count <= ROOM;
    this.paused = fits ? 0 : PAUSE;
    if (!fits) region[0] = Infinity;
    return fits;
  }

  private readonly add = (triangle: number): void => {
    const { points, boxes } = this;
    const place = this.count++;
    if (place >= ROOM) return;
    this.triangles[place] = triangle;
    this.corners(triangle, points);
    for (let k = 0; k < 3; k++) {
      boxes[6 * place + k] = Math.min(points[k], points[k + 3], points[k + 6]);
      boxes[6 * place + k + 3] = Math.max(points[k], points[k + 3], points[k + 6]);
    }
  };
}
