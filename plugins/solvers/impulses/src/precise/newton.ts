import { Bound } from "../island.js";
import { CONDITION, CONTRADICTION, type Equations, RATE_TOLERANCE } from "./equations.js";
import type { Problem } from "./problem.js";

const MOST_ROUNDS = 6;
/** Each step with a line search settles about one point that opens, closes or slips. Past these, it gives up. */
const MOST_SEARCHES = 5;
const MOST_TRIALS = 30;
/** A line search ends when the derivative has fallen to this share. */
const LINE_TOLERANCE = 1e-2;
/** A solve does not end while any friction is further than this share from what its points now allow. */
const FRICTION_TOLERANCE = 1e-4;

/**
 * Solves a {@link Problem} by the method of multipliers (Hestenes 1969; Powell 1969).
 *
 * With a penalty ρ and the last round's impulses λ₀, a row's impulse is `λ(u) = project(λ₀ - ρ rate(u))`. A round finds
 * `u = Gᵀ λ(u)`, the minimum of a convex function, by Newton's method with a line search. That takes one step if the same
 * rows hold as before. The bounds of friction are fixed within a round, and follow the points from one to the next.
 */
export class Newton {
  /** How far the rates were off at the start of the last solve. */
  error = 0;
  /** By row: `-dλ/d rate`, and the same in the present factors. A disc that slips has it only across the slip. */
  private weight = new Float64Array(0);
  private factored = new Float64Array(0);
  private slips = false;

  constructor(
    private readonly problem: Problem,
    private readonly equations: Equations,
  ) {}

  /**
   * Leaves the answer in the problem's `impulse` and the equations' `change`. False if it finds none quickly. With
   * `yielding`, rows give way by their penalties, so that there is always one.
   */
  solve(yielding: boolean): boolean {
    const { problem, equations } = this;
    const { previous, penalty } = equations;
    const { impulse, rowCount } = problem;
    this.start();
    for (let round = 0, searches = 0; ; round++) {
      this.boundFriction();
      for (let row = 0; row < rowCount; row++) previous[row] = impulse[row];
      // Times ρ, the least error in a rate would say which rows hold. So the first step trusts the impulses instead.
      this.project(0, true);
      equations.findGradient(impulse);
      this.findStep();
      equations.advance(1);
      for (this.project(0, false); !equations.findGradient(impulse); this.project(0, false)) {
        if (++searches > MOST_SEARCHES) return false;
        this.findStep();
        equations.advance(this.searchLine());
      }
      let off = 0;
      for (let row = 0; row < rowCount; row++) {
        off = Math.max(off, Math.abs(impulse[row] - previous[row]) / penalty[row]);
      }
      if (round === 0) this.error = Math.max(this.error, off);
      // The second round is the first with friction.
      if ((yielding && round > 0) || (off < RATE_TOLERANCE && this.boundFriction())) return true;
      if (round + 1 >= MOST_ROUNDS) return off < CONTRADICTION * this.error + 1e3 * RATE_TOLERANCE;
    }
  }

  private start(): void {
    const { bound, rate, impulse, least, most, softness, rowCount } = this.problem;
    if (rowCount > this.weight.length) {
      this.weight = new Float64Array(2 * rowCount);
      this.factored = new Float64Array(2 * rowCount);
    }
    let error = 0;
    for (let row = 0; row < rowCount; row++) {
      this.factored[row] = -1;
      if (bound[row] !== Bound.range) continue;
      const off = rate[row] + softness[row] * impulse[row];
      if (off > 0 ? impulse[row] > least[row] : impulse[row] < most[row]) error = Math.max(error, Math.abs(off));
    }
    this.error = error;
  }

  /** Sets the bounds of friction from the points' impulses. Returns whether its impulses agree with them already. */
  private boundFriction(): boolean {
    const { bound, impulse, most, rowCount } = this.problem;
    let agreed = true;
    for (let row = 0; row < rowCount; row++) {
      if (bound[row] !== Bound.twist && bound[row] !== Bound.disc) continue;
      const twist = bound[row] === Bound.twist;
      const last = most[row];
      this.problem.boundFriction(row);
      const limit = most[row];
      const size = Math.sqrt(impulse[row] * impulse[row] + (twist ? 0 : impulse[row + 1] * impulse[row + 1]));
      const slipping = size > (1 - FRICTION_TOLERANCE) * last || size > limit;
      const allowance = FRICTION_TOLERANCE * limit + (RATE_TOLERANCE * this.equations.penalty[row]) / CONDITION;
      if (slipping && Math.abs(size - limit) > allowance) agreed = false;
    }
    return agreed;
  }

