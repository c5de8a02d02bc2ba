import type { Tensor, Vec3 } from "@trunnion/core";
import { tensor, vec3 } from "@trunnion/core";

/**
 * Sums the mass properties of triangles: of the volume that they enclose, or of the triangles as a thin shell.
 *
 * A simplex of measure `m` with `n` corners `p` and `s = Σp` has `∫x = m s / n` and
 * `∫xxᵀ = m (Σppᵀ + ssᵀ) / (n (n + 1))`. A volume is the signed sum of tetrahedra whose fourth corner is `origin`.
 */
export class Moments {
  /** Signed: negative if the triangles face inward. */
  volume = 0;
  area = 0;
  private readonly first = new Float64Array(3);
  private readonly second = new Float64Array(6);

  /** `origin` should be near the shape, or the sums lose digits. */
  constructor(
    private readonly of: "volume" | "shell",
    private readonly origin: Readonly<Vec3>,
  ) {}

  /** Adds the triangle whose corners start at `points[a]`, `points[b]` and `points[c]`. */
  add(points: Float64Array, a: number, b: number, c: number): void {
    const { origin, first, second } = this;
    const ax = points[a] - origin[0];
    const ay = points[a + 1] - origin[1];
    const az = points[a + 2] - origin[2];
    const bx = points[b] - origin[0];
    const by = points[b + 1] - origin[1];
    const bz = points[b + 2] - origin[2];
    const cx = points[c] - origin[0];
    const cy = points[c + 1] - origin[1];
    const cz = points[c + 2] - origin[2];
    const nx = (by - ay) * (cz - az) - (bz - az) * (cy - ay);
    const ny = (bz - az) * (cx - ax) - (bx - ax) * (cz - az);
    const nz = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
    const area = Math.sqrt(nx * nx + ny * ny + nz * nz) / 2;
    const volume = (ax * nx + ay * ny + az * nz) / 6;
    this.area += area;
    this.volume += volume;
    const m = this.of === "volume" ? volume : area;
    const sx = ax + bx + cx;
    const sy = ay + by + cy;
    const sz = az + bz + cz;
    first[0] += m * sx;
    first[1] += m * sy;
    first[2] += m * sz;
    second[0] += m * (ax * ax + bx * bx + cx * cx + sx * sx);
    second[1] += m * (ay * ay + by * by + cy * cy + sy * sy);
    second[2] += m * (az * az + bz * bz + cz * cz + sz * sz);
    second[3] += m * (ax * ay + bx * by + cx * cy + sx * sy);
    second[4] += m * (ax * az + bx * bz + cx * cz + sx * sz);
    second[5] += m * (ay * az + by * bz + cy * cz + sy * sz);
  }

  /** The centroid, and the inertia of 1 kg about it. */
  finish(): { centroid: Vec3; unitInertia: Tensor } {
    const [n, measure] = this.of === "volume" ? [4, this.volume] : [3, this.area];
    const offset = vec3.scale(this.first, 1 / (n * measure));
    const [xx, yy, zz, xy, xz, yz] = this.second.map((sum) => sum / (n * (n + 1) * measure));
    const aboutOrigin = [yy + zz, xx + zz, xx + yy, -xy, -xz, -yz];
    return {
      centroid: vec3.add(this.origin, offset),
      unitInertia: tensor.addScaled(aboutOrigin, tensor.ofPoint(offset), -1),
    };
  }
}
