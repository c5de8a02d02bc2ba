import { LIMITS } from "../constants.js";
import { copyFour, copySix } from "../math/copy.js";
import { rotateInto } from "../math/vector.js";
import { Scratch } from "../memory/scratch.js";
import type { Placement } from "../model/placement.js";
import type { Continuous } from "../slots/geometry.js";
import { BodyFlag } from "../state/bodies.js";
import type { State } from "../state/state.js";

/** A body is fast if its surface moves more than this share of its thickness in a step. */
const FAST_SHARE = 0.5;

/** A body that continuous collision stops keeps no more spin than turns it this far in a step (rad). */
const STOPPED_TURN = Math.PI / 4;

const isWithin = (vector: Float64Array, at: number, limit: number): boolean =>
  Math.abs(vector[at]) <= limit && Math.abs(vector[at + 1]) <= limit && Math.abs(vector[at + 2]) <= limit;

/** Whether the centre at `center[at]` and the six velocities at `velocity[velocityAt]` are finite and within bounds. */
export function withinBounds(center: Float64Array, at: number, velocity: Float64Array, velocityAt: number): boolean {
  return (
    isWithin(center, at, LIMITS.distance) &&
    isWithin(velocity, velocityAt, LIMITS.speed) &&
    isWithin(velocity, velocityAt + 3, LIMITS.speed)
  );
}

/** Writes the centre of mass and the rotation of a body at a fraction of its last step. It may write in place. */
export function poseAt(
  bodies: State["bodies"]["columns"],
  body: number,
  fraction: number,
  center: Float64Array,
  centerAt: number,
  rotation: Float64Array,
  rotationAt: number,
): void {
  const { previousCenter, previousRotation } = bodies;
  for (let i = 0; i < 3; i++) {
    const from = previousCenter[3 * body + i];
    center[centerAt + i] = from + fraction * (bodies.center[3 * body + i] - from);
  }
  let dot = 0;
  for (let i = 4 * body; i < 4 * body + 4; i++) dot += previousRotation[i] * bodies.rotation[i];
  const rest = dot < 0 ? fraction - 1 : 1 - fraction;
  let squared = 0;
  for (let i = 0; i < 4; i++) {
    rotation[rotationAt + i] = rest * previousRotation[4 * body + i] + fraction * bodies.rotation[4 * body + i];
    squared += rotation[rotationAt + i] * rotation[rotationAt + i];
  }
  for (let i = 0; i < 4; i++) rotation[rotationAt + i] /= Math.sqrt(squared);
}

const NO_FORCE = new Float64Array(6);

/** Moves three numbers from `present` to `previous`, puts others in their place, and gives the squared change. */
function replace(present: Float64Array, previous: Float64Array, at: number, next: Float64Array, from: number): number {
  const x = present[at];
  const y = present[at + 1];
  const z = present[at + 2];
  previous[at] = x;
  previous[at + 1] = y;
  previous[at + 2] = z;
  const nextX = next[from];
  const nextY = next[from + 1];
  const nextZ = next[from + 2];
  present[at] = nextX;
  present[at + 1] = nextY;
  present[at + 2] = nextZ;
  return (nextX - x) * (nextX - x) + (nextY - y) * (nextY - y) + (nextZ - z) * (nextZ - z);
}

/** Takes the solver's result to the bodies, stops the fast ones at what they would pass through, and places colliders. */
export class ArrivalStage {
  /** By mover: how far any point of its surface went. */
  travel: Float64Array = new Float64Array(0);
  private readonly scratch = new Scratch();
  private fast: Int32Array = new Int32Array(0);
  private fastCount = 0;

  constructor(
    private readonly state: State,
    private readonly placement: Placement,
  ) {}

  /** A body whose result is out of bounds stays where it was, and is added to `diverged`. */
  commit(moving: number, diverged: Set<number>): void {
    const { capacity } = this.state.movers;
    this.travel = this.scratch.float64("travel", capacity);
    this.fast = this.scratch.int32("fast", capacity);
    this.holdBackUnsound(moving, diverged);
    this.fastCount = this.takeResults(moving);
  }

