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
 * A patch's numbers are in one array, so that a search reads few lines of memory: the box within which it is complete,
 * the least corner of the last search, then each triangle's box and number, and then their corners.
 */
const LAST = 6;
const ENTRIES = 9;
const ENTRY = 7;
const CORNERS = ENTRIES + ENTRY * ROOM;

// Working space. No visitor starts a search of another patch.
const path = new Float64Array(6);
const points = new Float64Array(9);

/**
 * The triangles of a surface round a search that comes again and again, a little further on each time, as a wheel's
 * does. It spares most descents of the surface's tree, and never changes an answer.
 */
export class SurfacePatch {
  /** The surface that it is of. */
  surface: Surface | undefined;

  private readonly numbers = new Float64Array(CORNERS + 9 * ROOM);
  private count = 0;
  private paused = 0;
  /** The entry that was visited last. */
  private entry = 0;

  /** Makes it a patch of `surface`, if it is not so already. */
  attach(surface: Surface | undefined): void {
    if (surface === this.surface) return;
    this.surface = surface;
    this.numbers[0] = Infinity;
    this.count = 0;
    this.paused = 0;
  }

  /** Stands in for its surface in `raycast`, which needs only `cast` and `corners`. */
  get shape(): Shape {
    return this as unknown as Shape;
  }

  /** As the surface's. */
  corners(index: number, out: Float64Array): void {
    const { numbers, count } = this;
    let { entry } = this;
    while (entry >= 0 && numbers[ENTRIES + ENTRY * entry + 6] !== index) entry--;
    if (entry < 0 || entry >= count) this.surface?.corners(index, out);
    else for (let k = 0; k < 9; k++) out[k] = numbers[CORNERS + 9 * entry + k];
  }

  /** As the surface's, but in no order of distance. */
  cast(
    origin: Float64Array,
    direction: Float64Array,
    extent: Float64Array,
    maxDistance: number,
    visit: (triangle: number) => number,
  ): void {
    for (let axis = 0; axis < 3; axis++) {
      const half = (direction[axis] * maxDistance) / 2;
      // The visitor's rounding may find a triangle just beyond the ray's end.
      const wide = Math.abs(half) + extent[axis] + 1e-9 * (maxDistance + Math.abs(origin[axis]));
      path[axis] = origin[axis] + half - wide;
      path[axis + 3] = origin[axis] + half + wide;
    }
    if (!this.search(path, visit)) this.surface?.cast(origin, direction, extent, maxDistance, visit);
  }

  /** As the surface's, in the same order. */
  overlap(box: Float64Array, visit: (triangle: number) => void): void {
    if (!this.search(box, visit)) this.surface?.overlap(box, visit);
  }

  /** False if it has stood aside. */
  private search(box: Float64Array, visit: (triangle: number) => unknown): boolean {
    const { numbers } = this;
    const minX = box[0];
    const minY = box[1];
    const minZ = box[2];
    const maxX = box[3];
    const maxY = box[4];
    const maxZ = box[5];
    const above = minX >= numbers[0] && minY >= numbers[1] && minZ >= numbers[2];
    const within = above && maxX <= numbers[3] && maxY <= numbers[4] && maxZ <= numbers[5];
    const covers = within || (--this.paused < 0 && this.refill(box));
    numbers[LAST] = minX;
    numbers[LAST + 1] = minY;
    numbers[LAST + 2] = minZ;
    for (let entry = 0, at = ENTRIES, { count } = this; entry < count; entry++, at += ENTRY) {
      // One branch, since which axis parts two boxes cannot be predicted.
      const x = +(numbers[at] > maxX) | +(numbers[at + 3] < minX);
      const y = +(numbers[at + 1] > maxY) | +(numbers[at + 4] < minY);
      if (x | y | +(numbers[at + 2] > maxZ) | +(numbers[at + 5] < minZ)) continue;
      this.entry = entry;
      visit(numbers[at + 6] | 0);
    }
    return covers;
  }

  private refill(box: Float64Array): boolean {
    const { numbers } = this;
    const size = Math.max(box[3] - box[0], box[4] - box[1], box[5] - box[2]);
    let moved = 0;
    for (let k = 0; k < 3; k++) moved += Math.abs(box[k] - numbers[LAST + k]);
    const foresight = moved > size ? 0 : Math.min(FORESIGHT, (FURTHEST * size) / moved || 0);
    for (let k = 0; k < 3; k++) {
      const ahead = foresight * (box[k] - numbers[LAST + k]);
      numbers[k] = box[k] + Math.min(ahead, 0) - MARGIN * size;
      numbers[k + 3] = box[k + 3] + Math.max(ahead, 0) + MARGIN * size;
    }
    this.count = 0;
    if (moved + size < Infinity) this.surface?.overlap(numbers, this.add);
    const fits = moved + size < Infinity && this.count <= ROOM;
    this.paused = fits ? 0 : PAUSE;
    if (fits) return true;
    numbers[0] = Infinity;
    this.count = 0;
    return false;
  }

  private readonly add = (triangle: number): void => {
    const { numbers } = this;
    const entry = this.count++;
    if (entry >= ROOM) return;
    const at = ENTRIES + ENTRY * entry;
    this.surface?.corners(triangle, points);
    numbers[at + 6] = triangle;
    for (let k = 0; k < 9; k++) numbers[CORNERS + 9 * entry + k] = points[k];
    for (let k = 0; k < 3; k++) {
      numbers[at + k] = Math.min(points[k], points[k + 3], points[k + 6]);
      numbers[at + k + 3] = Math.max(points[k], points[k + 3], points[k + 6]);
    }
  };
}
