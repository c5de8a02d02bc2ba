import { PUSH_OUT_SPEED, Scratch, type Services, STATE, type State, TABLES } from "@trunnion/core";
import { JointLoads } from "../rows/joint-loads.js";
import { JointRows } from "../rows/joint-rows.js";
import { ROW_MOVERS, RowKind } from "../rows/row-arrays.js";
import type { Displacements } from "./displacements.js";
import { coupling, weighUnlocked } from "./mobility.js";

/** The most equalities that a joint has. */
const EQUALITIES = 6;

/** A row that keeps less than this share of its inverse mass beside the equalities only repeats them. */
const REDUNDANT_SHARE = 1e-12;

/**
 * Corrects displacements for one joint at a time. How much each row is corrected is the solver's to say.
 *
 * A joint's equalities are solved as a block, by `L D Lᵀ`, and its other rows are pushed with the equalities held.
 * So a motor or a limit feels the inertia about its hinge, not that about the centre of mass.
 *
 * Undoing an error `C` in one substep gives a speed of `C / h`. So error that appears between steps, as when a body is
 * moved by hand, is excused at first and then taken in at `PUSH_OUT_SPEED`.
 */
export class JointProjection {
  readonly rows: JointRows;
  /** By row: its force times the square of the substep. */
  multiplier: Float64Array = new Float64Array(0);
  /** By row: its inverse mass with the joint's earlier equalities held, the `D`. Zero if it can move nothing. */
  inverseMass: Float64Array = new Float64Array(0);
  /** By row: its entries of `L`. */
  private factor: Float64Array = new Float64Array(0);
  /** By row: the part of its error that is left alone for now, and the size of the rest when it was last measured. */
  private excused: Float64Array = new Float64Array(0);
  private strain: Float64Array = new Float64Array(0);
  private readonly strains: JointLoads;
  private readonly change = new Float64Array(EQUALITIES);
  private readonly scratch = new Scratch();
  private readonly state: State;
  private h = 0;

  constructor(
    services: Services,
    private readonly poses: Displacements,
  ) {
    this.state = services.resolve(STATE);
    this.rows = new JointRows(this.state);
    this.strains = new JointLoads(this.state, services.resolve(TABLES), "jointStrains");
  }

  /** Lays out the rows of a step. It may move tables, so call it first. */
  list(): void {
    const { rows, scratch } = this;
    this.strains.reserve();
    rows.list();
    rows.clearReactions();
    this.multiplier = scratch.float64("multiplier", rows.count);
    this.inverseMass = scratch.float64("inverseMass", rows.count);
    this.factor = scratch.float64("factor", EQUALITIES * rows.count);
    this.excused = scratch.float64("excused", rows.count);
    this.strain = scratch.float64("strain", rows.count);
    this.strains.read(rows, this.strain, 1);
    for (let index = 0; index < rows.jointCount; index++) rows.evaluate(index, 0);
    for (let row = 0; row < rows.count; row++) {
      this.excused[row] = shrink(violation(rows.kind[row], rows.error[row]), this.strain[row]);
    }
  }

  /** Starts a substep of length `h`, with every multiplier at zero. */
  begin(h: number): void {
    const { excused } = this;
    this.h = h;
    this.multiplier.fill(0);
    for (let row = 0; row < excused.length; row++) excused[row] = shrink(excused[row], PUSH_OUT_SPEED * h);
  }

  /**
   * Measures a joint at the trial poses, which stand for `elapsed` seconds into the step, and undoes `share` of the
   * error of its equalities. They yield by `softness` times their multipliers: a compliance over the substep squared.
   */
  hold(index: number, elapsed: number, share: number, softness: number): void {
    const { rows, change, factor, inverseMass, multiplier } = this;
    const first = rows.first[index];
    if (first === rows.first[index + 1]) return;
    this.measure(index, elapsed);
    this.factorise(index, softness);
    const count = rows.equalities[index];
    for (let e = 0; e < count; e++) {
      change[e] = -share * this.error(first + e) - softness * multiplier[first + e];
      for (let f = 0; f < e; f++) change[e] -= factor[EQUALITIES * (first + e) + f] * change[f];
    }
    for (let e = 0; e < count; e++) change[e] = inverseMass[first + e] > 0 ? change[e] / inverseMass[first + e] : 0;
    this.pushEqualities(first, count);
  }

