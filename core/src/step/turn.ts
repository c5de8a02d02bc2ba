import { cos, sin } from "../math/functions.js";
import { rotateInto } from "../math/vector.js";
import { ROTATION_LOCKS } from "../model/mass.js";
import { BodyFlag } from "../state/bodies.js";
import type { State } from "../state/state.js";

/** Below this squared half-angle, short series are exact to rounding. */
const SMALL_HALF_ANGLE_SQUARED = 0.0025;
/** The iteration for the mean spin gains about `angle / 2` a round, so wider turns are cut into pieces (rad). */
const WIDEST_PIECE = 0.5;
const MOST_PIECES = 64;
const MOST_ROUNDS = 24;
/** The square of the relative error in the mean spin at which the iteration stops. */
const SPIN_TOLERANCE_SQUARED = 1e-15;

/** Turns the rotation at `q[at]` by a rotation vector in world axes, and keeps it of unit length. */
export function turnBy(q: Float64Array, at: number, x: number, y: number, z: number): void {
  const s = (x * x + y * y + z * z) / 4;
  let k: number;
  let w: number;
  if (s < SMALL_HALF_ANGLE_SQUARED) {
    k = 1 / 2 + s * (-1 / 12 + s * (1 / 240 - s * (1 / 10080)));
    w = 1 + s * (-1 / 2 + s * (1 / 24 + s * (-1 / 720 + s * (1 / 40320))));
  } else {
    const half = Math.sqrt(s);
    k = sin(half) / (2 * half);
    w = cos(half);
  }
  const qx = q[at];
  const qy = q[at + 1];
  const qz = q[at + 2];
  const qw = q[at + 3];
  const nx = w * qx + k * (x * qw + y * qz - z * qy);
  const ny = w * qy + k * (y * qw + z * qx - x * qz);
  const nz = w * qz + k * (z * qw + x * qy - y * qx);
  const nw = w * qw - k * (x * qx + y * qy + z * qz);
  const squared = nx * nx + ny * ny + nz * nz + nw * nw;
  // One Newton step is exact for a length that is off by rounding, and spares a root and a division.
  const scale = Math.abs(squared - 1) < 1e-8 ? 1.5 - squared / 2 : 1 / Math.sqrt(squared);
  q[at] = nx * scale;
  q[at + 1] = ny * scale;
  q[at + 2] = nz * scale;
  q[at + 3] = nw * scale;
}

/**
 * Applies the movers' rotation vectors, with gyroscopic torque.
 *
 * In a body's axes, a free turn by `h Ω` takes its momentum from `m0` to `m1` with `m1 - m0 = τ (m0 + m1) × Ω`, where
 * `τ = tan(h |Ω| / 2) / |Ω|`. Taking for `Ω` the mean spin `I⁻¹ (m0 + m1) / 2` is the implicit midpoint rule on the
 * rotation group (Simo and Wong 1991): energy and the world's angular momentum both stay exactly as they were. What a
 * rotation vector has beyond `h ω`, from a push or a torque, is added as a rigid turn.
 */
export class Turner {
  /** The spin in the body's axes, the mean spin, and the turn in world axes. */
  private readonly work = new Float64Array(9);

  constructor(private readonly state: State) {}

  turn(count: number, h: number): void {
    const { body, position, rotation } = this.state.movers.columns;
    const { flags } = this.state.bodies.columns;
    for (let mover = 0; mover < count; mover++) {
      const at = 6 * mover + 3;
      if (flags[body[mover]] & (BodyFlag.isotropic | BodyFlag.kinematic | ROTATION_LOCKS)) {
        turnBy(rotation, 4 * mover, position[at], position[at + 1], position[at + 2]);
      } else this.precess(mover, h);
      position[at] = 0;
      position[at + 1] = 0;
      position[at + 2] = 0;
    }
  }

  private precess(mover: number, h: number): void {
    const { work } = this;
    const { body, position, velocity, rotation } = this.state.movers.columns;
    const at = 6 * mover + 3;
    const q = 4 * mover;
    const squared =
      velocity[at] * velocity[at] + velocity[at + 1] * velocity[at + 1] + velocity[at + 2] * velocity[at + 2];
    const wide = h * h * squared > WIDEST_PIECE * WIDEST_PIECE;
    const pieces = wide ? Math.min(Math.ceil((h * Math.sqrt(squared)) / WIDEST_PIECE), MOST_PIECES) : 1;
    const share = wide ? 1 / pieces : 1;
    const piece = h * share;
    const extraX = (position[at] - h * velocity[at]) * share;
    const extraY = (position[at + 1] - h * velocity[at + 1]) * share;
    const extraZ = (position[at + 2] - h * velocity[at + 2]) * share;
    for (let i = 0; i < pieces; i++) {
      // Negating w inverts a rotation.
      rotation[q + 3] = -rotation[q + 3];
      rotateInto(rotation, q, velocity[at], velocity[at + 1], velocity[at + 2], work, 0);
      rotation[q + 3] = -rotation[q + 3];
      this.findMeanSpin(6 * body[mover], piece);
      rotateInto(rotation, q, piece * work[3], piece * work[4], piece * work[5], work, 6);
      turnBy(rotation, q, work[6] + extraX, work[7] + extraY, work[8] + extraZ);
      rotateInto(rotation, q, 2 * work[3] - work[0], 2 * work[4] - work[1], 2 * work[5] - work[2], velocity, at);
    }
  }

  /** Solves `Ω = ω + τ I⁻¹ (I Ω × Ω)` by iteration. If that fails, as no real body makes it, the spin stays as it is. */
  private findMeanSpin(at: number, h: number): void {
    const { work } = this;
    const { inertia: I, inverseInertia: J } = this.state.bodies.columns;
    let x = work[0];
    let y = work[1];
    let z = work[2];
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const s = (h * h * (x * x + y * y + z * z)) / 4;
      const tau = (h / 2) * (1 + s * (1 / 3 + s * (2 / 15 + s * (17 / 315 + s * (62 / 2835)))));
      const mx = I[at] * x + I[at + 3] * y + I[at + 4] * z;
      const my = I[at + 3] * x + I[at + 1] * y + I[at + 5] * z;
      const mz = I[at + 4] * x + I[at + 5] * y + I[at + 2] * z;
      const tx = tau * (my * z - mz * y);
      const ty = tau * (mz * x - mx * z);
      const tz = tau * (mx * y - my * x);
      const dx = work[0] + J[at] * tx + J[at + 3] * ty + J[at + 4] * tz - x;
      const dy = work[1] + J[at + 3] * tx + J[at + 1] * ty + J[at + 5] * tz - y;
      const dz = work[2] + J[at + 4] * tx + J[at + 5] * ty + J[at + 2] * tz - z;
      x += dx;
      y += dy;
      z += dz;
      // The next change would be about this one times the half-angle.
      if (h * h * (dx * dx + dy * dy + dz * dz) <= 4 * SPIN_TOLERANCE_SQUARED) {
        work[3] = x;
        work[4] = y;
        work[5] = z;
        return;
      }
    }
    work.copyWithin(3, 0, 3);
  }
}
