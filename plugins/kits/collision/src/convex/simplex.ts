import { Vector, vectors } from "../vector.js";

/**
 * Up to four points of the difference `a - b` of two cores, which it cuts down to those that hold its nearest point
 * to the origin. Its products are written out: as calls they would not all be inlined, and would box their results.
 */
export class Simplex {
  count = 0;
  readonly points = vectors(4);
  /** The point of a from which each came. */
  readonly sources = vectors(4);
  readonly nearest = new Vector();
  /** Its squared length, unless the origin is enclosed. */
  squared = 0;

  /** The weights of the points in `nearest`. */
  private readonly weights = new Float64Array(4);
  /** A candidate for `nearest`, and the weights of the first two points that it is offered with. */
  private readonly trial = new Vector();
  private first = 0;
  private second = 0;

  /** Finds `nearest`, which must involve the last point. Four points are left only if they enclose the origin. */
  solve(): void {
    const { points, sources, weights } = this;
    this.squared = Infinity;
    if (this.count === 1) this.corner(0);
    else if (this.count === 2) this.segment(0, 1);
    else if (this.count === 3) this.triangle(0, 1, 2);
    else if (this.tetrahedron()) return;
    let kept = 0;
    for (let i = 0; i < this.count; i++) {
      if (weights[i] <= 0) continue;
      if (kept < i) {
        points[kept].copy(points[i]);
        sources[kept].copy(sources[i]);
        weights[kept] = weights[i];
      }
      kept++;
    }
    this.count = kept;
  }

  /** Writes the point of a that belongs to `nearest`. */
  witness(out: Vector): Vector {
    const { sources, weights } = this;
    out.x = out.y = out.z = 0;
    for (let i = 0; i < this.count; i++) {
      out.x += weights[i] * sources[i].x;
      out.y += weights[i] * sources[i].y;
      out.z += weights[i] * sources[i].z;
    }
    return out;
  }

  /** Keeps `trial` if it is the nearest yet. Point `k` has what is left of the weight, unless it is one of the others. */
  private offer(i: number, j: number, k: number): void {
    const { weights, trial } = this;
    const squared = trial.x * trial.x + trial.y * trial.y + trial.z * trial.z;
    if (squared >= this.squared) return;
    this.squared = squared;
    this.nearest.copy(trial);
    weights[0] = weights[1] = weights[2] = weights[3] = 0;
    weights[k] = 1 - this.first - this.second;
    weights[j] = this.second;
    weights[i] = this.first;
  }

  private corner(i: number): void {
    this.trial.copy(this.points[i]);
    this.first = 1;
    this.offer(i, i, i);
  }

  private segment(i: number, j: number): void {
    const a = this.points[i];
    const b = this.points[j];
    const ex = b.x - a.x,
      ey = b.y - a.y,
      ez = b.z - a.z;
    const span = ex * ex + ey * ey + ez * ez;
    const t = -(a.x * ex + a.y * ey + a.z * ez) / span;
    if (!(t > 0 && t < 1)) {
      this.corner(t <= 0 ? i : j);
      return;
    }
    const x = a.x + t * ex,
      y = a.y + t * ey,
      z = a.z + t * ez;
    // A second projection takes out what rounding left along a long edge, which would tilt a short result.
    const rest = (x * ex + y * ey + z * ez) / span;
    this.trial.x = x - rest * ex;
    this.trial.y = y - rest * ey;
    this.trial.z = z - rest * ez;
    this.first = 1 - t;
    this.second = t;
    this.offer(i, j, j);
  }

  private triangle(i: number, j: number, k: number): void {
    const { points, trial } = this;
    const { x, y, z } = points[k];
    const ux = points[i].x - x,
      uy = points[i].y - y,
      uz = points[i].z - z;
    const vx = points[j].x - x,
      vy = points[j].y - y,
      vz = points[j].z - z;
    const nx = uy * vz - uz * vy,
      ny = uz * vx - ux * vz,
      nz = ux * vy - uy * vx;
    const area = nx * nx + ny * ny + nz * nz;
    const wi = ((vy * z - vz * y) * nx + (vz * x - vx * z) * ny + (vx * y - vy * x) * nz) / area;
    const wj = ((y * uz - z * uy) * nx + (z * ux - x * uz) * ny + (x * uy - y * ux) * nz) / area;
    const flat = !(area > 1e-26 * (ux * ux + uy * uy + uz * uz) * (vx * vx + vy * vy + vz * vz));
    if (!flat && wi > 0 && wj > 0 && wi + wj < 1) {
      // Projecting keeps the direction exact however near the origin is, as a weighted sum would not.
      const height = (x * nx + y * ny + z * nz) / area;
      trial.x = height * nx;
      trial.y = height * ny;
      trial.z = height * nz;
      this.first = wi;
      this.second = wj;
      this.offer(i, j, k);
      return;
    }
    if (flat || wj <= 0) this.segment(i, k);
    if (flat || wi <= 0) this.segment(j, k);
    if (!flat && wi + wj >= 1) this.segment(i, j);
  }

  /** Whether the origin is inside. It is known to be on the last point's side of the first three. */
  private tetrahedron(): boolean {
    const { points } = this;
    const { x, y, z } = points[3];
    let inside = true;
    for (let i = 0; i < 3; i++) {
      const j = (i + 1) % 3;
      const a = points[i],
        b = points[j],
        c = points[(i + 2) % 3];
      const nx = (a.y - y) * (b.z - z) - (a.z - z) * (b.y - y);
      const ny = (a.z - z) * (b.x - x) - (a.x - x) * (b.z - z);
      const nz = (a.x - x) * (b.y - y) - (a.y - y) * (b.x - x);
      if (((c.x - x) * nx + (c.y - y) * ny + (c.z - z) * nz) * (x * nx + y * ny + z * nz) < 0) continue;
      inside = false;
      this.triangle(i, j, 3);
    }
    return inside;
  }
}
