import type { Scratch, State, Tables } from "@trunnion/core";
import { JointLoads, JointRows, ROW_STRIDE, RowKind } from "@trunnion/joints";

/** The most equalities that a joint has. */
const EQUALITIES = 6;

/** A row that keeps less than this share of its inverse mass when decoupled only repeats the rows before it. */
const REDUNDANT_SHARE = 1e-14;

/** The least share of a spring's force that is taken at the end of the substep. At zero its row would be singular. */
const LEAST_IMPLICIT_SHARE = 1e-4;

/**
 * The impulses of a step's joints.
 *
 * The rows of one joint are strongly coupled, which single-row iterations resolve only slowly. So each row has the
 * joint's earlier equalities projected out of it, by Gram-Schmidt in the metric of the inverse mass. One sweep over
 * such rows is a block solve, and a limit or a motor feels the inertia about its hinge. `load` is in the kit's own rows.
 */
export class JointImpulses {
  readonly rows: JointRows;
  /** By row: the impulse of the last substep. */
  load: Float64Array = new Float64Array(0);
  /** By decoupled row: the impulse within `least` and `most` for which `rate + softness impulse = target`. */
  impulse: Float64Array = new Float64Array(0);
  target: Float64Array = new Float64Array(0);
  softness: Float64Array = new Float64Array(0);
  least: Float64Array = new Float64Array(0);
  most: Float64Array = new Float64Array(0);
  /** By row: what its error gains in each second of the substep besides `J v`. Zero unless somebody predicts it. */
  curvature: Float64Array = new Float64Array(0);
  /** By row: how much of each equality was taken out of it. */
  private coupling: Float64Array = new Float64Array(0);
  private readonly loads: JointLoads;

  constructor(
    state: State,
    tables: Tables,
    private readonly scratch: Scratch,
  ) {
    this.rows = new JointRows(state);
    this.loads = new JointLoads(state, tables);
  }

  /** Lays out the rows of the constraints in `order`, and takes their loads from the last step. May move tables. */
  list(order: Int32Array, h: number): void {
    const { rows, scratch } = this;
    this.loads.reserve();
    rows.list(order);
    this.load = scratch.float64("load", rows.count);
    this.impulse = scratch.float64("impulse", rows.count);
    this.target = scratch.float64("target", rows.count);
    this.softness = scratch.float64("softness", rows.count);
    this.least = scratch.float64("least", rows.count);
    this.most = scratch.float64("most", rows.count);
    this.curvature = scratch.float64("curvature", rows.count).fill(0);
    this.coupling = scratch.float64("coupling", EQUALITIES * rows.count);
    this.loads.read(rows, this.load, h);
    rows.clearReactions();
  }

  /** Weighs and decouples the rows of a joint that was just evaluated. A redundant row gets an inverse mass of zero. */
  decouple(index: number): void {
    const { rows, coupling } = this;
    const { jacobian, response, inverseMass } = rows;
    const begin = rows.first[index];
    const equalities = begin + rows.equalities[index];
    for (let row = begin; row < rows.first[index + 1]; row++) {
      rows.weigh(row);
      if (row === begin || equalities === begin) continue;
      const at = ROW_STRIDE * row;
      for (let other = begin; other < row && other < equalities; other++) {
        const from = ROW_STRIDE * other;
        let product = 0;
        for (let k = 0; k < 12; k++) product += jacobian[at + k] * response[from + k];
        const share = inverseMass[other] > 0 ? product / inverseMass[other] : 0;
        coupling[EQUALITIES * row + other - begin] = share;
        for (let k = 0; k < 12; k++) {
          jacobian[at + k] -= share * jacobian[from + k];
          response[at + k] -= share * response[from + k];
        }
      }
      let left = 0;
      for (let k = 0; k < 12; k++) left += jacobian[at + k] * response[at + k];
      inverseMass[row] = left > REDUNDANT_SHARE * inverseMass[row] ? left : 0;
    }
  }

  /** Turns rates or errors of a joint's own rows into those of its decoupled rows, in place. */
  decoupleRates(index: number, values: Float64Array): void {
    const begin = this.rows.first[index];
    const equalities = begin + this.rows.equalities[index];
    for (let row = begin + 1; row < this.rows.first[index + 1]; row++) {
      for (let other = begin; other < row && other < equalities; other++) {
        values[row] -= this.coupling[EQUALITIES * row + other - begin] * values[other];
      }
    }
  }

