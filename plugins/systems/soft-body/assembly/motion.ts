import { splat } from "@trunnion/simd/lanes";
import { zero4 } from "@trunnion/simd/wide-numbers";
import { wwww, xyz } from "@trunnion/simd/xyz";
import { extras, work } from "layout";

/**
 * Gives the forces to points that have been predicted, and clears them. A stiff body's substep moves a point by only a
 * few units of its last place, so the moves are summed with compensation (Kahan).
 */
export function applyForces(first: i32, end: i32, h: f32): void {
  const step = splat(h);
  for (let point = first; point < end; point++) {
    const position = v128.load(work.positionAt(point));
    const previous = v128.load(work.previousAt(point));
    const kick = xyz(v128.load(extras.forceAt(point)) * wwww(position) * step);
    const velocity = v128.load(work.velocityAt(point)) + kick;
    const move = velocity * step + v128.load(extras.carryAt(point));
    const predicted = previous + move;
    v128.store(work.positionAt(point), predicted + (position - v128.load(work.predictedAt(point))));
    v128.store(work.predictedAt(point), predicted);
    v128.store(work.velocityAt(point), velocity);
    v128.store(extras.carryAt(point), move - (predicted - previous));
    v128.store(extras.forceAt(point), zero4());
  }
}
