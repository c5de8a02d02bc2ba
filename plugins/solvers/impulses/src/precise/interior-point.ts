import { Bound } from "../island.js";
import { CONTRADICTION, type Equations, RATE_TOLERANCE } from "./equations.js";
import type { Problem } from "./problem.js";

const MOST_STEPS = 40;
/** A step goes no more than this share of the way to any bound. */
const TO_BOUNDARY = 0.99;
/** The search ends when the barrier has fallen to this share of what it was at first. */
const LAST_BARRIER = 1e-11;
/** After a whole step the barrier falls to this share of the mean product of slack and rate. */
const CENTERING = 0.05;

/**
 * Solves a {@link Problem} by a primal-dual interior-point method, in some twenty steps however many points open, close
 * or slip. A row keeps a slack to each of its bounds and a rate against it, and their product follows a falling barrier.
 * Friction is `-r v / √(v² + τ²)`, with r from the points' impulses of the last step and τ falling with the barrier. Its
 * direction is an unknown of its own (Chan, Golub and Mulet 1999), since Newton's method founders on the tip of a cone.
 */
export class InteriorPoint {
  /** By row: the rates against its lower and upper bounds. For friction, the first is its impulse over r. */
  private below = new Float64Array(0);
  private above = new Float64Array(0);
  /** By row: its impulse after a step is `trial - weight slope`. A disc's weights have the entry `above` between them. */
  private trial = new Float64Array(0);
  private weight = new Float64Array(0);
  private barrier = 0;
  private length = 0;

  constructor(
    private readonly problem: Problem,
    private readonly equations: Equations,
  ) {}

  /**
   * Goes on from the equations' `u` and `previous`, and leaves the answer as `Newton` does. `error` is how far the
   * rates were off at first. With `yielding`, rows give way by their penalties, so that there is always an answer.
   */
  solve(error: number, yielding: boolean): boolean {
    const { problem, equations } = this;
    this.start(Math.max(error, RATE_TOLERANCE));
    const last = LAST_BARRIER * this.barrier;
    let off = 0;
    for (let step = 0; step < MOST_STEPS && !(this.barrier <= last && this.length > 0.9); step++) {
      this.barrier = Math.max(this.barrier, last);
      equations.matrix.reset();
      for (let row = 0; row < problem.rowCount; row++) {
        if (problem.bound[row] === Bound.range) this.weighRange(row);
        else if (problem.bound[row] !== Bound.partner) this.weighFriction(row);
      }
      equations.matrix.factor();
      equations.findGradient(this.trial);
      equations.findStep();
      this.findLength();
      this.advance();
      equations.advance(this.length);
      off = 0;
      for (let row = 0; row < problem.rowCount && !yielding; row++) {
        off = Math.max(off, Math.abs(problem.impulse[row] - equations.previous[row]) / equations.penalty[row]);
        equations.previous[row] = problem.impulse[row];
      }
    }
    this.settle();
    return this.barrier <= Math.sqrt(1 / LAST_BARRIER) * last && off < CONTRADICTION * error + 1e3 * RATE_TOLERANCE;
  }

  /** Starts well inside the bounds, at impulses that could stop the whole island. */
  private start(error: number): void {
    const { bound, impulse, rate, least, most, rowCount, totalMass } = this.problem;
    const { previous } = this.equations;
    if (rowCount > this.trial.length) {
      for (const name of ["below", "above", "trial", "weight"] as const) this[name] = new Float64Array(2 * rowCount);
    }
    const { below, above } = this;
    const push = totalMass * error;
    this.barrier = push * error;
    this.length = 0;
    for (let row = 0; row < rowCount; row++) {
      below[row] = above[row] = impulse[row] = 0;
      if (bound[row] !== Bound.range) continue;
      // A row that is opening fast starts nearer to its bound.
      const margin = Math.min(this.barrier / Math.max(Math.abs(rate[row]), error), (most[row] - least[row]) / 2);
      impulse[row] = Math.min(Math.max(previous[row], least[row] + margin), most[row] - margin);
      below[row] = this.barrier / (impulse[row] - least[row]);
      above[row] = this.barrier / (most[row] - impulse[row]);
    }
  }

  /** An infinite bound has an infinite slack and no rate, so its terms vanish. */
  private weighRange(row: number): void {
    const { impulse, rate, least, most, softness } = this.problem;
    const { penalty, previous, mix } = this.equations;
    const down = impulse[row] - least[row],
      up = most[row] - impulse[row];
    const weight = 1 / (1 / penalty[row] + softness[row] + this.below[row] / down + this.above[row] / up);
    const off = rate[row] + softness[row] * impulse[row] + (impulse[row] - previous[row]) / penalty[row];
    this.weight[row] = weight;
    this.trial[row] = impulse[row] + weight * (this.barrier / down - this.barrier / up - off);
    mix[0] = Math.sqrt(weight);
    mix[1] = 0;
    this.equations.addRow(row);
  }

