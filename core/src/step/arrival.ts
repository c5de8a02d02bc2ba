import { LIMITS } from "../constants.js";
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

/** Whether the centre at `center[at]` and the six velocities at `velocity[velocityAt]` are finite and within bounds. */
export function withinBounds(center: Float64Array, at: number, velocity: Float64Array, velocityAt: number): boolean {
  for (let i = 0; i < 3; i++) {
    const near = Math.abs(center[at + i]) <= LIMITS.distance;
    const slow = Math.abs(velocity[velocityAt + i]) <= LIMITS.speed;
    if (!(near && slow && Math.abs(velocity[velocityAt + 3 + i]) <= LIMITS.speed)) return false;
  }
  return true;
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
    const { movers } = this.state;
    const { body: bodyOf, position, velocity, rotation } = movers.columns;
    const bodies = this.state.bodies.columns;
    const { center, previousCenter, previousRotation } = bodies;
    this.travel = this.scratch.float64("travel", movers.capacity);
    this.fast = this.scratch.int32("fast", movers.capacity);
    this.fastCount = 0;
    for (let mover = 0; mover < moving; mover++) {
      const body = bodyOf[mover];
      const sound = withinBounds(position, 6 * mover, velocity, 6 * mover) && Math.abs(rotation[4 * mover + 3]) < 2;
      if (!sound) diverged.add(body);
      let shift = 0;
      for (let i = 0; i < 3; i++) {
        const from = center[3 * body + i];
        const to = sound ? position[6 * mover + i] : from;
        previousCenter[3 * body + i] = from;
        center[3 * body + i] = to;
        shift += (to - from) * (to - from);
      }
      let chord = 0;
      for (let i = 0; i < 4; i++) {
        const from = bodies.rotation[4 * body + i];
        const to = sound ? rotation[4 * mover + i] : from;
        previousRotation[4 * body + i] = from;
        bodies.rotation[4 * body + i] = to;
        chord += (to - from) * (to - from);
      }
      for (let i = 0; i < 6; i++) {
        bodies.velocity[6 * body + i] = sound ? velocity[6 * mover + i] : 0;
        bodies.force[6 * body + i] = 0;
      }
      // Between unit quaternions a chord of c turns a point at unit distance by no more than 2c.
      const travel = Math.sqrt(shift) + 2 * Math.sqrt(chord) * bodies.lever[body];
      this.travel[mover] = travel;
      const isFast = travel > FAST_SHARE * bodies.thickness[body] && bodies.flags[body] & BodyFlag.dynamic;
      if (isFast) this.fast[this.fastCount++] = body;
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
    const bodies = this.state.bodies.columns;
    const movers = this.state.movers.columns;
    for (let mover = 0; mover < moving; mover++) {
      const body = movers.body[mover];
      const { position, center, localCenter } = bodies;
      const at = 3 * body;
      rotateInto(bodies.rotation, 4 * body, localCenter[at], localCenter[at + 1], localCenter[at + 2], position, at);
      for (let i = at; i < at + 3; i++) position[i] = center[i] - position[i];
      this.placement.follow(body, this.travel[mover]);
    }
  }
}
