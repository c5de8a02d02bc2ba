import { ROW_MOVERS, ROW_STRIDE } from "@trunnion/joints";
import { dot6 } from "../dot.js";
import { Bound } from "../island.js";
import { BlockCholesky } from "./block-cholesky.js";
import type { Problem } from "./problem.js";

/** A row's penalty is this many times the mass of the whole island, so that each round gains about as many times. */
const PENALTY = 1e3;
/** The most that a penalty may be, over the mass of its own row. The factorisation loses as many digits. */
const CONDITION = 1e11;
const MOST_ROUNDS = 6;
const MOST_STEPS = 60;
const MOST_TRIALS = 30;
/** A line search ends when the derivative has fallen to this share. */
const LINE_TOLERANCE = 1e-2;
/** A round ends when the gradient is this small beside the impulses. */
const GRADIENT_TOLERANCE = 1e-6;
/** The solve ends when no row is off by more than this (m/s or rad/s). */
const RATE_TOLERANCE = 1e-7;
/** And when no friction is further than this share from what its points now allow. */
const FRICTION_TOLERANCE = 1e-4;
/** Rows that are still off by this share of what they were at first contradict each other. */
const CONTRADICTION = 0.05;
/** The products of blocks that a factorisation may take: so many in all, and so many more for each body. */
const BUDGET = 20_000;
const BUDGET_PER_BODY = 8;

/**
 * Solves a {@link Problem} by the method of multipliers (Hestenes 1969; Powell 1969).
 *
 * With a penalty ρ and the last round's impulses λ₀, a row's impulse is `λ(u) = project(λ₀ - ρ rate(u))`. A round finds
 * `u = Gᵀ λ(u)`. That is the minimum of a convex function, so Newton's method with a line search gets there from any
 * start, and its matrix `1 + Σ ρ Gᵀ G` over the rows that hold is never singular, however redundant they are. The
 * bounds of friction are fixed within a round, and follow the points' impulses from one round to the next.
 */
export class Newton {
  /** The change of `u` from what the first impulses gave: six numbers for each place of the factorisation. */
  change = new Float64Array(0);
  readonly matrix = new BlockCholesky();
  /** By place: `u`, and the gradient that becomes the step. */
  private u = new Float64Array(0);
  private step = new Float64Array(0);
  /** By row: ρ, λ₀, and the change of its rate along the step. */
  private penalty = new Float64Array(0);
  private previous = new Float64Array(0);
  private slope = new Float64Array(0);
  /** By row: `-dλ/d rate`, and the same in the present factors. A disc that slips has it only across the slip. */
  private weight = new Float64Array(0);
  private factored = new Float64Array(0);
  private slips = false;
  private readonly across = new Float64Array(ROW_STRIDE);

  constructor(private readonly problem: Problem) {}

  /** Leaves the answer in the problem's `impulse` and in `change`. False if it is too large, or has none. */
  solve(): boolean {
    const { problem } = this;
    if (!this.start()) return false;
    let first = 0;
    for (let round = 0, steps = 0; ; round++) {
      this.boundFriction();
      for (let row = 0; row < problem.rowCount; row++) this.previous[row] = problem.impulse[row];
      // Times ρ, the least error in a rate would say which rows hold. So the first step trusts the impulses instead.
      this.project(0, true);
      if (round === 0)
        for (let row = 0; row < problem.rowCount; row++)
          if (this.weight[row] > 0) first = Math.max(first, Math.abs(problem.rate[row]));
      this.findGradient();
      this.findStep();
      this.advance(1);
      for (this.project(0, false); !this.findGradient(); this.project(0, false)) {
        if (++steps > MOST_STEPS) return false;
        this.findStep();
        this.advance(this.searchLine());
      }
      let off = 0;
      for (let row = 0; row < problem.rowCount; row++) {
        off = Math.max(off, Math.abs(problem.impulse[row] - this.previous[row]) / this.penalty[row]);
      }
      if (round === 0) first = Math.max(first, off);
      if (off < RATE_TOLERANCE && this.boundFriction()) return true;
      if (round + 1 >= MOST_ROUNDS) return off < CONTRADICTION * first + 1e3 * RATE_TOLERANCE;
    }
  }

