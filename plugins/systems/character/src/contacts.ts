import { BodyPoint, type Frame, Vector } from "@trunnion/collision";
import type { State, SystemHost, Vec3 } from "@trunnion/core";
import { BodyFlag, vec3 } from "@trunnion/core";
import type { CharacterHit } from "./description.js";
import { type CharacterTable, MOST_HITS } from "./storage.js";
import { type Build, Touch } from "./touch.js";
import type { Witness } from "./walker.js";

/** A dynamic body that has less than this share of the character's mass is kicked before it is stepped on. */
const LIGHT = 0.25;

/** A body takes no more of a character's weight than this many times its own, so that a pebble is not shot away. */
const HEAVIEST_LOAD = 20;

/** Collects what one character meets in a step, pushes it, weighs on it and reports it. */
export class Contacts implements Witness {
  /** The level velocity at which it wants to walk, in world axes. */
  readonly wish = new Vector();

  private readonly touches = Array.from({ length: MOST_HITS }, () => new Touch());
  private readonly walked = new Uint8Array(MOST_HITS);
  private count = 0;
  private row = 0;
  private readonly point: BodyPoint;
  private readonly u = new Vector();
  private readonly v = new Vector();

  constructor(
    private readonly state: State,
    private readonly host: SystemHost,
    private readonly table: CharacterTable,
    private readonly frame: Frame,
    private readonly build: Build,
  ) {
    this.point = new BodyPoint(state);
  }

  begin(row: number): void {
    this.row = row;
    this.count = 0;
  }

  /** Of two touches on one collider, the steeper is kept. */
  hit(touch: Touch, walked: boolean): void {
    const { touches } = this;
    let i = 0;
    while (i < this.count && touches[i].collider !== touch.collider) i++;
    if (i === MOST_HITS || (i < this.count && !walked && touches[i].normal.y <= touch.normal.y)) return;
    if (i === this.count) this.count++;
    touches[i].copy(touch);
    this.walked[i] = walked ? 1 : 0;
  }

  yields(collider: number): boolean {
    const { flags, mass, velocity } = this.state.bodies.columns;
    const body = this.state.colliders.columns.body[collider];
    if (!(flags[body] & BodyFlag.dynamic) || mass[body] > LIGHT * this.table.columns.mass[this.row]) return false;
    const { u, v, wish } = this;
    const speed = u.read(velocity, 6 * body).above(v.read(this.table.columns.carry, 3 * this.row), wish);
    return !this.wasHit(collider) || speed > 0.05 * wish.dot(wish);
  }

  /** Pushes what it walked into towards its own speed, through the next step. `ground` is a body that it spares. */
  push(feet: Vector, ground: number, dt: number): void {
    const { u, v, point, frame, build, row } = this;
    let left = this.table.columns.maxForce[row];
    for (let i = 0; i < this.count && left > 0; i++) {
      const touch = this.touches[i];
      const body = this.state.colliders.columns.body[touch.collider];
      const { flags, center } = this.state.bodies.columns;
      if (!this.walked[i] || body === ground || !(flags[body] & BodyFlag.dynamic)) continue;
      v.copy(touch.point);
      // Upright sides touch all along their height, and a push nearest to the centre of mass topples least.
      const middle = frame.pointIn(u.read(center, 3 * body), u).y;
      if (Math.abs(touch.normal.y) < 0.1) v.y = Math.min(Math.max(middle, feet.y), feet.y + build.height);
      point.locate(body, frame.pointOut(v, v));
      frame.directionOut(u.set(-touch.normal.x, 0, -touch.normal.z).normalize(), u);
      const lag = this.wish.dot(u) - point.velocity.above(v.read(this.table.columns.carry, 3 * row), u);
      if (lag <= 0) continue;
      const force = Math.min(left, lag / (point.inverseMass(u) * dt));
      left -= force;
      this.host.wake(body);
      point.push(u, force);
    }
  }

  /**
   * Weighs on the ground through the next step. The character's mass falls freely and meets the ground inelastically,
   * so it gives its whole weight to what is held up, none to what falls with it, and a blow when it lands.
   */
  weigh(touch: Touch, gravity: number, stirs: boolean, dt: number): void {
    const { point, frame, row } = this;
    const body = this.state.colliders.columns.body[touch.collider];
    point.locate(body, frame.pointOut(touch.point, this.u));
    if (point.dynamic && stirs) this.host.wake(body);
    const { sink, mass } = this.table.columns;
    const speed = point.velocity.dot(frame.y);
    const closing = Math.max(speed - sink[row] + gravity * dt, 0);
    const impulse = closing / (1 / mass[row] + point.inverseMass(frame.y));
    point.push(frame.y, -impulse / dt);
    sink[row] = speed - Math.min(closing - impulse / mass[row], HEAVIEST_LOAD * gravity * dt);
  }

  /** Stores the step's hits, and announces those that are new. */
  report(): void {
    const { touches, row, frame, u, count } = this;
    const { hitCount, hitCollider, hitId, hitPlace } = this.table.columns;
    let fresh = 0;
    for (let i = 0; i < count; i++) if (!this.wasHit(touches[i].collider)) fresh |= 1 << i;
    for (let i = 0, at = MOST_HITS * row; i < count; i++, at++) {
      hitCollider[at] = touches[i].collider;
      hitId[at] = this.state.colliders.columns.id[touches[i].collider];
      frame.pointOut(touches[i].point, u).write(hitPlace, 6 * at);
      frame.directionOut(touches[i].normal, u).write(hitPlace, 6 * at + 3);
    }
    hitCount[row] = count;
    for (let i = 0; fresh >> i; i++) if (fresh & (1 << i)) this.host.emit("characterHit", this.read(row, i));
  }

  /** One of a character's stored hits, unless its collider has been removed. */
  read(row: number, index: number): CharacterHit | undefined {
    const { hitCollider, hitId, hitPlace, body: own } = this.table.columns;
    const colliders = this.state.colliders.columns;
    const at = MOST_HITS * row + index;
    if (colliders.id[hitCollider[at]] !== hitId[at]) return undefined;
    const body = this.host.body(colliders.body[hitCollider[at]]);
    const collider = body?.colliders.find(({ id }) => id === hitId[at]);
    const character = this.host.body(own[row])?.owner as unknown as CharacterHit["character"];
    const [point, normal]: Vec3[] = [vec3.read(hitPlace, 6 * at), vec3.read(hitPlace, 6 * at + 3)];
    return body && collider && { character, body, collider, point, normal };
  }

  private wasHit(collider: number): boolean {
    const { hitCount, hitId } = this.table.columns;
    const id = this.state.colliders.columns.id[collider];
    for (let i = 0; i < hitCount[this.row]; i++) if (hitId[MOST_HITS * this.row + i] === id) return true;
    return false;
  }
}