  /**
   * Sets `impulse` and `weight` for the rates at `length` along the step, and returns the derivative of the penalties
   * along it. With `trusting`, a row holds if it did in the last round, and its impulse is not cut to its bounds.
   */
  private project(length: number, trusting: boolean): number {
    const { bound, rate, impulse, least, most, softness, rowCount } = this.problem;
    const { penalty, previous, slope } = this.equations;
    const { weight } = this;
    let derivative = 0;
    this.slips = false;
    for (let row = 0; row < rowCount; row++) {
      const rho = penalty[row];
      const along = length === 0 ? 0 : slope[row];
      const x = previous[row] - rho * (rate[row] + length * along);
      if (bound[row] !== Bound.disc) {
        const share = 1 / (1 + rho * softness[row]);
        const judged = trusting ? previous[row] : share * x;
        const holds = judged > least[row] && judged < most[row];
        impulse[row] = holds ? share * x : judged <= least[row] ? least[row] : most[row];
        weight[row] = holds ? share * rho : 0;
        derivative -= impulse[row] * along;
        continue;
      }
      const next = row + 1;
      const alongNext = length === 0 ? 0 : slope[next];
      const y = previous[next] - rho * (rate[next] + length * alongNext);
      const judged = trusting
        ? (1 + 1e-9) * (previous[row] * previous[row] + previous[next] * previous[next])
        : x * x + y * y;
      const holds = judged < most[row] * most[row];
      const share = holds || most[row] === 0 ? Number(holds) : Math.min(most[row] / Math.sqrt(x * x + y * y), 1);
      impulse[row] = share * x;
      impulse[next] = share * y;
      weight[row] = share * rho;
      weight[next] = share === 1 ? rho : 0;
      if (share > 0 && share < 1) this.slips = true;
      derivative -= impulse[row] * along + impulse[next] * alongNext;
      row++;
    }
    return derivative;
  }

  /** Turns the gradient into Newton's step. The factors serve for as long as the same rows hold. */
  private findStep(): void {
    const { weight, factored } = this;
    let stale = this.slips;
    for (let row = 0; row < this.problem.rowCount && !stale; row++) stale = weight[row] !== factored[row];
    if (stale) this.factor();
    this.equations.findStep();
  }

  private factor(): void {
    const { bound, impulse, most, rowCount } = this.problem;
    const { weight, equations } = this;
    const { matrix, mix } = equations;
    matrix.reset();
    for (let row = 0; row < rowCount; row++) {
      this.factored[row] = weight[row];
      if (weight[row] === 0) continue;
      const root = Math.sqrt(weight[row]);
      const slipping = bound[row] === Bound.disc && weight[row + 1] === 0;
      mix[0] = slipping ? (-root * impulse[row + 1]) / most[row] : root;
      mix[1] = slipping ? (root * impulse[row]) / most[row] : 0;
      equations.addRow(row);
    }
    matrix.factor();
  }

  /** Where along the step the derivative vanishes, by Newton's method within a bracket. It rises all the way. */
  private searchLine(): number {
    const { step, u, slope } = this.equations;
    const { weight } = this;
    const { rowCount, bodyCount, bound, impulse, most } = this.problem;
    let start = 0;
    let curvature = 0;
    for (let k = 0; k < 6 * bodyCount; k++) {
      start += u[k] * step[k];
      curvature += step[k] * step[k];
    }
    let initial = start;
    for (let row = 0; row < rowCount; row++) initial -= impulse[row] * slope[row];
    let low = 0,
      high = Infinity,
      length = 1;
    for (let trial = 0; trial < MOST_TRIALS; trial++) {
      const derivative = start + length * curvature + this.project(length, false);
      if (Math.abs(derivative) <= LINE_TOLERANCE * Math.abs(initial)) return length;
      if (derivative < 0) low = length;
      else high = length;
      let second = curvature;
      for (let row = 0; row < rowCount; row++) {
        const slipping = bound[row] === Bound.disc && weight[row] > 0 && weight[row + 1] === 0;
        const along = slipping
          ? (impulse[row] * slope[row + 1] - impulse[row + 1] * slope[row]) / most[row]
          : slope[row];
        second += weight[row] * along * along;
      }
      length -= derivative / second;
      if (!(length > low && length < high)) length = high < Infinity ? (low + high) / 2 : 2 * low;
    }
    return low;
  }
}
