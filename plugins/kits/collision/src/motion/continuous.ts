import {
  BodyFlag,
  CANDIDATES,
  type Candidates,
  CONTACT_RECORD,
  CONTINUOUS,
  ColliderFlag,
  ContactFlag,
  type Contacts,
  type Continuous,
  defineKit,
  inject,
  injectable,
  Layer,
  LINEAR_SLOP,
  NARROW_PHASE,
  type NarrowPhase,
  NONE,
  STATE,
  type State,
} from "@trunnion/core";
import { Vector } from "../vector.js";
import { GROUP, PathSearch } from "./path-search.js";

/** The gap at which a body is stopped: well within the reach of the next step's contact (m). */
const TARGET = LINEAR_SLOP;

/** Stops fast bodies at their first impact. Every pair is asked about the whole step, so their order is no matter. */
@injectable()
class Sweeper implements Continuous {
  private readonly paths: PathSearch;
  /** Whether each body is in this step's list of fast ones. Zero between calls. */
  private isFast = new Uint8Array(0);
  /** The box of the whole path of each fast body: its least x, y, z, then its greatest. */
  private boxes = new Float64Array(0);
  private readonly order: number[] = [];
  /** Places in the list of fast bodies, and when the chaser reaches where the leader ends the step. */
  private readonly chases: { chaser: number; leader: number; time: number }[] = [];
  private readonly saved = new Float64Array(7);
  private readonly u = new Vector();
  private readonly v = new Vector();

  constructor(
    @inject(STATE) private readonly state: State,
    @inject(CANDIDATES) candidates: Candidates,
    @inject(CONTACT_RECORD) private readonly contacts: Contacts,
    @inject(NARROW_PHASE) private readonly narrowPhase: NarrowPhase,
  ) {
    this.paths = new PathSearch(state, candidates);
  }

  sweep(fast: Int32Array, fractions: Float64Array): void {
    const { paths } = this;
    let bullets = false;
    for (let i = 0; i < fast.length; i++) {
      bullets ||= this.isBullet(fast[i]);
      if (i % GROUP === 0) paths.survey(fast, i, Math.min(i + GROUP, fast.length));
      paths.findFixed(fast[i]);
      for (let k = 0; k < paths.metCount; k++)
        fractions[i] = Math.min(fractions[i], this.impact(fast[i], paths.met[k]));
    }
    if (bullets) {
      this.sweepSlowTargets(fast, fractions);
      this.sweepFastPairs(fast, fractions);
    }
    for (let i = 0; i < fast.length; i++) if (fractions[i] < 1) this.undoFall(fast[i], fractions[i]);
  }

  /** A body that is put back up its path gives back the speed of that fall, or each bounce would be higher. */
  private undoFall(body: number, fraction: number): void {
    const { flags, center, previousCenter, velocity, gravityScale } = this.state.bodies.columns;
    const gravity = this.u.read(this.state.settings.gravity, 0).scaled(this.u, gravityScale[body]);
    if (flags[body] & BodyFlag.lockTranslation) gravity.x = 0;
    if (flags[body] & (BodyFlag.lockTranslation << 1)) gravity.y = 0;
    if (flags[body] & (BodyFlag.lockTranslation << 2)) gravity.z = 0;
    const end = this.v.read(center, 3 * body).dot(gravity);
    const work = (1 - fraction) * (end - this.v.read(previousCenter, 3 * body).dot(gravity));
    const down = gravity.normalize();
    const speed = this.v.read(velocity, 6 * body).dot(down);
    if (work <= 0 || speed <= 0) return;
    this.v.along(this.v, down, Math.sqrt(Math.max(speed * speed - 2 * work, 0)) - speed).write(velocity, 6 * body);
  }

  private sweepSlowTargets(fast: Int32Array, fractions: Float64Array): void {
    const { paths } = this;
    const { bodies, colliders } = this.state;
    if (this.isFast.length < bodies.count) this.isFast = new Uint8Array(2 * bodies.count);
    for (const body of fast) this.isFast[body] = 1;
    for (let i = 0; i < fast.length; i++) {
      if (!this.isBullet(fast[i])) continue;
      paths.find(fast[i], Layer.moving);
      for (let k = 0; k < paths.metCount; k++) {
        if (this.isFast[colliders.columns.body[paths.met[k]]]) continue;
        fractions[i] = Math.min(fractions[i], this.impactWhereItStays(fast[i], paths.met[k]));
      }
    }
    for (const body of fast) this.isFast[body] = 0;
  }

  private isBullet(body: number): boolean {
    return (this.state.bodies.columns.flags[body] & BodyFlag.ccd) !== 0;
  }

