import type { Candidates, Shape, ShapeLibrary, ShapeTests, State, Visit } from "@trunnion/core";
import { Box, ColliderFlag, Hit, Layer, NONE, Probe } from "@trunnion/core";
import type { Surface, SurfacePatch } from "@trunnion/shapes";

/**
 * Finds the first solid collider along a ray or a moving ball, for a system that casts in every step. It allocates
 * nothing, and ties go to the lower id, so the query plugin never changes an answer. A cast may move tables.
 */
export class Caster {
  /** The caller sets `origin` and `direction`. */
  readonly probe = new Probe();
  /** What the last cast met, if it met anything. */
  hit = new Hit();
  /** The row of the collider that was met, or `NONE`. */
  collider = NONE;
  /** The row of a body to pass through. */
  exclude = NONE;
  /** As those of a collider: each side must accept the other. */
  group = 1;
  mask = -1;
  /** Speeds up a ray that is near the last one with this patch, on the mesh or heightfield that that one met. */
  patch: SurfacePatch | undefined;

  private trial = new Hit();
  private reach = 0;
  /** The colliders that `confine` found, or a count of `NONE` while casts may go anywhere. */
  private readonly near: number[] = [];
  private nearCount = NONE;
  private ball: Shape | undefined;
  private readonly pose = Float64Array.of(0, 0, 0, 0, 0, 0, 1);

  /** A collider counts only if `accepts` says so of the place where it is first met. */
  constructor(
    private readonly state: State,
    private readonly candidates: Candidates,
    private readonly library: ShapeLibrary,
    private readonly tests: ShapeTests,
    private readonly accepts: (hit: Hit, probe: Probe) => boolean = () => true,
  ) {}

  /** Whether a collider passes the filter, and is no trigger. */
  sees(collider: number): boolean {
    const { body, flags, group, mask } = this.state.colliders.columns;
    if (body[collider] === this.exclude || flags[collider] & ColliderFlag.trigger) return false;
    return (group[collider] & this.mask) !== 0 && (mask[collider] & this.group) !== 0;
  }

  /** Searches once for all casts until the next call, which must stay within `box`. Without one, each searches anew. */
  confine(box?: Float64Array): void {
    this.nearCount = box ? 0 : NONE;
    if (box) this.candidates.overlap(box, Layer.all, this.list);
  }

  /** Casts a ray, or else the prepared sphere `ball`, and tells whether it met anything within `maxDistance`. */
  cast(maxDistance: number, ball?: Shape): boolean {
    const { probe, pose } = this;
    const radius = ball ? ball.outerRadius : 0;
    for (let axis = 0; axis < 3; axis++) {
      probe.extent[axis] = radius;
      pose[axis] = probe.origin[axis];
    }
    this.ball = ball;
    this.reach = maxDistance;
    this.collider = NONE;
    if (this.nearCount === NONE) this.candidates.cast(probe, maxDistance, Layer.all, this.visit);
    for (let i = 0; i < this.nearCount; i++) if (this.mayMeet(this.near[i])) this.visit(this.near[i]);
    if (this.collider === NONE) return false;
    const shape = this.library.rows[this.state.colliders.columns.shape[this.collider]] as Shape;
    if (shape.concave) this.patch?.attach(shape as Surface);
    return true;
  }

  private mayMeet(collider: number): boolean {
    const { origin, direction, extent } = this.probe;
    const { box } = this.state.colliders.columns;
    for (let axis = 0, at = Box.stride * collider; axis < 3; axis++, at++) {
      const half = (direction[axis] * this.reach) / 2;
      const wide = Math.abs(half) + extent[axis];
      if (origin[axis] + half - wide > box[at + Box.max] || origin[axis] + half + wide < box[at + Box.min])
        return false;
    }
    return true;
  }

  private readonly list: Visit = (collider) => {
    if (this.sees(collider)) this.near[this.nearCount++] = collider;
    return 0;
  };

  private readonly visit: Visit = (collider) => {
    const { probe, trial, reach, ball, tests, patch } = this;
    if (!this.sees(collider)) return reach;
    const { id, pose, shape: shapeRow } = this.state.colliders.columns;
    const shape = this.library.rows[shapeRow[collider]] as Shape;
    trial.triangle = NONE;
    const met = ball
      ? tests.sweep(shape, pose, 7 * collider, ball, this.pose, probe.direction, reach, trial)
      : tests.raycast(shape === patch?.surface ? patch.shape : shape, pose, 7 * collider, probe, reach, trial);
    if (!met || !this.accepts(trial, probe)) return reach;
    if (this.collider === NONE || trial.distance < reach || id[collider] < id[this.collider]) {
      this.trial = this.hit;
      this.hit = trial;
      this.collider = collider;
      this.reach = trial.distance;
    }
    return this.reach;
  };
}
