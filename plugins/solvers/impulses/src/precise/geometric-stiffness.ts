import { type Dynamics, JointAxis, type Scratch, type State } from "@trunnion/core";
import { ROW_MOVERS, ROW_STRIDE, RowKind } from "@trunnion/joints";
import type { JointImpulses } from "../joint-impulses.js";

/** Inertia is added once `(h ω)²` of a body's own spring passes this. A chain's fastest mode is unstable from 2 on. */
const RESOLVED = 1;

/**
 * A tension T on an arm r turns a body back like a spring of stiffness `T |r|`, and a rope of length L pulls it back
 * with `T / L`. Impulses treat these springs explicitly, so light links under a heavy load shake apart however exact
 * the solve. Tournier et al. (2015) add `h²` times that stiffness to the mass matrix. As in Andrews et al. (2017) it
 * goes on each body's own inertia, and only as far as stability needs: a link that the substep resolves gets none.
 */
export class GeometricStiffness {
  /** By mover: `h²` times the angular stiffness (xx, yy, zz, xy, xz, yz), then the linear. */
  private stiffness: Float64Array = new Float64Array(0);
  /** The movers that were made heavier. */
  private heavier: Int32Array = new Int32Array(0);
  private count = 0;
  /** For each of them: the 3 by 3 matrix that takes its inverse inertia to the new one, and the same for its mass. */
  private factors: Float64Array = new Float64Array(0);
  /** For each of them: its true inverse mass. */
  private inverseMasses: Float64Array = new Float64Array(0);
  private readonly matrix = new Float64Array(9);

  constructor(
    private readonly state: State,
    private readonly dynamics: Dynamics,
    private readonly joints: JointImpulses,
    private readonly scratch: Scratch,
  ) {}

  /** Changes the movers' inverse masses and inertias, by the last substep's loads on rows that were just evaluated. */
  addInertia(h: number): void {
    const { constrained } = this.dynamics;
    this.count = 0;
    if (this.joints.rows.count === 0) return;
    this.stiffness = this.scratch.float64("stiffness", 7 * constrained).fill(0);
    this.heavier = this.scratch.int32("heavier", constrained);
    this.factors = this.scratch.float64("factors", 10 * constrained);
    this.inverseMasses = this.scratch.float64("inverseMasses", 3 * constrained);
    for (let i = 0; i < this.joints.rows.jointCount; i++) this.gather(i, h);
    for (let mover = 0; mover < constrained; mover++) this.weighDown(mover);
  }

  /** The integrator's kick. Forces must meet the added inertia too, or they would no longer balance the joints'. */
  kick(h: number, before: Float64Array): void {
    const { velocity } = this.state.movers.columns;
    const { factors } = this;
    this.dynamics.kick(h);
    for (let i = 0; i < this.count; i++) {
      const at = 6 * this.heavier[i];
      const x = velocity[at + 3] - before[at + 3],
        y = velocity[at + 4] - before[at + 4],
        z = velocity[at + 5] - before[at + 5];
      for (let k = 0, f = 10 * i; k < 3; k++, f += 3) {
        velocity[at + k] = before[at + k] + factors[10 * i + 9] * (velocity[at + k] - before[at + k]);
        velocity[at + 3 + k] = before[at + 3 + k] + factors[f] * x + factors[f + 1] * y + factors[f + 2] * z;
      }
    }
  }

  /** Gives the movers their masses back. Their inertias are worked out anew for each substep anyway. */
  restore(): void {
    const { inverseMass } = this.state.movers.columns;
    for (let i = 0; i < this.count; i++) {
      for (let k = 0; k < 3; k++) inverseMass[3 * this.heavier[i] + k] = this.inverseMasses[3 * i + k];
    }
  }

