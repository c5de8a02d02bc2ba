import { BodyFlag, rotateInto } from "@trunnion/core";
import { turnInto } from "./poses.js";
import type { Store } from "./storage.js";

/** An animated ragdoll is put at its target, and not swept there, if that would take more than this speed (m/s). */
const FASTEST = 200;
/** The same in its first step as an animated one, when it may lie anywhere. */
const FASTEST_CATCH = 10;

/** A body that is this near its goal stands still, and so can sleep (m or rad). */
const ARRIVED = 1e-8;

const KINDS = BodyFlag.kinematic | BodyFlag.disabled | BodyFlag.diverged;

/** Moves the kinematic bodies of animated ragdolls. */
export class Puppeteer {
  private readonly part = new Float64Array(3);

  constructor(private readonly store: Store) {}

  /** Gives each body the velocity that takes it to its goal in this step. */
  steer(row: number, dt: number): void {
    const { store, part } = this;
    const { body: bodies, goal } = store.limbs.columns;
    const { velocity, center, localCenter, rotation, flags } = store.state.bodies.columns;
    const { caught, leaps } = store.dolls.columns;
    const first = store.limbs.start(row);
    const end = store.limbs.end(row);
    let fastest = 0;
    for (let at = first; at < end; at++) {
      const body = bodies[at];
      if ((flags[body] & KINDS) !== BodyFlag.kinematic || !(flags[body] & BodyFlag.awake)) continue;
      rotateInto(
        goal,
        7 * at + 3,
        localCenter[3 * body],
        localCenter[3 * body + 1],
        localCenter[3 * body + 2],
        part,
        0,
      );
      for (let k = 0; k < 3; k++) velocity[6 * body + k] = goal[7 * at + k] + part[k] - center[3 * body + k];
      turnInto(rotation, 4 * body, goal, 7 * at + 3, part);
      for (let k = 0; k < 6; k++) {
        const way = k < 3 ? velocity[6 * body + k] : part[k - 3];
        velocity[6 * body + k] = Math.abs(way) > ARRIVED ? way / dt : 0;
        if (k < 3) fastest = Math.max(fastest, Math.abs(way) / dt);
      }
    }
    leaps[row] = Number(fastest > (caught[row] ? FASTEST_CATCH : FASTEST));
    caught[row] = 0;
    for (let at = first; leaps[row] && at < end; at++) velocity.fill(0, 6 * bodies[at], 6 * bodies[at] + 6);
  }

  /** Ends the step of a ragdoll that was too far from its target. */
  land(row: number): void {
    const { limbs, host, dolls, state } = this.store;
    dolls.columns.leaps[row] = 0;
    for (let at = limbs.start(row), end = limbs.end(row); at < end; at++) {
      const body = limbs.columns.body[at];
      if ((state.bodies.columns.flags[body] & KINDS) !== BodyFlag.kinematic) continue;
      host.finishMove(body, limbs.columns.goal.slice(7 * at, 7 * at + 7), 0);
    }
  }
}
