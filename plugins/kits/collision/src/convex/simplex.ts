import { Vector, vectors } from "../vector.js";

/**
 * Up to four points of the difference `a - b` of two cores, which it cuts down to those that hold its nearest point
 * to the origin.
 */
export class Simplex {
  count = 0;
  readonly points = vectors(4);
  /** The point of a from which each came. */
  readonly sources = vectors(4);
  readonly nearest = new Vector();

  /** The weights of the points in `nearest`. */
  private readonly weights = new Float64Array(4);
  private squared = 0;
  private readonly u = new Vector();
  private readonly v = new Vector();
  private readonly normal = new Vector();
  private readonly trial = new Vector();

  /** Finds `nearest`, which must involve the last point. Four points are left only if they enclose the origin. */
  solve(): void {
    const { points, sources, weights } = this;
    this.squared = Infinity;
    if (this.count === 1) this.offer(points[0], 0, 1, 1, 0, 2, 0);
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
    out.set(0, 0, 0);
    for (let i = 0; i < this.count; i++) out.along(out, sources[i], weights[i]);
    return out;
  }

  private offer(point: Vector, i: number, wi: number, j: number, wj: number, k: number, wk: number): void {
    const squared = point.dot(point);
    if (squared >= this.squared) return;
    const { weights } = this;
    this.squared = squared;
    this.nearest.copy(point);
    weights[0] = weights[1] = weights[2] = weights[3] = 0;
    weights[k] = wk;
    weights[j] = wj;
    weights[i] = wi;
  }

  private segment(i: number, j: number): void {
    const a = this.points[i];
    const b = this.points[j];
    const edge = this.u.difference(b, a);
    const span = edge.dot(edge);
    const t = -a.dot(edge) / span;
    if (!(t < 1)) this.offer(b, j, 1, i, 0, i, 0);
    else if (t <= 0) this.offer(a, i, 1, j, 0, j, 0);
    else {
      // A second projection takes out what rounding left along a long edge, which would tilt a short result.
      const point = this.trial.along(a, edge, t);
      this.offer(point.along(point, edge, -point.dot(edge) / span), i, 1 - t, j, t, j, t);
    }
  }

  private triangle(i: number, j: number, k: number): void {
    const { u, v, trial } = this;
    const c = this.points[k];
    u.difference(this.points[i], c);
    v.difference(this.points[j], c);
    const normal = this.normal.cross(u, v);
    const area = normal.dot(normal);
    const wi = trial.cross(v, c).dot(normal) / area;
    const wj = trial.cross(c, u).dot(normal) / area;
    const flat = !(area > 1e-26 * u.dot(u) * v.dot(v));
    if (!flat && wi > 0 && wj > 0 && wi + wj < 1) {
      // Projecting keeps the direction exact however near the origin is, as a weighted sum would not.
      this.offer(trial.scaled(normal, c.dot(normal) / area), i, wi, j, wj, k, 1 - wi - wj);
      return;
    }
    if (flat || wj <= 0) this.segment(i, k);
    if (flat || wi <= 0) this.segment(j, k);
    if (!flat && wi + wj >= 1) this.segment(i, j);
  }

  /** Whether the origin is inside. It is known to be on the last point's side of the first three. */
  private tetrahedron(): boolean {
    const { points, u, v, normal } = this;
    const apex = points[3];
    let inside = true;
    for (let i = 0; i < 3; i++) {
      const j = (i + 1) % 3;
      normal.cross(u.difference(points[i], apex), v.difference(points[j], apex));
      if (points[(i + 2) % 3].above(apex, normal) * apex.dot(normal) < 0) continue;
      inside = false;
      this.triangle(i, j, 3);
    }
    return inside;
  }
}