  /** Sets up the factorisation, whose places then stand for the bodies in the problem's rows. */
  private start(): boolean {
    const { problem, matrix } = this;
    const { rowCount, bodyCount, body, width, gradient: G } = problem;
    matrix.begin(bodyCount);
    for (let row = 0; row < rowCount; row++) {
      for (let i = 1; i < width[row]; i++) {
        for (let j = 0; j < i; j++) matrix.connect(body[ROW_MOVERS * row + j], body[ROW_MOVERS * row + i]);
      }
    }
    if (!matrix.analyze(BUDGET + BUDGET_PER_BODY * bodyCount)) return false;
    if (6 * bodyCount > this.u.length) {
      for (const name of ["u", "step", "change"] as const) this[name] = new Float64Array(12 * bodyCount);
    }
    if (rowCount > this.penalty.length) {
      for (const name of ["penalty", "previous", "slope", "weight", "factored"] as const)
        this[name] = new Float64Array(2 * rowCount);
    }
    const { u, penalty } = this;
    u.fill(0, 0, 6 * bodyCount);
    this.change.fill(0, 0, 6 * bodyCount);
    for (let row = 0; row < rowCount; row++) {
      let inverseMass = 0;
      for (let side = 0; side < width[row]; side++) {
        const at = ROW_MOVERS * row + side,
          g = ROW_STRIDE * row + 6 * side;
        body[at] = matrix.place[body[at]];
        inverseMass += dot6(G, g, G, g);
        for (let k = 0; k < 6; k++) u[6 * body[at] + k] += problem.impulse[row] * G[g + k];
      }
      penalty[row] = Math.min(PENALTY * problem.totalMass * problem.lightness[row], CONDITION) / inverseMass;
      if (problem.bound[row] === Bound.partner)
        penalty[row] = penalty[row - 1] = Math.min(penalty[row], penalty[row - 1]);
      this.factored[row] = -1;
    }
    return true;
  }

  /** Sets the bounds of friction from the points' impulses. Returns whether its impulses agree with them already. */
  private boundFriction(): boolean {
    const { bound, support, impulse, impact, grip, least, most, rowCount } = this.problem;
    let agreed = true;
    for (let row = 0; row < rowCount; row++) {
      if (bound[row] !== Bound.twist && bound[row] !== Bound.disc) continue;
      const twist = bound[row] === Bound.twist;
      let limit = 0;
      for (let point = support[2 * row]; point < support[2 * row + 1]; point++) {
        limit += grip[twist ? point : row] * (impulse[point] + impact[point]);
      }
      const size = Math.sqrt(impulse[row] * impulse[row] + (twist ? 0 : impulse[row + 1] * impulse[row + 1]));
      const slipping = size > (1 - FRICTION_TOLERANCE) * most[row] || size > limit;
      const allowance = FRICTION_TOLERANCE * limit + (RATE_TOLERANCE * this.penalty[row]) / CONDITION;
      if (slipping && Math.abs(size - limit) > allowance) agreed = false;
      least[row] = -limit;
      most[row] = limit;
    }
    return agreed;
  }

