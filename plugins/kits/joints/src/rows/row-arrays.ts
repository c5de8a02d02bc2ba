import type { State } from "@trunnion/core";

/** What a row asks for. */
export const RowKind = {
  /** `error` is held at zero. */
  equality: 0,
  /** `error` is kept at or above zero. */
  lower: 1,
  /** `error` is kept at or below zero. */
  upper: 2,
  /** A force of `-stiffness error + damping (velocity - rate)`, within the bounds. */
  motor: 3,
  /** The rate is held at zero by a force within the bounds: a motor of infinite damping. */
  friction: 4,
  /** A force of `-damping rate`: a motor with no stiffness. */
  damping: 5,
} as const;

/** The most movers that a row reaches. Only a gear's reaches more than two. */
export const ROW_MOVERS = 4;

/** The distance between rows in `jacobian` and `response`: six numbers for each mover, linear and then angular. */
export const ROW_STRIDE = 6 * ROW_MOVERS;

/** Scalar constraints on movers, in flat arrays by row. The arrays are replaced when they grow. */
export class RowArrays {
  /** The number of rows. */
  count = 0;
  /** Of {@link RowKind}. */
  kind = new Uint8Array(0);
  /** The coordinate that it acts on, of `JointAxis`. */
  axis = new Uint8Array(0);
  /** Names the row within its joint, from step to step and across edits. Below `JOINT_SLOTS`. */
  slot = new Uint8Array(0);
  /** How many movers it reaches: 2, or 4 for a gear. */
  width = new Uint8Array(0);
  /** {@link ROW_MOVERS} for each row: a, b, and a gear's two bases. One that comes twice has only one Jacobian that is not zero. */
  mover = new Int32Array(0);
  /** The coordinate less its lock, limit or target (m or rad). Zero for friction and damping. */
  error = new Float64Array(0);
  /** The rate of `error` for a unit of each mover's velocity. A positive force raises `error`. */
  jacobian = new Float64Array(0);
  /** The least force (N or N m). It is at most zero, and may be infinite. */
  lower = new Float64Array(0);
  /** The greatest force. It is at least zero, and may be infinite. */
  upper = new Float64Array(0);
  /** Infinite for an equality or a limit. */
  stiffness = new Float64Array(0);
  /** Infinite where the row holds `velocity` outright. Zero for an equality or a limit. */
  damping = new Float64Array(0);
  /** The rate that a motor aims for. Zero for the other kinds. */
  velocity = new Float64Array(0);
  /** `M⁻¹ Jᵀ`: the change of the movers' velocities for a unit impulse. Written by `weigh`. */
  response = new Float64Array(0);
  /** `J M⁻¹ Jᵀ`, which is zero if nothing can move along the row. Written by `weigh`. */
  inverseMass = new Float64Array(0);

  constructor(protected readonly state: State) {}

  /** Works out `response` and `inverseMass` of a row from its Jacobian and the movers' present inverse masses. */
  weigh(row: number): void {
    const { inverseMass, inverseInertia } = this.state.movers.columns;
    const { jacobian, response } = this;
    let sum = 0;
    for (let side = 0, width = this.width[row]; side < width; side++) {
      const mover = this.mover[ROW_MOVERS * row + side];
      const j = ROW_STRIDE * row + 6 * side;
      const i = 6 * mover;
      const x = jacobian[j + 3],
        y = jacobian[j + 4],
        z = jacobian[j + 5];
      for (let k = 0; k < 3; k++) response[j + k] = inverseMass[3 * mover + k] * jacobian[j + k];
      response[j + 3] = inverseInertia[i] * x + inverseInertia[i + 3] * y + inverseInertia[i + 4] * z;
      response[j + 4] = inverseInertia[i + 3] * x + inverseInertia[i + 1] * y + inverseInertia[i + 5] * z;
      response[j + 5] = inverseInertia[i + 4] * x + inverseInertia[i + 5] * y + inverseInertia[i + 2] * z;
      for (let k = 0; k < 6; k++) sum += jacobian[j + k] * response[j + k];
    }
    this.inverseMass[row] = sum;
  }

  /** `J v`, for six numbers to each mover. */
  rate(row: number, v: Float64Array): number {
    const { jacobian: J, mover } = this;
    let sum = 0;
    for (let side = 0, width = this.width[row]; side < width; side++) {
      const i = 6 * mover[ROW_MOVERS * row + side];
      const j = ROW_STRIDE * row + 6 * side;
      sum += J[j] * v[i] + J[j + 1] * v[i + 1] + J[j + 2] * v[i + 2];
      sum += J[j + 3] * v[i + 3] + J[j + 4] * v[i + 4] + J[j + 5] * v[i + 5];
    }
    return sum;
  }

  /** Adds `amount` times the row's `response` to `target`: the movers' `velocity`, or their `position`. */
  apply(row: number, amount: number, target: Float64Array): void {
    const { response, mover } = this;
    for (let side = 0, width = this.width[row]; side < width; side++) {
      const i = 6 * mover[ROW_MOVERS * row + side];
      const j = ROW_STRIDE * row + 6 * side;
      for (let k = 0; k < 6; k++) target[i + k] += amount * response[j + k];
    }
  }

  /** Makes room for `rows` rows. What the arrays held is lost. */
  protected reserve(rows: number): void {
    if (rows <= this.kind.length) return;
    const size = Math.ceil(1.5 * rows);
    this.kind = new Uint8Array(size);
    this.axis = new Uint8Array(size);
    this.slot = new Uint8Array(size);
    this.width = new Uint8Array(size);
    this.mover = new Int32Array(ROW_MOVERS * size);
    this.error = new Float64Array(size);
    this.jacobian = new Float64Array(ROW_STRIDE * size);
    this.lower = new Float64Array(size);
    this.upper = new Float64Array(size);
    this.stiffness = new Float64Array(size);
    this.damping = new Float64Array(size);
    this.velocity = new Float64Array(size);
    this.response = new Float64Array(ROW_STRIDE * size);
    this.inverseMass = new Float64Array(size);
  }
}
