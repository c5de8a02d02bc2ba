import type { State, Vec3 } from "@trunnion/core";
import { BodyFlag, ContactFlag, LINEAR_SLOP, MANIFOLD_STRIDE, NONE, quat, vec3 } from "@trunnion/core";
import type { Break, Breaker } from "./breaker.js";
import type { Storage } from "./storage.js";

/** A patch of contact that pushed in the last step. */
interface Push {
  /** Along the normal (N s). */
  readonly impulse: number;
  /** At which the bodies were closing before the step (m/s). */
  readonly speed: number;
  /** The middle of the patch, from the centres of mass of a and of b. */
  readonly arms: readonly [Vec3, Vec3];
}

/** An impulse on a piece, at a point of the whole. */
interface Hit {
  readonly point: Vec3;
  readonly impulse: number;
  readonly other: number;
}

const UNSOLVED = ContactFlag.trigger | ContactFlag.hidden | ContactFlag.dropped;

/** Turns the impulses of a step into damage. All that it keeps lasts from the start of one step to its end. */
export class Impacts {
  private readonly state: State;
  private step = 0;
  /** By body: the last step at whose start it was awake, its velocities then, and the most that any point of it had. */
  private steps = new Float64Array(0);
  private velocities = new Float64Array(0);
  private speeds = new Float64Array(0);
  private topSpeed = 0;

  constructor(
    private readonly storage: Storage,
    private readonly breaker: Breaker,
  ) {
    this.state = storage.state;
  }

  /** Before the step. */
  remember(): void {
    const { bodies, awake } = this.state;
    if (this.steps.length < bodies.count) {
      [this.steps, this.speeds, this.velocities] = [2, 2, 12].map((size) => new Float64Array(size * bodies.count));
    }
    const { steps, speeds, velocities } = this;
    const { velocity: v, reach } = bodies.columns;
    const { row } = awake.columns;
    const step = ++this.step;
    let top = 0;
    for (let i = 0, end = awake.count; i < end; i++) {
      const body = row[i];
      const at = 6 * body;
      for (let k = at; k < at + 6; k++) velocities[k] = v[k];
      const spin = Math.sqrt(v[at + 3] * v[at + 3] + v[at + 4] * v[at + 4] + v[at + 5] * v[at + 5]);
      speeds[body] = Math.sqrt(v[at] * v[at] + v[at + 1] * v[at + 1] + v[at + 2] * v[at + 2]) + spin * reach[body];
      steps[body] = step;
      top = Math.max(top, speeds[body]);
    }
    this.topSpeed = top;
  }

  /** After it. */
  resolve(dt: number): void {
    if (this.topSpeed === 0) return;
    const { storage, breaker } = this;
    const breaks: (Break & { impulse: number; striker: number })[] = [];
    for (const [piece, hits] of this.gather()) {
      const perImpulse = breaker.damage.of(piece, 1);
      const blows = hits.map(({ point, impulse }) => ({ point, amount: impulse * perImpulse }));
      const outcome = breaker.damage.deal(piece, blows);
      if (!outcome) continue;
      const { impulse, other } = hits[blows.indexOf(outcome.hardest)];
      breaks.push({ ...outcome, cause: "collision", other: storage.handleOf(other), impulse, striker: other });
    }
    if (breaks.length === 0) return;
    const rewound = new Set<number>();
    for (const { piece, striker, spent } of [...breaks].sort((a, b) => b.impulse - a.impulse)) {
      if (spent < 1) this.rewind([piece, striker], 1 - spent, dt, rewound);
    }
    breaker.carryOut(breaks);
  }

  private speedOf(body: number): number {
    return this.steps[body] === this.step ? this.speeds[body] : 0;
  }

  /** The linear velocity of a body before the step or, with an `offset` of 3, the angular one. */
  private before(body: number, offset: number): Vec3 {
    return this.steps[body] === this.step ? vec3.read(this.velocities, 6 * body + offset) : [0, 0, 0];
  }

  private hasPushed(contact: number): boolean {
    const { flags, separation, manifold } = this.state.contacts.columns;
    if (flags[contact] & UNSOLVED || separation[contact] === Infinity) return false;
    const { impulse, next } = this.state.manifolds.columns;
    for (let patch = manifold[contact]; patch !== NONE; patch = next[patch * MANIFOLD_STRIDE]) {
      const at = patch * MANIFOLD_STRIDE;
      if (impulse[at] !== 0 || impulse[at + 1] !== 0 || impulse[at + 2] !== 0) return true;
    }
    return false;
  }

  private pushesOf(contact: number): Push[] {
    const { bodyA, bodyB, manifold } = this.state.contacts.columns;
    const { impulse, normal, pointCount, separation, armA, armB, next } = this.state.manifolds.columns;
    const pushes: Push[] = [];
    for (let patch = manifold[contact]; patch !== NONE; patch = next[patch * MANIFOLD_STRIDE]) {
      const at = patch * MANIFOLD_STRIDE;
      const along = vec3.read(normal, at);
      const size = vec3.dot(along, vec3.read(impulse, at));
      if (!(size > 0) || pointCount[at] === 0) continue;
      const gaps = [...separation.subarray(at, at + pointCount[at])];
      const deep = [...gaps.keys()].filter((k) => gaps[k] <= Math.min(...gaps) + LINEAR_SLOP);
      const [a, b] = [armA, armB].map((arms) =>
        deep.reduce((sum, k) => vec3.addScaled(sum, vec3.read(arms, at + 3 * k), 1 / deep.length), [0, 0, 0] as Vec3),
      );
      const closing = (body: number, arm: Vec3): number =>
        vec3.dot(along, vec3.add(this.before(body, 0), vec3.cross(this.before(body, 3), arm)));
      pushes.push({ impulse: size, speed: closing(bodyA[contact], a) - closing(bodyB[contact], b), arms: [a, b] });
    }
    return pushes;
  }

