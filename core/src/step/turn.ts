import { cos, sin } from "../math/functions.js";
import { rotateInto } from "../math/vector.js";
import { ROTATION_LOCKS } from "../model/mass.js";
import { BodyFlag } from "../state/bodies.js";
import type { State } from "../state/state.js";

// Numbers pass between the functions here in arrays, as JavaScript engines allocate a box for a float argument.

/** Below this squared half-angle, short series are exact to rounding. */
const SMALL_HALF_ANGLE_SQUARED = 0.0025;
/** The iteration for the mean spin gains about `angle / 2` a round, so wider turns are cut into pieces (rad). */
const WIDEST_PIECE = 0.5;
const MOST_PIECES = 64;
const MOST_ROUNDS = 24;
/** The square of the relative error in the mean spin at which the iteration stops. */
const SPIN_TOLERANCE_SQUARED = 1e-15;

const RIGID = BodyFlag.isotropic | BodyFlag.kinematic | ROTATION_LOCKS;

/** Turns the movers [begin, end) by their rotation vectors, which become zero. The rotations stay of unit length. */
function applyTurns(q: Float64Array, position: Float64Array, begin: number, end: number): void {
  for (let mover = begin; mover < end; mover++) {
    const from = 6 * mover + 3;
    const x = position[from];
    const y = position[from + 1];
    const z = position[from + 2];
    position[from] = 0;
    position[from + 1] = 0;
    position[from + 2] = 0;
    const s = (x * x + y * y + z * z) / 4;
    let k = 1 / 2 + s * (-1 / 12 + s * (1 / 240 - s * (1 / 10080)));
    let w = 1 + s * (-1 / 2 + s * (1 / 24 + s * (-1 / 720 + s * (1 / 40320))));
    if (!(s < SMALL_HALF_ANGLE_SQUARED)) {
      const half = Math.sqrt(s);
      k = sin(half) / (2 * half);
      // Without the plus sign V8 would box `w` on the common path too, as it may come from a call.
      w = +cos(half);
    }
    const at = 4 * mover;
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
  /** The movers with gyroscopic torque. */
  private uneven = new Int32Array(0);
  private unevenCount = 0;
  /** The time for which `precess` turns them. */
  private readonly time = new Float64Array(1);

  constructor(private readonly state: State) {}

  /** Comes before the first turn of a step. */
  load(moving: number): void {
    const { body } = this.state.movers.columns;
    const { flags } = this.state.bodies.columns;
    if (this.uneven.length < moving) this.uneven = new Int32Array(2 * moving);
    const { uneven } = this;
    let count = 0;
    for (let mover = 0; mover < moving; mover++) if (!(flags[body[mover]] & RIGID)) uneven[count++] = mover;
    this.unevenCount = count;
  }

  turn(moving: number, h: number): void {
    const { position, velocity: v, rotation } = this.state.movers.columns;
    const { uneven, unevenCount } = this;
    // Those that turn too far for one piece are done at once, and move to the end of the list.
    let count = unevenCount;
    for (let i = count - 1; i >= 0; i--) {
      const mover = uneven[i];
      const at = 6 * mover + 3;
      const squared = h * h * (v[at] * v[at] + v[at + 1] * v[at + 1] + v[at + 2] * v[at + 2]);
      if (!(squared > WIDEST_PIECE * WIDEST_PIECE)) continue;
      uneven[i] = uneven[--count];
      uneven[count] = mover;
      this.turnInPieces(count, h, Math.min(Math.ceil(Math.sqrt(squared) / WIDEST_PIECE), MOST_PIECES));
    }
    this.time[0] = h;
    this.precess(0, count);
    applyTurns(rotation, position, 0, moving);
    this.spinsToWorld(0, count);
  }

  private turnInPieces(place: number, h: number, pieces: number): void {
    const { position, velocity, rotation } = this.state.movers.columns;
    const mover = this.uneven[place];
    const at = 6 * mover + 3;
    const piece = h / pieces;
    const extraX = (position[at] - h * velocity[at]) / pieces;
    const extraY = (position[at + 1] - h * velocity[at + 1]) / pieces;
    const extraZ = (position[at + 2] - h * velocity[at + 2]) / pieces;
    this.time[0] = piece;
    for (let i = 0; i < pieces; i++) {
      position[at] = piece * velocity[at] + extraX;
      position[at + 1] = piece * velocity[at + 1] + extraY;
      position[at + 2] = piece * velocity[at + 2] + extraZ;
      this.precess(place, place + 1);
      applyTurns(rotation, position, mover, mover + 1);
      this.spinsToWorld(place, place + 1);
    }
  }

  /**
   * Solves `Ω = ω + τ I⁻¹ (I Ω × Ω)` by iteration, for the listed movers. Adds `h (Ω - ω)` to each rotation vector, and
   * leaves the new spin in the body's axes. If the iteration fails, as no real body makes it, the spin stays as it is.
   */
  private precess(begin: number, end: number): void {
    const { body, position, velocity, rotation } = this.state.movers.columns;
    const { inertia: I, inverseInertia: J } = this.state.bodies.columns;
    const { uneven } = this;
    const h = this.time[0];
    for (let i = begin; i < end; i++) {
      const mover = uneven[i];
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
      position[at] += h * (dx + qw * bx + qy * bz - qz * by);
      position[at + 1] += h * (dy + qw * by + qz * bx - qx * bz);
      position[at + 2] += h * (dz + qw * bz + qx * by - qy * bx);
      velocity[at] = wx + 2 * dx;
      velocity[at + 1] = wy + 2 * dy;
      velocity[at + 2] = wz + 2 * dz;
    }
  }

  private spinsToWorld(begin: number, end: number): void {
    const { velocity: v, rotation } = this.state.movers.columns;
    const { uneven } = this;
    for (let i = begin; i < end; i++) {
      const at = 6 * uneven[i] + 3;
      rotateInto(rotation, 4 * uneven[i], v[at], v[at + 1], v[at + 2], v, at);
    }
  }
}
