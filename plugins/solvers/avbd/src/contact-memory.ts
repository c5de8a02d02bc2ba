import {
  defineTable,
  f32,
  f64,
  i32,
  MANIFOLD_POINTS,
  MANIFOLD_STRIDE,
  NONE,
  SPECULATIVE_DISTANCE,
  type State,
  type TableOf,
  type Tables,
  u32,
} from "@trunnion/core";
import { type PointRows, ROW_STRIDE } from "@trunnion/joints";
import type { Duals } from "./duals.js";

/** A manifold's rows come in threes: one for each point, and in this place one for rolling. */
const ROLLING = MANIFOLD_POINTS;
const THREES = MANIFOLD_POINTS + 1;

const SAME_POINT_SQUARED = 4 * SPECULATIVE_DISTANCE * SPECULATIVE_DISTANCE;

/** By row of `state.manifolds`. Forces and slips are vectors in world axes, as the tangents change with the normal. */
const MEMORY = defineTable({
  name: "contactDuals",
  role: "cache",
  columns: {
    pointCount: i32(),
    feature: u32(MANIFOLD_POINTS),
    arm: f32(3 * MANIFOLD_POINTS),
    penalty: f64(3 * THREES),
    force: f64(3 * THREES),
    slip: f64(3 * THREES),
  },
});

/**
 * Carries what the kernel does not from one step's contact points to the next's: penalties, and each point's friction
 * and slip. One lost warm start can topple a stack, so a point whose feature id has changed is known by its place.
 */
export class ContactMemory {
  private readonly table: TableOf<typeof MEMORY>;

  constructor(
    private readonly state: State,
    tables: Tables,
    private readonly rows: PointRows,
    private readonly duals: Duals,
  ) {
    this.table = tables.create(MEMORY);
  }

  /** It may move tables. */
  reserve(): void {
    if (this.table.count < this.state.manifolds.count) this.table.resize(this.state.manifolds.count);
  }

  /** Fills in the rows, which must have been measured, for substeps of `h`. */
  read(h: number): void {
    const { rows } = this;
    const { normalLoad, frictionLoad } = this.state.manifolds.columns;
    for (let i = 0; i < rows.manifolds; i++) {
      const m = rows.address[i];
      const count = (rows.rolling[i] - rows.first[i]) / 3;
      let load = 0;
      for (let point = 0; point < count; point++) load += normalLoad[m + point];
      // A new manifold has no load, and what the table has in its row is another's.
      if (load === 0) continue;
      for (let point = 0, row = rows.first[i]; point < count; point++, row += 3) {
        const old = this.forerunner(m, point);
        if (old !== NONE) this.readThree(row, 6, THREES * (m / MANIFOLD_STRIDE) + old, h);
        else {
          const share = (h * h * normalLoad[m + point]) / load;
          for (let k = 1; k < 3; k++) rows.multiplier[row + k] = share * this.project(row + k, 6, frictionLoad, m);
        }
        rows.multiplier[row] = h * h * normalLoad[m + point];
      }
      if (rows.rolling[i] < rows.first[i + 1]) {
        this.readThree(rows.rolling[i], 9, THREES * (m / MANIFOLD_STRIDE) + ROLLING, h);
      }
    }
  }

  write(h: number): void {
    const { rows } = this;
    const manifolds = this.state.manifolds.columns;
    const { pointCount, feature, arm } = this.table.columns;
    for (let i = 0; i < rows.manifolds; i++) {
      const m = rows.address[i];
      const own = m / MANIFOLD_STRIDE;
      pointCount[own] = manifolds.pointCount[m];
      for (let point = 0; point < pointCount[own]; point++) {
        const at = MANIFOLD_POINTS * own + point;
        feature[at] = manifolds.feature[m + point];
        for (let k = 0; k < 3; k++) arm[3 * at + k] = manifolds.armB[m + 3 * point + k];
        this.writeThree(rows.first[i] + 3 * point, 6, THREES * own + point, h);
      }
      if (rows.rolling[i] < rows.first[i + 1]) this.writeThree(rows.rolling[i], 9, THREES * own + ROLLING, h);
    }
  }

  /** The old point with the same feature id, or else the nearest within reach. */
  private forerunner(m: number, point: number): number {
    const manifolds = this.state.manifolds.columns;
    const { pointCount, feature, arm } = this.table.columns;
    const own = m / MANIFOLD_STRIDE;
    let nearest = NONE;
    let least = SAME_POINT_SQUARED;
    for (let old = 0, at = MANIFOLD_POINTS * own; old < pointCount[own]; old++, at++) {
      if (feature[at] === manifolds.feature[m + point]) return old;
      let squared = 0;
      for (let k = 0; k < 3; k++) {
        const apart = arm[3 * at + k] - manifolds.armB[m + 3 * point + k];
        squared += apart * apart;
      }
      if (squared < least) {
        least = squared;
        nearest = old;
      }
    }
    return nearest;
  }

  /** `axis` is where the rows' direction is in their Jacobians: 6 for a point, and 9 for rolling. */
  private readThree(first: number, axis: number, three: number, h: number): void {
    const { penalty, force, slip } = this.table.columns;
    for (let k = 0, row = first; k < 3; k++, row++) {
      this.duals.penalty[row] = h * h * penalty[3 * three + k];
      this.rows.multiplier[row] = h * h * this.project(row, axis, force, 3 * three);
      // A point's gap comes from the narrow phase.
      if (k > 0 || axis === 9) this.rows.error[row] = this.project(row, axis, slip, 3 * three);
    }
  }

  private writeThree(first: number, axis: number, three: number, h: number): void {
    const { jacobian, multiplier, error } = this.rows;
    const { penalty, force, slip } = this.table.columns;
    for (let k = 0, at = 3 * three; k < 3; k++, at++) {
      penalty[at] = this.duals.penalty[first + k] / (h * h);
      force[at] = 0;
      slip[at] = 0;
      for (let row = axis === 9 ? first : first + 1; row < first + 3; row++) {
        force[at] += (jacobian[ROW_STRIDE * row + axis + k] * multiplier[row]) / (h * h);
        slip[at] += jacobian[ROW_STRIDE * row + axis + k] * error[row];
      }
    }
  }

  private project(row: number, axis: number, vector: Float32Array | Float64Array, at: number): number {
    const J = this.rows.jacobian;
    const j = ROW_STRIDE * row + axis;
    return J[j] * vector[at] + J[j + 1] * vector[at + 1] + J[j + 2] * vector[at + 2];
  }
}
