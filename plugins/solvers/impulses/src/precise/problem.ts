import { NONE, type State } from "@trunnion/core";
import { ROW_MOVERS, ROW_STRIDE } from "@trunnion/joints";
import { Bound } from "../island.js";

/**
 * The rows of one island over its dynamic bodies, in coordinates in which every mass is 1: a body's change of velocity
 * is `S u`, with `S Sᵀ = M⁻¹`. A lock is then only a column of zeros in S.
 *
 * Wanted are the impulses λ within their bounds for which `rate + softness λ = 0`, wherever λ is not at a bound.
 */
export class Problem {
  bodyCount = 0;
  /** By body: its mover, and S as three numbers for the linear part and a lower triangle by rows for the angular. */
  mover = new Int32Array(0);
  scale = new Float64Array(0);
  totalMass = 0;
  rowCount = 0;
  /** The rows below this are of joints, and the rest of contacts. */
  jointRows = 0;
  /** By row, of `Bound`. */
  bound = new Uint8Array(0);
  /** By row: how many dynamic bodies it reaches, which ones, and `J S` for each. */
  width = new Uint8Array(0);
  body = new Int32Array(0);
  gradient = new Float64Array(0);
  /** By row: the sum of its bodies' inverse masses, locks aside. */
  lightness = new Float64Array(0);
  /** By row: `J v` less the target, with the present impulses applied. */
  rate = new Float64Array(0);
  impulse = new Float64Array(0);
  least = new Float64Array(0);
  most = new Float64Array(0);
  softness = new Float64Array(0);
  /** By row: as in `ContactRows`. */
  grip = new Float64Array(0);
  impact = new Float64Array(0);
  /** By row of friction: the first row of its points, and the end of them. */
  support = new Int32Array(0);
  /** By row: where it came from. */
  source = new Int32Array(0);
  private bodyOf = new Int32Array(0);
  private constrained = 0;

  constructor(private readonly state: State) {}

  /** Starts a problem of up to `rows` rows. */
  begin(rows: number, constrained: number): void {
    for (let body = 0; body < this.bodyCount; body++) this.bodyOf[this.mover[body]] = NONE;
    this.bodyCount = 0;
    this.rowCount = 0;
    this.totalMass = 0;
    this.constrained = constrained;
    if (constrained > this.bodyOf.length) {
      this.bodyOf = new Int32Array(2 * constrained).fill(NONE);
      this.mover = new Int32Array(2 * constrained);
      this.scale = new Float64Array(18 * constrained);
    }
    if (rows <= this.bound.length) return;
    const size = 2 * rows;
    this.bound = new Uint8Array(size);
    this.width = new Uint8Array(size);
    this.body = new Int32Array(ROW_MOVERS * size);
    this.gradient = new Float64Array(ROW_STRIDE * size);
    this.support = new Int32Array(2 * size);
    this.source = new Int32Array(size);
    for (const name of ["lightness", "rate", "impulse", "least", "most", "softness", "grip", "impact"] as const)
      this[name] = new Float64Array(size);
  }

  /** Appends a row that reaches no body yet. The caller fills in its numbers. */
  addRow(bound: number, source: number): number {
    const row = this.rowCount++;
    this.bound[row] = bound;
    this.source[row] = source;
    this.width[row] = 0;
    this.lightness[row] = 0;
    return row;
  }

  /** Adds a mover to the last row. Its Jacobian is `sign` times three numbers at `linear` and three at `angular`. */
  addTerm(mover: number, sign: number, J: Float64Array, linear: number, angular: number): void {
    if (mover >= this.constrained) return;
    const row = this.rowCount - 1;
    const body = this.bodyOf[mover] === NONE ? this.addBody(mover) : this.bodyOf[mover];
    const { gradient: G, scale: S } = this;
    const g = ROW_STRIDE * row + 6 * this.width[row],
      s = 9 * body;
    this.body[ROW_MOVERS * row + this.width[row]++] = body;
    this.lightness[row] += 1 / this.massOf(mover);
    for (let k = 0; k < 3; k++) G[g + k] = sign * J[linear + k] * S[s + k];
    G[g + 3] = sign * (J[angular] * S[s + 3] + J[angular + 1] * S[s + 4] + J[angular + 2] * S[s + 6]);
    G[g + 4] = sign * (J[angular + 1] * S[s + 5] + J[angular + 2] * S[s + 7]);
    G[g + 5] = sign * J[angular + 2] * S[s + 8];
  }

  /** Sets the bounds of a row of friction from the impulses of its points. */
  boundFriction(row: number): void {
    const { support, impulse, impact, grip } = this;
    const twist = this.bound[row] === Bound.twist;
    let limit = 0;
    for (let point = support[2 * row]; point < support[2 * row + 1]; point++) {
      limit += grip[twist ? point : row] * (impulse[point] + impact[point]);
    }
    this.least[row] = -limit;
    this.most[row] = limit;
  }

  /** Replaces the six numbers from `u[at]` on by `S u`. */
  unscale(body: number, u: Float64Array, at: number): void {
    const S = this.scale,
      s = 9 * body;
    for (let k = 0; k < 3; k++) u[at + k] *= S[s + k];
    u[at + 5] = S[s + 6] * u[at + 3] + S[s + 7] * u[at + 4] + S[s + 8] * u[at + 5];
    u[at + 4] = S[s + 4] * u[at + 3] + S[s + 5] * u[at + 4];
    u[at + 3] *= S[s + 3];
  }

  private massOf(mover: number): number {
    return this.state.bodies.columns.mass[this.state.movers.columns.body[mover]];
  }

  private addBody(mover: number): number {
    const { inverseMass, inverseInertia: W } = this.state.movers.columns;
    const body = this.bodyCount++;
    const S = this.scale,
      s = 9 * body,
      w = 6 * mover;
    this.bodyOf[mover] = body;
    this.mover[body] = mover;
    this.totalMass += this.massOf(mover);
    for (let k = 0; k < 3; k++) S[s + k] = Math.sqrt(inverseMass[3 * mover + k]);
    S[s + 3] = Math.sqrt(Math.max(W[w], 0));
    S[s + 4] = S[s + 3] > 0 ? W[w + 3] / S[s + 3] : 0;
    S[s + 6] = S[s + 3] > 0 ? W[w + 4] / S[s + 3] : 0;
    S[s + 5] = Math.sqrt(Math.max(W[w + 1] - S[s + 4] * S[s + 4], 0));
    S[s + 7] = S[s + 5] > 0 ? (W[w + 5] - S[s + 4] * S[s + 6]) / S[s + 5] : 0;
    S[s + 8] = Math.sqrt(Math.max(W[w + 2] - S[s + 6] * S[s + 6] - S[s + 7] * S[s + 7], 0));
    return body;
  }
}
