// A box round B's core along B's own axes. A shape that is tipped on fine triangles meets several times fewer of them
// with this box than with one along the axes of the surface.
import { max4, min4, splat } from "@trunnion/simd/lanes";
import { abs4, dot, dotEach, greatest, xxxx, yyyy, zzzz } from "@trunnion/simd/xyz";
import { Vectors } from "./records";
import { Turn } from "./turn";

/** Rounding moves the corners of a vast triangle by less than this share of its size. */
/* @inline */ const VAST_TRIANGLE: f32 = 1e-6;
/** The same for a node, which must allow for more than any triangle in it. */
/* @inline */ const VAST_NODE: f32 = 1e-5;

@unmanaged
export class OwnBox extends Turn {
  /** Half its size. */
  half: v128;
  /** More than rounding can add to a gap, where that is worked out in A's own frame. */
  blur: v128;

  /** Whether a triangle in the pair's frame may come within `radius`. */
  @inline meetsTriangle(a: v128, b: v128, c: v128, radius: f32): bool {
    const p = this.towardsB(a);
    const q = this.towardsB(b);
    const r = this.towardsB(c);
    const low = min4(min4(p, q), r);
    const high = max4(max4(p, q), r);
    const gaps = max4(splat(0), max4(low, -high) - this.half - greatest(high - low) * splat(VAST_TRIANGLE));
    return dot(gaps, gaps) <= radius * radius;
  }

  /** A lower bound of the squared distance of four boxes, which are in a frame that has B at `origin`. */
  @inline gapsSquared(least: Vectors, most: Vectors, origin: v128): v128 {
    const lowX = least.x - xxxx(origin);
    const lowY = least.y - yyyy(origin);
    const lowZ = least.z - zzzz(origin);
    const highX = most.x - xxxx(origin);
    const highY = most.y - yyyy(origin);
    const highZ = most.z - zzzz(origin);
    const half = this.half + this.blur;
    const slack = (highX - lowX + (highY - lowY) + (highZ - lowZ)) * splat(VAST_NODE);
    const x = gapAlong(this.x, xxxx(half) + slack, lowX, lowY, lowZ, highX, highY, highZ);
    const y = gapAlong(this.y, yyyy(half) + slack, lowX, lowY, lowZ, highX, highY, highZ);
    const z = gapAlong(this.z, zzzz(half) + slack, lowX, lowY, lowZ, highX, highY, highZ);
    return x * x + y * y + z * z;
  }
}

/* @inline */ function gapAlong(
  axis: v128,
  half: v128,
  lowX: v128,
  lowY: v128,
  lowZ: v128,
  highX: v128,
  highY: v128,
  highZ: v128,
): v128 {
  const middle = dotEach(highX + lowX, highY + lowY, highZ + lowZ, axis);
  const size = dotEach(highX - lowX, highY - lowY, highZ - lowZ, abs4(axis));
  return max4(splat(0), (abs4(middle) - size) * splat(0.5) - half);
}
