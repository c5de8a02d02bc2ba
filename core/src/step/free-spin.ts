import { halfTurn } from "../math/half-turn.js";
import type { State } from "../state/state.js";

// What gyroscopic torque does in a substep of `time[0]` to the movers `order[begin..end)`. Both routines leave a rotation
// vector that must then turn the body and its spin alike. Numbers pass between functions in arrays, as JavaScript
// engines allocate a box for a float argument.

const MOST_ROUNDS = 24;
/** The square of the relative error in the mean spin at which the iteration stops. */
const SPIN_TOLERANCE_SQUARED = 1e-15;

const half = new Float64Array(2);

/**
 * The exact motion of a symmetric top (Landau and Lifshitz, Mechanics, § 33). It turns about its own axis `a` at the rate
 * `(1 - I∥ / I⊥) ω · a`, and by the rest of its spin about its angular momentum. `axes` has the number of `a` among the
 * body's axes, and `slenderness` that factor.
 */
export function spinTops(
  state: State,
  order: Int32Array,
  begin: number,
  end: number,
  axes: Int32Array,
  slenderness: Float64Array,
  time: Float64Array,
): void {
  const { position, velocity, rotation } = state.movers.columns;
  const h = time[0];
  for (let place = begin; place < end; place++) {
    const at = 6 * order[place] + 3;
    const q = 4 * order[place];
    // The formulas are those for the X axis, which a cyclic change of names takes to any other.
    const i = axes[place];
    const j = (1 << i) & 3;
    const k = 3 - i - j;
    const x = rotation[q + i];
    const y = rotation[q + j];
    const z = rotation[q + k];
    const w = rotation[q + 3];
    const ax = x * x + w * w - y * y - z * z;
    const ay = 2 * (x * y + z * w);
    const az = 2 * (x * z - y * w);
    const angle = h * slenderness[place] * (velocity[at + i] * ax + velocity[at + j] * ay + velocity[at + k] * az);
    position[at + i] -= angle * ax;
    position[at + j] -= angle * ay;
    position[at + k] -= angle * az;
    half[0] = angle * angle;
    halfTurn(half);
    const sine = angle * half[0];
    const cosine = half[1];
    rotation[q + i] = x * cosine + w * sine;
    rotation[q + j] = y * cosine + z * sine;
    rotation[q + k] = z * cosine - y * sine;
    rotation[q + 3] = w * cosine - x * sine;
  }
}

/**
 * For any other inertia. In a body's axes, a free turn by `h Ω` takes its momentum from `m0` to `m1` with
 * `m1 - m0 = τ (m0 + m1) × Ω`, where `τ = tan(h |Ω| / 2) / |Ω|`. Taking for `Ω` the mean spin `I⁻¹ (m0 + m1) / 2` is the
 * implicit midpoint rule on the rotation group (Simo and Wong 1991).
 *
 * This solves `Ω = ω + τ I⁻¹ (I Ω × Ω)` by iteration, and adds `h (Ω - ω)` to the rotation vector and `2 (Ω - ω)` to the
 * spin. If the iteration fails, as no real body makes it, the spin stays as it is.
 */
export function precess(state: State, order: Int32Array, begin: number, end: number, time: Float64Array): void {
  const { body, position, velocity, rotation } = state.movers.columns;
  const { inertia: I, inverseInertia: J } = state.bodies.columns;
  const h = time[0];
  for (let place = begin; place < end; place++) {
    const mover = order[place];
    const at = 6 * mover + 3;
    const own = 6 * body[mover];
    const qx = rotation[4 * mover];
    const qy = rotation[4 * mover + 1];
    const qz = rotation[4 * mover + 2];
    const qw = rotation[4 * mover + 3];
    const vx = velocity[at];
    const vy = velocity[at + 1];
    const vz = velocity[at + 2];
    const ax = 2 * (qz * vy - qy * vz);
    const ay = 2 * (qx * vz - qz * vx);
    const az = 2 * (qy * vx - qx * vy);
    const wx = vx + qw * ax + qz * ay - qy * az;
    const wy = vy + qw * ay + qx * az - qz * ax;
    const wz = vz + qw * az + qy * ax - qx * ay;
    const ixx = I[own];
    const iyy = I[own + 1];
    const izz = I[own + 2];
    const ixy = I[own + 3];
    const ixz = I[own + 4];
    const iyz = I[own + 5];
    const jxx = J[own];
    const jyy = J[own + 1];
    const jzz = J[own + 2];
    const jxy = J[own + 3];
    const jxz = J[own + 4];
    const jyz = J[own + 5];
    let x = wx;
    let y = wy;
    let z = wz;
    let converged = false;
    for (let round = 0; round < MOST_ROUNDS && !converged; round++) {
      const s = (h * h * (x * x + y * y + z * z)) / 4;
      const tau = (h / 2) * (1 + s * (1 / 3 + s * (2 / 15 + s * (17 / 315 + s * (62 / 2835)))));
      const mx = ixx * x + ixy * y + ixz * z;
      const my = ixy * x + iyy * y + iyz * z;
      const mz = ixz * x + iyz * y + izz * z;
      const tx = my * z - mz * y;
      const ty = mz * x - mx * z;
      const tz = mx * y - my * x;
      const nextX = wx + tau * (jxx * tx + jxy * ty + jxz * tz);
      const nextY = wy + tau * (jxy * tx + jyy * ty + jyz * tz);
      const nextZ = wz + tau * (jxz * tx + jyz * ty + jzz * tz);
      const change = (nextX - x) * (nextX - x) + (nextY - y) * (nextY - y) + (nextZ - z) * (nextZ - z);
      // The next change would be about this one times the half-angle.
      converged = h * h * change <= 4 * SPIN_TOLERANCE_SQUARED;
      x = nextX;
      y = nextY;
      z = nextZ;
    }
    const dx = converged ? x - wx : 0;
    const dy = converged ? y - wy : 0;
    const dz = converged ? z - wz : 0;
    const bx = 2 * (qy * dz - qz * dy);
    const by = 2 * (qz * dx - qx * dz);
    const bz = 2 * (qx * dy - qy * dx);
    const gainX = dx + qw * bx + qy * bz - qz * by;
    const gainY = dy + qw * by + qz * bx - qx * bz;
    const gainZ = dz + qw * bz + qx * by - qy * bx;
    position[at] += h * gainX;
    position[at + 1] += h * gainY;
    position[at + 2] += h * gainZ;
    velocity[at] = vx + 2 * gainX;
    velocity[at + 1] = vy + 2 * gainY;
    velocity[at + 2] = vz + 2 * gainZ;
  }
}
