import { Vector } from "@trunnion/collision";
import type { Surroundings } from "./surroundings.js";
import { type Build, Touch } from "./touch.js";

/** A way is blocked only if it narrows a gap by more than this share of the offset. */
export const TOLERANCE = 0.01;

const MAX_ADVANCES = 24;

/**
 * Sweeps the character through its surroundings by conservative advancement (van den Bergen 2004).
 *
 * Sliding along a surface keeps the offset from it, and so from every seam in it. A piece that the way only grazes is
 * therefore no obstacle, and the seams between triangles or colliders need no mending.
 */
export class Sweeper {
  /** What the last sweep met. */
  readonly touch = new Touch();
  /** Says which colliders to pass through, if it is set. */
  ignores: ((collider: number) => boolean) | undefined;

  private readonly trial = new Touch();
  private readonly at = new Vector();

  constructor(
    private readonly around: Surroundings,
    private readonly build: Build,
  ) {}

  /** Moves `feet` by `shift`, or up to the first obstacle. Returns the share that it went, which is 1 only if free. */
  advance(feet: Vector, shift: Vector): number {
    const { around, ignores } = this;
    around.cover(feet, shift);
    let share = 1;
    for (let piece = 0; piece < around.count && share > 0; piece++) {
      if (ignores?.(around.colliderOf(piece))) continue;
      const met = this.meet(piece, feet, shift, share);
      if (met >= share) continue;
      share = met;
      this.touch.copy(this.trial);
    }
    feet.along(feet, shift, share);
    return share;
  }

  /** The share of the way at which the gap to a piece is the offset. It may be anything from `limit` on, if later. */
  private meet(piece: number, feet: Vector, shift: Vector, limit: number): number {
    const { around, trial, at } = this;
    const { offset } = this.build;
    const tolerance = TOLERANCE * offset;
    if (around.clearFor(piece, feet, shift, offset - tolerance) === Infinity) return 1;
    let t = around.clearFor(piece, feet, shift, offset);
    const length = shift.length();
    for (let advance = 0; advance < MAX_ADVANCES && t < limit; advance++) {
      if (!around.measure(piece, at.along(feet, shift, t), offset + length * (1 - t), trial)) return 1;
      const closing = -trial.normal.dot(shift);
      // The gap is convex along the way, so it never falls below this tangent.
      if (closing * (1 - t) <= Math.max(trial.gap - offset + tolerance, 1e-3 * tolerance)) return 1;
      const reached = t + (trial.gap - offset) / closing;
      if (reached >= limit) return 1;
      // Aiming past the offset leaps over the least gap of a piece that is only grazed.
      if (trial.gap <= offset - tolerance / 2) return Math.max(reached, 0);
      t = reached + tolerance / closing;
      if (t >= limit) return reached;
    }
    return t;
  }
}
