import { NONE } from "@trunnion/core";

// Quickhull (Barber, Dobkin and Huhdanpaa 1996) on whole-number coordinates. Its one predicate is exact there, so the
// result is convex and closed for any input, however degenerate, and each round uses up a point.

/** Coordinates are within ± this, so that the cross product of two differences is exact in 64-bit floats. */
export const GRID_REACH = 0x100_0000;
/** Splits a normal in two halves, whose dot products with a difference are exact too. */
const SPLIT = 0x400_0000;
/** A height worked out in one go is off by less than this (grid steps). */
const ROUNDING = 1e-6;

/** A triangle of the hull. */
export class Facet {
  /** The facet across the edge from each corner to the next. */
  readonly neighbors: Facet[] = [this, this, this];
  /** The outward normal, as long as twice the area. */
  readonly nx: number = 0;
  readonly ny: number = 0;
  readonly nz: number = 0;
  readonly normalLength: number = 0;
  /** The first of the points that wait above it, and the highest of them. */
  waiting = NONE;
  apex = NONE;
  apexHeight = 0;
  removed = false;
  /** The face that it becomes a part of. */
  face = NONE;

  /** `corners` are point numbers, anticlockwise as seen from outside. */
  constructor(
    grid: Float64Array,
    readonly corners: readonly [number, number, number],
  ) {
    const a = 3 * corners[0];
    const b = 3 * corners[1];
    const c = 3 * corners[2];
    const ux = grid[b] - grid[a];
    const uy = grid[b + 1] - grid[a + 1];
    const uz = grid[b + 2] - grid[a + 2];
    const vx = grid[c] - grid[a];
    const vy = grid[c + 1] - grid[a + 1];
    const vz = grid[c + 2] - grid[a + 2];
    this.nx = uy * vz - uz * vy;
    this.ny = uz * vx - ux * vz;
    this.nz = ux * vy - uy * vx;
    this.normalLength = Math.sqrt(this.nx * this.nx + this.ny * this.ny + this.nz * this.nz);
  }

  /** The height of a point above it, times `normalLength`. The sign is exact. */
  height(grid: Float64Array, point: number): number {
    const a = 3 * this.corners[0];
    const x = grid[3 * point] - grid[a];
    const y = grid[3 * point + 1] - grid[a + 1];
    const z = grid[3 * point + 2] - grid[a + 2];
    const { nx, ny, nz } = this;
    const rounded = nx * x + ny * y + nz * z;
    if (Math.abs(rounded) > ROUNDING * this.normalLength) return rounded;
    const hx = Math.floor(nx / SPLIT);
    const hy = Math.floor(ny / SPLIT);
    const hz = Math.floor(nz / SPLIT);
    const low = (nx - hx * SPLIT) * x + (ny - hy * SPLIT) * y + (nz - hz * SPLIT) * z;
    return (hx * x + hy * y + hz * z) * SPLIT + low;
  }
}

/** Four points that span a hull, with the fourth below the first three, and how far below. */
export interface Simplex {
  readonly corners: readonly [number, number, number, number];
  readonly thickness: number;
}

function greatest(points: readonly number[], measure: (point: number) => number): number {
  let best = points[0];
  let most = -Infinity;
  for (const point of points) {
    const value = measure(point);
    if (value <= most) continue;
    best = point;
    most = value;
  }
  return best;
}

/** A large tetrahedron among `points`. Its thickness is 0 if they lie in a plane. */
export function findSimplex(grid: Float64Array, points: readonly number[]): Simplex {
  const farthestFrom = (from: number): number =>
    greatest(points, (point) => {
      const x = grid[3 * point] - grid[3 * from];
      const y = grid[3 * point + 1] - grid[3 * from + 1];
      const z = grid[3 * point + 2] - grid[3 * from + 2];
      return x * x + y * y + z * z;
    });
  const a = farthestFrom(points[0]);
  const b = farthestFrom(a);
  const c = greatest(points, (point) => new Facet(grid, [a, b, point]).normalLength);
  const base = new Facet(grid, [a, b, c]);
  const d = greatest(points, (point) => Math.abs(base.height(grid, point)));
  const height = base.height(grid, d);
  return {
    corners: height > 0 ? [a, c, b, d] : [a, b, c, d],
    thickness: height === 0 ? 0 : Math.abs(height) / base.normalLength,
  };
}

