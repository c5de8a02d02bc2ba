// Lets a point stand for a segment, by moving it to where that is nearest to an obstacle.
import { clamp, dot, scale, wOf, xyz } from "@trunnion/simd/xyz";
import { contacts, work } from "layout";
import { near } from "./shapes";
import { addTo } from "./vectors";

/** Slides the working points from `first` on, as `Workbench.slide` says. */
export function slide(first: i32): void {
  for (let point = first, count = work.count(); point < count; point++) {
    const middle = xyz(v128.load(work.positionAt(point)));
    const half = xyz(v128.load(work.accelerationAt(point)));
    let least: f32 = Infinity;
    let best: f32 = 0;
    for (let contact = work.contacts(point, 0), end = work.contacts(point, 1); contact < end; contact++) {
      const obstacle = contacts.obstacle(contact);
      const triangle = contacts.triangle(contact);
      // The distance from a convex shape is convex along a line. This is the secant to the zero of its slope.
      const before = dot(near(obstacle, triangle, middle - half), half);
      const after = dot(near(obstacle, triangle, middle + half), half);
      const share = clamp((before + after) / min(before - after, <f32>-1e-12), -1, 1);
      const distance = wOf(near(obstacle, triangle, middle + scale(half, share)));
      if (distance < least) best = share;
      least = min(least, distance);
    }
    work.setAcceleration(point, 3, best);
    addTo(work.positionAt(point), scale(half, best));
    addTo(work.predictedAt(point), scale(half, best));
    addTo(work.previousAt(point), scale(half, best));
  }
}
