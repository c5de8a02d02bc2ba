import type { Options } from "../options.js";
import type { Problem } from "../problem.js";
import { Dantzig } from "./dantzig.js";
import { accept, assemble, type DirectMethod } from "./dense.js";

/**
 * The method `dantzig`. Pivoting needs fixed bounds, so friction gets a box from the normal impulses that are known:
 * at first those of the last substep, and then those of each solution, until Coulomb's law holds or the rounds end.
 */
export class BoxedFriction implements DirectMethod {
  private dantzig = new Dantzig(0);

  constructor(private readonly options: Options) {}

  size(problem: Problem): number {
    return problem.count;
  }

  solve(problem: Problem): boolean {
    const { frictionRounds, maxUnknowns } = this.options;
    const { rows, order, count, tolerance } = problem;
    if (count > this.dantzig.capacity) this.dantzig = new Dantzig(Math.min(2 * count, maxUnknowns));
    const { dantzig } = this;
    const rough = rows.span[order[count - 1]] === 1 || (count > 1 && rows.span[order[count - 2]] === 2);
    assemble(problem, count, dantzig.A, dantzig.b);
    for (let round = 0; round < frictionRounds; round++) {
      this.setBounds(problem);
      if (!dantzig.solve(count)) return false;
      accept(problem, dantzig.x);
      if (!rough || problem.residual() <= tolerance) break;
    }
    return true;
  }

  /**
   * A square about the disc would be 41% too strong along its diagonals. So where a point wants more than the disc has,
   * its box is the one inside the disc that has a corner against the slip.
   */
  private setBounds(problem: Problem): void {
    const { rows, order, x } = problem;
    const { lower, upper } = this.dantzig;
    for (let i = 0; i < problem.count; i++) {
      const row = order[i];
      if (rows.span[row] === 0) {
        lower[i] = problem.lower[row];
        upper[i] = problem.upper[row];
        continue;
      }
      const bound = Math.max(rows.frictionBound(row, x), 0);
      upper[i] = bound;
      if (rows.span[row] === 2) {
        const first = Math.abs(problem.wanted(row));
        const second = Math.abs(problem.wanted(row + 1));
        const length = Math.sqrt(first * first + second * second);
        if (length > bound) upper[i] = (bound * first) / length;
        lower[i] = -upper[i];
        upper[++i] = length > bound ? (bound * second) / length : bound;
      }
      lower[i] = -upper[i];
    }
  }
}
