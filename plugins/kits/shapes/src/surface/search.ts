/** Widens each comparison of distances past the rounding in them, so that a box which is only touched still counts. */
export const SLACK = 1 + 1e-14;

/** Takes a triangle. Unless the search is an overlap, it returns the distance up to which more are wanted. */
export type Visitor = (triangle: number) => unknown;

/**
 * One search through a surface: a box that moves along a direction, or a ball round a point. An overlap is a box that
 * does not move. All that changes during a search is here, so that a visitor may start another on the same surface.
 */
export class Search {
  /** The searching box at its start: the least x, y, z, then the greatest. */
  readonly start = new Float64Array(6);
  readonly direction = new Float64Array(3);
  readonly inverse = new Float64Array(3);
  private kind: "overlap" | "cast" | "near" = "overlap";
  /** The distance up to which triangles are wanted. */
  limit = 0;
  /** The box for `meets` to test. */
  readonly box = new Float64Array(6);
  /** The distances at which the search enters and leaves the box that it last met. */
  enter = 0;
  exit = 0;
  /** The nodes still to visit, and their distances. */
  readonly nodes: Int32Array;
  readonly distances: Float64Array;

  constructor(depth: number) {
    this.nodes = new Int32Array(depth + 1);
    this.distances = new Float64Array(depth + 1);
  }

  overlap(box: Float64Array): void {
    for (let i = 0; i < 6; i++) this.start[i] = box[i];
    for (let axis = 0; axis < 3; axis++) this.direction[axis] = 0;
    this.kind = "overlap";
  }

  cast(origin: Float64Array, direction: Float64Array, extent: Float64Array): void {
    for (let axis = 0; axis < 3; axis++) {
      this.start[axis] = origin[axis] - extent[axis];
      this.start[axis + 3] = origin[axis] + extent[axis];
      this.inverse[axis] = 1 / direction[axis];
      this.direction[axis] = Number.isFinite(this.inverse[axis]) ? direction[axis] : 0;
    }
    this.kind = "cast";
  }

  near(point: Float64Array): void {
    for (let i = 0; i < 6; i++) this.start[i] = point[i % 3];
    this.kind = "near";
  }

  /** Hands a triangle to the visitor, and heeds its answer. */
  offer(triangle: number, visit: Visitor): void {
    const limit = visit(triangle);
    if (this.kind !== "overlap") this.limit = limit as number;
  }

  /** Whether something at `distance` is still wanted. */
  wants(distance: number): boolean {
    return distance <= this.limit * SLACK;
  }

  /** Whether `box` is within the limit. */
  meets(): boolean {
    const { box, start, direction, inverse } = this;
    if (this.kind === "near") {
      let squared = 0;
      for (let axis = 0; axis < 3; axis++) {
        const gap = Math.max(box[axis] - start[axis], start[axis] - box[axis + 3], 0);
        squared += gap * gap;
      }
      this.enter = Math.sqrt(squared);
      return this.wants(this.enter);
    }
    let enter = 0;
    let exit = this.limit;
    for (let axis = 0; axis < 3; axis++) {
      const low = box[axis] - start[axis + 3];
      const high = box[axis + 3] - start[axis];
      if (direction[axis] === 0) {
        if (low > 0 || high < 0) return false;
        continue;
      }
      const forward = direction[axis] > 0;
      const near = (forward ? low : high) * inverse[axis];
      const far = (forward ? high : low) * inverse[axis];
      if (near > enter) enter = near;
      if (far < exit) exit = far;
    }
    this.enter = enter;
    this.exit = exit;
    return enter <= exit * SLACK;
  }

  /** After `meets`, replaces `box` by a box round all that the search covers while it is in that one. */
  cover(): void {
    const { box, start, direction } = this;
    const radial = this.kind === "near";
    for (let axis = 0; axis < 3; axis++) {
      const first = radial ? -this.limit : direction[axis] && direction[axis] * this.enter;
      const last = radial ? this.limit : direction[axis] && direction[axis] * this.exit;
      box[axis] = start[axis] + Math.min(first, last);
      box[axis + 3] = start[axis + 3] + Math.max(first, last);
    }
  }

  /** Whether the box of the triangle whose corners start at `points[a]`, `[b]` and `[c]` is within the limit. */
  meetsTriangle(points: Float64Array, a: number, b: number, c: number): boolean {
    if (this.kind === "overlap") {
      const { start } = this;
      for (let axis = 0; axis < 3; axis++) {
        const p = points[a + axis];
        const q = points[b + axis];
        const r = points[c + axis];
        const low = start[axis];
        const high = start[axis + 3];
        if ((p < low && q < low && r < low) || (p > high && q > high && r > high)) return false;
      }
      return true;
    }
    for (let axis = 0; axis < 3; axis++) {
      const p = points[a + axis];
      const q = points[b + axis];
      const r = points[c + axis];
      this.box[axis] = Math.min(p, q, r);
      this.box[axis + 3] = Math.max(p, q, r);
    }
    return this.meets();
  }

  /** Whether the box that starts at `boxes[at]` is within the limit. */
  meetsNode(boxes: Float32Array, at: number): boolean {
    for (let i = 0; i < 6; i++) this.box[i] = boxes[at + i];
    return this.meets();
  }
}