class Quickhull {
  private readonly facets: Facet[] = [];
  /** Links the points that wait above one facet. */
  private readonly nextWaiting: Int32Array;
  /** The new facet whose edge on the horizon starts at each point. */
  private readonly startingAt: Facet[];

  constructor(private readonly grid: Float64Array) {
    this.nextWaiting = new Int32Array(grid.length / 3);
    this.startingAt = new Array(grid.length / 3);
  }

  build(points: readonly number[], [a, b, c, d]: Simplex["corners"]): Facet[] {
    const { grid, facets } = this;
    const base = new Facet(grid, [a, b, c]);
    facets.push(base);
    for (let edge = 0; edge < 3; edge++) this.raise(base, edge, d);
    this.joinCone(1);
    for (const point of points) this.assign(point, 0);
    // Oldest first refines the hull evenly, which keeps the lists of waiting points short.
    for (let i = 0; i < facets.length; i++) {
      if (!facets[i].removed && facets[i].apex !== NONE) this.addApex(facets[i]);
    }
    return facets.filter((facet) => !facet.removed);
  }

  /** Puts a new facet between an edge of `kept` and `apex`. */
  private raise(kept: Facet, edge: number, apex: number): void {
    const facet = new Facet(this.grid, [kept.corners[(edge + 1) % 3], kept.corners[edge], apex]);
    facet.neighbors[0] = kept;
    kept.neighbors[edge] = facet;
    this.startingAt[facet.corners[0]] = facet;
    this.facets.push(facet);
  }

  /** Joins the facets from `first` on, which share an apex, to each other. */
  private joinCone(first: number): void {
    for (let i = first; i < this.facets.length; i++) {
      const facet = this.facets[i];
      const next = this.startingAt[facet.corners[1]];
      facet.neighbors[1] = next;
      next.neighbors[2] = facet;
    }
  }

  /** Lets a point wait above one of the facets from `first` on. Below them all, it is inside the hull. */
  private assign(point: number, first: number): void {
    for (let i = first; i < this.facets.length; i++) {
      const facet = this.facets[i];
      const height = facet.height(this.grid, point);
      if (height <= 0) continue;
      this.nextWaiting[point] = facet.waiting;
      facet.waiting = point;
      if (height > facet.apexHeight) {
        facet.apex = point;
        facet.apexHeight = height;
      }
      return;
    }
  }

  /** Replaces the facets that the apex of `start` sees by a cone from their horizon. */
  private addApex(start: Facet): void {
    const { apex } = start;
    const first = this.facets.length;
    const visible = [start];
    start.removed = true;
    for (const facet of visible) {
      for (let edge = 0; edge < 3; edge++) {
        const neighbor = facet.neighbors[edge];
        if (neighbor.removed) continue;
        if (neighbor.height(this.grid, apex) > 0) {
          neighbor.removed = true;
          visible.push(neighbor);
        } else this.raise(neighbor, neighbor.corners.indexOf(facet.corners[(edge + 1) % 3]), apex);
      }
    }
    this.joinCone(first);
    for (const facet of visible) {
      for (let point = facet.waiting; point !== NONE; ) {
        const next = this.nextWaiting[point];
        if (point !== apex) this.assign(point, first);
        point = next;
      }
    }
  }
}

/** The triangles of the hull of `points`, which are numbers of points in `grid`. `simplex` must have a thickness. */
export function quickhull(grid: Float64Array, points: readonly number[], simplex: Simplex): Facet[] {
  return new Quickhull(grid).build(points, simplex.corners);
}
