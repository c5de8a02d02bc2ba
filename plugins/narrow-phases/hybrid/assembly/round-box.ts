// Closed forms for a sphere or a capsule, B, against a box, A.
import { choose, max4, min4, splat } from "@trunnion/simd/lanes";
import {
  abs4,
  clamp,
  clamp4,
  dot,
  greatest,
  greatestLane,
  laneMask,
  least,
  length,
  pickLane,
  scale,
  timesSign,
  xOf,
  xxxx,
  yyyy,
  zzzz,
} from "@trunnion/simd/xyz";
import { shapes } from "layout";
import { MARGIN, Pair } from "./records";
import { collideDeepCore, lieBetween } from "./round-hull";
import { COINCIDENT, MIDDLE, PARALLEL, touchAlongLine } from "./segments";

/* @inline */ export function collideSphereWithBox(pair: Pair): void {
  const half = v128.load(shapes.halfExtentsAt(pair.shapeA));
  const apart = pair.offset - clamp4(pair.offset, -half, half);
  let distance = length(apart);
  if (distance - pair.rounding < MARGIN) {
    if (distance > 0) pair.patch.normal = apart / splat(distance);
    else {
      const heights = f32x4.replace_lane(abs4(pair.offset) - half, 3, -Infinity);
      pair.patch.normal = v128.and(timesSign(splat(1), pair.offset), laneMask(greatestLane(heights)));
      distance = xOf(greatest(heights));
    }
    pair.patch.add(splat(0), distance - pair.rounding, MIDDLE);
  }
}

/** Half the slope of the squared distance from the box `[low, high]`, at four places on the line along `axis`. */
/* @inline */ function slopesAt(places: v128, axis: v128, low: v128, high: v128): v128 {
  const x = places * xxxx(axis);
  const y = places * yyyy(axis);
  const z = places * zzzz(axis);
  const slopeX = (x - clamp4(x, xxxx(low), xxxx(high))) * xxxx(axis);
  const slopeY = (y - clamp4(y, yyyy(low), yyyy(high))) * yyyy(axis);
  return slopeX + slopeY + (z - clamp4(z, zzzz(low), zzzz(high))) * zzzz(axis);
}

/**
 * The squared distance from a box is convex along the core, and its slope is linear between the eight places where the
 * core ends or crosses the plane of a face. So the least distance lies between the last of those places at which the
 * slope is negative and the first at which it is not. B's core is in `pair.segmentB`.
 */
export function collideCapsuleWithBox(pair: Pair): void {
  const core = pair.segmentB;
  const axis = core.along;
  const half = v128.load(shapes.halfExtentsAt(pair.shapeA));
  const low = pair.fromA(-half);
  const high = pair.fromA(half);
  const end = splat(core.halfLength);
  const rate = timesSign(splat(1) / max4(abs4(axis), splat(1e-20)), axis);
  const entries = f32x4.replace_lane(clamp4(min4(low * rate, high * rate), -end, end), 3, -core.halfLength);
  const exits = f32x4.replace_lane(clamp4(max4(low * rate, high * rate), -end, end), 3, core.halfLength);
  const entrySlopes = slopesAt(entries, axis, low, high);
  const exitSlopes = slopesAt(exits, axis, low, high);
  const entryFalls = entrySlopes < splat(0);
  const exitFalls = exitSlopes < splat(0);
  const before = xOf(greatest(max4(choose(entryFalls, entries, -end), choose(exitFalls, exits, -end))));
  const after = xOf(least(min4(choose(entryFalls, end, entries), choose(exitFalls, end, exits))));
  const slopes = slopesAt(f32x4(before, after, 0, 0), axis, low, high);
  const rise = xOf(yyyy(slopes) - slopes);
  const place = rise > 0 ? before + (after - before) * clamp(-xOf(slopes) / rise, 0, 1) : before;

  const point = scale(axis, place);
  const onBox = clamp4(point, low, high);
  const distance = length(point - onBox);
  pair.gap = distance - pair.rounding;
  if (pair.gap >= MARGIN) return;
  if (distance <= (pair.rounding + core.halfLength) * COINCIDENT) {
    collideDeepCore(pair);
    return;
  }
  const normal = (point - onBox) / splat(distance);
  pair.patch.normal = normal;
  pair.patch.add(point, pair.gap, MIDDLE);

  const face = greatestLane(abs4(normal));
  if (abs(xOf(pickLane(normal, face))) > PARALLEL) {
    const across = laneMask(face);
    const from = xOf(greatest(choose(across, -end, entries)));
    const to = xOf(least(choose(across, end, exits)));
    const outward = v128.and(timesSign(splat(1), normal), across);
    if (lieBetween(pair, from, to, -dot(outward, onBox), dot(outward, axis))) return;
  }
  const edge = greatestLane(abs4(axis));
  if (abs(xOf(pickLane(axis, edge))) > PARALLEL) {
    const along = laneMask(edge);
    pair.segmentA.set(choose(along, -pair.offset, onBox), v128.and(splat(1), along), xOf(pickLane(half, edge)));
    touchAlongLine(pair.patch, pair.segmentA, core, pair.rounding, pair.slop);
  }
}
