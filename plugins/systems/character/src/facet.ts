import { type Frame, Vector } from "@trunnion/collision";
import { NONE } from "@trunnion/core";
import { Triangle } from "@trunnion/shapes";
import type { Touch } from "./touch.js";

const clamp = (value: number, least: number, greatest: number): number =>
  value < least ? least : Math.min(value, greatest);

/** A triangle in the character's frame, where a capsule's core is a segment along Y. */
export class Facet {
  collider = NONE;
  /** Whether only its front is outside. */
  solid = false;
  readonly triangle = new Triangle();
  readonly normal = new Vector();
  /** It lies in `normal · x = level`. */
  level = 0;

  /** Moves `triangle` out of its surface's frame. */
  place(frame: Frame): void {
    const { normal, triangle } = this;
    const { corners } = triangle;
    for (let at = 0; at < 9; at += 3) frame.pointOut(normal.read(corners, at), normal).write(corners, at);
    frame.directionOut(normal.read(triangle.normal, 0), normal).write(triangle.normal, 0);
    this.level = normal.x * corners[0] + normal.y * corners[1] + normal.z * corners[2];
  }

  /** Writes how it meets the segment that rises by `length` from `low`. */
  measure(low: Vector, length: number, out: Touch): void {
    const { normal } = this;
    const first = normal.dot(low) - this.level;
    const second = first + normal.y * length;
    const side = first + second < 0 ? -1 : 1;
    if (first * second <= 0) {
      const y = first === second ? low.y : low.y + (length * first) / (first - second);
      if (this.holds(out.point.set(low.x, y, low.z))) {
        const way = this.solid ? 1 : side;
        out.normal.scaled(normal, way);
        out.gap = Math.min(way * first, way * second);
        return;
      }
    } else {
      const lower = side * first <= side * second;
      const height = lower ? first : second;
      out.point.set(low.x, lower ? low.y : low.y + length, low.z).along(out.point, normal, -height);
      if (this.holds(out.point)) {
        out.normal.scaled(normal, side);
        out.gap = side * height;
        return;
      }
    }
    this.measureEdges(low, length, out);
    if (out.gap > 1e-12) out.normal.scaled(out.normal, 1 / out.gap);
    else out.normal.scaled(normal, side);
  }

  /** Whether a point of its plane is within it. */
  private holds(point: Vector): boolean {
    const { corners } = this.triangle;
    const { x: nx, y: ny, z: nz } = this.normal;
    for (let tail = 6, head = 0; head < 9; tail = head, head += 3) {
      const ex = corners[head] - corners[tail];
      const ey = corners[head + 1] - corners[tail + 1];
      const ez = corners[head + 2] - corners[tail + 2];
      const x = point.x - corners[tail];
      const y = point.y - corners[tail + 1];
      const z = point.z - corners[tail + 2];
      if (nx * (ey * z - ez * y) + ny * (ez * x - ex * z) + nz * (ex * y - ey * x) < 0) return false;
    }
    return true;
  }

  /** Leaves the normal as long as the gap. */
  private measureEdges(low: Vector, length: number, out: Touch): void {
    const { corners } = this.triangle;
    let least = Infinity;
    for (let tail = 6, head = 0; head < 9; tail = head, head += 3) {
      const ex = corners[head] - corners[tail];
      const ey = corners[head + 1] - corners[tail + 1];
      const ez = corners[head + 2] - corners[tail + 2];
      const x = low.x - corners[tail];
      const y = low.y - corners[tail + 1];
      const z = low.z - corners[tail + 2];
      // The nearest point as seen from above, then the nearest of the segment to that, then of the edge to that.
      const flat = ex * ex + ez * ez;
      const along = x * ex + z * ez;
      const seen = flat > 0 ? clamp(along / flat, 0, 1) : 0;
      const rise = y + clamp(seen * ey - y, 0, length);
      const t = clamp((along + rise * ey) / (flat + ey * ey), 0, 1);
      const dx = x - t * ex;
      const dy = y + clamp(t * ey - y, 0, length) - t * ey;
      const dz = z - t * ez;
      const squared = dx * dx + dy * dy + dz * dz;
      if (squared >= least) continue;
      least = squared;
      out.normal.set(dx, dy, dz);
      out.point.set(corners[tail] + t * ex, corners[tail + 1] + t * ey, corners[tail + 2] + t * ez);
    }
    out.gap = Math.sqrt(least);
  }
}
