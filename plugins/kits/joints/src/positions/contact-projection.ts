import {
  MANIFOLD_POINTS,
  PUSH_OUT_SPEED,
  RESTITUTION_THRESHOLD,
  Scratch,
  type Services,
  STATE,
  type State,
} from "@trunnion/core";
import type { Displacements } from "./displacements.js";
import { coupling } from "./mobility.js";
import { PointRows } from "./point-rows.js";

/** A point in overlap that would be out in this time by its own rebound is not lifted as well (s). */
const COASTING_TIME = 0.1;

/**
 * The share of its slip in earlier substeps that a stuck point undoes. The paper has none, and what one pass leaves then
 * adds up: a column of ten creeps by centimetres a second. With all of it, the column rings.
 */
const RECALL = 0.5;

/** The points of a manifold are swept until a sweep moves them by this share of the first, or this many times. */
const SETTLED_SHARE = 1e-4;
const MOST_SWEEPS = 16;

/**
 * Corrects displacements for one manifold at a time, by the rules of Müller et al. (2020). Manifold `i` is row `i` of
 * `state.contactConstraints`, and `h` is the substep.
 *
 * The points of a manifold are pushed out together. Taken in turn, the first would tip a face that lands flat.
 */
export class ContactProjection {
  readonly rows: PointRows;
  private readonly state: State;
  private readonly scratch = new Scratch();
  /** By row: 0 if friction has held it in this substep. */
  private slid: Int32Array = new Int32Array(0);
  /** By point of the manifold at hand: its error, and the least and the present change of its multiplier. */
  private readonly error = new Float64Array(MANIFOLD_POINTS);
  private readonly least = new Float64Array(MANIFOLD_POINTS);
  private readonly change = new Float64Array(MANIFOLD_POINTS);
  private readonly matrix = new Float64Array(MANIFOLD_POINTS * MANIFOLD_POINTS);

  constructor(
    services: Services,
    private readonly poses: Displacements,
  ) {
    this.state = services.resolve(STATE);
    this.rows = new PointRows(services, poses);
  }

  /**
   * Undoes the overlap that this substep would add, and as much older overlap as `PUSH_OUT_SPEED` allows. With
   * `retract`, a point that has opened gives back what it was pushed earlier in the substep.
   */
  separate(i: number, h: number, retract: boolean): void {
    const { rows, error, least } = this;
    const bouncy = this.state.manifolds.columns.restitution[rows.address[i]] > 0;
    for (let point = 0, row = rows.first[i]; row < rows.rolling[i]; point++, row += 3) {
      let gap = rows.error[row];
      if (gap < 0 && bouncy) {
        // Lifting a point that is bouncing out anyway would give it energy.
        const leaving = Math.max(rows.rate(row, this.poses.coasting), this.rebound(i, row, h));
        gap = Math.min(gap + (COASTING_TIME * leaving) / h, 0);
      }
      error[point] = Math.max(gap, -PUSH_OUT_SPEED * h) + rows.rate(row, this.poses.shift);
      least[point] = retract ? -rows.multiplier[row] : 0;
    }
    this.press(i);
  }

  /** Whether a point of the manifold has pushed, and came fast enough to bounce. */
  bounces(i: number, h: number): boolean {
    const { rows } = this;
    for (let row = rows.first[i]; row < rows.rolling[i]; row += 3) {
      if (rows.multiplier[row] > 0 && this.rebound(i, row, h) > 0) return true;
    }
    return false;
  }

  /**
   * For the velocity pass: each point that has pushed leaves at its rebound, or stops. That takes back the speed which
   * came from being pushed out of overlap, though never more than the push, as a contact cannot pull.
   */
  restitute(i: number, h: number): void {
    const { rows, error, least } = this;
    for (let point = 0, row = rows.first[i]; row < rows.rolling[i]; point++, row += 3) {
      const pushed = rows.multiplier[row] > 0;
      error[point] = pushed ? rows.rate(row, this.poses.shift) - this.rebound(i, row, h) : Infinity;
      least[point] = -rows.multiplier[row];
    }
    this.press(i);
  }

  /**
   * For the position pass: draws each point back to where it stuck, and undoes rolling, as far as friction can. A point
   * that was at rest has static friction. One that was slipping has dynamic friction, or none unless `sliding`.
   */
  grip(i: number, h: number, sliding: boolean): void {
    this.rub(i, h, sliding, RECALL);
  }

  /** For the velocity pass: slows slipping and rolling by what is left of friction. */
  brake(i: number, h: number): void {
    this.rub(i, h, true, 0);
  }

  /** Starts a substep at the predicted poses, with every multiplier at zero. */
  begin(h: number): void {
    const { rows } = this;
    rows.measure(h);
    rows.multiplier.fill(0);
    this.slid = this.scratch.int32("slid", rows.count).fill(1);
  }

