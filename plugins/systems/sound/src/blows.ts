import type { State, Vec3 } from "@trunnion/core";
import { BodyFlag, ContactFlag, MANIFOLD_STRIDE, NONE, quat, Scratch, vec3 } from "@trunnion/core";

/** An impulse at a point, both in a body's frame. */
export interface Blow {
  /** From the start of the step (s). */
  readonly delay: number;
  readonly impulse: Vec3;
  readonly point: Vec3;
}

/** The contacts on which the solver did not work, whose manifolds hold no impulse of this step. */
const UNSOLVED = ContactFlag.trigger | ContactFlag.hidden | ContactFlag.dropped;

/** Tells the impacts of a step from the contacts that only bear a load, by the speed with which their points closed. */
export class Blows {
  /** Of the body that was last searched: its blows in order, and whether it touches anything. */
  readonly found: Blow[] = [];
  touches = false;
  private readonly scratch = new Scratch();
  /** For each body, its velocity before the step, and then the number of the step of which that is true. */
  private before: Float64Array = new Float64Array();
  private step = 0;

  constructor(private readonly state: State) {}

  /** Call it before the bodies move. */
  remember(): void {
    const { awake, bodies } = this.state;
    const { velocity } = bodies.columns;
    const { row } = awake.columns;
    const before = this.scratch.float64("before", 7 * bodies.count);
    this.before = before;
    this.step++;
    for (let i = 0; i < awake.count; i++) {
      for (let k = 0; k < 6; k++) before[7 * row[i] + k] = velocity[6 * row[i] + k];
      before[7 * row[i] + 6] = this.step;
    }
  }

  /** Call it after they have. `threshold` is the least speed of a blow. */
  search(body: number, threshold: number, dt: number): void {
    const contacts = this.state.contacts.columns;
    const colliders = this.state.colliders.columns;
    const { next } = this.state.manifolds.columns;
    this.found.length = 0;
    this.touches = false;
    for (let row = this.state.bodies.columns.firstCollider[body]; row !== NONE; row = colliders.next[row]) {
      for (let edge = colliders.firstContact[row]; edge !== NONE; edge = contacts.next[edge]) {
        const contact = edge >> 1;
        if (contacts.flags[contact] & UNSOLVED || !(contacts.flags[contact] & ContactFlag.touching)) continue;
        this.touches = true;
        const [a, b] = [contacts.bodyA[contact], contacts.bodyB[contact]];
        if (!this.moved(a) && !this.moved(b)) continue;
        for (
          let manifold = contacts.manifold[contact];
          manifold !== NONE;
          manifold = next[MANIFOLD_STRIDE * manifold]
        ) {
          this.searchManifold(MANIFOLD_STRIDE * manifold, a, b, body, threshold, dt);
        }
      }
    }
    if (this.found.length > 1) this.found.sort((a, b) => a.delay - b.delay);
  }

  private moved(body: number): boolean {
    return this.before[7 * body + 6] === this.step;
  }

  /** The speed along the normal that a point of a body had. Its arm starts at `arms[from]`. */
  private speedOf(body: number, arms: Float32Array, from: number, at: number): number {
    if (!this.moved(body)) return 0;
    const { normal } = this.state.manifolds.columns;
    const { before } = this;
    let speed = 0;
    for (let i = 0, j = 1, k = 2; i < 3; j = k, k = i++) {
      const turning = before[7 * body + 3 + j] * arms[from + k] - before[7 * body + 3 + k] * arms[from + j];
      speed += normal[at + i] * (before[7 * body + i] + turning);
    }
    return speed;
  }

  private searchManifold(at: number, a: number, b: number, body: number, threshold: number, dt: number): void {
    const { pointCount, separation, armA, armB, normal, impulse } = this.state.manifolds.columns;
    const { flags, mass, rotation, previousRotation, localCenter } = this.state.bodies.columns;
    const fall = vec3.length(this.state.settings.gravity) * dt;
    const closing: { point: number; speed: number; gap: number; weight: number }[] = [];
    for (let point = 0; point < pointCount[at]; point++) {
      const speed = this.speedOf(a, armA, at + 3 * point, at) - this.speedOf(b, armB, at + 3 * point, at);
      const gap = Math.max(0, separation[at + point]);
      // The points share the impulse by how deep each would have gone.
      const weight = (speed + fall) * dt - gap;
      if (speed > threshold && weight > 0) closing.push({ point, speed, gap, weight });
    }
    const size = vec3.length(vec3.read(impulse, at));
    if (closing.length === 0 || size === 0) return;

    // The impulse also holds any load that the contact bears. The impact's part is at most that of a perfect bounce.
    const mobility = [a, b].reduce((sum, row) => sum + (flags[row] & BodyFlag.dynamic ? 1 / mass[row] : 0), 0);
    const most = (2 * (Math.max(...closing.map(({ speed }) => speed)) + fall)) / mobility;
    const sign = body === b ? 1 : -1;
    const scale = (sign * Math.min(1, most / size)) / closing.reduce((sum, { weight }) => sum + weight, 0);
    const turn = quat.read(flags[body] & BodyFlag.awake ? previousRotation : rotation, 4 * body);
    for (const { point, speed, gap, weight } of closing) {
      const middle = vec3.read(body === b ? armB : armA, at + 3 * point);
      const arm = vec3.addScaled(middle, vec3.read(normal, at), (sign * separation[at + point]) / 2);
      this.found.push({
        delay: Math.min(dt, gap / speed),
        impulse: quat.unrotate(turn, vec3.scale(vec3.read(impulse, at), scale * weight)),
        point: vec3.add(quat.unrotate(turn, arm), vec3.read(localCenter, 3 * body)),
      });
    }
  }
}