  /** Calls `visit` with each contact in which a body has pushed, and the other body in it. */
  private eachPush(body: number, visit: (contact: number, other: number) => void): void {
    const { bodies, colliders, contacts } = this.state;
    const { bodyA, bodyB, next } = contacts.columns;
    for (let own = bodies.columns.firstCollider[body]; own !== NONE; own = colliders.columns.next[own]) {
      for (let edge = colliders.columns.firstContact[own]; edge !== NONE; edge = next[edge]) {
        if (this.hasPushed(edge >> 1)) visit(edge >> 1, (edge & 1 ? bodyA : bodyB)[edge >> 1]);
      }
    }
  }

  /** The impulse of the impacts on a body in this step, from all but `piece`. */
  private shockOf(body: number, piece: number, minSpeed: number): number {
    let shock = 0;
    if (!(this.state.bodies.columns.flags[body] & BodyFlag.dynamic)) return shock;
    this.eachPush(body, (contact, other) => {
      if (other === piece || this.speedOf(body) + this.speedOf(other) <= minSpeed) return;
      for (const { impulse, speed } of this.pushesOf(contact)) if (speed > minSpeed) shock += impulse;
    });
    return shock;
  }

  /**
   * The impacts on each piece that can break. A contact that closed slowly only bears a load, unless the other body was
   * struck itself: a chunk that is wedged in a wall passes a shot on to the wall, up to the impulse of the shot.
   */
  private gather(): Map<number, Hit[]> {
    const { storage, state } = this;
    const { row } = state.activeContacts.columns;
    const { bodyA, bodyB } = state.contacts.columns;
    const { previousRotation, localCenter } = state.bodies.columns;
    const hits = new Map<number, Hit[]>();
    const shocks = new Map<number, number>();
    for (let edge = 0, end = 2 * state.activeContacts.count; edge < end; edge++) {
      const contact = row[edge >> 1];
      const piece = (edge & 1 ? bodyB : bodyA)[contact];
      if (!storage.canBreak(piece) || !this.hasPushed(contact)) continue;
      const { minSpeed } = storage.settings.get(storage.objectOf(piece));
      if (2 * this.topSpeed <= minSpeed) continue;
      const other = (edge & 1 ? bodyA : bodyB)[contact];
      const pair = piece * state.bodies.count + other;
      let shock = shocks.get(pair) ?? this.shockOf(other, piece, minSpeed);
      const mayBeFast = this.speedOf(piece) + this.speedOf(other) > minSpeed;
      for (const push of shock > 0 || mayBeFast ? this.pushesOf(contact) : []) {
        const impulse = push.speed > minSpeed ? push.impulse : Math.min(push.impulse, shock);
        if (push.speed <= minSpeed) shock -= impulse;
        if (impulse === 0) continue;
        const arm = quat.unrotate(quat.read(previousRotation, 4 * piece), push.arms[edge & 1]);
        const point = vec3.add(vec3.add(storage.originOf(piece), vec3.read(localCenter, 3 * piece)), arm);
        if (!hits.get(piece)?.push({ point, impulse, other })) hits.set(piece, [{ point, impulse, other }]);
      }
      shocks.set(pair, shock);
    }
    return hits;
  }

  /**
   * The solver met a piece as if it could not break. This takes back the share of the step's impulses that the break
   * did not need, so that the striker goes on and meets the loose chunks. Every body that shared in those impulses has
   * its velocities moved the same part of the way back, which keeps their momentum and cannot add to their energy.
   */
  private rewind(seeds: readonly number[], share: number, dt: number, rewound: Set<number>): void {
    const { state, storage } = this;
    const island: number[] = [];
    const enter = (_: number, body: number): void => {
      const { flags } = state.bodies.columns;
      if (flags[body] & BodyFlag.dynamic && flags[body] & BodyFlag.awake && !rewound.has(body)) island.push(body);
      rewound.add(body);
    };
    for (const seed of seeds) enter(NONE, seed);
    const { next, bodyA, bodyB } = state.joints.columns;
    for (const body of island) {
      this.eachPush(body, enter);
      for (let edge = state.bodies.columns.firstJoint[body]; edge !== NONE; edge = next[edge]) {
        enter(NONE, (edge & 1 ? bodyA : bodyB)[edge >> 1]);
      }
    }
    for (const row of island) {
      const body = storage.handleOf(row);
      const unhindered = vec3.addScaled(this.before(row, 0), state.settings.gravity, dt * body.gravityScale);
      const towards = (now: Vec3, then: Vec3): Vec3 => vec3.addScaled(now, vec3.sub(then, now), share);
      body.velocity = towards(body.velocity, unhindered);
      body.angularVelocity = towards(body.angularVelocity, this.before(row, 3));
    }
  }
}
