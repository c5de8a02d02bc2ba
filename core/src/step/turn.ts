import { halfTurn } from "../math/half-turn.js";
import { ROTATION_LOCKS } from "../model/mass.js";
import { BodyFlag } from "../state/bodies.js";
import type { State } from "../state/state.js";
import { precess, spinTops } from "./free-spin.js";

/** The iteration for the mean spin gains about `angle / 2` a round, so wider turns are cut into pieces (rad). */
const WIDEST_PIECE = 0.5;
const MOST_PIECES = 64;
/** Moments that differ by less than this share are equal. */
const SYMMETRY_TOLERANCE = 1e-12;
const NO_AXIS = -1;
/**
 * Movers are turned so many at a time. They then stay in the processor's first cache, and V8 compiles the routines whole:
 * in one long call it compiles only the loop, and may for a long time enter it through code that boxes its numbers.
 */
const BLOCK = 64;

const RIGID = BodyFlag.isotropic | BodyFlag.kinematic | ROTATION_LOCKS;

const half = new Float64Array(2);

/**
 * Turns the movers `order[begin..end)` by their rotation vectors, which become zero, and with them the spins of those
 * before `gyroscopic`. The rotations stay of unit length.
 */
function applyTurns(state: State, order: Int32Array, begin: number, end: number, gyroscopic: number): void {
  const { position, velocity, rotation: q } = state.movers.columns;
  for (let place = begin; place < end; place++) {
    const mover = order[place];
    const from = 6 * mover + 3;
    let x = position[from];
    let y = position[from + 1];
    let z = position[from + 2];
    position[from] = 0;
    position[from + 1] = 0;
    position[from + 2] = 0;
    half[0] = x * x + y * y + z * z;
    halfTurn(half);
    const k = half[0];
    const w = half[1];
    x *= k;
    y *= k;
    z *= k;
    if (place < gyroscopic) {
      const vx = velocity[from];
      const vy = velocity[from + 1];
      const vz = velocity[from + 2];
      const tx = 2 * (y * vz - z * vy);
      const ty = 2 * (z * vx - x * vz);
      const tz = 2 * (x * vy - y * vx);
      velocity[from] = vx + (w * tx + y * tz - z * ty);
      velocity[from + 1] = vy + (w * ty + z * tx - x * tz);
      velocity[from + 2] = vz + (w * tz + x * ty - y * tx);
    }
    const at = 4 * mover;
    const qx = q[at];
    const qy = q[at + 1];
    const qz = q[at + 2];
    const qw = q[at + 3];
    const nx = w * qx + x * qw + (y * qz - z * qy);
    const ny = w * qy + y * qw + (z * qx - x * qz);
    const nz = w * qz + z * qw + (x * qy - y * qx);
    const nw = w * qw - x * qx - (y * qy + z * qz);
    const squared = nx * nx + ny * ny + (nz * nz + nw * nw);
    // One Newton step is exact for a length that is off by rounding, and spares a root and a division.
    const scale = Math.abs(squared - 1) < 1e-8 ? 1.5 - squared / 2 : 1 / Math.sqrt(squared);
    q[at] = nx * scale;
    q[at + 1] = ny * scale;
    q[at + 2] = nz * scale;
    q[at + 3] = nw * scale;
  }
}

/** The one of a body's axes about which the inertia at `I[at]` is symmetric, or `NO_AXIS`. */
function axisOfSymmetry(I: Float64Array, at: number): number {
  const x = I[at];
  const y = I[at + 1];
  const z = I[at + 2];
  const room = SYMMETRY_TOLERANCE * (x + y + z) - Math.abs(I[at + 3]) - Math.abs(I[at + 4]) - Math.abs(I[at + 5]);
  if (Math.abs(z - x) <= room) return 1;
  if (Math.abs(y - z) <= room) return 0;
  return Math.abs(x - y) <= room ? 2 : NO_AXIS;
}

/**
 * Applies the movers' rotation vectors, with gyroscopic torque. Energy and the world's angular momentum both stay exactly
 * as they were. What a rotation vector has beyond `h ω`, from a push or a torque, is added as a rigid turn.
 */
export class Turner {
  /** The movers: coasting tops, other symmetric tops, the rest with gyroscopic torque, those without, and coasting ones. */
  private order = new Int32Array(0);
  private coastingTops = 0;
  private tops = 0;
  private gyroscopic = 0;
  private rigid = 0;
  private count = 0;
  /** By place in `order`, for `spinTops`. */
  private axes = new Int32Array(0);
  private slenderness = new Float64Array(0);
  private readonly time = new Float64Array(1);
  /** How long the coasting movers have gone unturned (s). */
  private readonly owed = new Float64Array(1);