  /** Sets the targets and bounds of joints [begin, end) for a substep, and their impulses to their loads. */
  aim(begin: number, end: number, h: number): void {
    const { rows, impulse, target, softness, least, most, coupling } = this;
    for (let index = begin; index < end; index++) {
      const first = rows.first[index];
      const equalities = first + rows.equalities[index];
      for (let row = first; row < rows.first[index + 1]; row++) {
        const kind = rows.kind[row];
        least[row] = h * rows.lower[row];
        most[row] = h * rows.upper[row];
        softness[row] = 0;
        if (kind > RowKind.upper) this.aimMotor(row, h);
        else {
          // A limit may be reached within this substep, and not passed.
          const room = kind === RowKind.lower ? Math.max(rows.error[row], 0) : Math.min(rows.error[row], 0);
          target[row] = (kind === RowKind.equality ? 0 : -room / h) - this.curvature[row];
        }
        impulse[row] = rows.inverseMass[row] > 0 ? Math.min(Math.max(this.load[row], least[row]), most[row]) : 0;
        for (let other = first; other < row && other < equalities; other++) {
          impulse[other] += coupling[EQUALITIES * row + other - first] * impulse[row];
        }
      }
      this.decoupleRates(index, target);
    }
  }

  /** Applies the present impulses to the velocities `v`. */
  warmStart(v: Float64Array): void {
    for (let row = 0; row < this.rows.count; row++) {
      if (this.impulse[row] !== 0) this.rows.apply(row, this.impulse[row], v);
    }
  }

  /** One sweep of projected Gauss-Seidel over joints [begin, end). Returns the largest change of a row's rate. */
  sweep(begin: number, end: number, v: Float64Array): number {
    const { rows, impulse, target, softness, least, most } = this;
    let largest = 0;
    for (let row = rows.first[begin], last = rows.first[end]; row < last; row++) {
      const inverseMass = rows.inverseMass[row];
      if (inverseMass === 0) continue;
      const old = impulse[row];
      const wanted = old + (target[row] - rows.rate(row, v) - softness[row] * old) / (inverseMass + softness[row]);
      impulse[row] = Math.min(Math.max(wanted, least[row]), most[row]);
      const change = impulse[row] - old;
      if (change === 0) continue;
      rows.apply(row, change, v);
      largest = Math.max(largest, Math.abs(change) * inverseMass);
    }
    return largest;
  }

  /** Ends a substep: keeps the impulses as loads, and adds them to the joints' reactions over the step `dt`. */
  finish(dt: number): void {
    const { rows, load, coupling } = this;
    load.set(this.impulse);
    for (let index = 0; index < rows.jointCount; index++) {
      rows.addReaction(index, load, 1 / dt);
      const first = rows.first[index];
      const equalities = first + rows.equalities[index];
      for (let row = rows.first[index + 1] - 1; row > first; row--) {
        for (let other = first; other < row && other < equalities; other++) {
          load[other] -= coupling[EQUALITIES * row + other - first] * load[row];
        }
      }
    }
  }

  /** Ends a step: keeps the loads, as forces. */
  store(h: number): void {
    this.loads.write(this.rows, this.load, 1 / h);
  }

  /**
   * A spring pulls from where it will be after the share θ of the substep. Backward Euler (θ = 1) is always stable but
   * drains a swing, and symplectic Euler (θ = 0) keeps it but needs `h ω < 2`. So θ is `(h ω)²`, up to 1.
   */
  private aimMotor(row: number, h: number): void {
    const { rows } = this;
    const stiffness = rows.stiffness[row];
    const damping = rows.damping[row];
    if (damping === Infinity) {
      this.target[row] = rows.velocity[row];
      return;
    }
    const share = Math.min(Math.max(h * h * stiffness * rows.inverseMass[row], LEAST_IMPLICIT_SHARE), 1);
    const resistance = Math.max(damping + share * h * stiffness, 1e-100);
    this.softness[row] = 1 / (h * resistance);
    this.target[row] = (damping * rows.velocity[row] - stiffness * rows.error[row]) / resistance;
  }
}