  /** The query has fast bodies where they started, so their paths are paired here, by sorting along x. */
  private sweepFastPairs(fast: Int32Array, fractions: Float64Array): void {
    const { order } = this;
    const count = fast.length;
    const { center, previousCenter, reach } = this.state.bodies.columns;
    if (this.boxes.length < 6 * count) this.boxes = new Float64Array(12 * count);
    const { boxes } = this;
    order.length = count;
    for (let i = 0; i < count; i++) {
      order[i] = i;
      for (let axis = 0, at = 3 * fast[i]; axis < 3; axis++, at++) {
        boxes[6 * i + axis] = Math.min(center[at], previousCenter[at]) - reach[fast[i]] - TARGET;
        boxes[6 * i + 3 + axis] = Math.max(center[at], previousCenter[at]) + reach[fast[i]] + TARGET;
      }
    }
    this.chases.length = 0;
    order.sort((i, j) => boxes[6 * i] - boxes[6 * j] || i - j);
    for (let first = 0; first < count; first++) {
      const a = 6 * order[first];
      for (let second = first + 1; second < count && boxes[6 * order[second]] <= boxes[a + 3]; second++) {
        const b = 6 * order[second];
        if (boxes[a + 1] > boxes[b + 4] || boxes[b + 1] > boxes[a + 4]) continue;
        if (boxes[a + 2] > boxes[b + 5] || boxes[b + 2] > boxes[a + 5]) continue;
        const i = Math.min(order[first], order[second]);
        const j = Math.max(order[first], order[second]);
        if (!this.isBullet(fast[i]) && !this.isBullet(fast[j])) continue;
        const time = this.impactOfBodies(fast[i], fast[j]);
        if (time === Infinity || this.listChase(fast, i, j)) continue;
        fractions[i] = Math.min(fractions[i], time);
        fractions[j] = Math.min(fractions[j], time);
      }
    }
    this.stopChasers(fractions);
  }

  /**
   * To put back two bodies that go the same way would drop the motion that they share, at every step while one pushes
   * the other. So the slower keeps its path, if the faster can be stopped at where that ends.
   */
  private listChase(fast: Int32Array, i: number, j: number): boolean {
    const { bodies, colliders } = this.state;
    const { center, previousCenter, firstCollider } = bodies.columns;
    let [shared, excess] = [0, 0];
    for (let axis = 0; axis < 3; axis++) {
      const a = center[3 * fast[i] + axis] - previousCenter[3 * fast[i] + axis];
      const b = center[3 * fast[j] + axis] - previousCenter[3 * fast[j] + axis];
      shared += a * b;
      excess += a * a - b * b;
    }
    if (shared <= 0) return false;
    const [chaser, leader] = excess > 0 ? [i, j] : [j, i];
    let time = Infinity;
    for (let c = firstCollider[fast[leader]]; c !== NONE; c = colliders.columns.next[c]) {
      time = Math.min(time, this.impactWhereItStays(fast[chaser], c));
    }
    if (time < Infinity) this.chases.push({ chaser, leader, time });
    return time < Infinity;
  }

  /** A chaser is put back in proportion with its leader. Each leader is the slower, so no chain closes on itself. */
  private stopChasers(fractions: Float64Array): void {
    for (let pass = 0, changed = true; changed && pass <= this.chases.length; pass++) {
      changed = false;
      for (const { chaser, leader, time } of this.chases) {
        const fraction = time * Math.min(1, fractions[leader]);
        changed ||= fraction < fractions[chaser];
        fractions[chaser] = Math.min(fractions[chaser], fraction);
      }
    }
  }

  private impactOfBodies(body: number, other: number): number {
    const { bodies, colliders } = this.state;
    let earliest = Infinity;
    for (let c = bodies.columns.firstCollider[other]; c !== NONE; c = colliders.columns.next[c]) {
      earliest = Math.min(earliest, this.impact(body, c));
    }
    return earliest;
  }

  /** The first impact of any collider of a body with one other collider. */
  private impact(body: number, other: number): number {
    const { bodies, colliders, contacts } = this.state;
    const { columns } = colliders;
    if (columns.flags[other] & ColliderFlag.trigger) return Infinity;
    let earliest = Infinity;
    for (let own = bodies.columns.firstCollider[body]; own !== NONE; own = columns.next[own]) {
      if (columns.flags[own] & ColliderFlag.trigger) continue;
      const time = this.contacts.allowed(own, other) ? this.narrowPhase.timeOfImpact(own, other, TARGET, 1) : Infinity;
      if (time >= earliest) continue;
      const contact = this.contacts.find(own, other);
      if (contact === NONE || !(contacts.columns.flags[contact] & ContactFlag.dropped)) earliest = time;
    }
    return earliest;
  }

  /**
   * For a collider whose body is not moved back. If they meet, the bullet must stop at where that body ends the step:
   * short of a retreating one it would never make contact, and in an advancing one it might be past the middle.
   */
  private impactWhereItStays(bullet: number, other: number): number {
    const time = this.impact(bullet, other);
    const body = this.state.colliders.columns.body[other];
    const bodies = this.state.bodies.columns;
    if (time === Infinity || !(bodies.flags[body] & BodyFlag.awake)) return time;
    const { saved } = this;
    for (let i = 0; i < 3; i++) {
      saved[i] = bodies.previousCenter[3 * body + i];
      bodies.previousCenter[3 * body + i] = bodies.center[3 * body + i];
    }
    for (let i = 0; i < 4; i++) {
      saved[3 + i] = bodies.previousRotation[4 * body + i];
      bodies.previousRotation[4 * body + i] = bodies.rotation[4 * body + i];
    }
    const settled = this.impact(bullet, other);
    for (let i = 0; i < 3; i++) bodies.previousCenter[3 * body + i] = saved[i];
    for (let i = 0; i < 4; i++) bodies.previousRotation[4 * body + i] = saved[3 + i];
    return settled;
  }
}

/** Continuous collision, by the narrow phase's times of impact. */
export const continuousKit = defineKit({ token: CONTINUOUS, useClass: Sweeper });