  /** Returns how many bodies it listed as fast. */
  private takeResults(moving: number): number {
    const { movers, bodies } = this.state;
    const { body: bodyOf, position, velocity, rotation } = movers.columns;
    const { flags, center, previousCenter, previousRotation, force, lever, thickness } = bodies.columns;
    const { rotation: q, velocity: v } = bodies.columns;
    const { travel: travels, fast } = this;
    let fastCount = 0;
    for (let mover = 0; mover < moving; mover++) {
      const body = bodyOf[mover];
      const shift = replace(center, previousCenter, 3 * body, position, 6 * mover);
      const qw = rotation[4 * mover + 3];
      const lastW = q[4 * body + 3];
      const chord = replace(q, previousRotation, 4 * body, rotation, 4 * mover) + (qw - lastW) * (qw - lastW);
      previousRotation[4 * body + 3] = lastW;
      q[4 * body + 3] = qw;
      copySix(velocity, 6 * mover, v, 6 * body);
      copySix(NO_FORCE, 0, force, 6 * body);
      // Between unit quaternions a chord of c turns a point at unit distance by no more than 2c.
      const travel = Math.sqrt(shift) + 2 * Math.sqrt(chord) * lever[body];
      travels[mover] = travel;
      if (travel > FAST_SHARE * thickness[body] && flags[body] & BodyFlag.dynamic) fast[fastCount++] = body;
    }
    return fastCount;
  }

  private holdBackUnsound(moving: number, diverged: Set<number>): void {
    const { body, position, velocity, rotation } = this.state.movers.columns;
    const bodies = this.state.bodies.columns;
    for (let mover = 0; mover < moving; mover++) {
      if (withinBounds(position, 6 * mover, velocity, 6 * mover) && Math.abs(rotation[4 * mover + 3]) < 2) continue;
      diverged.add(body[mover]);
      position.set(bodies.center.subarray(3 * body[mover], 3 * body[mover] + 3), 6 * mover);
      copyFour(bodies.rotation, 4 * body[mover], rotation, 4 * mover);
      velocity.fill(0, 6 * mover, 6 * mover + 6);
    }
  }

  sweep(continuous: Continuous | undefined): void {
    const count = this.fastCount;
    if (count === 0 || !continuous) return;
    const fractions = this.scratch.float64("fractions", count).fill(1);
    continuous.sweep(this.fast.subarray(0, count), fractions);
    const bodies = this.state.bodies.columns;
    for (let i = 0; i < count; i++) {
      const body = this.fast[i];
      if (fractions[i] >= 1) continue;
      poseAt(bodies, body, fractions[i], bodies.center, 3 * body, bodies.rotation, 4 * body);
      this.tameSpin(body);
    }
  }

  /**
   * The path of a large turn lags behind the spin at first, and past half a turn runs against it. A body would be swept
   * into the very surface that the solver has it leaving, a little further in each step, until it came through.
   */
  private tameSpin(body: number): void {
    const { velocity, lever } = this.state.bodies.columns;
    const at = 6 * body + 3;
    let squared = 0;
    for (let i = at; i < at + 3; i++) squared += velocity[i] * velocity[i];
    const angle = Math.sqrt(squared) * this.state.settings.dt;
    if (angle <= STOPPED_TURN || lever[body] === 0) return;
    for (let i = at; i < at + 3; i++) velocity[i] *= STOPPED_TURN / angle;
  }

  place(moving: number): void {
    this.placeOrigins(moving);
    this.placement.followAll(this.state.movers.columns.body, this.travel, moving);
  }

  private placeOrigins(moving: number): void {
    const { position, rotation, center, localCenter } = this.state.bodies.columns;
    const { body: bodyOf } = this.state.movers.columns;
    for (let mover = 0; mover < moving; mover++) {
      const body = bodyOf[mover];
      const at = 3 * body;
      rotateInto(rotation, 4 * body, localCenter[at], localCenter[at + 1], localCenter[at + 2], position, at);
      position[at] = center[at] - position[at];
      position[at + 1] = center[at + 1] - position[at + 1];
      position[at + 2] = center[at + 2] - position[at + 2];
    }
  }
}
