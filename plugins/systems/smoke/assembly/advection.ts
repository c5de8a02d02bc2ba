// MacCormack's scheme on semi-Lagrangian steps, clamped to the values that it started from (Selle et al. 2008). The
// first three working fields hold the velocity that carries.
import { choose, max4, min4, splat } from "@trunnion/simd/lanes";
import { where } from "@trunnion/simd/wide-numbers";
import { job, levels } from "layout";
import { CELL, carried, FOUR_CELLS, flushed, freedom, isSet, lineStart, linesInPlane, spare, step } from "./grid";

/** Adding this leaves a whole number of up to 22 bits, of either sign, in the low bits of a float. */
/* @inline */ const TO_INTEGER: f32 = 12582912;

/* @inline */ function lerp(a: v128, b: v128, t: v128): v128 {
  return a + (b - a) * t;
}

/* @inline */ function meanOfFour(at: usize, p: usize, q: usize): v128 {
  return v128.load(at) + v128.load(at + p) + (v128.load(at - q) + v128.load(at + p - q));
}

/** Two neighbours along X from each of two places. */
/* @inline */ function pairs(a: usize, b: usize): v128 {
  return v128.load64_lane(b, v128.load64_zero(a), 1);
}

/* @inline */ function alongX(first: v128, second: v128, t: v128): v128 {
  return lerp(v128.shuffle<f32>(first, second, 0, 2, 4, 6), v128.shuffle<f32>(first, second, 1, 3, 5, 7), t);
}

/** How far beyond the first and the last value a trace may end: at the wall, or for what lies in cells, the ghost. */
/* @inline */ function overhang(field: i32, axis: i32): f32 {
  return field === axis ? 0 : field < 3 ? 0.5 : 0.999;
}

/* @inline */ function last(field: i32, axis: i32): f32 {
  return <f32>(levels.size(0, axis) - (field === axis ? 0 : 1)) + overhang(field, axis);
}

/* @inline */ function sweep(begin: i32, end: i32, field: i32, keep: f32, isFirst: bool): void {
  const own = carried(field);
  const guess = spare(3);
  const low = spare(4);
  const high = spare(5);
  const from = isFirst ? own : guess;
  const free = freedom(field);
  const u = spare(0);
  const v = spare(1);
  const w = spare(2);
  const sy = step(0, 1);
  const sz = step(0, 2);
  const back: usize = field < 3 ? step(0, field) : 0;
  const aheadX: usize = field === 0 ? 0 : CELL;
  const aheadY: usize = field === 1 ? 0 : sy;
  const aheadZ: usize = field === 2 ? 0 : sz;
  const backX: usize = field === 0 ? 0 : back;
  const backY: usize = field === 1 ? 0 : back;
  const backZ: usize = field === 2 ? 0 : back;
  const pace = job.pace(0) * (isFirst ? <f32>-0.25 : <f32>0.25);
  const paceX = splat(pace * job.fineness(0, 0));
  const paceY = splat(pace * job.fineness(0, 1));
  const paceZ = splat(pace * job.fineness(0, 2));
  const leastX = splat(-overhang(field, 0));
  const lastX = splat(last(field, 0));
  const lines = linesInPlane(0);
  const width = <usize>(levels.size(0, 0) + (field === 0 ? 1 : 0)) * CELL;
  const height = levels.size(0, 1) + (field === 1 ? 1 : 0);
  for (let line = begin; line < end; line++) {
    if (line % lines >= height) continue;
    const j = <f32>(line % lines);
    const k = <f32>(line / lines);
    const leastY = splat(-overhang(field, 1) - j);
    const mostY = splat(last(field, 1) - j);
    const leastZ = splat(-overhang(field, 2) - k);
    const mostZ = splat(last(field, 2) - k);
    let i = f32x4(0, 1, 2, 3);
    for (let at = lineStart(0, line), stop = at + width; at < stop; at += FOUR_CELLS, i = i + splat(4)) {
      // With the bound first, a NaN cannot become an address.
      const x = min4(lastX - i, max4(leastX - i, meanOfFour(u + at, aheadX, backX) * paceX));
      const y = min4(mostY, max4(leastY, meanOfFour(v + at, aheadY, backY) * paceY));
      const z = min4(mostZ, max4(leastZ, meanOfFour(w + at, aheadZ, backZ) * paceZ));
      const cellX = f32x4.floor(x);
      const cellY = f32x4.floor(y);
      const cellZ = f32x4.floor(z);
      const magic = splat(TO_INTEGER);
      const inPlane = i32x4.sub(cellX + f32x4(0, 1, 2, 3) + cellY * splat(<f32>(sy / CELL)) + magic, magic);
      const offset = i32x4.add(i32x4.shl(inPlane, 2), i32x4.mul(i32x4.sub(cellZ + magic, magic), i32x4.splat(<i32>sz)));
      const p = from + at + <usize>i32x4.extract_lane(offset, 0);
      const q = from + at + <usize>i32x4.extract_lane(offset, 1);
      const r = from + at + <usize>i32x4.extract_lane(offset, 2);
      const s = from + at + <usize>i32x4.extract_lane(offset, 3);
      const a0 = pairs(p, q);
      const a1 = pairs(r, s);
      const b0 = pairs(p + sy, q + sy);
      const b1 = pairs(r + sy, s + sy);
      const c0 = pairs(p + sz, q + sz);
      const c1 = pairs(r + sz, s + sz);
      const d0 = pairs(p + sy + sz, q + sy + sz);
      const d1 = pairs(r + sy + sz, s + sy + sz);
      const tx = x - cellX;
      const ty = y - cellY;
      const near = lerp(alongX(a0, a1, tx), alongX(b0, b1, tx), ty);
      const value = lerp(near, lerp(alongX(c0, c1, tx), alongX(d0, d1, tx), ty), z - cellZ);
      const before = v128.load(own + at);
      if (isFirst) {
        v128.store(guess + at, choose(isSet(free + at), value, before));
        const low0 = min4(min4(a0, b0), min4(c0, d0));
        const low1 = min4(min4(a1, b1), min4(c1, d1));
        const high0 = max4(max4(a0, b0), max4(c0, d0));
        const high1 = max4(max4(a1, b1), max4(c1, d1));
        v128.store(
          low + at,
          min4(v128.shuffle<f32>(low0, low1, 0, 2, 4, 6), v128.shuffle<f32>(low0, low1, 1, 3, 5, 7)),
        );
        const highEven = v128.shuffle<f32>(high0, high1, 0, 2, 4, 6);
        v128.store(high + at, max4(highEven, v128.shuffle<f32>(high0, high1, 1, 3, 5, 7)));
      } else {
        const mended = v128.load(guess + at) + (before - value) * splat(0.5);
        const after = flushed(min4(max4(mended, v128.load(low + at)), v128.load(high + at)) * splat(keep));
        v128.store(own + at, field < 3 ? choose(isSet(free + at), after, before) : where(isSet(free + at), after));
      }
    }
  }
}

/** The step back along the flow, into the fourth working field. The last two get the bounds of what it met. */
export function trace(begin: i32, end: i32, _thread: i32, field: i32): void {
  sweep(begin, end, field, 1, true);
}

/** Steps that forward again, takes out half of the error that shows, and keeps a share of the result. */
export function correct(begin: i32, end: i32, _thread: i32, field: i32, keep: f32): void {
  sweep(begin, end, field, keep, false);
}
