import { ROW_MOVERS, ROW_STRIDE } from "@trunnion/joints";
import { dot6 } from "../dot.js";
import { Bound } from "../island.js";
import { BlockCholesky } from "./block-cholesky.js";
import type { Problem } from "./problem.js";

/** A row's penalty is this many times the mass of the whole island, so that each round gains about as many times. */
export const PENALTY = 1e3;
/** The most that a penalty may be, over the mass of its own row. The factorisation loses as many digits. */
export const CONDITION = 1e11;
/** A solve ends when no row is off by more than this (m/s or rad/s). */
export const RATE_TOLERANCE = 1e-7;
/** Rows that are still off by this share of what they were at first contradict each other. */
export const CONTRADICTION = 0.05;
/** Momentum balances when the gradient is this small beside the impulses. */
const GRADIENT_TOLERANCE = 1e-6;
/** The products of blocks that a factorisation may take: so many in all, and so many more for each body. */
const BUDGET = 20_000;
const BUDGET_PER_BODY = 8;

/**
 * The balance of momentum `u = Gᵀ λ` of a {@link Problem}, and steps towards it. Where each row's impulse falls with
 * its rate by a weight w, a step solves `(1 + Σ w Gᵀ G) du = Gᵀ λ - u`. That matrix is never singular, however
 * redundant the rows are.
 */
export class Equations {
  readonly matrix = new BlockCholesky();
  /** Six numbers for each place of the factorisation: `u`, and its change from what the first impulses gave. */
  u = new Float64Array(0);
  change = new Float64Array(0);
  /** Likewise: the gradient, which becomes the step. */
  step = new Float64Array(0);
  /** By row: its greatest weight ρ, the impulse λ₀ that it is held to by ρ, and the change of its rate along the step. */
  penalty = new Float64Array(0);
  previous = new Float64Array(0);
  slope = new Float64Array(0);
  /** What {@link addRow} takes of a row and of the next. */
  readonly mix = new Float64Array(2);
  private readonly mixed = new Float64Array(ROW_STRIDE);

  constructor(private readonly problem: Problem) {}

  /**
   * Sets up the factorisation, whose places then stand for the bodies in the problem's rows. False if it is too large.
   * `contactPenalty` stands for {@link PENALTY} in the rows of contacts.
   */
  start(contactPenalty: number): boolean {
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
      for (const name of ["penalty", "previous", "slope"] as const) this[name] = new Float64Array(2 * rowCount);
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
      const multiple = row < problem.jointRows ? PENALTY : contactPenalty;
      penalty[row] = Math.min(multiple * problem.totalMass * problem.lightness[row], CONDITION) / inverseMass;
      if (problem.bound[row] === Bound.partner)
        penalty[row] = penalty[row - 1] = Math.min(penalty[row], penalty[row - 1]);
      this.previous[row] = problem.impulse[row];
    }
    return true;
  }

  /** Leaves `Gᵀ λ - u` in `step`, and returns whether it is negligible. */
  findGradient(impulse: Float64Array): boolean {
    const { body, width, gradient: G, rowCount, bodyCount } = this.problem;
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

  /** Adds `gᵀ g` to the matrix, where g is `mix[0]` times a row's gradient and `mix[1]` times its partner's. */
  addRow(row: number): void {
    const { body, width, gradient: G } = this.problem;
    const { values } = this.matrix;
    const { mixed: g, mix } = this;
    for (let k = 0, at = ROW_STRIDE * row; k < 6 * width[row]; k++) {
      g[k] = mix[1] === 0 ? mix[0] * G[at + k] : mix[0] * G[at + k] + mix[1] * G[at + ROW_STRIDE + k];
    }
    for (let right = 0; right < width[row]; right++) {
      const j = body[ROW_MOVERS * row + right],
        q = 6 * right;
      const g0 = g[q],
        g1 = g[q + 1],
        g2 = g[q + 2],
        g3 = g[q + 3],
        g4 = g[q + 4],
        g5 = g[q + 5];
      for (let left = 0; left < width[row]; left++) {
        const i = body[ROW_MOVERS * row + left];
        if (i < j) continue;
        for (let r = 0, p = this.matrix.find(i, j); r < 6; r++, p += 6) {
          const factor = g[6 * left + r];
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

  /** Turns the gradient into the step, by the present factors. */
  findStep(): void {
    const { body, width, gradient: G, rowCount } = this.problem;
    const { step, slope } = this;
    this.matrix.solve(step);
    for (let row = 0; row < rowCount; row++) {
      let sum = 0;
      for (let side = 0; side < width[row]; side++)
        sum += dot6(G, ROW_STRIDE * row + 6 * side, step, 6 * body[ROW_MOVERS * row + side]);
      slope[row] = sum;
    }
  }

  advance(length: number): void {
    const { rate, rowCount, bodyCount } = this.problem;
    for (let k = 0; k < 6 * bodyCount; k++) {
      this.u[k] += length * this.step[k];
      this.change[k] += length * this.step[k];
    }
    for (let row = 0; row < rowCount; row++) rate[row] += length * this.slope[row];
  }
}
