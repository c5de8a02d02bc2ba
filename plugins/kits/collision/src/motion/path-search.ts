import { Box, type Candidates, Layer, Probe, type State } from "@trunnion/core";

/** Bodies that are listed together were mostly made together, so one search often serves so many. */
export const GROUP = 32;
/** Up to this many boxes are quicker to try in turn than to search. */
const FEW = 8;

/** Lists the colliders whose boxes the bounding cube of a body meets on its way through the last step. */
export class PathSearch {
  readonly met: number[] = [];
  metCount = 0;
  private readonly probe = new Probe();
  private distance = 0;
  /** The box of all the paths of a group: its least x, y, z, then its greatest. */
  private readonly region = new Float64Array(6);
  /** The static colliders in `region`, unless there are more than `FEW`. */
  private readonly nearby = new Int32Array(FEW + 1);
  private nearbyCount = 0;

  constructor(
    private readonly state: State,
    private readonly candidates: Candidates,
  ) {}

  /** Comes before `findFixed` for the bodies `bodies[begin..end)`. */
  survey(bodies: Int32Array, begin: number, end: number): void {
    const { probe, region } = this;
    this.nearbyCount = end - begin < FEW ? FEW + 1 : 0;
    if (this.nearbyCount > 0) return;
    const { center, previousCenter, reach } = this.state.bodies.columns;
    for (let axis = 0; axis < 3; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let i = begin; i < end; i++) {
        const from = previousCenter[3 * bodies[i] + axis];
        const half = (center[3 * bodies[i] + axis] - from) / 2;
        const radius = Math.abs(half) + reach[bodies[i]];
        if (from + half - radius < low) low = from + half - radius;
        if (from + half + radius > high) high = from + half + radius;
      }
      region[axis] = low;
      region[3 + axis] = high;
      probe.origin[axis] = (low + high) / 2;
      probe.extent[axis] = (high - low) / 2;
      probe.direction[axis] = axis === 0 ? 1 : 0;
    }
    // A cast of no length, as it can be cut short: a search of a box may first find all that is in it.
    this.candidates.cast(probe, 0, Layer.fixed, this.visitRegion);
  }

  findFixed(body: number): void {
    const { nearby, nearbyCount } = this;
    if (nearbyCount > FEW) {
      this.find(body, Layer.fixed);
      return;
    }
    this.metCount = 0;
    for (let i = 0; i < nearbyCount; i++) {
      if (this.isClearOf(body, nearby[i])) continue;
      this.aim(body);
      this.visit(nearby[i]);
    }
  }

  find(body: number, layers: number): void {
    this.aim(body);
    this.metCount = 0;
    this.candidates.cast(this.probe, this.distance, layers, this.visit);
  }

  // A query may visit more than it must, and what is asked of the narrow phase should not depend on that.
  private readonly visitRegion = (collider: number): number => {
    const { box } = this.state.colliders.columns;
    for (let axis = 0, at = Box.stride * collider; axis < 3; axis++, at++) {
      if (box[at + Box.min] > this.region[3 + axis] || box[at + Box.max] < this.region[axis]) return 0;
    }
    this.nearby[this.nearbyCount++] = collider;
    return this.nearbyCount > FEW ? -1 : 0;
  };

  private readonly visit = (collider: number): number => {
    if (this.isOnTheWay(collider)) this.met[this.metCount++] = collider;
    return this.distance;
  };

  /** Whether the whole of a body's path is to one side of a collider's box. */
  private isClearOf(body: number, collider: number): boolean {
    const { center, previousCenter, reach } = this.state.bodies.columns;
    const { box } = this.state.colliders.columns;
    let clear = 0;
    for (let i = 3 * body, at = Box.stride * collider; i < 3 * body + 3; i++, at++) {
      const low = box[at + Box.min] - reach[body];
      const high = box[at + Box.max] + reach[body];
      clear |= (+(center[i] < low) & +(previousCenter[i] < low)) | (+(center[i] > high) & +(previousCenter[i] > high));
    }
    return clear !== 0;
  }

  private aim(body: number): void {
    const { origin, direction, extent } = this.probe;
    const { center, previousCenter, reach } = this.state.bodies.columns;
    const x = center[3 * body] - previousCenter[3 * body];
    const y = center[3 * body + 1] - previousCenter[3 * body + 1];
    const z = center[3 * body + 2] - previousCenter[3 * body + 2];
    const distance = Math.sqrt(x * x + y * y + z * z);
    const scale = distance > 0 ? 1 / distance : 0;
    direction[0] = distance > 0 ? x * scale : 1;
    direction[1] = y * scale;
    direction[2] = z * scale;
    origin[0] = previousCenter[3 * body];
    origin[1] = previousCenter[3 * body + 1];
    origin[2] = previousCenter[3 * body + 2];
    extent[0] = extent[1] = extent[2] = reach[body];
    this.distance = distance;
  }

  private isOnTheWay(collider: number): boolean {
    const { origin, direction, extent } = this.probe;
    const { box } = this.state.colliders.columns;
    let enter = 0;
    let leave = this.distance;
    for (let axis = 0; axis < 3; axis++) {
      const low = box[Box.stride * collider + Box.min + axis] - extent[axis] - origin[axis];
      const high = box[Box.stride * collider + Box.max + axis] + extent[axis] - origin[axis];
      const speed = direction[axis];
      if (speed === 0 && (low > 0 || high < 0)) return false;
      if (speed === 0) continue;
      enter = Math.max(enter, (speed > 0 ? low : high) / speed);
      leave = Math.min(leave, (speed > 0 ? high : low) / speed);
    }
    return enter <= leave;
  }
}