  /** Friction about the normal is a disc of one dimension. */
  private weighFriction(row: number): void {
    const { problem, equations, below: direction, trial, weight } = this;
    const { mix } = equations;
    const disc = problem.bound[row] === Bound.disc;
    problem.boundFriction(row);
    const radius = problem.most[row];
    const smoothing = Math.max(this.barrier / radius, radius / equations.penalty[row]);
    const x = problem.rate[row],
      y = disc ? problem.rate[row + 1] : 0;
    const p = direction[row],
      q = disc ? direction[row + 1] : 0;
    const inverseSpeed = 1 / Math.sqrt(x * x + y * y + smoothing * smoothing);
    const scale = radius * inverseSpeed;
    const xx = scale * Math.max(1 + p * x * inverseSpeed, Number.EPSILON);
    trial[row] = -scale * x;
    weight[row] = xx;
    const xy = 0.5 * scale * (p * y + q * x) * inverseSpeed;
    mix[0] = Math.sqrt(xx);
    mix[1] = xx > 0 ? xy / mix[0] : 0;
    this.above[row] = xy;
    equations.addRow(row);
    if (!disc) return;
    trial[row + 1] = -scale * y;
    weight[row + 1] = Math.max(scale * (1 + q * y * inverseSpeed), mix[1] * mix[1]);
    mix[0] = Math.sqrt(weight[row + 1] - mix[1] * mix[1]);
    mix[1] = 0;
    equations.addRow(row + 1);
  }

  /** The longest step, up to a whole one, that keeps every slack and every rate against a bound positive. */
  private findLength(): void {
    const { bound, impulse, least, most, rowCount } = this.problem;
    const { slope } = this.equations;
    const { below, above, trial, weight, barrier } = this;
    // The greatest share of itself that any of them would lose.
    let loss = TO_BOUNDARY;
    for (let row = 0; row < rowCount; row++) {
      if (bound[row] !== Bound.range) continue;
      const change = trial[row] - weight[row] * slope[row] - impulse[row];
      const down = impulse[row] - least[row],
        up = most[row] - impulse[row];
      if (down < Infinity) loss = Math.max(loss, -change / down, 1 + (change - barrier / below[row]) / down);
      if (up < Infinity) loss = Math.max(loss, change / up, 1 - (change + barrier / above[row]) / up);
    }
    this.length = TO_BOUNDARY / loss;
  }

  /** Moves the impulses and the rates against their bounds, and lowers the barrier. */
  private advance(): void {
    const { bound, impulse, least, most, rowCount } = this.problem;
    const { slope } = this.equations;
    const { below, above, trial, weight, barrier, length } = this;
    let products = 0;
    let bounds = 0;
    for (let row = 0; row < rowCount; row++) {
      if (bound[row] !== Bound.range) {
        if (bound[row] !== Bound.partner) this.advanceFriction(row);
        continue;
      }
      const change = trial[row] - weight[row] * slope[row] - impulse[row];
      const down = impulse[row] - least[row],
        up = most[row] - impulse[row];
      impulse[row] += length * change;
      below[row] += length * ((barrier - below[row] * change) / down - below[row]);
      above[row] += length * ((barrier + above[row] * change) / up - above[row]);
      if (down < Infinity) products += below[row] * (down + length * change);
      if (up < Infinity) products += above[row] * (up - length * change);
      bounds += Number(down < Infinity) + Number(up < Infinity);
    }
    // A short step says that the last barrier was too bold.
    const share = CENTERING + (1 - CENTERING) * (1 - length) * (1 - length);
    this.barrier = bounds > 0 ? (share * products) / bounds : 1e-4 * barrier;
  }

  private advanceFriction(row: number): void {
    const { bound, impulse, most } = this.problem;
    const { slope } = this.equations;
    const { below: direction, trial, weight, length } = this;
    const next = row + 1;
    const disc = bound[row] === Bound.disc;
    const across = this.above[row];
    const inverseRadius = most[row] > 0 ? 1 / most[row] : 0;
    const x = trial[row] - weight[row] * slope[row] - (disc ? across * slope[next] : 0);
    const y = disc ? trial[next] - weight[next] * slope[next] - across * slope[row] : 0;
    const p = direction[row] + length * (x * inverseRadius - direction[row]);
    const q = disc ? direction[next] + length * (y * inverseRadius - direction[next]) : 0;
    const scale = 1 / Math.sqrt(Math.max(p * p + q * q, 1));
    direction[row] = scale * p;
    impulse[row] = most[row] * direction[row];
    if (!disc) return;
    direction[next] = scale * q;
    impulse[next] = most[row] * direction[next];
  }

  /** Puts the rows that the barrier alone keeps off a bound on to it, so that the next solve knows them as open. */
  private settle(): void {
    const { bound, impulse, least, most, lightness, rowCount } = this.problem;
    for (let row = 0; row < rowCount; row++) {
      if (bound[row] !== Bound.range) continue;
      if ((impulse[row] - least[row]) * lightness[row] < this.below[row]) impulse[row] = least[row];
      else if ((most[row] - impulse[row]) * lightness[row] < this.above[row]) impulse[row] = most[row];
    }
  }
}
