import { Vector } from "@trunnion/collision";
import { NONE } from "@trunnion/core";

/** Where the character is nearest to an obstacle. */
export class Touch {
  /** Negative where they overlap. */
  gap = 0;
  /** Out of the obstacle. */
  readonly normal = new Vector();
  /** On the obstacle. */
  readonly point = new Vector();
  collider = NONE;

  copy(touch: Touch): this {
    this.gap = touch.gap;
    this.normal.copy(touch.normal);
    this.point.copy(touch.point);
    this.collider = touch.collider;
    return this;
  }
}

/** The sizes and limits of the character that is being moved. */
export class Build {
  radius = 0;
  height = 0;
  offset = 0;
  stepHeight = 0;
  /** Of the steepest walkable slope. */
  cosine = 0;
  tangent = 0;
}
