import { RESTITUTION_THRESHOLD, type Scratch, type State } from "@trunnion/core";
import { type ConstraintRows, type IntegratorTraits, RowKind } from "@trunnion/joints";
import { Problem } from "./problem.js";

/** A narrower gap counts as closed, so that rounding does not make the points of a face ask for different speeds (m). */
const TOUCHING_GAP = 1e-5;

/** The problem whose solution is the impulses of a substep. `x` starts from those of the last. */
export class VelocityProblem extends Problem {
  /** By row: the rate of a point before the kick. */
  private approach: Float64Array = new Float64Array(0);

  constructor(
    private readonly state: State,
    rows: ConstraintRows,
    scratch: Scratch,
    private readonly traits: IntegratorTraits,
  ) {
    super(rows, scratch, "velocities");
  }

  override allocate(): void {
    super.allocate();
    this.v = this.state.movers.columns.velocity;
    if (this.approach.length < this.rows.count) this.approach = new Float64Array(2 * this.rows.count);
  }

  /** Call it before the kick. A ball that bounced at its speed after the kick would climb. */
  noteApproach(): void {
    const { rows } = this;
    for (let i = 0; i < rows.manifoldCount; i++) {
      for (let row = rows.firstPoint[i]; row < rows.firstFriction[i]; row++)
        this.approach[row] = rows.rate(row, this.v);
    }
  }

  /** Sets the targets and bounds of all rows, after the kick. */
  pose(h: number): void {
    const { rows, target, softness, lower, upper } = this;
    for (let row = 0; row < rows.count; row++) {
      const kind = rows.kind[row];
      lower[row] = h * rows.lower[row];
      upper[row] = h * rows.upper[row];
      // A gap or the room before a limit may close within this substep, and no further.
      if (kind === RowKind.equality) target[row] = 0;
      else if (kind === RowKind.lower) target[row] = -Math.max(rows.error[row] - TOUCHING_GAP, 0) / h;
      else if (kind === RowKind.upper) target[row] = Math.max(-rows.error[row] - TOUCHING_GAP, 0) / h;
      else if (kind === RowKind.friction || rows.damping[row] === Infinity) target[row] = rows.velocity[row];
      else {
        // The spring and the damper act at the end of the substep, as ODE's ERP and CFM make them.
        const resistance = Math.max(rows.damping[row] + h * rows.stiffness[row], 1e-100);
        softness[row] = 1 / (h * resistance);
        target[row] = (rows.damping[row] * rows.velocity[row] - rows.stiffness[row] * rows.error[row]) / resistance;
      }
    }
    const { restitution } = this.state.manifolds.columns;
    for (let i = 0; i < rows.manifoldCount; i++) {
      const e = restitution[rows.manifold[i]];
      for (let row = rows.firstPoint[i]; e > 0 && row < rows.firstFriction[i]; row++) this.bounce(row, e, h);
    }
  }

  /** An impact is over within its substep, so its impulses must not start the next. */
  forgetImpacts(): void {
    const { rows, x } = this;
    for (let i = 0; i < rows.manifoldCount; i++) {
      for (let row = rows.firstPoint[i]; row < rows.firstFriction[i]; row++) {
        if (this.approach[row] < -RESTITUTION_THRESHOLD && x[row] > 0)
          x.fill(0, rows.firstPoint[i], rows.firstPoint[i + 1]);
      }
    }
  }

  /**
   * Newton's law, for a point that lands in this substep. It holds at the surface, while the point turns back where it
   * is, so the speeds are carried there and back under the acceleration `g` that closes the gap.
   */
  private bounce(row: number, e: number, h: number): void {
    const before = this.approach[row];
    const kicked = this.rows.rate(row, this.v);
    if (before > -RESTITUTION_THRESHOLD || Math.min(before, kicked) > this.target[row]) return;
    const g = (before - kicked) / h;
    const trailing = this.traits.lag * h * g;
    const squared = e * e * (before - trailing) * (before - trailing) - 2 * (1 - e * e) * g * this.rows.error[row];
    if (squared > 0) this.target[row] = Math.max(Math.sqrt(squared) + trailing - h * g, this.target[row]);
  }
}
