import type { Pond } from "./basin.js";
import { FILM } from "./layout.js";

/** The squared radius of a footprint over the variance of its shape. It makes it about 1.7 times the shape's area. */
const SPREAD = 12;
/** In cells: the least radius, and the most that depth adds. */
const [NARROWEST, MOST_BLUR] = [2, 8];

/** The water round a body: its plane at the middle of the footprint, and its current. Pairs are along x and z. */
export interface Surroundings {
  readonly level: number;
  readonly slope: readonly number[];
  readonly current: readonly number[];
  /** The speed at which the surface rises. */
  readonly rise: number;
}

/**
 * A smooth, elliptical patch of cells. A body feels the surface through the weights by which it displaces it, so that
 * the work that it does is the energy of its waves, and neither can drive the other without end.
 */
export class Footprint {
  /** The row, the weight, and the two offsets from the middle of each cell. */
  private cells = new Float64Array(256);
  private end = 0;

  /** `variance` is xx, zz and xz of the shape as seen from above, and `depth` is that of its top. */
  lay({ basin }: Pond, middle: readonly number[], variance: readonly number[], depth: number): void {
    const { min, cells, spacing, stride, origin } = basin;
    const blurs = spacing.map((size) => NARROWEST * size + Math.min(Math.max(depth, 0), MOST_BLUR * size));
    const [xx, zz] = blurs.map((blur, k) => SPREAD * variance[k] + blur * blur);
    const xz = SPREAD * variance[2];
    const index = (k: number, offset: number): number => (middle[k] + offset - min[k]) / spacing[k] - 0.5;
    const inverse = 1 / (xx * zz - xz * xz);
    const [firstI, firstJ] = [xx, zz].map((square, k) => Math.max(0, Math.ceil(index(k, -Math.sqrt(square)))));
    const [lastI, lastJ] = [xx, zz].map((square, k) => Math.min(cells[k] - 1, Math.floor(index(k, Math.sqrt(square)))));
    const room = 4 * (lastI - firstI + 1) * (lastJ - firstJ + 1);
    if (room > this.cells.length) this.cells = new Float64Array(2 * room);
    const list = this.cells;
    let end = 0;
    for (let j = firstJ; j <= lastJ; j++) {
      const z = min[1] + (j + 0.5) * spacing[1] - middle[1];
      for (let i = firstI; i <= lastI; i++) {
        const x = min[0] + (i + 0.5) * spacing[0] - middle[0];
        const inside = 1 - (zz * x * x - 2 * xz * x * z + xx * z * z) * inverse;
        if (inside <= 0) continue;
        list[end++] = origin + i + j * stride;
        list[end++] = inside * inside;
        list[end++] = x;
        list[end++] = z;
      }
    }
    this.end = end;
  }

  /** Spreads a volume over `out`, as depths. Where less than half of the still `level`'s water is, less is displaced. */
  displace({ basin, bed, height }: Pond, volume: number, level: number, out: Float64Array): void {
    const { cells, end } = this;
    let total = 0;
    for (let at = 0; at < end; at += 4) if (bed[cells[at] | 0] < level) total += cells[at + 1];
    const scale = volume / (total * basin.spacing[0] * basin.spacing[1]);
    for (let at = 0; at < end; at += 4) {
      const row = cells[at] | 0;
      if (!(bed[row] < level)) continue;
      const wetness = (2 * (height[row] - bed[row])) / (level - bed[row]);
      out[row] += scale * cells[at + 1] * Math.min(Math.max(wetness, 0), 1);
    }
  }

  /** Fits a plane to the wet cells by least squares. `undefined` if there are none. */
  feel({ basin, bed, height, u, v }: Pond): Surroundings | undefined {
    const { cells, end } = this;
    const { stride, spacing } = basin;
    let [total, mx, mz, mh, xx, zz, xz, xh, zh, flowX, flowZ, rise] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    const [perX, perZ] = [1 / spacing[0], 1 / spacing[1]];
    for (let at = 0; at < end; at += 4) {
      const row = cells[at] | 0;
      const h = height[row];
      if (!(h - bed[row] > FILM)) continue;
      const weight = cells[at + 1];
      const x = weight * cells[at + 2];
      const z = weight * cells[at + 3];
      total += weight;
      mx += x;
      mz += z;
      mh += weight * h;
      xx += x * cells[at + 2];
      zz += z * cells[at + 3];
      xz += x * cells[at + 3];
      xh += x * h;
      zh += z * h;
      flowX += weight * (u[row] + u[row + 1]);
      flowZ += weight * (v[row] + v[row + stride]);
      rise += weight * (h - bed[row]) * ((u[row] - u[row + 1]) * perX + (v[row] - v[row + stride]) * perZ);
    }
    if (total === 0) return undefined;
    // A single line of cells says nothing of the slope across it, which this makes zero.
    const a = xx - (mx * mx) / total + 1e-4 * total * spacing[0] * spacing[0];
    const b = zz - (mz * mz) / total + 1e-4 * total * spacing[1] * spacing[1];
    const c = xz - (mx * mz) / total;
    const [p, q] = [xh - (mx * mh) / total, zh - (mz * mh) / total];
    const slope = [(b * p - c * q) / (a * b - c * c), (a * q - c * p) / (a * b - c * c)];
    const current = [flowX / (2 * total), flowZ / (2 * total)];
    return { level: (mh - slope[0] * mx - slope[1] * mz) / total, slope, current, rise: rise / total };
  }
}