  constructor(private readonly state: State) {}

  /** Takes the movers `[begin, end)` for this step. No torque acts on those from `firstCoasting` on. */
  load(begin: number, firstCoasting: number, end: number): void {
    if (this.order.length < end) {
      this.order = new Int32Array(2 * end);
      this.axes = new Int32Array(2 * end);
      this.slenderness = new Float64Array(2 * end);
    }
    this.count = end - begin;
    this.tops = 0;
    this.gyroscopic = 0;
    this.owed[0] = 0;
    this.rigid = this.sort(firstCoasting, end, this.count);
    this.coastingTops = this.tops;
    this.sort(begin, firstCoasting, this.rigid);
  }

  /** Lists the movers `[begin, end)`, and those with no gyroscopic torque downwards from `rigid`. Returns where they end. */
  private sort(begin: number, end: number, rigid: number): number {
    const { body } = this.state.movers.columns;
    const { flags, inertia } = this.state.bodies.columns;
    const { order, axes, slenderness } = this;
    let { tops, gyroscopic } = this;
    let place = rigid;
    for (let mover = begin; mover < end; mover++) {
      if (flags[body[mover]] & RIGID) {
        order[--place] = mover;
        continue;
      }
      const at = 6 * body[mover];
      const axis = axisOfSymmetry(inertia, at);
      order[gyroscopic++] = axis === NO_AXIS ? mover : order[tops];
      if (axis === NO_AXIS) continue;
      axes[tops] = axis;
      slenderness[tops] = 1 - inertia[at + axis] / inertia[at + (axis === 0 ? 1 : 0)];
      order[tops++] = mover;
    }
    this.tops = tops;
    this.gyroscopic = gyroscopic;
    return place;
  }

  /** A coasting body whose motion has a closed form is turned only if this is the `last` substep, and then all the way. */
  turn(h: number, last: boolean): void {
    const { time, owed, coastingTops } = this;
    const narrow = this.turnWideOnes(h);
    time[0] = h;
    owed[0] += h;
    this.turnRange(coastingTops, narrow, time);
    this.turnRange(this.gyroscopic, last ? this.count : this.rigid, time);
    if (!last) return;
    this.turnRange(0, coastingTops, owed);
    owed[0] = 0;
  }

  private turnRange(from: number, to: number, time: Float64Array): void {
    const { state, order, tops, gyroscopic } = this;
    for (let begin = from; begin < to; begin += BLOCK) {
      const end = Math.min(begin + BLOCK, to);
      if (begin < tops) spinTops(state, order, begin, Math.min(end, tops), this.axes, this.slenderness, time);
      if (end > tops && begin < gyroscopic) precess(state, order, Math.max(begin, tops), end, time);
      applyTurns(state, order, begin, end, gyroscopic);
    }
  }

  /** Turns those that go too far for one piece of `precess`. They move to the end of its list: returns where. */
  private turnWideOnes(h: number): number {
    const { velocity: v } = this.state.movers.columns;
    const { order, tops } = this;
    let end = this.gyroscopic;
    for (let place = end - 1; place >= tops; place--) {
      const mover = order[place];
      const at = 6 * mover + 3;
      const squared = h * h * (v[at] * v[at] + v[at + 1] * v[at + 1] + v[at + 2] * v[at + 2]);
      if (!(squared > WIDEST_PIECE * WIDEST_PIECE)) continue;
      order[place] = order[--end];
      order[end] = mover;
      this.turnInPieces(end, h, Math.min(Math.ceil(Math.sqrt(squared) / WIDEST_PIECE), MOST_PIECES));
    }
    return end;
  }

  private turnInPieces(place: number, h: number, pieces: number): void {
    const { state, order, time } = this;
    const { position, velocity } = state.movers.columns;
    const at = 6 * order[place] + 3;
    const piece = h / pieces;
    const extraX = (position[at] - h * velocity[at]) / pieces;
    const extraY = (position[at + 1] - h * velocity[at + 1]) / pieces;
    const extraZ = (position[at + 2] - h * velocity[at + 2]) / pieces;
    time[0] = piece;
    for (let i = 0; i < pieces; i++) {
      position[at] = piece * velocity[at] + extraX;
      position[at + 1] = piece * velocity[at + 1] + extraY;
      position[at + 2] = piece * velocity[at + 2] + extraZ;
      precess(state, order, place, place + 1, time);
      applyTurns(state, order, place, place + 1, place + 1);
    }
  }
}