  /** The present error of a row of the joint that was last held. */
  error(row: number): number {
    return this.rows.error[row] + this.rows.rate(row, this.poses.shift);
  }

  /** How much further such a row goes in this substep than its `velocity` would take it. */
  slip(row: number): number {
    return this.rows.rate(row, this.poses.shift) - this.h * this.rows.velocity[row];
  }

  /** Adds `amount` to the multiplier of such a row, not an equality, as far as its bounds allow. */
  push(index: number, row: number, amount: number): void {
    const { rows, multiplier, h } = this;
    const next = Math.min(Math.max(multiplier[row] + amount, h * h * rows.lower[row]), h * h * rows.upper[row]);
    const step = next - multiplier[row];
    if (step === 0) return;
    multiplier[row] = next;
    rows.apply(row, step, this.poses.shift);
    const count = rows.equalities[index];
    for (let e = 0; e < count; e++) this.change[e] = -this.factor[EQUALITIES * row + e] * step;
    this.pushEqualities(rows.first[index], count);
  }

  /** Ends a substep: adds the multipliers to the joints' reactions over the step `dt`. */
  report(dt: number): void {
    const { rows } = this;
    for (let index = 0; index < rows.jointCount; index++) rows.addReaction(index, this.multiplier, 1 / (this.h * dt));
  }

  /** Ends a step. */
  store(): void {
    this.strains.write(this.rows, this.strain, 1);
  }

  /** Leaves in `rows.error` what the error would be with no displacement, so that `error` can follow `shift`. */
  private measure(index: number, elapsed: number): void {
    const { rows, poses } = this;
    const first = rows.first[index];
    for (let side = 0; side < rows.width[first]; side++) poses.place(rows.mover[ROW_MOVERS * first + side]);
    rows.evaluate(index, elapsed);
    for (let row = first; row < rows.first[index + 1]; row++) {
      const error = rows.error[row] - this.excused[row];
      this.strain[row] = Math.abs(violation(rows.kind[row], error));
      rows.error[row] = error - rows.rate(row, poses.shift);
      weighUnlocked(this.state, rows, row);
    }
  }

  private factorise(index: number, softness: number): void {
    const { rows, factor: L, inverseMass: D } = this;
    const first = rows.first[index];
    const count = rows.equalities[index];
    for (let row = first; row < rows.first[index + 1]; row++) {
      const own = EQUALITIES * row;
      let pivot = rows.inverseMass[row] + (row < first + count ? softness : 0);
      for (let e = 0; e < count && first + e < row; e++) {
        let entry = coupling(rows, row, first + e);
        for (let f = 0; f < e; f++) entry -= L[own + f] * L[EQUALITIES * (first + e) + f] * D[first + f];
        L[own + e] = D[first + e] > 0 ? entry / D[first + e] : 0;
        pivot -= L[own + e] * entry;
      }
      D[row] = rows.inverseMass[row] > 0 && pivot > REDUNDANT_SHARE * rows.inverseMass[row] ? pivot : 0;
    }
  }

  /** Adds `L⁻ᵀ change` to the multipliers of the equalities. */
  private pushEqualities(first: number, count: number): void {
    const { change, factor } = this;
    for (let e = count - 1; e >= 0; e--) {
      for (let f = e + 1; f < count; f++) change[e] -= factor[EQUALITIES * (first + f) + e] * change[f];
      this.multiplier[first + e] += change[e];
      this.rows.apply(first + e, change[e], this.poses.shift);
    }
  }
}

/** The part of an error that an equality or a limit forbids. */
function violation(kind: number, error: number): number {
  if (kind === RowKind.lower) return Math.min(error, 0);
  if (kind === RowKind.upper) return Math.max(error, 0);
  return kind === RowKind.equality ? error : 0;
}

/** Moves `value` towards zero by `amount`, and no further. */
function shrink(value: number, amount: number): number {
  return value > 0 ? Math.max(value - amount, 0) : Math.min(value + amount, 0);
}
