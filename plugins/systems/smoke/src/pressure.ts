import type { Machine } from "./machine.js";

/** The inverse roots of Chebyshev's polynomial of degree 2 on [1/3, 2], where the rough modes of Jacobi's method lie. */
const WEIGHTS = [0.5695, 1.7319];
const MOST_ITERATIONS = 60;
/** Air slower than this counts as this fast, or the solve would chase rounding (m/s). */
const SLOWEST = 1e-4;

/** Makes the flow free of divergence, by conjugate gradients with a multigrid V-cycle as the preconditioner. */
export class PressureSolver {
  /** The number of cells in sealed pockets. */
  private sealed = 0;

  constructor(private readonly machine: Machine) {}

  /** Builds the equation for the present solids and walls. */
  assemble(): void {
    const { machine } = this;
    machine.calls.markAir();
    this.sealed = machine.calls.findPockets();
    for (let level = 0; level < machine.levels.length; level++) {
      if (level > 0) machine.calls.coarsen(level);
      machine.sweepLevel("invert", level);
    }
  }

  /** Gives the number of iterations, and the greatest outflow that is left over the greatest speed. */
  solve(tolerance: number): [iterations: number, residual: number] {
    const { machine } = this;
    const { work, stack } = machine.tables;
    machine.sweep("measureOutflow");
    const speed = Math.max(this.total().peak[0], SLOWEST);
    machine.calls.balance(machine.addressOf(stack.columns.source), this.sealed);
    machine.sweep("multiply");
    let left = this.total().peak[0];
    let iterations = 0;
    for (let last = Infinity; left > tolerance * speed && iterations < MOST_ITERATIONS; iterations++) {
      this.cycle(0);
      machine.sweep("multiply");
      const product = this.total().sum[0];
      machine.sweep("steer", product / last);
      machine.sweep("applyOperator", machine.addressOf(work.columns.direction));
      const curvature = this.total().sum[0];
      // Only rounding is left.
      if (!(product > 0 && curvature > 0)) break;
      machine.sweep("descend", product / curvature);
      left = this.total().peak[0];
      last = product;
    }
    machine.calls.balance(machine.addressOf(work.columns.change), this.sealed);
    for (let axis = 0; axis <= 3; axis++) machine.sweepField("project", axis);
    return [iterations, left / speed];
  }

  private total(): { sum: Float64Array; peak: Float64Array } {
    this.machine.calls.total(this.machine.linesOf(0));
    return this.machine.tables.job.columns;
  }

  /** It is symmetric, as conjugate gradients need. */
  private cycle(level: number): void {
    const { machine } = this;
    machine.sweepLevel("startRelaxing", level, WEIGHTS[0]);
    machine.sweepLevel("relax", level, WEIGHTS[1], 0);
    if (level + 1 < machine.levels.length) {
      machine.sweepLevel("relax", level, 0, 1);
      machine.sweepLevel("restrict", level + 1);
      this.cycle(level + 1);
      machine.sweepLevel("prolong", level);
    }
    machine.sweepLevel("relax", level, WEIGHTS[1], 1);
    machine.sweepLevel("relax", level, WEIGHTS[0], 0);
  }
}
