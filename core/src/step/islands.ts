import { NONE } from "../constants.js";
import { Scratch } from "../memory/scratch.js";
import type { Activity } from "../model/activity.js";
import { BodyFlag } from "../state/bodies.js";
import type { State } from "../state/state.js";

/** A body is still while its farthest point is slower than this (m/s). */
const STILL_SPEED = 0.05;
/** The same for a body that nothing holds or damps, whose slow drift is real motion and not a solver's noise. */
const STILL_SPEED_ADRIFT = 0.001;
/** An island sleeps once all its bodies have been still for this long (s). */
const TIME_TO_SLEEP = 0.5;

/** Stands in `heads` for an island with a restless body. */
const RESTLESS = -2;

function rootOf(parents: Int32Array, mover: number): number {
  let node = mover;
  while (parents[node] !== node) {
    parents[node] = parents[parents[node]];
    node = parents[node];
  }
  return node;
}

/**
 * Puts islands to sleep. They serve nothing else, so they are not kept: when some body is ready, union-find over the
 * step's constraints finds them in one pass. A sleeping island is a ring through `nextSleeper`.
 */
export class IslandStage {
  private readonly scratch = new Scratch();
  /** Pairs of a body and the next in its ring. */
  private readonly sleepers: number[] = [];

  constructor(
    private readonly state: State,
    private readonly activity: Activity,
  ) {}

  /** Needs the step's movers, and changes no list. */
  choose(constrained: number, moving: number, travel: Float64Array): void {
    if (!this.state.settings.sleep || !this.tick(constrained, moving, travel)) return;
    const { capacity, columns } = this.state.movers;
    const { body } = columns;
    const { stillTime } = this.state.bodies.columns;
    const parents = this.connect(moving);
    const heads = this.scratch.int32("heads", capacity).fill(NONE, 0, moving);
    const firsts = this.scratch.int32("firsts", capacity);
    for (let mover = 0; mover < moving; mover++) {
      if (stillTime[body[mover]] < TIME_TO_SLEEP) heads[rootOf(parents, mover)] = RESTLESS;
    }
    for (let mover = 0; mover < moving; mover++) {
      const root = rootOf(parents, mover);
      if (heads[root] === RESTLESS) continue;
      if (heads[root] === NONE) firsts[root] = body[mover];
      else this.sleepers.push(body[mover], heads[root]);
      heads[root] = body[mover];
    }
    for (let root = 0; root < moving; root++) if (heads[root] >= 0) this.sleepers.push(firsts[root], heads[root]);
  }

  putToSleep(): void {
    const { sleepers } = this;
    for (let i = 0; i < sleepers.length; i += 2) this.activity.sleep(sleepers[i], sleepers[i + 1]);
    sleepers.length = 0;
  }

  /** Advances the bodies' timers, and says whether any has run out. */
  private tick(constrained: number, moving: number, travel: Float64Array): boolean {
    const { dt } = this.state.settings;
    const { body: bodyOf } = this.state.movers.columns;
    const { flags, velocity: v, reach, stillTime, damping, jointCount } = this.state.bodies.columns;
    let ready = false;
    for (let mover = 0; mover < moving; mover++) {
      const body = bodyOf[mover];
      const at = 6 * body;
      const speed = Math.sqrt(v[at] * v[at] + v[at + 1] * v[at + 1] + v[at + 2] * v[at + 2]);
      const spin = Math.sqrt(v[at + 3] * v[at + 3] + v[at + 4] * v[at + 4] + v[at + 5] * v[at + 5]);
      const held = mover < constrained || jointCount[body] > 0 || damping[2 * body] + damping[2 * body + 1] > 0;
      const limit = flags[body] & BodyFlag.kinematic ? 0 : held ? STILL_SPEED : STILL_SPEED_ADRIFT;
      // A body that is being pushed out of overlap travels without velocity.
      const still = speed + spin * (reach[body] || 1) <= limit && travel[mover] <= 2 * STILL_SPEED * dt;
      stillTime[body] = still ? stillTime[body] + dt : 0;
      ready ||= stillTime[body] >= TIME_TO_SLEEP;
    }
    return ready;
  }

  private connect(moving: number): Int32Array {
    const { state } = this;
    const parents = this.scratch.int32("parents", state.movers.capacity);
    for (let mover = 0; mover < moving; mover++) parents[mover] = mover;
    const join = (a: number, b: number): void => {
      if (a !== NONE && b !== NONE && a < moving && b < moving) parents[rootOf(parents, b)] = rootOf(parents, a);
    };
    const { moverA, moverB } = state.contactConstraints.columns;
    for (let i = 0, end = state.contactConstraints.count; i < end; i++) join(moverA[i], moverB[i]);
    const { row } = state.activeJoints.columns;
    const { bodyA, bodyB } = state.joints.columns;
    const { mover } = state.bodyMovers.columns;
    for (let i = 0, end = state.activeJoints.count; i < end; i++) join(mover[bodyA[row[i]]], mover[bodyB[row[i]]]);
    return parents;
  }
}