  /**
   * Sets `impulse` and `weight` for the rates at `length` along the step, and returns the derivative of the penalties
   * along it. With `trusting`, a row holds if it did in the last round, and its impulse is not cut to its bounds.
   */
  private project(length: number, trusting: boolean): number {
    const { bound, rate, impulse, least, most, softness, rowCount } = this.problem;
    const { penalty, previous, slope, weight } = this;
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

  /** Leaves `Gᵀ λ - u` in `step`, and returns whether it is negligible. */
  private findGradient(): boolean {
    const { body, width, impulse, gradient: G, rowCount, bodyCount } = this.problem;
    const { step, u } = this;
    let scale = 0;
    for (let k = 0; k < 6 * bodyCount; k++) step[k] = -u[k];
    for (let row = 0; row < rowCount; row++) {
      const amount = impulse[row];
      for (let side = 0; amount !== 0 && side < width[row]; side++) {
        const p = 6 * body[ROW_MOVERS * row + side],
          g = ROW_STRIDE * row + 6 * side;
        for (let k = 0; k < 6; k++) {
          const part = amount * G[g + k];
          step[p + k] += part;
          scale += part * part;
        }
      }
    }
    let squared = 0;
    for (let k = 0; k < 6 * bodyCount; k++) squared += step[k] * step[k];
    return squared <= GRADIENT_TOLERANCE * GRADIENT_TOLERANCE * (scale + RATE_TOLERANCE * this.problem.totalMass);
  }

  /** Turns the gradient into Newton's step. The factors serve for as long as the same rows hold. */
  private findStep(): void {
    const { body, width, gradient: G, rowCount } = this.problem;
    const { step, slope, weight, factored } = this;
    let stale = this.slips;
    for (let row = 0; row < rowCount && !stale; row++) stale = weight[row] !== factored[row];
    if (stale) this.factor();
    this.matrix.solve(step);
    for (let row = 0; row < rowCount; row++) {
      let sum = 0;
      for (let side = 0; side < width[row]; side++)
        sum += dot6(G, ROW_STRIDE * row + 6 * side, step, 6 * body[ROW_MOVERS * row + side]);
      slope[row] = sum;
    }
  }

  private factor(): void {
    const { bound, impulse, most, width, gradient: G, rowCount } = this.problem;
    const { weight, across } = this;
    this.matrix.reset();
    for (let row = 0; row < rowCount; row++) {
      this.factored[row] = weight[row];
      if (weight[row] === 0) continue;
      if (bound[row] === Bound.disc && weight[row + 1] === 0) {
        const x = impulse[row] / most[row],
          y = impulse[row + 1] / most[row];
        for (let k = 0, g = ROW_STRIDE * row; k < 6 * width[row]; k++)
          across[k] = x * G[g + ROW_STRIDE + k] - y * G[g + k];
        this.addOuterProduct(row, across, 0);
      } else this.addOuterProduct(row, G, ROW_STRIDE * row);
    }
    this.matrix.factor();
  }

  private addOuterProduct(row: number, G: Float64Array, at: number): void {
    const { body, width } = this.problem;
    const { values } = this.matrix;
    for (let right = 0; right < width[row]; right++) {
      const j = body[ROW_MOVERS * row + right],
        q = at + 6 * right;
      const g0 = G[q],
        g1 = G[q + 1],
        g2 = G[q + 2],
        g3 = G[q + 3],
        g4 = G[q + 4],
        g5 = G[q + 5];
      for (let left = 0; left < width[row]; left++) {
        const i = body[ROW_MOVERS * row + left];
        if (i < j) continue;
        for (let r = 0, p = this.matrix.find(i, j); r < 6; r++, p += 6) {
          const factor = this.weight[row] * G[at + 6 * left + r];
          values[p] += factor * g0;
          values[p + 1] += factor * g1;
          values[p + 2] += factor * g2;
          values[p + 3] += factor * g3;
          values[p + 4] += factor * g4;
          values[p + 5] += factor * g5;
        }
      }
    }
  }

  /** Where along the step the derivative vanishes, by Newton's method within a bracket. It rises all the way. */
  private searchLine(): number {
    const { step, u, slope, weight } = this;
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

  private advance(length: number): void {
    const { rate, rowCount, bodyCount } = this.problem;
    for (let k = 0; k < 6 * bodyCount; k++) {
      this.u[k] += length * this.step[k];
      this.change[k] += length * this.step[k];
    }
    for (let row = 0; row < rowCount; row++) rate[row] += length * this.slope[row];
  }
}
