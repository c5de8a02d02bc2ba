import { BodyFlag, rotateTensorInto, type State } from "@trunnion/core";

/** The row and the column of each number of a symmetric tensor, in the lower triangle of the angular block. */
const TENSOR_ENTRIES = [6 * 3 + 3, 6 * 4 + 4, 6 * 5 + 5, 6 * 4 + 3, 6 * 5 + 3, 6 * 5 + 4];

/** A pivot keeps at least this share of its diagonal entry, which is all that rounding leaves of it. */
const LEAST_PIVOT = 1e-14;

/**
 * The Newton step of one body while the others stand still:
 * `(M + Σ k Jᵀ J + G) dx = M (y - x) + Σ Jᵀ f`. Both sides are the paper's times `h²`.
 */
export class BodySystem {
  /** Six by six. Only the lower triangle is used. */
  private readonly matrix = new Float64Array(36);
  private readonly vector = new Float64Array(6);
  private readonly inertia = new Float64Array(6);
  private mover = 0;

  constructor(private readonly state: State) {}

  /** Starts with inertia alone, which pulls the displacement `x` of a mover towards its free one, `y`. */
  begin(mover: number, x: Float64Array, y: Float64Array): void {
    const { matrix, vector, inertia: I } = this;
    const { mass, inertia } = this.state.bodies.columns;
    const { body, rotation } = this.state.movers.columns;
    const at = 6 * mover;
    this.mover = mover;
    rotateTensorInto(inertia, 6 * body[mover], rotation, 4 * mover, I, 0);
    for (let k = 0; k < 36; k++) matrix[k] = 0;
    for (let k = 0; k < 6; k++) matrix[TENSOR_ENTRIES[k]] = I[k];
    for (let k = 0; k < 3; k++) {
      matrix[7 * k] = mass[body[mover]];
      vector[k] = mass[body[mover]] * (y[at + k] - x[at + k]);
    }
    const tx = y[at + 3] - x[at + 3],
      ty = y[at + 4] - x[at + 4],
      tz = y[at + 5] - x[at + 5];
    vector[3] = I[0] * tx + I[3] * ty + I[4] * tz;
    vector[4] = I[3] * tx + I[1] * ty + I[5] * tz;
    vector[5] = I[4] * tx + I[5] * ty + I[2] * tz;
  }

  /** Adds a row whose Jacobian for this body starts at `J[at]`. */
  addRow(J: Float64Array, at: number, force: number, stiffness: number): void {
    if (force === 0 && stiffness === 0) return;
    const { matrix, vector } = this;
    for (let i = 0; i < 6; i++) {
      const scaled = stiffness * J[at + i];
      vector[i] += force * J[at + i];
      for (let j = 0; j <= i; j++) matrix[6 * i + j] += scaled * J[at + j];
    }
  }

  /**
   * Adds the geometric stiffness of a force `f` on the arm `r[at]`. Its Hessian `r fᵀ - (r·f) Id` may be indefinite, so
   * the lengths of its columns go on the diagonal instead.
   */
  addLever(r: Float64Array, at: number, f: Float64Array): void {
    const along = r[at] * f[0] + r[at + 1] * f[1] + r[at + 2] * f[2];
    for (let column = 0; column < 3; column++) {
      let squared = 0;
      for (let k = 0; k < 3; k++) {
        const entry = r[at + k] * f[column] - (k === column ? along : 0);
        squared += entry * entry;
      }
      this.matrix[7 * (3 + column)] += Math.sqrt(squared);
    }
  }

  /** Solves by `L D Lᵀ` and adds the step to `x`. A locked axis is left out, by giving it an inverse pivot of zero. */
  solve(x: Float64Array): void {
    const { matrix: A, vector: b, mover } = this;
    const flags = this.state.bodies.columns.flags[this.state.movers.columns.body[mover]];
    for (let i = 0; i < 6; i++) {
      const diagonal = A[7 * i];
      // Row i holds L D while it is worked out, and then L. The diagonal becomes the inverse of D.
      for (let j = 1; j < i; j++) for (let k = 0; k < j; k++) A[6 * i + j] -= A[6 * i + k] * A[6 * j + k];
      for (let j = 0; j < i; j++) {
        const entry = A[6 * i + j] * A[7 * j];
        A[7 * i] -= entry * A[6 * i + j];
        A[6 * i + j] = entry;
        b[i] -= entry * b[j];
      }
      const lock = i < 3 ? BodyFlag.lockTranslation << i : BodyFlag.lockRotation << (i - 3);
      A[7 * i] = flags & lock ? 0 : 1 / Math.max(A[7 * i], LEAST_PIVOT * diagonal);
    }
    for (let i = 5; i >= 0; i--) {
      b[i] *= A[7 * i];
      for (let j = i + 1; j < 6; j++) b[i] -= A[6 * j + i] * b[j];
      x[6 * mover + i] += b[i];
    }
  }
}
