// Keeps a cloth's points off its triangles and its edges off each other. Each pair is held apart along the line
// between its nearest points at the start of the substep, so it remembers which side it came from.
import { min4, splat } from "@trunnion/simd/lanes";
import {
  clamp,
  dot,
  dotEach,
  gatherX,
  gatherY,
  gatherZ,
  length,
  scale,
  wOf,
  wwww,
  xOf,
  xxxx,
  xyz,
  yyyy,
  zzzz,
} from "@trunnion/simd/xyz";
import { pairs, rests, work } from "layout";

/** Parts that are nearer at rest than the thickness keep this share of that distance. */
/* @inline */ const REST_SHARE: f32 = 0.5;
/** Parts that begin a substep too close are parted by at most this share of their gap, lest they fly apart. */
/* @inline */ const PARTING_SHARE: f32 = 0.1;

// The nearest points of a pair are given as four weights, whose sum with the points is the way between them.

function nearestOnEdges(a: v128, b: v128, c: v128, d: v128): v128 {
  const u = b - a;
  const v = d - c;
  const r = a - c;
  const uu = dot(u, u) + 1e-20;
  const vv = dot(v, v) + 1e-20;
  const uv = dot(u, v);
  const area = uu * vv - uv * uv;
  const first = area > uu * vv * 1e-5 ? clamp((uv * dot(v, r) - vv * dot(u, r)) / area, 0, 1) : <f32>0.5;
  const t = clamp((uv * first + dot(v, r)) / vv, 0, 1);
  const s = clamp((uv * t - dot(u, r)) / uu, 0, 1);
  return f32x4(<f32>1 - s, s, t - 1, -t);
}

/** By the regions of Ericson 2005. */
function nearestOnTriangle(p: v128, a: v128, b: v128, c: v128): v128 {
  const ab = b - a;
  const ac = c - a;
  const d1 = dot(ab, p - a);
  const d2 = dot(ac, p - a);
  const d3 = dot(ab, p - b);
  const d4 = dot(ac, p - b);
  const d5 = dot(ab, p - c);
  const d6 = dot(ac, p - c);
  let wa = d3 * d6 - d5 * d4;
  let wb = d5 * d2 - d1 * d6;
  let wc = d1 * d4 - d3 * d2;
  if (d1 <= 0 && d2 <= 0) return f32x4(1, -1, 0, 0);
  if (d3 >= 0 && d4 <= d3) return f32x4(1, 0, -1, 0);
  if (d6 >= 0 && d5 <= d6) return f32x4(1, 0, 0, -1);
  if (wc <= 0 && d1 >= 0 && d3 <= 0) {
    wa = -d3;
    wb = d1;
    wc = 0;
  } else if (wb <= 0 && d2 >= 0 && d6 <= 0) {
    wa = -d6;
    wb = 0;
    wc = d2;
  } else if (wa <= 0 && d4 >= d3 && d5 >= d6) {
    wa = 0;
    wb = d5 - d6;
    wc = d4 - d3;
  }
  const total = wa + wb + wc;
  return total > 0 ? f32x4(1, -wa / total, -wb / total, -wc / total) : f32x4(1, -1, 0, 0);
}

/* @inline */ function nearest(pair: i32, a: v128, b: v128, c: v128, d: v128): v128 {
  return pairs.edges(pair) ? nearestOnEdges(a, b, c, d) : nearestOnTriangle(a, b, c, d);
}

/** The weights sum to zero, so this can work on differences, which round less. */
/* @inline */ function weighted(weights: v128, a: v128, b: v128, c: v128, d: v128): v128 {
  return xyz((b - a) * yyyy(weights) + (c - a) * zzzz(weights) + (d - a) * wwww(weights));
}

function gapAtRest(pair: i32, firstRest: i32, thickness: f32): f32 {
  const a = v128.load(rests.positionAt(firstRest + pairs.points(pair, 0)));
  const b = v128.load(rests.positionAt(firstRest + pairs.points(pair, 1)));
  const c = v128.load(rests.positionAt(firstRest + pairs.points(pair, 2)));
  const d = v128.load(rests.positionAt(firstRest + pairs.points(pair, 3)));
  return min(thickness, REST_SHARE * length(weighted(nearest(pair, a, b, c, d), a, b, c, d)));
}

/** The least distance along the pair's last normal from one part to the other. */
/* @inline */ function clearance(pair: i32, a: v128, b: v128, c: v128, d: v128): f32 {
  const normal = v128.load(pairs.normalAt(pair));
  const heights = dotEach(gatherX(a, b, c, d), gatherY(a, b, c, d), gatherZ(a, b, c, d), normal);
  const fromFirst = xxxx(heights) - heights;
  const fromSecond = pairs.edges(pair) ? yyyy(heights) - heights : xxxx(heights) - yyyy(heights);
  const least = min4(fromFirst, fromSecond);
  return xOf(min4(zzzz(least), wwww(least)));
}

/** One pass over the pairs. Returns the greatest depth that it found. */
export function solvePairs(firstRest: i32, thickness: f32, friction: f32): f32 {
  let deepest: f32 = 0;
  for (let pair = 0, count = pairs.count(); pair < count; pair++) {
    const pointA = pairs.points(pair, 0);
    const pointB = pairs.points(pair, 1);
    const pointC = pairs.points(pair, 2);
    const pointD = pairs.points(pair, 3);
    const a = v128.load(work.positionAt(pointA));
    const b = v128.load(work.positionAt(pointB));
    const c = v128.load(work.positionAt(pointC));
    const d = v128.load(work.positionAt(pointD));
    let gap = pairs.gap(pair);
    if (clearance(pair, a, b, c, d) >= (gap < 0 ? thickness : gap)) continue;

    const formerA = v128.load(work.previousAt(pointA));
    const formerB = v128.load(work.previousAt(pointB));
    const formerC = v128.load(work.previousAt(pointC));
    const formerD = v128.load(work.previousAt(pointD));
    const weights = nearest(pair, formerA, formerB, formerC, formerD);
    const before = weighted(weights, formerA, formerB, formerC, formerD);
    const distance = length(before);
    if (distance < thickness * 1e-4) continue;
    const normal = before / splat(distance);
    v128.store(pairs.normalAt(pair), normal);
    const now = weighted(weights, a, b, c, d);
    const height = dot(now, normal);
    if (height >= thickness) continue;
    if (gap < 0) {
      gap = gapAtRest(pair, firstRest, thickness);
      pairs.setGap(pair, gap);
    }
    const depth = min(gap, distance + PARTING_SHARE * gap) - height;
    const shares = weights * f32x4(wOf(a), wOf(b), wOf(c), wOf(d));
    const mobility = dot(shares, weights) + wOf(shares * weights);
    // The two lips of a tear have no gap, and slide past each other.
    if (depth <= 0 || mobility <= 0 || gap < thickness * 1e-3) continue;

    const slip = now - scale(normal, height);
    const grip = min(<f32>1, (friction * depth) / (length(slip) + 1e-20));
    const push = (scale(normal, depth) - scale(slip, grip)) / splat(mobility);
    v128.store(work.positionAt(pointA), a + push * xxxx(shares));
    v128.store(work.positionAt(pointB), b + push * yyyy(shares));
    v128.store(work.positionAt(pointC), c + push * zzzz(shares));
    v128.store(work.positionAt(pointD), d + push * wwww(shares));
    deepest = max(deepest, depth);
  }
  return deepest;
}