  /** Ends the position passes: the poses become final, and the points that friction could not hold get new anchors. */
  settle(h: number): void {
    this.poses.placeAll();
    this.rows.anchor(this.slid, h);
  }

  /** `recall` is the share of the slip of earlier substeps that is undone too. */
  private rub(i: number, h: number, sliding: boolean, recall: number): void {
    const { rows } = this;
    const { friction, staticFriction, rollingArm } = this.state.manifolds.columns;
    const m = rows.address[i];
    const rolling = rows.rolling[i];
    if (rolling < rows.first[i + 1]) {
      const bound = rollingArm[m] * rows.pressure(i);
      this.oppose(rolling, rolling, bound, recall, h);
      this.oppose(rolling + 1, rolling + 2, bound, recall, h);
    }
    for (let row = rows.first[i]; row < rolling; row += 3) {
      if (!rows.sticks[row] && !sliding) continue;
      const coefficient = rows.sticks[row] ? staticFriction[m] : friction[m];
      this.oppose(row + 1, row + 2, coefficient * rows.multiplier[row], recall, h);
    }
  }

  /** How far a point would go in a substep after its bounce. It reflects the speed from before the substep's forces. */
  private rebound(i: number, row: number, h: number): number {
    const restitution = this.state.manifolds.columns.restitution[this.rows.address[i]];
    if (restitution === 0) return 0;
    const approach = -this.rows.rate(row, this.poses.coasting);
    return approach > RESTITUTION_THRESHOLD * h ? restitution * approach : 0;
  }

  /** Brings `error` to zero or above by projected Gauss-Seidel among the points, then moves the bodies once. */
  private press(i: number): void {
    const { rows, error, least, change, matrix } = this;
    const first = rows.first[i];
    const count = (rows.rolling[i] - first) / 3;
    let idle = true;
    for (let p = 0; p < count; p++) idle &&= error[p] >= 0 && least[p] === 0;
    if (idle) return;
    for (let p = 0; p < count; p++) {
      change[p] = 0;
      matrix[MANIFOLD_POINTS * p + p] = rows.inverseMass[first + 3 * p];
      for (let q = 0; q < p; q++) {
        matrix[MANIFOLD_POINTS * p + q] = coupling(rows, first + 3 * p, first + 3 * q);
        matrix[MANIFOLD_POINTS * q + p] = matrix[MANIFOLD_POINTS * p + q];
      }
    }
    for (let sweep = 0, settled = 0; sweep < MOST_SWEEPS; sweep++) {
      let moved = 0;
      for (let p = 0; p < count; p++) {
        const w = matrix[MANIFOLD_POINTS * p + p];
        if (w === 0) continue;
        const step = Math.max(-error[p] / w, least[p] - change[p]);
        change[p] += step;
        for (let q = 0; q < count; q++) error[q] += matrix[MANIFOLD_POINTS * p + q] * step;
        moved += Math.abs(step) * w;
      }
      if (sweep === 0) settled = SETTLED_SHARE * moved;
      if (moved <= settled) break;
    }
    for (let p = 0, row = first; p < count; p++, row += 3) {
      if (change[p] === 0) continue;
      rows.multiplier[row] = Math.max(rows.multiplier[row] + change[p], 0);
      rows.apply(row, change[p], this.poses.shift);
    }
  }

  /** Pushes against the slip of a row, or of two that make a disc, with a multiplier no longer than `bound`. */
  private oppose(row: number, other: number, bound: number, recall: number, h: number): void {
    const { rows } = this;
    const { multiplier, inverseMass } = rows;
    const pair = other !== row;
    if (bound === 0 && multiplier[row] === 0 && multiplier[other] === 0) return;
    const x = rows.slip(row, h) + recall * rows.error[row];
    const y = pair ? rows.slip(other, h) + recall * rows.error[other] : 0;
    const across = pair ? coupling(rows, row, other) : 0;
    // The inverse mass along the slip, times the square of the slip.
    const weight = x * x * inverseMass[row] + 2 * x * y * across + y * y * inverseMass[other];
    const mass = weight > 0 && inverseMass[row] + inverseMass[other] > 0 ? (x * x + y * y) / weight : 0;
    const wantedX = multiplier[row] - mass * x;
    const wantedY = pair ? multiplier[other] - mass * y : 0;
    const length = Math.sqrt(wantedX * wantedX + wantedY * wantedY);
    const scale = length > bound ? bound / length : 1;
    this.slid[row] = length > bound ? 1 : 0;
    this.slid[other] = this.slid[row];
    rows.apply(row, scale * wantedX - multiplier[row], this.poses.shift);
    multiplier[row] = scale * wantedX;
    if (!pair) return;
    rows.apply(other, scale * wantedY - multiplier[other], this.poses.shift);
    multiplier[other] = scale * wantedY;
  }
}
