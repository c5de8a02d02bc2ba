import { NONE } from "@trunnion/core";
import { Faces } from "./faces.js";

const EMPTY = new Faces();

/**
 * Cuts a closed surface by one plane after another, and closes each cut with a cap.
 *
 * Which edges cross a plane follows from one sign for each point, and the two faces at an edge share its crossing. So
 * the surface stays closed whatever the rounding. A point on the plane counts as outside and is its own crossing, which
 * leaves no sheet without volume behind.
 */
export class Clipper {
  /** What is left. It is good until the next cut. */
  faces = EMPTY;
  private readonly buffers = [new Faces(), new Faces()];
  private target = EMPTY;
  private heights = new Float64Array(0);
  /** For a point inside or on the plane its new number, and for one beyond it the last crossing on its edges. */
  private renamed: Int32Array = new Int32Array(0);
  /** For each crossing: the inner end of its edge, and the crossing before it with the same outer end. */
  private innerEnds: Int32Array = new Int32Array(0);
  private earlier: Int32Array = new Int32Array(0);
  /** The crossings at which faces leave the inside, and enter it again. Joined, they bound the cap. */
  private exits: Int32Array = new Int32Array(0);
  private entries: Int32Array = new Int32Array(0);

  /** A point within `tolerance` of a plane is on it. */
  constructor(readonly tolerance: number) {}

  /** `faces` is never written to. */
  start(faces: Faces): this {
    this.faces = faces;
    return this;
  }

  get isEmpty(): boolean {
    return this.faces.faceCount === 0;
  }

  /** Keeps what lies below the plane `n · x = offset`, for a unit `n`. Says whether anything was cut away. */
  clip(nx: number, ny: number, nz: number, offset: number, tag: number): boolean {
    const { points, pointCount } = this.faces;
    if (this.heights.length < pointCount) this.heights = new Float64Array(2 * pointCount);
    const { heights, tolerance } = this;
    let inside = 0;
    let beyond = 0;
    for (let point = 0, at = 0; point < pointCount; point++, at += 3) {
      const height = nx * points[at] + ny * points[at + 1] + nz * points[at + 2] - offset;
      heights[point] = height;
      inside += +(height < -tolerance);
      beyond += +(height > tolerance);
    }
    if (beyond === 0) return false;
    if (inside === 0) this.faces = EMPTY;
    else {
      this.keepPoints();
      this.cutFaces(tag);
      this.faces = this.target;
    }
    return true;
  }

  private keepPoints(): void {
    const { points, pointCount, faceCount, starts } = this.faces;
    const edges = starts[faceCount];
    const target = this.buffers[this.faces === this.buffers[0] ? 1 : 0];
    this.target = target;
    target.reserve(pointCount + edges, 2 * edges, faceCount + 1);
    if (this.earlier.length < pointCount + edges) {
      for (const name of ["renamed", "innerEnds", "earlier", "exits", "entries"] as const) {
        this[name] = new Int32Array(2 * (pointCount + edges));
      }
    }
    const { heights, renamed, tolerance } = this;
    const kept = target.points;
    let count = 0;
    for (let point = 0; point < pointCount; point++) {
      renamed[point] = NONE;
      if (heights[point] >= -tolerance) continue;
      kept[3 * count] = points[3 * point];
      kept[3 * count + 1] = points[3 * point + 1];
      kept[3 * count + 2] = points[3 * point + 2];
      renamed[point] = count++;
    }
    target.pointCount = count;
  }

  private cutFaces(capTag: number): void {
    const { faces, target, heights, renamed, exits, entries } = this;
    const { tails, heads, starts, tags } = target;
    const below = -this.tolerance;
    let faceCount = 0;
    let edges = 0;
    let crossings = 0;
    for (let face = 0; face < faces.faceCount; face++) {
      let exitCount = crossings;
      let entryCount = crossings;
      for (let edge = faces.starts[face], end = faces.starts[face + 1]; edge < end; edge++) {
        const tail = faces.tails[edge];
        const head = faces.heads[edge];
        if (heights[tail] < below) {
          tails[edges] = renamed[tail];
          if (heights[head] < below) heads[edges] = renamed[head];
          else heads[edges] = exits[exitCount++] = this.cross(tail, head);
          edges++;
        } else if (heights[head] < below) {
          tails[edges] = entries[entryCount++] = this.cross(head, tail);
          heads[edges++] = renamed[head];
        }
      }
      if (exitCount > crossings + 1) this.sortAlongCut(crossings, exitCount);
      for (; crossings < exitCount; crossings++) {
        if (exits[crossings] === entries[crossings]) continue;
        tails[edges] = exits[crossings];
        heads[edges++] = entries[crossings];
      }
      if (edges === starts[faceCount]) continue;
      tags[faceCount++] = faces.tags[face];
      starts[faceCount] = edges;
    }
    for (let i = 0; i < crossings; i++) {
      if (exits[i] === entries[i]) continue;
      tails[edges] = entries[i];
      heads[edges++] = exits[i];
    }
    if (edges > starts[faceCount]) {
      tags[faceCount++] = capTag;
      starts[faceCount] = edges;
    }
    target.faceCount = faceCount;
  }

  /** The new point at which the edge between two old ones meets the plane. */
  private cross(inner: number, outer: number): number {
    const { heights, renamed, target, innerEnds, earlier } = this;
    const isOnPlane = heights[outer] <= this.tolerance;
    for (let known = renamed[outer]; known !== NONE; known = earlier[known]) {
      if (isOnPlane || innerEnds[known] === inner) return known;
    }
    const point = target.pointCount++;
    const back = isOnPlane ? 0 : heights[outer] / (heights[outer] - heights[inner]);
    const { points } = this.faces;
    for (let axis = 0; axis < 3; axis++) {
      const end = points[3 * outer + axis];
      target.points[3 * point + axis] = end + back * (points[3 * inner + axis] - end);
    }
    innerEnds[point] = inner;
    earlier[point] = renamed[outer];
    renamed[outer] = point;
    return point;
  }

  /** Along the cut through a concave face, exits and entries alternate, so the k-th exit leads to the k-th entry. */
  private sortAlongCut(begin: number, end: number): void {
    const { points } = this.target;
    const lists = [this.exits.subarray(begin, end), this.entries.subarray(begin, end)];
    const first = 3 * lists[0][0];
    const spreads = [0, 1, 2].map((axis) => {
      const farther = (most: number, point: number): number =>
        Math.max(most, Math.abs(points[3 * point + axis] - points[first + axis]));
      return lists[1].reduce(farther, lists[0].reduce(farther, 0));
    });
    const axis = spreads.indexOf(Math.max(...spreads));
    for (const list of lists) list.sort((a, b) => points[3 * a + axis] - points[3 * b + axis] || a - b);
  }
}
