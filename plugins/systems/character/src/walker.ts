import { Vector } from "@trunnion/collision";
import { Cone } from "./cone.js";
import { type Footing, STEP_SLACK } from "./footing.js";
import type { Sweeper } from "./sweeper.js";
import { type Build, Touch } from "./touch.js";

/** The most obstacles that one motion slides along. */
const MAX_SLIDES = 8;

/** A walk is cut into strides of at most half the radius, so that it follows the ground, but into no more than this. */
const MAX_STRIDES = 32;

/** Holds what the character stands on. */
export class Support {
  readonly touch = new Touch();
  /** Of the plane along which it walks on. */
  readonly normal = new Vector();
  /** The height from which the next step is measured. */
  level = 0;
}

/** Hears of what the character meets. */
export interface Witness {
  /** `walked` says that walking, and not falling or being carried, brought it about. */
  hit(touch: Touch, walked: boolean): void;
  /** Whether a collider is to be pushed rather than stepped on. */
  yields(collider: number): boolean;
}

/** Moves the feet of one character, in its own frame: sliding, walking, stepping up and finding the ground. */
export class Walker {
  readonly feet = new Vector();
  readonly support = new Support();
  /** The planes of the last {@link slide} or {@link drop}. */
  readonly planes = new Cone();

  private readonly walls = new Cone();
  private readonly wall = new Touch();
  private readonly kept = new Touch();
  private readonly slope = new Vector();
  private readonly wish = new Vector();
  private readonly way = new Vector();
  private readonly stride = new Vector();
  private readonly start = new Vector();
  private readonly reached = new Vector();
  private readonly u = new Vector();
  private readonly up = new Vector().set(0, 1, 0);

  constructor(
    private readonly sweeper: Sweeper,
    private readonly footing: Footing,
    private readonly build: Build,
    private readonly witness: Witness,
  ) {}

  /** Starts on a character, with its feet at the origin. */
  begin(): void {
    this.feet.set(0, 0, 0);
    this.stride.set(0, 0, 0);
  }

  /** Moves by `shift`, along whatever is in the way. With `lands`, it stops on ground, and tells whether it did. */
  slide(shift: Vector, lands: boolean): boolean {
    const { wish, way, planes, sweeper } = this;
    planes.clear();
    way.copy(wish.copy(shift));
    for (let slide = 0; slide < MAX_SLIDES && way.dot(way) > 1e-24; slide++) {
      const share = sweeper.advance(this.feet, way);
      if (share === 1) break;
      planes.add(sweeper.touch.normal);
      this.witness.hit(sweeper.touch, false);
      if (lands && this.stands(sweeper.touch, -Infinity)) return true;
      planes.project(wish.scaled(wish, 1 - share), way);
    }
    return false;
  }

  /** Walks by a level `shift` from `support`, and tells whether it is still on the ground. */
  walk(shift: Vector): boolean {
    const { stride, build } = this;
    const strides = Math.min(MAX_STRIDES, Math.ceil((2 * shift.length()) / build.radius) || 1);
    stride.scaled(shift, 1 / strides);
    for (let left = strides - 1; left >= 0; left--) {
      if (this.takeStride()) continue;
      if (left > 0) this.steer(stride.scaled(stride, left));
      return false;
    }
    return true;
  }

  /** Moves by a level `shift` through the air. It gains no height from what is too steep to walk up. */
  steer(shift: Vector): void {
    if (this.glide(shift, this.up, -Infinity, true)) this.witness.hit(this.wall, true);
  }

  /** Goes down to ground within `depth` and tells so, or else stays. Round steep things it slides at most `slip`. */
  drop(depth: number, slip: number, level: number): boolean {
    const { wish, way, planes, sweeper, feet } = this;
    const { x, y, z } = feet;
    planes.clear();
    way.copy(wish.set(0, -depth, 0));
    for (let slide = 0; slide < MAX_SLIDES && way.y < -1e-12; slide++) {
      const share = sweeper.advance(feet, way);
      if (share === 1) break;
      const { touch } = sweeper;
      planes.add(touch.normal);
      const climbing = touch.normal.x * this.stride.x + touch.normal.z * this.stride.z < 0;
      if (this.stands(touch, climbing ? level : -Infinity)) return true;
      wish.y = Math.max(wish.y * (1 - share), -slip);
      planes.project(wish, way);
    }
    feet.set(x, y, z);
    return false;
  }

