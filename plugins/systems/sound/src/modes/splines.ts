/** The splines that are not zero in one cell. */
export const ORDER = 4;

/** Gauss-Legendre points on [0, 1], with their weights. They integrate the product of two cubics exactly. */
const GAUSS = [
  [0.06943184420297371, 0.17392742256872692],
  [0.33000947820757187, 0.32607257743127305],
  [0.6699905217924281, 0.32607257743127305],
  [0.9305681557970262, 0.17392742256872692],
];

/** Cubic B-splines over equal cells along one axis, clamped at both ends. */
export class Splines {
  /** Of the splines. Those of cell `c` are `c` to `c + 3`. */
  readonly count: number;
  /** The values of a cell's splines, and their slopes, at the place last given to `evaluate`. */
  readonly values = new Float64Array(ORDER);
  readonly slopes = new Float64Array(ORDER);
  private readonly width: number;

  constructor(
    readonly low: number,
    readonly high: number,
    readonly cells: number,
  ) {
    this.count = cells + ORDER - 1;
    this.width = (high - low) / cells;
  }

  /** Fills `values` and `slopes` by the recurrence of Cox and de Boor, and returns the cell. */
  evaluate(x: number): number {
    const { values, slopes } = this;
    const cell = Math.max(0, Math.min(this.cells - 1, Math.floor((x - this.low) / this.width)));
    values[0] = 1;
    for (let degree = 1; degree < ORDER; degree++) {
      let [value, slope] = [0, 0];
      for (let k = 0; k < degree; k++) {
        const [from, to] = [this.knot(cell + k + 1 - degree), this.knot(cell + k + 1)];
        const share = values[k] / (to - from);
        values[k] = value + (to - x) * share;
        slopes[k] = slope - degree * share;
        value = (x - from) * share;
        slope = degree * share;
      }
      values[degree] = value;
      slopes[degree] = slope;
    }
    return cell;
  }

  /** The coefficient that a spline has in the function x (its Greville abscissa). */
  centre(spline: number): number {
    return (this.knot(spline - 2) + this.knot(spline - 1) + this.knot(spline)) / 3;
  }

  /** Visits Gauss points from `from` to `to`, in pieces that end at `breaks` and at `parts` equal parts of each cell. */
  integrate(
    from: number,
    to: number,
    parts: number,
    breaks: readonly number[],
    visit: (x: number, weight: number) => void,
  ): void {
    const marks = Array.from({ length: this.cells * parts }, (_, k) => this.knot(k / parts));
    let start = from;
    for (const end of [...marks, ...breaks, to].sort((a, b) => a - b)) {
      if (end > to || end - start < 1e-9 * this.width) continue;
      for (const [place, weight] of GAUSS) visit(start + place * (end - start), weight * (end - start));
      start = end;
    }
  }

  private knot(index: number): number {
    return this.low + this.width * Math.max(0, Math.min(this.cells, index));
  }
}
