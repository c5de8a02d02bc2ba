import { type Caster, type Frame, Vector } from "@trunnion/collision";
import type { Build, Touch } from "./touch.js";

/** A step may be higher than `stepHeight` by this share of the offset, which covers the tolerance of sweeps. */
export const STEP_SLACK = 0.2;

/** How far past a touch a tread is looked for, as shares of the radius. The first is the narrowest tread. */
const TREADS = [1 / 6, 1 / 2, 1];

/** How far before a touch the floor is looked for, likewise. */
const FLOORS = [1 / 15, 1 / 2, 1];

/**
 * Tells steps from slopes and walls. A rounded foot meets the edge of a step with a normal that says nothing of either,
 * so rays feel for the tread behind the touch and the floor before it. Heights are in the character's frame.
 */
export class Footing {
  /** The height of the tread that {@link isStep} found. */
  tread = 0;

  private readonly inward = new Vector();
  private readonly from = new Vector();
  private readonly normal = new Vector();
  private readonly u = new Vector();
  private readonly down = new Vector().set(0, -1, 0);

  constructor(
    private readonly caster: Caster,
    private readonly frame: Frame,
    private readonly build: Build,
  ) {}

  /** Whether a steep touch is on a step that is low enough, as measured from the floor before it or from `level`. */
  isStep(touch: Touch, level: number): boolean {
    const { from, inward, build } = this;
    const { point } = touch;
    if (touch.normal.y < 1e-3) return false;
    const limit = Math.max(level, this.floorBefore(touch)) + build.stepHeight + STEP_SLACK * build.offset;
    if (point.y > limit) return false;
    for (const share of TREADS) {
      const reach = share * build.radius;
      from.along(point, inward, -build.offset).y = limit;
      if (this.feel(inward, reach + build.offset)) return false;
      from.along(point, inward, reach).y = limit;
      // Past a rail or a ridge there is nothing as high as the touch.
      const found = this.feel(this.down, limit - point.y + STEP_SLACK * build.offset);
      this.tread = found ? limit - this.caster.hit.distance : point.y;
      if (!found || this.normal.y >= build.cosine) return true;
    }
    return false;
  }

  /** Whether a touch with a walkable normal is on the edge of a step that is too high, as with a wide, low foot. */
  isTooHigh(touch: Touch, level: number): boolean {
    const { stepHeight, offset } = this.build;
    const lowest = touch.point.y - stepHeight - STEP_SLACK * offset;
    return level < lowest && this.floorBefore(touch) < lowest;
  }

  /** The height that the walkable floor before a touch would have under it, or minus infinity. */
  private floorBefore({ point, normal: away }: Touch): number {
    const { from, inward, normal, build } = this;
    inward.set(-away.x, 0, -away.z).normalize();
    if (away.y > 1 - 1e-9) return -Infinity;
    for (const share of FLOORS) {
      const back = share * build.radius;
      from.along(point, inward, -back).y += build.offset;
      if (!this.feel(this.down, build.stepHeight + 2 * build.offset + back * build.tangent)) continue;
      if (normal.y >= build.cosine) return from.y - this.caster.hit.distance - (back * normal.dot(inward)) / normal.y;
    }
    return -Infinity;
  }

  /** Casts a ray from `from`, and leaves the normal. One that starts inside something finds no walkable surface. */
  private feel(direction: Vector, distance: number): boolean {
    const { caster, frame, u } = this;
    frame.pointOut(this.from, u).write(caster.probe.origin, 0);
    frame.directionOut(direction, u).write(caster.probe.direction, 0);
    if (!caster.cast(distance)) return false;
    if (caster.hit.distance > 0) frame.directionIn(u.read(caster.hit.normal, 0), this.normal);
    else this.normal.copy(this.down);
    return true;
  }
}
