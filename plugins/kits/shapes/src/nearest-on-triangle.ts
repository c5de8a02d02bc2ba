/** Finds the point of a triangle nearest to a given point. The triangle may have no area. */
export class NearestOnTriangle {
  /** The point to measure from. */
  readonly from = new Float64Array(3);
  /** The nearest point so far. */
  readonly point = new Float64Array(3);
  /** Its squared distance. Set it to the limit before a search. */
  squared = Infinity;

  /** Takes the triangle whose corners start at `points[a]`, `[b]` and `[c]`, and tells whether it came nearer. */
  offer(points: Float64Array, a: number, b: number, c: number): boolean {
    const { from, point } = this;
    const ux = points[b] - points[a];
    const uy = points[b + 1] - points[a + 1];
    const uz = points[b + 2] - points[a + 2];
    const vx = points[c] - points[a];
    const vy = points[c + 1] - points[a + 1];
    const vz = points[c + 2] - points[a + 2];
    const px = from[0] - points[a];
    const py = from[1] - points[a + 1];
    const pz = from[2] - points[a + 2];
    const nx = uy * vz - uz * vy;
    const ny = uz * vx - ux * vz;
    const nz = ux * vy - uy * vx;
    const nn = nx * nx + ny * ny + nz * nz;
    // The barycentric coordinates of the projection. They are NaN without area, which leaves it to the edges.
    const s = (nx * (py * vz - pz * vy) + ny * (pz * vx - px * vz) + nz * (px * vy - py * vx)) / nn;
    const t = (nx * (uy * pz - uz * py) + ny * (uz * px - ux * pz) + nz * (ux * py - uy * px)) / nn;
    if (!(s >= 0 && t >= 0 && s + t <= 1)) {
      const first = this.offerEdge(points, a, b);
      const second = this.offerEdge(points, b, c);
      return this.offerEdge(points, c, a) || first || second;
    }
    const height = (px * nx + py * ny + pz * nz) / nn;
    const squared = height * height * nn;
    if (!(squared < this.squared)) return false;
    this.squared = squared;
    point[0] = from[0] - height * nx;
    point[1] = from[1] - height * ny;
    point[2] = from[2] - height * nz;
    return true;
  }

  private offerEdge(points: Float64Array, a: number, b: number): boolean {
    const { from, point } = this;
    const ux = points[b] - points[a];
    const uy = points[b + 1] - points[a + 1];
    const uz = points[b + 2] - points[a + 2];
    const along = (from[0] - points[a]) * ux + (from[1] - points[a + 1]) * uy + (from[2] - points[a + 2]) * uz;
    const t = along > 0 ? Math.min(1, along / (ux * ux + uy * uy + uz * uz)) : 0;
    const x = points[a] + t * ux;
    const y = points[a + 1] + t * uy;
    const z = points[a + 2] + t * uz;
    const squared = (x - from[0]) * (x - from[0]) + (y - from[1]) * (y - from[1]) + (z - from[2]) * (z - from[2]);
    if (!(squared < this.squared)) return false;
    this.squared = squared;
    point[0] = x;
    point[1] = y;
    point[2] = z;
    return true;
  }
}
