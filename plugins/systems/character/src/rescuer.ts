import { Vector } from "@trunnion/collision";
import type { ShapeLibrary, State } from "@trunnion/core";
import { BodyFlag, Hit, Probe, quat, vec3 } from "@trunnion/core";
import { type Geometry, raycast, type Surface, Triangle } from "@trunnion/shapes";
import type { Surroundings } from "./surroundings.js";
import { TOLERANCE } from "./sweeper.js";
import { type Build, Touch } from "./touch.js";
import type { Walker } from "./walker.js";

/** The most overlaps that are undone, deepest first, in one step. */
const MAX_PUSHES = 6;

const D = Math.SQRT1_2;
/** The ways out that are tried, in the character's frame. None leads down, where the world may end. */
const ESCAPES = [0, 1, 0, 1, 0, 0, -1, 0, 0, 0, 0, 1, 0, 0, -1, D, 0, D, -D, 0, D, D, 0, -D, -D, 0, -D];
/** The distances that are tried start at a quarter of the radius and grow by this, to some 7,000 radii. */
const GROWTH = 1.3;
const DISTANCES = 40;

/** Takes a character out of what has moved into it, or what it was put in. */
export class Rescuer {
  /** The overlap that {@link findDeepest} found. */
  readonly deepest = new Touch();

  private readonly trial = new Touch();
  private readonly still = new Vector();
  private readonly shift = new Vector();
  private readonly at = new Vector();
  private readonly ray = new Probe();
  private readonly hit = new Hit();
  private readonly triangle = new Triangle();

  constructor(
    private readonly state: State,
    private readonly library: ShapeLibrary,
    private readonly around: Surroundings,
    private readonly walker: Walker,
    private readonly build: Build,
  ) {}

  /**
   * Restores the offset, and calls `pushed` with each overlap. Every push is swept, so a character that is squeezed
   * stays on its side of what squeezes it. Unless `placed`, loose bodies that lean on it are left to the solver.
   */
  separate(placed: boolean, pushed: (touch: Touch) => void): void {
    const { deepest, shift, walker, at } = this;
    const { offset } = this.build;
    for (let push = 0; push < MAX_PUSHES; push++) {
      if (!this.findDeepest(walker.feet, offset * (1 - 2 * TOLERANCE), !placed)) return;
      const depth = offset - deepest.gap;
      // Straight up from the ground, or a rising slope would shed it.
      if (deepest.normal.y >= Math.max(this.build.cosine, 0.5)) shift.set(0, depth / deepest.normal.y, 0);
      else shift.scaled(deepest.normal, depth);
      pushed(deepest);
      at.copy(walker.feet);
      walker.slide(shift, false);
      if (at.squaredDistance(walker.feet) < 1e-6 * depth * depth) return;
    }
  }

  /** If it is still inside something, moves it to the nearest free place that a search from `from` finds. */
  escape(from: Vector): void {
    const { walker, shift, at, build } = this;
    if (this.isFree(walker.feet)) return;
    for (let i = 0, distance = build.radius / 4; i < DISTANCES; i++, distance *= GROWTH) {
      for (let way = 0; way < ESCAPES.length; way += 3) {
        if (!this.isFree(at.along(from, shift.read(ESCAPES, way), distance))) continue;
        walker.feet.copy(at);
        walker.slide(shift.scaled(shift, -distance * (1 - 1 / GROWTH)), true);
        return;
      }
    }
  }

  /** Whether any gap is less than `gap`. With `lenient`, a dynamic body counts only if underfoot or deep inside. */
  findDeepest(feet: Vector, gap: number, lenient: boolean): boolean {
    const { around, trial, deepest, build, state } = this;
    around.cover(feet, this.still);
    deepest.gap = gap;
    for (let piece = 0; piece < around.count; piece++) {
      if (around.clearFor(piece, feet, this.still, deepest.gap) > 0) continue;
      if (!around.measure(piece, feet, deepest.gap, trial) || trial.gap >= deepest.gap) continue;
      const loose = state.bodies.columns.flags[state.colliders.columns.body[trial.collider]] & BodyFlag.dynamic;
      if (lenient && loose && trial.normal.y < build.cosine && trial.gap > -build.radius / 4) continue;
      deepest.copy(trial);
    }
    return deepest.gap < gap;
  }

  private isFree(feet: Vector): boolean {
    return !this.findDeepest(feet, -this.build.offset, false) && !this.isBuried(feet);
  }

  /** Whether its middle is in a watertight mesh or under a heightfield: a ray upwards then meets a triangle's back. */
  private isBuried(feet: Vector): boolean {
    const { around, ray, hit, triangle } = this;
    const { pose, shape: shapeRow } = this.state.colliders.columns;
    const middle = new Vector().set(feet.x, feet.y + this.build.height / 2, feet.z);
    around.frame.pointOut(middle, middle).write(ray.origin, 0);
    around.frame.y.write(ray.direction, 0);
    return around.colliders.slice(0, around.colliderCount).some((collider) => {
      const shape = this.library.rows[shapeRow[collider]] as Geometry as Surface;
      if (!shape.concave || !shape.solid || !raycast(shape, pose, 7 * collider, ray, Infinity, hit)) return false;
      shape.triangle(hit.triangle, triangle);
      return vec3.dot(quat.rotate(quat.read(pose, 7 * collider + 3), triangle.normal), ray.direction) > 0;
    });
  }
}