  private takeStride(): boolean {
    const { feet, stride, support, build, wall } = this;
    const { level } = support;
    const length = stride.length();
    this.start.copy(feet);
    if (length > 0 && this.glide(stride, support.normal, level, true)) {
      const mayStep = build.stepHeight > 0 && !this.witness.yields(wall.collider);
      if (mayStep && this.stepUp(level)) return true;
      this.witness.hit(wall, true);
    }
    // It may have walked on along a rising plane, over a crest and above a falling one.
    const slip = 2 * build.offset + length * build.tangent;
    return this.drop(build.stepHeight + slip + Math.max(feet.y - this.start.y, 0), slip, level);
  }

  /**
   * Moves by a level `shift` along the plane with the normal `ground`, and along any walkable one that rises from it.
   * Anything else is a wall, along which it slides without leaving that plane. Tells whether it met one: `wall`.
   */
  private glide(shift: Vector, ground: Vector, level: number, reports: boolean): boolean {
    const { wish, way, walls, slope, sweeper, build, u } = this;
    const { touch } = sweeper;
    let blocked = false;
    slope.copy(ground);
    walls.clear();
    way.copy(wish.copy(shift));
    for (let slide = 0; slide < MAX_SLIDES && way.dot(way) > 1e-24; slide++) {
      way.y = -(way.x * slope.x + way.z * slope.z) / slope.y;
      const share = sweeper.advance(this.feet, way);
      if (share === 1) break;
      const { normal } = touch;
      const floor = Math.max(level, this.feet.y - build.offset);
      if (normal.y >= build.cosine && (level === -Infinity || !this.footing.isTooHigh(touch, floor)))
        slope.copy(normal);
      else {
        if (blocked && reports) this.witness.hit(this.wall, true);
        blocked = true;
        this.wall.copy(touch);
        // The wall as one who keeps to the plane finds it, seen from above.
        walls.add(
          u
            .along(normal, slope, -normal.y / slope.y)
            .set(u.x, 0, u.z)
            .normalize(),
        );
      }
      walls.project(wish.scaled(wish, 1 - share), way);
    }
    return blocked;
  }

  /** Tries the stride again from higher up, and keeps to that if it gets further and ends on a low enough step. */
  private stepUp(level: number): boolean {
    const { feet, start, reached, stride, sweeper, build, support, way } = this;
    const wall = this.kept.copy(this.wall);
    const slack = STEP_SLACK * build.offset;
    reached.copy(feet);
    sweeper.advance(feet.copy(start), way.set(0, build.stepHeight + Math.max(reached.y - start.y, 0), 0));
    this.glide(stride, this.up, -Infinity, false);
    const gains = feet.above(reached, stride) > 1e-3 * stride.dot(stride);
    if (gains && this.drop(feet.y - Math.min(start.y, reached.y) + slack, 0, level)) {
      // A flat foot's floor is where the stride was stopped. A steep touch has been measured already.
      const floor = Math.max(level, reached.y - build.offset);
      if (support.touch.normal.y < build.cosine || !this.footing.isTooHigh(support.touch, floor)) return true;
    }
    feet.copy(reached);
    this.wall.copy(wall);
    return false;
  }

  /** Whether a touch holds the character, alone or with the other `planes`. If so it becomes the `support`. */
  private stands(touch: Touch, level: number): boolean {
    const { support, build, u } = this;
    support.level = touch.point.y;
    if (touch.normal.y >= build.cosine) support.normal.copy(touch.normal);
    else if (this.footing.isStep(touch, level)) {
      support.normal.copy(this.up);
      support.level = this.footing.tread;
    } else {
      // Steep sides hold it if the crease between them is walkable. What they take of its weight is their normal.
      this.planes.project(u.scaled(this.up, -1), u).y += 1;
      if (u.length() < build.cosine) return false;
      support.normal.copy(u.normalize());
      support.level = this.feet.y - build.offset;
    }
    support.touch.copy(touch);
    return true;
  }
}