  private gather(index: number, h: number): void {
    const { stiffness } = this;
    const { rows, load } = this.joints;
    const { position } = this.state.movers.columns;
    const begin = rows.first[index];
    let x = 0,
      y = 0,
      z = 0,
      pull = 0;
    for (let row = begin; row < rows.first[index + 1]; row++) {
      if (rows.axis[row] === JointAxis.distance && rows.kind[row] <= RowKind.upper) pull += load[row];
      x += load[row] * rows.jacobian[ROW_STRIDE * row + 6];
      y += load[row] * rows.jacobian[ROW_STRIDE * row + 7];
      z += load[row] * rows.jacobian[ROW_STRIDE * row + 8];
    }
    const impulse = Math.sqrt(x * x + y * y + z * z);
    if (impulse === 0) return;
    const { arms } = rows;
    let span = 0;
    for (let k = 0, a = 6 * rows.mover[ROW_MOVERS * begin], b = 6 * rows.mover[ROW_MOVERS * begin + 1]; k < 3; k++) {
      const part = position[b + k] + arms[6 * index + 3 + k] - position[a + k] - arms[6 * index + k];
      span += part * part;
    }
    for (let side = 0; side < 2; side++) {
      const at = 7 * rows.mover[ROW_MOVERS * begin + side];
      if (at >= stiffness.length) continue;
      if (span > 0) stiffness[at + 6] += (h * Math.abs(pull)) / Math.sqrt(span);
      const rx = arms[6 * index + 3 * side],
        ry = arms[6 * index + 3 * side + 1],
        rz = arms[6 * index + 3 * side + 2];
      const squared = rx * rx + ry * ry + rz * rz;
      if (squared === 0) continue;
      // T |r| about every axis that is square to the arm.
      const scale = (h * impulse) / Math.sqrt(squared);
      stiffness[at] += scale * (squared - rx * rx);
      stiffness[at + 1] += scale * (squared - ry * ry);
      stiffness[at + 2] += scale * (squared - rz * rz);
      stiffness[at + 3] -= scale * rx * ry;
      stiffness[at + 4] -= scale * rx * rz;
      stiffness[at + 5] -= scale * ry * rz;
    }
  }

  /** `(I + s K)⁻¹ = (1 + s W K)⁻¹ W`, which holds also where a lock makes W singular. */
  private weighDown(mover: number): void {
    const { inverseMass, inverseInertia: W } = this.state.movers.columns;
    const { stiffness: K, matrix: m, factors } = this;
    const w = 6 * mover,
      s = 7 * mover;
    let angular = 0;
    for (let k = 0; k < 3; k++) angular += 0.5 * W[w + k] * K[s + k] + W[w + 3 + k] * K[s + 3 + k];
    const linear = K[s + 6] * Math.max(inverseMass[3 * mover], inverseMass[3 * mover + 1], inverseMass[3 * mover + 2]);
    if (angular <= RESOLVED && linear <= RESOLVED) return;
    const f = 10 * this.count;
    factors[f + 9] = RESOLVED / Math.max(linear, RESOLVED);
    for (let k = 0; k < 3; k++) {
      this.inverseMasses[3 * this.count + k] = inverseMass[3 * mover + k];
      inverseMass[3 * mover + k] *= factors[f + 9];
    }
    this.heavier[this.count++] = mover;
    const share = Math.max(1 / RESOLVED - 1 / angular, 0);
    for (let i = 0; i < 3; i++) {
      for (let j = 0; j < 3; j++) {
        m[3 * i + j] = i === j ? 1 : 0;
        for (let k = 0; k < 3; k++) m[3 * i + j] += share * W[w + entry(i, k)] * K[s + entry(k, j)];
      }
    }
    invertInto(m, factors, f);
    for (let i = 0; i < 3; i++) {
      for (let j = i; j < 3; j++) {
        m[entry(i, j)] = 0;
        for (let k = 0; k < 3; k++) m[entry(i, j)] += factors[f + 3 * i + k] * W[w + entry(k, j)];
      }
    }
    for (let k = 0; k < 6; k++) W[w + k] = m[k];
  }
}

/** Where row `i` and column `j` lie among the six numbers of a symmetric tensor. */
const entry = (i: number, j: number): number => (i === j ? i : i + j + 2);

/** The inverse of a 3 by 3 matrix, by cofactors. */
function invertInto(m: Float64Array, out: Float64Array, at: number): void {
  for (let i = 0; i < 3; i++) {
    const p = 3 * ((i + 1) % 3),
      q = 3 * ((i + 2) % 3);
    for (let j = 0; j < 3; j++)
      out[at + 3 * j + i] = m[p + ((j + 1) % 3)] * m[q + ((j + 2) % 3)] - m[p + ((j + 2) % 3)] * m[q + ((j + 1) % 3)];
  }
  const scale = 1 / (m[0] * out[at] + m[1] * out[at + 3] + m[2] * out[at + 6]);
  for (let k = 0; k < 9; k++) out[at + k] *= scale;
}
